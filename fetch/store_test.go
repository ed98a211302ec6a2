package fetch_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/internal/metrics"
	"github.com/leadline-ci/leadline/internal/query"
	"github.com/leadline-ci/leadline/internal/reports"
	"github.com/leadline-ci/leadline/internal/server"
	"github.com/leadline-ci/leadline/internal/store/storetest"
	"github.com/leadline-ci/leadline/internal/testenv/gcstest"
	"github.com/leadline-ci/leadline/internal/web"
)

const (
	noDeck    = "http://127.0.0.1:1"
	presubmit = "pr-logs/pull/kops/7/pull-build/4"
)

// twoStores has a bucket ci in memory and one in GCS, whose runs have the same paths but lack another name.
// Its reader lists only the first.
func twoStores(t *testing.T, restricted bool) *query.Reader {
	gcs := gcstest.Start(t)
	t.Cleanup(func() { clear(fetch.InMemory) })
	put := func(name, content string) {
		gcs.Put("ci", name, strings.ReplaceAll(content, "inMemory", "inGCS"))
		fetch.InMemory["ci/"+name] = &fstest.MapFile{Data: []byte(content)}
	}
	for dir, result := range map[string]string{"logs/build/1": "SUCCESS", "logs/build/2": "FAILURE", "logs/build/3": "FAILURE", presubmit: "FAILURE"} {
		put(dir+"/started.json", fmt.Sprintf(`{"timestamp":%d}`, time.Now().Add(-2*time.Hour).Unix()))
		put(dir+"/finished.json", fmt.Sprintf(`{"timestamp":%d,"result":%q}`, time.Now().Add(-time.Hour).Unix(), result))
		put(dir+"/build-log.txt", "# k8s.io/kops/pkg/model\npkg/model/api.go:12:9: undefined: inMemory\nmake: *** [Makefile:20: kops] Error 1\n")
	}
	put("pr-logs/directory/pull-build/4.txt", "mem://ci/"+presubmit)
	client, err := fetch.NewClient(fetch.Config{Buckets: []string{"mem://ci"}, Restricted: restricted, DeckURL: noDeck})
	if err != nil {
		t.Fatal(err)
	}
	return &query.Reader{Client: client, Analyzer: &analyzer.Analyzer{}, Store: query.OpenCache(t.TempDir(), "")}
}

func TestAnotherStoresRunIsAnalysed(t *testing.T) {
	reader := twoStores(t, false)
	// The run in GCS comes first, so that the cache holds it.
	for _, c := range []struct{ ref, location, lacks string }{
		{"gs://ci/logs/build/3", "gs/ci/logs/build/3", "inGCS"},
		{"mem://ci/logs/build/3", "mem/ci/logs/build/3", "inMemory"},
		{noDeck + "/view/mem/ci/logs/build/2/build-log.txt", "mem/ci/logs/build/2", "inMemory"},
		{"build", "mem/ci/logs/build/3", "inMemory"},
		{"pull-build/4", "mem/ci/" + presubmit, "inMemory"},
	} {
		input, err := reader.Client.Open(t.Context(), c.ref, nil)
		if err != nil {
			t.Fatalf("%s: %v", c.ref, err)
		}
		made, err := reader.Diagnose(t.Context(), input)
		if err != nil {
			t.Fatalf("%s: %v", c.ref, err)
		}
		if made.Run.Location.String() != strings.Replace(c.location, "/", "://", 1) || made.Run.URL != noDeck+"/view/"+c.location ||
			!strings.Contains(made.Summary, c.lacks) {
			t.Errorf("%s gave %q of %s, at %s", c.ref, made.Summary, made.Run.Location, made.Run.URL)
		}
	}
}

func TestAnotherStoresJobHasAHistory(t *testing.T) {
	reader := twoStores(t, true)
	for _, job := range []string{"build", "mem://ci/logs/build", noDeck + "/job-history/mem/ci/logs/build"} {
		h, err := reader.Job(t.Context(), job, query.DefaultRuns)
		if err != nil || len(h.Runs) != 3 || len(h.Causes) != 1 || !strings.Contains(h.Causes[0].Summary, "inMemory") {
			t.Errorf("%s gave %+v, %v", job, h, err)
		}
	}
	if requests, _ := reader.Client.Traffic(); requests > 0 {
		t.Errorf("%d requests went to GCS or Deck", requests)
	}
}

type noHistory struct{}

func (noHistory) RequestHistory(context.Context, *report.Report) error { return nil }

func TestAnotherStoresReportIsStoredAndServed(t *testing.T) {
	reader := twoStores(t, true)
	s := &server.Server{Store: storetest.Open(t, storetest.SQLite(t)), Metrics: metrics.New(), Log: slog.New(slog.DiscardHandler)}
	maker := &reports.Maker{
		Lifetime: t.Context(), Analyzer: reader.Analyzer, Reader: *reader, Runs: reader.Client, Store: s.Store, Metrics: s.Metrics, Log: s.Log,
	}
	s.Queries = reports.NewQueries(maker, noHistory{}, time.Minute)
	s.Site = &web.Site{Source: s.Queries, Linkable: reader.Client.Linkable, Log: s.Log}
	want := func(path, body string, status int, text string) {
		t.Helper()
		got := httptest.NewRecorder()
		s.Handler().ServeHTTP(got, httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, strings.NewReader(body)))
		if got.Code != status || !strings.Contains(got.Body.String()+got.Header().Get("Location"), text) {
			t.Errorf("%s gave %d %.300s; want %d with %q", path, got.Code, got.Body, status, text)
		}
	}
	want("/view/mem/ci/logs/build/3", "", http.StatusOK, "make: ***")
	want("/job-history/mem/ci/logs/build", "", http.StatusSeeOther, "/jobs/build")
	want("/view/gs/ci/logs/build/3", "", http.StatusForbidden, "does not read that bucket")
	if public, err := maker.PublicAt(t.Context())("mem://ci/logs/build/3"); !public || err != nil {
		t.Errorf("a run that was read with no credentials is public: %t, %v", public, err)
	}

	// From here on only the database can answer.
	clear(fetch.InMemory)
	want("/api/v1/jobs/build/3", "", http.StatusOK, `"location":"mem://ci/logs/build/3"`)
	want("/runs", "", http.StatusOK, "inMemory")
	want("/find?ref=3", "", http.StatusSeeOther, "/view/mem/ci/logs/build/3")
	want("/lens", `{"action":"rerender","ArtifactSource":"mem/ci/logs/build/3"}`, http.StatusOK, `href="/view/mem/ci/logs/build/3?line=2`)
}
