package web

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/mux"
	"golang.org/x/net/html"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/history"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/analyzer/sweep"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/internal/query"
	"github.com/leadline-ci/leadline/internal/reports"
	"github.com/leadline-ci/leadline/internal/store"
)

const (
	folder   = "ci/pr-logs/pull/kops/17000/pull-kops-e2e/2089999999998889984"
	location = "gs://" + folder
	sentence = "Node cp-a stayed not ready."
)

// oneRun is a Source with a single run, in which every name ends in suffix.
type oneRun struct {
	suffix string
	// before, if set, may delay or fail a request for the report, or add to it.
	before     func(context.Context, *report.Report) error
	log        []report.LogLine
	storageErr error
	filter     store.RunFilter
}

func newSource(suffix string) *oneRun {
	s := &oneRun{suffix: suffix}
	fold := &report.Fold{Loop: &s.report().Loops[0], Lines: 61}
	for line := 1; line <= 200; line++ {
		s.log = append(s.log, report.LogLine{Line: line, Text: fmt.Sprintf("text of line %d%s", line, suffix)})
		if line >= 100 && line <= 160 {
			s.log[line-1].Fold, s.log[line-1].OpensFold = fold, line == 100
		}
	}
	return s
}

func (s *oneRun) report() *report.Report {
	first, last := report.Moment{Round: 1, Line: 100}, report.Moment{Round: 30, Line: 160}
	quote := func(artifact string, line int) report.Evidence {
		return report.Evidence{Artifact: artifact, Line: line, Text: "quoted" + s.suffix}
	}
	return &report.Report{
		Run:      report.Run{Job: "pull-kops-e2e" + s.suffix, BuildID: "2089999999998889984", Result: report.ResultFailure, Finished: monday, Location: location},
		Category: report.ControlPlane, Summary: sentence + s.suffix,
		Failures: []report.Failure{{
			Category: report.ControlPlane, Confidence: report.Medium, Symptom: "validation gave up after 30 rounds" + s.suffix,
			Signature: "v1:abc", Tests: []string{"a test" + s.suffix},
			Evidence: []report.Evidence{quote("build-log.txt", 152)},
			Chain: []report.Link{
				{Summary: "validation gave up", Evidence: quote("build-log.txt", 190)},
				{Summary: "the node was not ready", Evidence: quote("build-log.txt", 150)},
				{Summary: "its kubelet said so", Evidence: quote("artifacts/kubelet.log"+s.suffix, 7)},
			},
		}},
		Loops: []report.Loop{{
			Name: "validation" + s.suffix, Artifact: "build-log.txt", Rounds: 30, Decisive: true, First: first, Last: last,
			Phases: []report.Phase{{Rounds: 30, Summary: "no change", First: first, Last: last, End: report.Open}},
			Conditions: []report.Condition{{
				Subject: "Node/cp-a" + s.suffix, End: report.Open, Role: report.Cause,
				Spans: []report.Span{{First: first, Last: last, Reason: "not ready", Message: "the node's message" + s.suffix}},
			}},
		}},
	}
}

func (s *oneRun) Report(ctx context.Context, reference string) (*report.Report, error) {
	ref, err := fetch.ParseRef(reference)
	switch {
	case err != nil:
		return nil, err
	case ref.Bucket != "" && ref.Bucket != "gs://ci":
		return nil, fmt.Errorf("%w: %s", fetch.ErrNotAllowed, ref.Bucket)
	case ref.BuildID != "2089999999998889984":
		return nil, fmt.Errorf("%w: %s", fetch.ErrNotFound, reference)
	}
	r := s.report()
	if s.before != nil {
		err = s.before(ctx, r)
	}
	return r, err
}

func (s *oneRun) Story(_ context.Context, _, name string) (*report.Story, error) {
	if name == "cp" {
		return nil, &analyzer.NameError{Name: name + s.suffix, Matches: []string{"Node/cp-a" + s.suffix, "Node/cp-b"}, Count: 3}
	}
	r := s.report()
	quote := r.Failures[0].Chain[2].Evidence
	relatives := []report.Object{{Subject: "Machine/m" + s.suffix, State: "state" + s.suffix, Evidence: quote}}
	return &report.Story{
		Run: r.Run, Subject: name + s.suffix, State: "not ready" + s.suffix, Node: "n" + s.suffix, Owners: relatives, Objects: relatives,
		Entries: []report.Entry{{Origin: report.InLog, About: "Pod/p" + s.suffix, Summary: "said" + s.suffix, Evidence: quote}},
	}, s.storageErr
}

func (s *oneRun) Fold(_ context.Context, _, artifact string, yield func(report.LogLine) error) error {
	if artifact != "build-log.txt" {
		return yield(report.LogLine{Line: 7, Text: "a line of " + artifact})
	}
	if s.log == nil {
		return fs.ErrNotExist
	}
	for _, line := range s.log {
		if err := yield(line); err != nil {
			return err
		}
	}
	return s.storageErr
}

var monday = time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)

