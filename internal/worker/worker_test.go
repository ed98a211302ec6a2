package worker

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/github"
	"github.com/leadline-ci/leadline/internal/metrics"
	"github.com/leadline-ci/leadline/internal/reports"
	"github.com/leadline-ci/leadline/internal/store"
	"github.com/leadline-ci/leadline/internal/store/storetest"
	"github.com/leadline-ci/leadline/internal/testenv/gcstest"
	"github.com/leadline-ci/leadline/internal/testenv/githubtest"
)

// These are the cases that no request can bring about. The tests of cmd/leadline have the rest.

const (
	deck = "http://127.0.0.1:1"
	pull = "org/repo#7"
)

// fragile panics on a run that has a file named poison.
type fragile struct{ *analyzer.Analyzer }

func (fragile) Analyze(_ context.Context, run fs.FS) (*report.Report, error) {
	if _, err := fs.ReadFile(run, "poison"); err == nil {
		panic("poisoned")
	}
	return &report.Report{Summary: "Diagnosed.", Run: report.Run{Finished: time.Now()}}, nil
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func newWorker(t *testing.T, database string, retention time.Duration) (*Worker, *githubtest.Server) {
	storage, hub := gcstest.Start(t), githubtest.Start(t)
	storage.Put("ci", "pr-logs/pull/7/sound/1/started.json", "{}")
	storage.Put("ci", "pr-logs/pull/7/poisoned/1/poison", "")
	hub.SetPull(pull, githubtest.Pull{SHA: "abc"})
	runs, err := fetch.NewClient(fetch.Config{Buckets: []string{"ci"}, DeckURL: deck})
	check(t, err)
	client, err := github.NewClient(github.Config{
		Endpoints: []string{hub.URL}, Credential: func() ([]byte, error) { return []byte(githubtest.Token), nil },
	})
	check(t, err)
	w, err := New(Config{GitHub: client, CommentOn: github.Scopes{"org"}, Retention: retention, Reports: &reports.Maker{
		Lifetime: t.Context(), Analyzer: fragile{&analyzer.Analyzer{}}, Runs: runs,
		Store: storetest.Open(t, database), Metrics: metrics.New(), Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	}})
	check(t, err)
	return w, hub
}

func failureOf(job string) StatusEvent {
	return StatusEvent{Org: "org", Repo: "repo", SHA: "abc", Status: github.Status{State: "failure", TargetURL: deck + "/view/gs/ci/pr-logs/pull/7/" + job + "/1"}}
}

func execute(t *testing.T, w *Worker, statement string) {
	check(t, w.Store.Update(t.Context(), func(tx store.Tx) error {
		_, err := tx.ExecContext(t.Context(), statement)
		return err
	}))
}

// runUntil works until done, and then until the queue is empty.
func runUntil(t *testing.T, w *Worker, done func() bool) {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	stopped := make(chan error)
	go func() { stopped <- w.Run(ctx) }()
	for empty := false; !empty; time.Sleep(20 * time.Millisecond) {
		finished := done()
		backlogs, err := w.Store.Backlogs(ctx)
		check(t, err)
		empty = finished && len(backlogs) == 0
	}
	stop()
	check(t, <-stopped)
}

func TestRunThatCannotBeReadIsListedAsSuch(t *testing.T) {
	for name, test := range map[string]struct{ job, change string }{
		"its analysis panics":   {"poisoned", "SELECT 1"},
		"it never appears":      {"missing", "UPDATE river_job SET created_at = datetime('now', '-1 hour')"},
		"it kills each process": {"missing", "UPDATE river_job SET attempt = 8"},
	} {
		t.Run(name, func(t *testing.T) {
			w, hub := newWorker(t, storetest.SQLite(t), 0)
			check(t, w.AcceptStatus(t.Context(), failureOf(test.job)))
			execute(t, w, test.change)
			check(t, w.AcceptStatus(t.Context(), failureOf("sound")))
			runUntil(t, w, func() bool { return true })

			if body := hub.Comments(pull)[0].Body; !strings.Contains(body, "could not read") || !strings.Contains(body, "Diagnosed.") {
				t.Errorf("want both jobs in:\n%s", body)
			}
			if page, err := w.Store.Runs(t.Context(), store.RunFilter{}); len(page.Runs) != 1 {
				t.Errorf("want only the sound run's report: %+v, %v", page, err)
			}
		})
	}
}

func TestRetentionDeletesOldReports(t *testing.T) {
	w, hub := newWorker(t, storetest.SQLite(t), time.Hour)
	const location = "gs://ci/pr-logs/pull/7/sound/1"
	check(t, w.Store.Save(t.Context(), store.Stored{Report: &report.Report{Run: report.Run{Location: location}}, Fingerprint: w.Fingerprint()}))
	old := store.Check{Pull: github.NewPullRequest("org", "repo", 7), SHA: "abc", Job: "sound", BuildID: "1", Location: location, State: store.Failed}
	check(t, w.Store.Update(t.Context(), func(tx store.Tx) error {
		_, err := tx.Record(t.Context(), old)
		return err
	}))
	hub.AddComment(pull, githubtest.Login, github.Comment{Jobs: []github.FailedJob{{Name: "sound"}}}.Body())
	execute(t, w, "UPDATE runs SET ran_at = 1, analyzed_at = 1; UPDATE pulls SET updated_at = 1")

	pass := failureOf("sound")
	pass.State, pass.TargetURL = "success", pass.TargetURL+"0"
	sent := false
	runUntil(t, w, func() bool {
		if _, err := w.Store.Load(t.Context(), location); errors.Is(err, store.ErrNotFound) && !sent {
			check(t, w.AcceptStatus(t.Context(), pass))
			sent = true
		}
		return sent
	})
	if body := hub.Comments(pull)[0].Body; !strings.Contains(body, "No job") {
		t.Errorf("a pass did not find the old comment:\n%s", body)
	}
}

func TestFullQueueRefusesEvents(t *testing.T) {
	w, _ := newWorker(t, storetest.SQLite(t), 0)
	w.backlog.Store(MaxBacklog)
	if err := w.AcceptStatus(t.Context(), failureOf("sound")); !errors.Is(err, ErrFull) {
		t.Errorf("got %v", err)
	}
	check(t, w.Measure(t.Context()), w.AcceptStatus(t.Context(), failureOf("sound")))
}

func TestQueriesLeaveTheQueueToEvents(t *testing.T) {
	w, _ := newWorker(t, storetest.SQLite(t), 0)
	w.config.History = 1
	for queued, backlog := range []int64{maxQueryBacklog, maxQueryBacklog - 1} {
		w.backlog.Store(backlog)
		check(t, w.RequestHistory(t.Context(), &report.Report{Run: report.Run{Finished: time.Now()}}), w.Measure(t.Context()))
		if got := w.backlog.Load(); got != int64(queued) {
			t.Errorf("behind %d tasks, a query added %d", backlog, got)
		}
	}
}

func TestReplicaBeatsWhileItsReadsFail(t *testing.T) {
	w, _ := newWorker(t, storetest.Postgres(t), 0)
	execute(t, w, "ALTER TABLE river_job RENAME TO unreadable")
	if _, err := w.beat(t.Context(), nil); err == nil {
		t.Fatal("the queue was counted")
	}
	if replicas, err := w.Store.Replicas(t.Context()); len(replicas) != 1 {
		t.Errorf("no beat was recorded: %v", err)
	}
}
