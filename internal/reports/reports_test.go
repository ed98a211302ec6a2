package reports_test

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/internal/metrics"
	"github.com/leadline-ci/leadline/internal/reports"
	"github.com/leadline-ci/leadline/internal/store"
	"github.com/leadline-ci/leadline/internal/store/storetest"
	"github.com/leadline-ci/leadline/internal/testenv/gcstest"
)

const run = "gs://ci/logs/e2e/1"

// scripted is an analyzer that does what a real one cannot be made to.
type scripted struct {
	*analyzer.Analyzer
	analyze func() (*report.Report, error)
}

func (s scripted) Analyze(context.Context, fs.FS) (*report.Report, error) { return s.analyze() }

type noHistory struct{}

func (noHistory) RequestHistory(context.Context, *report.Report) error { return nil }

func newMaker(t *testing.T, analyze func() (*report.Report, error)) *reports.Maker {
	gcstest.Start(t).Put("ci", "logs/e2e/1/started.json", "{}")
	client, err := fetch.NewClient(fetch.Config{Buckets: []string{"ci"}, Restricted: true, DeckURL: "http://127.0.0.1:1"})
	if err != nil {
		t.Fatal(err)
	}
	return &reports.Maker{
		Lifetime: t.Context(), Analyzer: scripted{&analyzer.Analyzer{}, analyze}, Runs: client,
		Store: storetest.Open(t, storetest.SQLite(t)), Metrics: metrics.New(), Log: slog.New(slog.DiscardHandler),
	}
}

func newQueries(t *testing.T, patience time.Duration, analyze func() (*report.Report, error)) *reports.Queries {
	return reports.NewQueries(newMaker(t, analyze), noHistory{}, patience)
}

func TestAnotherReleaseAnalysesAgain(t *testing.T) {
	var maker *reports.Maker
	maker = newMaker(t, func() (*report.Report, error) {
		return &report.Report{Summary: maker.Release, Run: report.Run{Finished: time.Now()}}, nil
	})
	for _, maker.Release = range []string{"v1.0.0", "v1.0.1"} {
		if r, err := maker.Report(t.Context(), fetch.Ref{Job: "e2e", BuildID: "1"}); err != nil || r.Summary != maker.Release {
			t.Errorf("%s gave %+v, %v", maker.Release, r, err)
		}
	}
}

func TestPanicEndsOneAnalysisAndStoresNothing(t *testing.T) {
	var calls atomic.Int32
	queries := newQueries(t, time.Minute, func() (*report.Report, error) {
		if calls.Add(1) == 1 {
			panic("a line of the log")
		}
		return &report.Report{Summary: "second try"}, nil
	})
	_, err := queries.Report(t.Context(), run)
	if status, message := reports.Explain(err); status != http.StatusInternalServerError || message != reports.ErrPanic.Error() {
		t.Fatalf("got %d %s", status, message)
	}
	if r, err := queries.Report(t.Context(), run); err != nil || r.Summary != "second try" {
		t.Fatalf("got %+v, %v", r, err)
	}
}

// Neither outcome is a current report in the store, so asking again would start over for ever.
func TestSlowOutcomeReachesWhoeverAsksAgain(t *testing.T) {
	for name, want := range map[string]error{"an unfinished run": nil, "a fault": fetch.ErrUnavailable} {
		t.Run(name, func(t *testing.T) {
			const patience = 20 * time.Millisecond
			var calls atomic.Int32
			release := make(chan struct{})
			queries := newQueries(t, patience, func() (*report.Report, error) {
				calls.Add(1)
				<-release
				return &report.Report{Run: report.Run{Incomplete: true}}, want
			})
			_, err := queries.Report(t.Context(), run)
			if status, _ := reports.Explain(err); status != http.StatusAccepted {
				t.Fatalf("got %d, %v", status, err)
			}
			close(release)
			for errors.Is(err, reports.ErrPending) {
				time.Sleep(5 * patience)
				_, err = queries.Report(t.Context(), run)
			}
			if !errors.Is(err, want) || calls.Load() != 1 {
				t.Errorf("got %v after %d analyses, want %v after 1", err, calls.Load(), want)
			}
		})
	}
}

func TestIDIsFoundAfterItsBucketMoved(t *testing.T) {
	maker := newMaker(t, func() (*report.Report, error) { return &report.Report{}, nil })
	moved := &report.Report{Run: report.Run{Location: "gs://former/logs/e2e/1", Job: "e2e", BuildID: "1"}}
	if err := maker.Store.Save(t.Context(), store.Stored{Report: moved}); err != nil {
		t.Fatal(err)
	}
	for _, ref := range []fetch.Ref{{Job: "e2e", BuildID: "1"}, {BuildID: "1"}} {
		if r, err := maker.Report(t.Context(), ref); err != nil || r.Run.Location != run {
			t.Errorf("%s gave %+v, %v", ref, r, err)
		}
	}
}

func TestKeptReportIsRedactedAgainAndStaysWhole(t *testing.T) {
	long := strings.Repeat("The cluster never came up. ", 10)
	made := &report.Report{
		Summary: long + "mysql -uroot -pHunter2x9 app", Category: report.Configuration, Run: report.Run{Result: report.ResultFailure, Finished: time.Unix(1, 0)},
		Failures: []report.Failure{{Signature: "v1:0123456789abcdef", Evidence: []report.Evidence{{Artifact: "gone.txt", Line: 1, Text: "mysql -uroot -pHunter2x9 app"}}}},
	}
	maker := newMaker(t, func() (*report.Report, error) { return made, nil })
	for _, maker.Release = range []string{"v1.0.0", "v1.0.1"} {
		if _, err := maker.Report(t.Context(), fetch.Ref{Job: "e2e", BuildID: "1"}); err != nil {
			t.Fatal(err)
		}
		made = &report.Report{Summary: "no files", Category: report.Unknown, Run: made.Run}
	}
	stored, err := maker.Store.Load(t.Context(), run)
	if err != nil {
		t.Fatal(err)
	}
	const hidden = "mysql -uroot -p[REDACTED] app"
	if got := stored.Report; got.Summary != long+hidden || got.Failures[0].Evidence[0].Text != hidden || got.Failures[0].Signature != "v1:0123456789abcdef" {
		t.Errorf("got %+v", got)
	}
}
