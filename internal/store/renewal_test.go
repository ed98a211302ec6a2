package store_test

import (
	"slices"
	"testing"
	"time"

	"github.com/leadline-ci/leadline/internal/store"
)

func TestOutdatedRunsComeNewestFirstAndOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, db *store.Store) {
		ctx := t.Context()
		oldest, unfinished, newest := failure("e2e", 1, "quota", now), failure("e2e", 2, "quota", now.Add(time.Hour)), failure("e2e", 3, "quota", now.Add(2*time.Hour))
		unfinished.Run.Incomplete = true
		save(t, db, unfinished, newest, oldest)
		wantOutdated := func(fingerprint string, at time.Time, want ...store.Outdated) {
			t.Helper()
			if got := must(db.Outdated(ctx, fingerprint, at, 10)); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
		first, second, third := store.Outdated{Location: newest.Run.Location}, store.Outdated{Location: unfinished.Run.Location}, store.Outdated{Location: oldest.Run.Location}
		wantOutdated("1", now)
		wantOutdated("2", now, first, second, third)

		later := now.Add(time.Minute)
		if !must(db.Claim(ctx, first, "2", later)) || must(db.Claim(ctx, first, "2", later)) {
			t.Fatal("want the first claim alone to hold")
		}
		wantOutdated("2", now, second, third)
		wantOutdated("3", now, first, second, third)
		wantOutdated("2", later, store.Outdated{Location: first.Location, Tries: 1}, second, third)

		for _, run := range []store.Outdated{first, second} {
			if err := db.Keep(ctx, must(db.Load(ctx, run.Location)), "2"); err != nil {
				t.Fatal(err)
			}
		}
		wantOutdated("2", later, third)
		if got := must(db.CountOutdated(ctx, "2")); got != 1 || !must(db.Load(ctx, first.Location)).Kept {
			t.Errorf("%d are outdated, want one and the others kept", got)
		}
		wantOutdated("3", now, first, second, third)
	})
}

func TestAnalysingAgainMakesNoRunYounger(t *testing.T) {
	onBoth(t, func(t *testing.T, db *store.Store) {
		undated := failure("e2e", 1, "quota", time.Time{})
		undated.Run.Finished = time.Time{}
		save(t, db, undated)
		execute(t, db, "UPDATE runs SET ran_at = 1, day = 0, analyzed_at = 1")
		if err := db.Save(t.Context(), store.Stored{Report: undated, Fingerprint: "2"}); err != nil {
			t.Fatal(err)
		}
		if got := must(db.PruneReports(t.Context(), now)); got != 1 {
			t.Error("the report escaped its retention")
		}
	})
}
