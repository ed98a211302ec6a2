package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/internal/testenv/gcstest"
	"github.com/leadline-ci/leadline/internal/testenv/githubtest"
)

// guard answers with a status the anonymous requests whose path has some text, and gives the flags of a service with credentials.
func (p *prow) guard(text string, status int) (flags []string) {
	p.storage.Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Header.Get("Authorization") == "" && strings.Contains(r.URL.Path, text) {
			w.WriteHeader(status)
			return
		}
		next.ServeHTTP(w, r)
	})
	key := gcstest.ServiceAccountKey(p.t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"access_token":"token","expires_in":3600}`)
	})
	return []string{"--gcs-credentials-file", key, "--api-token-file", p.file("api", "token")}
}

// wantQuoted checks for the log's words, or for the category and the link with nothing else of the run.
func (p *prow) wantQuoted(r prowRun, quoted bool) {
	p.t.Helper()
	body := p.comment(r)
	githubtest.WantHarmless(p.t, body)
	if quoted {
		wantText(p.t, body, []string{"idleTimeout"}, []string{"not public"})
		return
	}
	want := fmt.Sprintf("**[`%s`](%s)**: `build`. The run is not public, so nothing is quoted from it.", r.job, p.page(r))
	if lines := strings.Split(body, "\n"); len(lines) != 4 || lines[3] != want {
		p.t.Errorf("want a heading and only %s in:\n%s", want, body)
	}
}

func TestServeQuotesARunOnlyToThoseWhoMayReadIt(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		guarded     string
		privateRepo bool
		flags       []string
		quoted      bool
	}{
		"a private bucket":      {guarded: "/"},
		"a private log":         {guarded: "build-log.txt"},
		"a public bucket":       {guarded: "another-bucket", quoted: true},
		"a private repository":  {guarded: "/", privateRepo: true, quoted: true},
		"the operator's say-so": {guarded: "/", flags: []string{"--quote-private-runs"}, quoted: true},
	} {
		t.Run(name, func(t *testing.T) {
			p := withProw(t)
			s := p.serve(append(p.guard(test.guarded, http.StatusForbidden), test.flags...)...)
			p.fail(prowRun{"pull-build", 1, 6})
			r := p.fail(prowRun{"pull-build", 2, 7})
			p.github.SetPull(r.pullName(), githubtest.Pull{SHA: r.sha(), Private: test.privateRepo})
			s.send("failure", r)
			s.drain()
			p.wantQuoted(r, test.quoted)
		})
	}
}

func TestServeQuotesNoPrivateRunOnceItsCredentialsAreGone(t *testing.T) {
	p := withProw(t)
	flags := p.guard("/", http.StatusUnauthorized)
	s, r := p.serve(append(flags, "--history", "0")...), p.fail(prowRun{"pull-build", 1, 7})
	s.want(s.get(r.route(), "Authorization", "Bearer token"), http.StatusOK, "idleTimeout")
	s.stop()

	s = p.serve(append(flags[2:], "--history", "0")...)
	s.send("failure", r)
	s.drain()
	p.wantQuoted(r, false)
}

func TestServeQuotesNothingUntilARunIsShownToBePublic(t *testing.T) {
	p := withProw(t)
	s, r := p.serve(p.guard("/", http.StatusServiceUnavailable)...), p.fail(prowRun{"pull-build", 1, 7})
	s.send("failure", r)
	s.await("the comment", func() bool { return len(p.github.Comments(r.pullName())) > 0 })
	p.wantQuoted(r, false)
	p.storage.Use(nil)
	s.drain()
	p.wantQuoted(r, true)
}

func TestServeQuotesNoLocalFolder(t *testing.T) {
	p := withProw(t)
	r := p.fail(prowRun{"pull-build", 1, 7})
	if err := os.MkdirAll(filepath.Join(p.dir, r.dir()), 0o700); err != nil {
		t.Fatal(err)
	}
	p.file(r.dir()+"/build-log.txt", compileLog)
	p.file(r.dir()+"/finished.json", `{"timestamp":1,"result":"FAILURE"}`)
	s := p.serve("--bucket", prowBucket+"="+p.dir)
	s.send("failure", r)
	s.drain()
	p.wantQuoted(r, false)
}
