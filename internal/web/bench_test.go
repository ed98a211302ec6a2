package web

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/metrics"
	"github.com/leadline-ci/leadline/internal/reports"
	"github.com/leadline-ci/leadline/internal/store"
	"github.com/leadline-ci/leadline/internal/store/storetest"
	"github.com/leadline-ci/leadline/internal/testenv/gridtest"
)

// storeWeek stores a week of the grid as polling would have.
func storeWeek(b *testing.B, db *store.Store, grid *gridtest.Grid) {
	var group errgroup.Group
	group.SetLimit(64)
	for _, run := range grid.Input().Runs {
		run.Run.Location = report.Location("gs://ci/logs").Join(run.Run.Job).Join(run.Run.BuildID)
		run.Run.URL, run.Run.BaseSHA, run.Run.UUID = "https://prow.example"+run.Run.Location.SpyglassPath(), strings.Repeat("a", 40), strings.Repeat("b", 36)
		group.Go(func() error {
			err := db.Update(b.Context(), func(tx store.Tx) error { return tx.RecordResult(b.Context(), run.Run, "") })
			if err != nil || len(run.Failures) == 0 {
				return err
			}
			return db.Save(b.Context(), store.Stored{Report: &report.Report{Run: run.Run, Failures: run.Failures, Summary: run.Failures[0].Summary}})
		})
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
}

// BenchmarkPages shows 600 jobs with 8,000 runs a week, from a database of one week and of thirteen.
func BenchmarkPages(b *testing.B) {
	db, now := storetest.Open(b, storetest.SQLite(b)), time.Now()
	maker := &reports.Maker{Lifetime: b.Context(), Store: db, Metrics: metrics.New(), Log: slog.New(slog.DiscardHandler)}
	site := routes(reports.NewQueries(maker, noHistory{}, reports.Patience))
	stored := 0
	for _, weeks := range []int{1, 13} {
		var grid *gridtest.Grid
		for ; stored < weeks; stored++ {
			grid = gridtest.New(now.AddDate(0, 0, -7*stored), gridtest.Full())
			storeWeek(b, db, grid)
		}
		for _, job := range grid.Jobs {
			coverage := store.Coverage{Job: job.Name, Since: now.AddDate(0, 0, -7*weeks), Until: now}
			if err := db.Update(b.Context(), func(tx store.Tx) error {
				return tx.Cover(b.Context(), report.Location("gs://ci/logs").Join(job.Name), coverage)
			}); err != nil {
				b.Fatal(err)
			}
		}
		for _, page := range []struct{ name, path, want string }{
			{"sweep", "/", "8,000 runs"}, {"jobs", "/jobs", "600 jobs"}, {"causes", "/causes", "4 causes"}, {"runs", "/runs?job=flatcar", "flatcar-"},
		} {
			b.Run(fmt.Sprintf("%d runs/%s", weeks*len(grid.Runs), page.name), func(b *testing.B) {
				for b.Loop() {
					answer := httptest.NewRecorder()
					site.ServeHTTP(answer, httptest.NewRequestWithContext(b.Context(), http.MethodGet, page.path, nil))
					if !strings.Contains(answer.Body.String(), page.want) {
						b.Fatalf("%d, without %q", answer.Code, page.want)
					}
				}
			})
		}
	}
}