func (s *oneRun) Runs(_ context.Context, filter store.RunFilter) (store.RunPage, error) {
	s.filter = filter
	r := s.report()
	run := store.Run{Location: location, Job: r.Run.Job, BuildID: r.Run.BuildID, Started: monday, Result: r.Run.Result, Category: r.Category, Summary: r.Summary}
	run.Symptom = r.Failures[0].Symptom
	return store.RunPage{Runs: []store.Run{run}, Page: max(filter.Page, 1), More: true}, nil
}

func (s *oneRun) Causes(ctx context.Context, _ store.CauseFilter) (store.Overview, error) {
	runs, err := s.Runs(ctx, s.filter)
	latest := runs.Runs[0]
	cause := store.Cause{
		Signature: "v1:abc", SignatureKey: "key" + s.suffix, Category: latest.Category, Summary: latest.Summary, Latest: latest,
		Runs: 14, Jobs: []store.JobCount{{Job: latest.Job, Runs: 10}, {Job: "other", Runs: 4}}, PerDay: []int{0, 4, 10}, FirstSeen: monday.AddDate(0, 0, 1),
	}
	return store.Overview{Days: []time.Time{monday, monday.AddDate(0, 0, 1), monday.AddDate(0, 0, 2)}, Diagnosed: 14, Total: 1, Page: 1, Causes: []store.Cause{cause}}, err
}

func (s *oneRun) Job(ctx context.Context, job string) (store.JobOverview, error) {
	if job != s.report().Run.Job {
		return store.JobOverview{}, store.ErrNotFound
	}
	runs, _ := s.Runs(ctx, store.RunFilter{Job: job})
	overview, err := s.Causes(ctx, store.CauseFilter{})
	return store.JobOverview{Job: job, Overview: overview, Recent: runs}, err
}

func (s *oneRun) JobHistory(_ context.Context, job string, _ int) (*report.JobHistory, error) {
	if job == "unheard-of" {
		return nil, fetch.ErrNotFound
	}
	return &report.JobHistory{Passed: 1, Runs: []report.JobRun{{BuildID: "7", Result: report.ResultSuccess}}}, s.storageErr
}

func (s *oneRun) Signature(ctx context.Context, signature, job string) (store.SignatureOverview, error) {
	runs, _ := s.Runs(ctx, store.RunFilter{Signature: signature, Job: job})
	overview, err := s.Causes(ctx, store.CauseFilter{})
	return store.SignatureOverview{Days: overview.Days, Cause: overview.Causes[0], Recent: runs}, err
}

func (s *oneRun) Sweep(context.Context, reports.SweepRequest) (*reports.Sweep, error) {
	r := s.report()
	r.Failures[0].Summary = r.Summary
	runs := []history.Entry{{Run: r.Run, Failures: append(r.Failures, report.Failure{Signature: "v1:def", Summary: "a second failure"})}}
	made := query.SweepOf(sweep.Input{From: monday.AddDate(0, 0, -7), To: monday}, runs)
	return &reports.Sweep{Sweep: made, Coverage: reports.Coverage{Unwatched: 1}, Roots: map[string]bool{"v1:abc": true}}, nil
}

func (s *oneRun) FindJob(context.Context, string) (string, error) { return "", fetch.ErrBadRef }

func (s *oneRun) Jobs(context.Context, string) ([]reports.JobStatus, error) {
	return []reports.JobStatus{{Job: s.report().Run.Job, Health: &report.Health{Verdict: report.Broken}}, {Job: "other"}}, nil
}

func (s *oneRun) DiagnoseText(context.Context, []byte) (*report.Report, error) {
	return s.report(), s.storageErr
}

func (s *oneRun) FoldText(ctx context.Context, _ []byte, yield func(report.LogLine) error) error {
	return s.Fold(ctx, "", "build-log.txt", yield)
}

func routes(source Source) http.Handler {
	site, router := &Site{Source: source, BuildLogLens: 2, Log: slog.New(slog.DiscardHandler)}, mux.NewRouter()
	site.MountPages(router)
	site.MountDeck(router)
	return router
}

func ask(t *testing.T, handler http.Handler, method, target, body string) *httptest.ResponseRecorder {
	t.Helper()
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), method, target, strings.NewReader(body)))
	return answer
}

// wantAnswer checks the status, and that the body holds each part.
func wantAnswer(t *testing.T, answer *httptest.ResponseRecorder, status int, parts ...string) {
	t.Helper()
	body := answer.Body.String()
	missing := slices.DeleteFunc(parts, func(part string) bool { return strings.Contains(body, part) })
	if answer.Code != status || len(missing) > 0 {
		t.Errorf("status %d, want %d; missing %q in:\n%.3000s", answer.Code, status, missing, body[max(0, strings.Index(body, "<body")):])
	}
}

func parseHTML(t *testing.T, page string) *html.Node {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// elements counts a page's elements by name.
func elements(t *testing.T, page string) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for node := range parseHTML(t, page).Descendants() {
		if node.Type == html.ElementNode {
			counts[node.Data]++
		}
	}
	return counts
}
