package store_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/leadline-ci/leadline/analyzer/history"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/store"
	"github.com/leadline-ci/leadline/internal/store/storetest"
)

func onPull(id, pull int, started time.Time) *report.Report {
	r := failure("pull-e2e", id, "quota", started)
	r.Run.Type, r.Run.Org, r.Run.Repo, r.Run.Pulls = "presubmit", "kubernetes", "kops", []report.Pull{{Number: pull}}
	return r
}

func untold(t *testing.T, db *store.Store, r *report.Report) map[report.Location]int {
	counts := map[report.Location]int{}
	for _, c := range must(db.Untold(t.Context(), r.Run, r.Failures[0])) {
		counts[c.Location] = c.Count
	}
	return counts
}

func tell(t *testing.T, db *store.Store, counts map[report.Location]int) {
	if err := db.Update(t.Context(), func(tx store.Tx) error {
		for location, count := range counts {
			if _, err := tx.Tell(t.Context(), location, count, now); err != nil {
				return err
			}
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

func TestPullsThatFailedAlikeAreListedAndCounted(t *testing.T) {
	onBoth(t, func(t *testing.T, db *store.Store) {
		// Many runs start together, so that a page ends among them, and some exactly a period apart.
		random, middle := rand.New(rand.NewPCG(1, 2)), now.Add(-3*history.PullPeriod).Truncate(time.Second)
		runs := []*report.Report{onPull(0, 1, middle)}
		for id := 1; id < 300; id++ {
			runs = append(runs, onPull(id, 1+random.IntN(160), middle.Add(time.Duration(random.IntN(9)-4)*history.PullPeriod/2)))
		}
		save(t, db, runs...)
		others := func(r *report.Report) (locations []report.Location, pulls map[int]bool) {
			pulls = map[int]bool{}
			for _, other := range runs {
				if pull := other.Run.Pulls[0].Number; pull != r.Run.Pulls[0].Number && other.Run.Started.Sub(r.Run.Started).Abs() <= history.PullPeriod {
					locations, pulls[pull] = append(locations, other.Run.Location), true
				}
			}
			return locations, pulls
		}

		var listed []report.Location
		var last time.Time
		for f, err := range db.PullFailures(t.Context(), runs[0].Run, runs[0].Failures[0]) {
			if err != nil || f.Started.Before(last) {
				t.Fatalf("%+v came after %v: %v", f, last, err)
			}
			listed, last = append(listed, f.Location), f.Started
		}
		want, _ := others(runs[0])
		slices.Sort(want)
		if slices.Sort(listed); !slices.Equal(listed, want) {
			t.Errorf("listed %d runs, want these %d: %v", len(listed), len(want), want)
		}

		counts := map[report.Location]int{}
		for _, r := range runs {
			_, pulls := others(r)
			counts[r.Run.Location] = history.Round(len(pulls))
		}
		if got := untold(t, db, runs[0]); !maps.Equal(got, counts) {
			t.Errorf("got the counts %v, want %v", got, counts)
		}
		if tell(t, db, counts); len(untold(t, db, runs[0])) > 0 {
			t.Error("runs that were told are still untold")
		}
	})
}

// Each row that leaves the database costs allocations, so those count the rows.
func TestAFailureCostsNoMoreWhenMoreHaveFailedAlike(t *testing.T) {
	db, stored := storetest.Open(t, storetest.SQLite(t)), 0
	cost := func(pulls int) float64 {
		var r *report.Report
		for ; stored < pulls; stored++ {
			r = onPull(stored, stored+1, now.Add(-time.Hour))
			save(t, db, r)
		}
		tell(t, db, untold(t, db, r))
		return testing.AllocsPerRun(5, func() {
			read := len(untold(t, db, r))
			for range db.PullFailures(t.Context(), r.Run, r.Failures[0]) {
				if read++; read >= history.MaxRounded {
					break
				}
			}
		})
	}
	if few, many := cost(150), cost(600); many > few*1.5 {
		t.Errorf("%v allocations among 150 pull requests, and %v among 600", few, many)
	}
}
