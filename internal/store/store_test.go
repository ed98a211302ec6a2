package store_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/store"
	"github.com/leadline-ci/leadline/internal/store/storetest"
)

var now = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

func onBoth(t *testing.T, test func(*testing.T, *store.Store)) {
	for _, kind := range storetest.Kinds() {
		t.Run(kind.Name, func(t *testing.T) { test(t, storetest.Open(t, kind.New(t))) })
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// failure is generic if its signature is "vague".
func failure(job string, id int, signature string, started time.Time) *report.Report {
	return &report.Report{
		Schema: report.Schema, Category: report.Build, Summary: fmt.Sprintf("%s in run %d", signature, id),
		Run: report.Run{
			Job: job, BuildID: fmt.Sprint(id), Location: report.Location(fmt.Sprintf("gs://ci/logs/%s/%d", job, id)),
			Result: report.ResultFailure, Started: started, Finished: started.Add(time.Minute),
		},
		Failures: []report.Failure{{Signature: signature, SignatureKey: "key of " + signature, Generic: signature == "vague"}},
	}
}

func save(t testing.TB, db *store.Store, reports ...*report.Report) {
	t.Helper()
	for _, r := range reports {
		if err := db.Save(t.Context(), store.Stored{Report: r, Fingerprint: "1"}); err != nil {
			t.Fatal(err)
		}
	}
}

func execute(t testing.TB, db *store.Store, statement string) {
	t.Helper()
	if err := db.Update(t.Context(), func(tx store.Tx) error {
		_, err := tx.ExecContext(t.Context(), statement)
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

func TestSaveKeepsHistoryUntilTheAnalyzerChanges(t *testing.T) {
	onBoth(t, func(t *testing.T, db *store.Store) {
		ctx, bare := t.Context(), failure("e2e", 1, "quota", now)
		bare.Summary = "PostgreSQL refuses \x00 in text"
		if _, err := db.Load(ctx, bare.Run.Location); !errors.Is(err, store.ErrNotFound) {
			t.Fatal(err)
		}
		wantLoaded := func(want store.Stored, errs ...error) {
			t.Helper()
			if diff := cmp.Diff(want, must(db.Load(ctx, bare.Run.Location))); diff != "" || errors.Join(errs...) != nil {
				t.Fatal(diff, errs)
			}
		}
		early, full := *bare, *bare
		early.Run.Incomplete, full.History = true, &report.History{Verdict: report.New}
		save(t, db, &early, bare)
		wantLoaded(store.Stored{Report: bare, Fingerprint: "1"})

		withHistory := store.Stored{Report: &full, Fingerprint: "1"}
		wantLoaded(withHistory, db.SaveHistory(ctx, withHistory))
		// Slower analyses of the same run end only now.
		save(t, db, bare, &early)
		wantLoaded(withHistory)

		renewed := store.Stored{Report: bare, Fingerprint: "2"}
		wantLoaded(renewed, db.Save(ctx, renewed), db.SaveHistory(ctx, withHistory))
	})
}

func TestFailedChangeTakesNoOtherWithIt(t *testing.T) {
	onBoth(t, func(t *testing.T, db *store.Store) {
		const changes = 40
		var group sync.WaitGroup
		for id := range changes {
			group.Go(func() {
				want := []error{nil, errors.New("refused")}[id%2]
				err := db.Update(t.Context(), func(tx store.Tx) error {
					return errors.Join(tx.Watch(t.Context(), store.WatchedRun{Folder: "job", BuildID: fmt.Sprint(id), Done: want == nil}), want)
				})
				if !errors.Is(err, want) {
					t.Errorf("change %d: got %v, want %v", id, err, want)
				}
			})
		}
		group.Wait()
		kept := must(db.Watched(t.Context(), "job"))
		if len(kept) != changes/2 || slices.ContainsFunc(kept, func(run store.WatchedRun) bool { return !run.Done }) {
			t.Errorf("want the changes that succeeded, and only those: %v", kept)
		}
	})
}

func TestRunsAreFilteredAndPaged(t *testing.T) {
	onBoth(t, func(t *testing.T, db *store.Store) {
		for id := range store.PageSize + 1 {
			save(t, db, failure("e2e", id, "quota", now.Add(time.Duration(id)*time.Minute)))
		}
		other := failure("unit", 99, "assert", now.Add(-time.Hour))
		other.Category = report.TestFailure
		save(t, db, other)
		for filter, want := range map[store.RunFilter]string{
			{}:                             "50 from 50, more: true",
			{Page: 2}:                      "2 from 0, more: false",
			{Job: "e2e", Page: 2}:          "1 from 0, more: false",
			{Category: report.TestFailure}: "1 from 99, more: false",
			{Signature: "assert"}:          "1 from 99, more: false",
		} {
			page := must(db.Runs(t.Context(), filter))
			if got := fmt.Sprintf("%d from %s, more: %t", len(page.Runs), page.Runs[0].BuildID, page.More); got != want {
				t.Errorf("%+v: got %s, want %s", filter, got, want)
			}
		}
	})
}

func TestCausesAreCountedByDayAndJob(t *testing.T) {
	onBoth(t, func(t *testing.T, db *store.Store) {
		ago := func(days int) time.Time { return now.AddDate(0, 0, -days) }
		aborted := failure("a", 9, "quota", now)
		aborted.Run.Result = report.ResultAborted
		save(t, db, failure("a", 1, "quota", ago(20)), failure("b", 2, "quota", ago(6)), failure("a", 3, "quota", now.Add(-time.Hour)),
			failure("b", 4, "quota", now), failure("a", 5, "vague", ago(1)), failure("a", 6, "vague", now), failure("b", 7, "vague", now), aborted)
		describe := func(causes ...store.Cause) (lines []string) {
			for _, c := range causes {
				lines = append(lines, fmt.Sprint(c.Summary, " ", c.Runs, c.Jobs, c.PerDay[len(c.PerDay)-7:], c.FirstSeen.Format(" Jan 2")))
			}
			return lines
		}
		want := func(got []string, want ...string) {
			t.Helper()
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		}

		overview := must(db.Causes(t.Context(), store.CauseFilter{}, now))
		want(describe(overview.Causes...),
			"quota in run 4 3 [{b 2} {a 1}] [1 0 0 0 0 0 2] Feb 18",
			"vague in run 6 2 [{a 2}] [0 0 0 0 0 1 1] Mar 9",
			"vague in run 7 1 [{b 1}] [0 0 0 0 0 0 1] Mar 10")
		if overview.Diagnosed != 6 || overview.Days[0].Day() != 4 {
			t.Errorf("%d runs from %v", overview.Diagnosed, overview.Days[0])
		}
		want(describe(must(db.Job(t.Context(), "a", now)).Causes...),
			"quota in run 3 2 [{a 2}] [0 0 0 0 0 0 1] Feb 18",
			"vague in run 6 2 [{a 2}] [0 0 0 0 0 1 1] Mar 9")
		want(describe(must(db.Signature(t.Context(), "quota", "", now)).Cause, must(db.Signature(t.Context(), "vague", "b", now)).Cause),
			"quota in run 4 4 [{a 2} {b 2}] [1 0 0 0 0 0 2] Feb 18",
			"vague in run 7 1 [{b 1}] [0 0 0 0 0 0 1] Mar 10")
		if _, err := db.Signature(t.Context(), "vague", "", now); !errors.Is(err, store.ErrGeneric) {
			t.Errorf("a generic signature across jobs: %v", err)
		}
	})
}

func TestPruneGoesByWhenAReportWasMade(t *testing.T) {
	onBoth(t, func(t *testing.T, db *store.Store) {
		const old = 230
		for id := range old + 1 {
			save(t, db, failure("e2e", id, "quota", now))
		}
		execute(t, db, "UPDATE runs SET analyzed_at = ran_at WHERE build_id <> '0'")
		if got := must(db.PruneReports(t.Context(), time.Now().Add(-time.Hour))); got != old {
			t.Errorf("%d were deleted, want %d", got, old)
		}
		must(db.Load(t.Context(), "gs://ci/logs/e2e/0"))
		if _, err := db.Load(t.Context(), "gs://ci/logs/e2e/1"); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("a body outlived its run: %v", err)
		}
	})
}

func TestPruneSparesWhatACommentNeeds(t *testing.T) {
	onBoth(t, func(t *testing.T, db *store.Store) {
		ctx, later := t.Context(), time.Now().Add(time.Hour)
		save(t, db, failure("e2e", 1, "quota", now))
		if err := db.Update(ctx, func(tx store.Tx) error {
			_, err := tx.Record(ctx, store.Check{Location: "gs://ci/logs/e2e/1", State: store.Failed})
			return err
		}); err != nil {
			t.Fatal(err)
		}
		if got := must(db.PruneReports(ctx, later)); got != 0 {
			t.Error("the report of a failing check was deleted")
		}
		if err := db.PrunePulls(ctx, later); err != nil || must(db.PruneReports(ctx, later)) != 1 {
			t.Errorf("the report outlived its check: %v", err)
		}
	})
}

func TestNewerDatabaseIsRefusedUntouched(t *testing.T) {
	for _, kind := range storetest.Kinds() {
		for schema, upgrade := range map[string]string{
			"ours":    "INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)",
			"River's": "INSERT INTO river_migration (line, version) VALUES ('main', 999)",
		} {
			t.Run(kind.Name+"/"+schema, func(t *testing.T) {
				database := kind.New(t)
				db := storetest.Open(t, database)
				execute(t, db, upgrade)
				if err := db.Close(); err != nil {
					t.Fatal(err)
				}
				before, _ := os.ReadFile(database)
				if _, err := store.Open(t.Context(), database); !errors.Is(err, store.ErrNewer) {
					t.Fatalf("got %v", err)
				}
				if after, _ := os.ReadFile(database); !slices.Equal(before, after) {
					t.Error("the file changed")
				}
			})
		}
	}
}

func TestSQLiteTakesOneProcess(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "new folder", "100% #1.db")
	storetest.Open(t, path)
	if _, err := store.Open(t.Context(), path); !errors.Is(err, store.ErrInUse) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(path + "-wal"); err != nil {
		t.Errorf("SQLite used another file: %v", err)
	}
}

func TestReplicasMayStartTogether(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	var replicas errgroup.Group
	for range 3 {
		replicas.Go(func() error {
			db, err := store.Open(t.Context(), database)
			if err != nil {
				return err
			}
			return db.Close()
		})
	}
	if err := replicas.Wait(); err != nil {
		t.Error(err)
	}
}

// No test can cut the power, so this one reads the setting that SQLite documents as durable in WAL mode.
func TestSQLiteFlushesEachCommit(t *testing.T) {
	const full = 2
	var synchronous int
	err := storetest.Open(t, storetest.SQLite(t)).Update(t.Context(), func(tx store.Tx) error {
		return tx.QueryRowContext(t.Context(), "PRAGMA synchronous").Scan(&synchronous)
	})
	if err != nil || synchronous != full {
		t.Errorf("synchronous is %d, %v", synchronous, err)
	}
}
