package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/internal/reports"
)

// deckBody is a request's body as Deck writes it, after the part that tells the actions apart.
func deckBody(start, source string) string {
	return start + `"config":{"buildlog_index":1},"resourceRoot":"/spyglass/static/leadline/",` +
		`"artifacts":["artifacts/junit_runner.xml","build-log.txt","finished.json","prowjob.json","started.json"],` +
		`"ArtifactSource":"` + source + `","index":3}`
}

const initial = `{"action":"initial",`

// wantLensPage checks for all that Deck needs to take its spinner away.
func wantLensPage(t *testing.T, answer *httptest.ResponseRecorder, status int, parts ...string) {
	t.Helper()
	wantAnswer(t, answer, status, append(parts, "<!DOCTYPE html>", `<script src="/static/spyglass_lens_bundle.min.js">`, `class="lens-body"`, "</html>")...)
	if policy := answer.Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
}

func TestLensAnswersEachAction(t *testing.T) {
	lens := routes(newSource(""))
	link := `href="/view/gs/` + folder + `?line=150#1:build-log.txt%3A150"`
	for _, source := range []string{"gs/" + folder, "prowjob/pull-kops-e2e/2089999999998889984"} {
		wantLensPage(t, ask(t, lens, http.MethodGet, "/lens", deckBody(initial, source)), http.StatusOK, sentence, link)

		fragment := ask(t, lens, http.MethodPost, "/lens", deckBody(`{"action":"rerender","data":"page=2",`, source))
		wantAnswer(t, fragment, http.StatusOK, sentence, link)
		if strings.Contains(fragment.Body.String(), "<html") {
			t.Error("rerender gave a whole page")
		}

		callback := ask(t, lens, http.MethodPost, "/lens", deckBody(`{"action":"callback","data":"{\"q\":1}",`, source))
		wantAnswer(t, callback, http.StatusOK, `"category":"control-plane"`)
	}
}

func TestLensWithoutConfigUsesTheFlag(t *testing.T) {
	body := initial + `"resourceRoot":"","artifacts":null,"ArtifactSource":"gs/` + folder + `","index":0}`
	wantLensPage(t, ask(t, routes(newSource("")), http.MethodGet, "/lens", body), http.StatusOK, "#2:build-log.txt%3A150")
}

func TestLensShowsEveryErrorAsAPage(t *testing.T) {
	good := deckBody(initial, "gs/"+folder)
	for name, c := range map[string]struct {
		body   string
		err    error
		status int
		want   string
	}{
		"another bucket":  {deckBody(initial, "gs/private/logs/job/1"), nil, 200, "does not read that bucket"},
		"no such run":     {deckBody(initial, "gs/ci/logs/job/1"), nil, 200, "Not found"},
		"S3":              {deckBody(initial, "s3/"+folder), nil, 200, "only runs in Google Cloud Storage"},
		"a local path":    {deckBody(initial, "prowjob/../../etc"), nil, 200, "cannot use that"},
		"storage is down": {good, fmt.Errorf("storage is %w", fetch.ErrUnavailable), 200, "storage is unavailable"},
		"a private error": {good, errors.New("/var/lib/secret"), 200, "internal error"},
		"too many":        {good, reports.ErrBusy, 200, "unknown pending"},
		"no body":         {"", nil, 400, "not the JSON that Deck sends"},
		"too large":       {deckBody(initial, strings.Repeat("a", maxDeckRequest)), nil, 400, "too large"},
		"another action":  {`{"action":"dance"}`, nil, 400, "the action is not"},
	} {
		t.Run(name, func(t *testing.T) {
			source := newSource("")
			source.before = func(context.Context, *report.Report) error { return c.err }
			wantLensPage(t, ask(t, routes(source), http.MethodGet, "/lens", c.body), c.status, c.want)
		})
	}
}

func TestABusyLensAsksAgain(t *testing.T) {
	wantLensPage(t, ask(t, http.HandlerFunc(new(Site).LensBusy), http.MethodGet, "/lens", ""), http.StatusOK, `<div id="lens">`, "unknown pending")
}

func TestLensDoesNotWaitForASlowAnalysis(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source := newSource("")
		source.before = func(ctx context.Context, _ *report.Report) error {
			<-ctx.Done()
			return ctx.Err()
		}
		wantLensPage(t, ask(t, routes(source), http.MethodGet, "/lens", deckBody(initial, "gs/"+folder)), http.StatusOK, "Analysing the run")
	})
}

func TestLensOnARunWithoutAFailure(t *testing.T) {
	for want, r := range map[string]report.Report{
		`class="passed"`:         {Run: report.Run{Result: report.ResultSuccess}, Category: report.None, Summary: "The run passed."},
		`class="result running"`: {Run: report.Run{Result: report.ResultRunning}, Category: report.Unknown, Summary: "The run is still going."},
	} {
		source := newSource("")
		source.before = func(_ context.Context, found *report.Report) error { *found = r; return nil }
		wantLensPage(t, ask(t, routes(source), http.MethodGet, "/lens", deckBody(initial, "gs/"+folder)), http.StatusOK, want, r.Summary)
	}
}

func TestHighlight(t *testing.T) {
	lens := routes(newSource(""))
	for url, want := range map[string]string{
		"https://storage.googleapis.com/" + folder + "/build-log.txt":         `{"min":150,"max":152}`,
		"https://storage.cloud.google.com/" + folder + "/build-log.txt":       `{"min":150,"max":152}`,
		"https://storage.googleapis.com/" + folder + "/artifacts/kubelet.log": `{"min":7,"max":7}`,
		"https://storage.googleapis.com/" + folder + "/other-build-log.txt":   `{"error":"not found: the report quotes no line of this file"}`,
		"https://storage.googleapis.com/private/logs/job/1/build-log.txt":     `{"error":"bucket not allowed`,
		"/var/log/build-log.txt": `{"error":"unsupported reference`,
	} {
		wantAnswer(t, ask(t, lens, http.MethodPost, "/highlight", `{"url":"`+url+`","pin":false,"overwrite":false}`), http.StatusOK, want)
	}
	wantAnswer(t, ask(t, lens, http.MethodPost, "/highlight", "{"), http.StatusBadRequest, `"error"`)
}
