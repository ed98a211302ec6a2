package main

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/leadline-ci/leadline/internal/testenv/githubtest"
)

// sendStatus has any status of a run's head accepted.
func (s *service) sendStatus(r prowRun, status githubtest.Status) {
	s.t.Helper()
	s.want(s.hook("status", fmt.Sprintf(`{"sha":%q,"state":%q,"context":%q,"description":%q,"target_url":%q,"repository":{"full_name":"kubernetes/kops"}}`,
		r.sha(), status.State, status.Context, status.Description, status.TargetURL), hookSecret), http.StatusAccepted, "")
}

// post makes a status the only one of a run's head, and waits for what its event brings about.
func (s *service) post(r prowRun, state, description, link string) {
	s.t.Helper()
	status := githubtest.Status{State: state, Context: r.job, Description: description, TargetURL: link}
	s.stand(r, status)
	s.sendStatus(r, status)
	s.drain()
}

func TestServeFollowsAnOverrideAndItsCancelling(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, p *prow) {
		s := p.serve("--history", "0")
		r := p.fail(prowRun{"pull-build", 1, 7})
		s.post(r, "failure", "Job failed.", p.page(r))
		// The plugin keeps the run's link, and crier then reports the override with that of the comment.
		for _, link := range []string{p.page(r), "https://github.com/kubernetes/kops/pull/7#issuecomment-1", ""} {
			s.post(r, "success", "Overridden by alice", link)
			wantText(t, p.comment(r), []string{"No job"}, nil)
			s.post(r, "failure", "Override cancelled by alice", link)
			wantText(t, p.comment(r), []string{"1 job fails", p.page(r), "<details>"}, nil)
		}

		// An old event of a cancelling undoes no later override.
		s.post(r, "success", "Overridden by alice", p.page(r))
		s.sendStatus(r, githubtest.Status{State: "failure", Context: r.job, Description: "Override cancelled by alice", TargetURL: p.page(r)})
		s.drain()
		wantText(t, p.comment(r), []string{"No job"}, nil)
	})
}

func TestServeListsAJobThatFailsAfterItsOverride(t *testing.T) {
	p := withProw(t)
	s, r := p.serve("--history", "0"), prowRun{"pull-build", 1, 7}
	s.post(r, "pending", "Job triggered.", p.page(r))
	s.post(r, "success", "Overridden by alice", p.page(r))
	s.post(p.fail(r), "failure", "Job failed.", p.page(r))
	wantText(t, p.comment(r), []string{"1 job fails"}, nil)
}

func TestServeGivesUpOnALockedPullRequest(t *testing.T) {
	p := withProw(t)
	s, r := p.serve("--history", "0"), p.fail(prowRun{"pull-build", 1, 7})
	p.github.SetPull(r.pullName(), githubtest.Pull{SHA: r.sha(), Locked: true})
	s.send("failure", r)
	s.await("the refusal", func() bool { return strings.Contains(s.logged(), "issue is locked") })
	wantText(t, s.logged(), []string{"gave up"}, []string{"will try again"})
	s.drain()
	if got := s.metric(`abandoned_total{queue="publish"}`); got < 1 {
		t.Errorf("%v tasks were counted as given up", got)
	}
}

func TestServeTellsGhproxyWhenAnAppsCredentialsEnd(t *testing.T) {
	p := withProw(t)
	p.github.Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		want := githubtest.TokenExpiry
		if jwt := strings.Split(r.Header.Get("Authorization"), "."); len(jwt) == 3 {
			claims, _ := base64.RawURLEncoding.DecodeString(jwt[1])
			want = time.Unix(decode[struct{ Exp int64 }](t, string(claims)).Exp, 0).UTC().Format(time.RFC3339)
		}
		if got := r.Header.Get("X-PROW-TOKEN-EXPIRES-AT"); got != want {
			t.Errorf("%s %s: got %q, want %s", r.Method, r.URL.Path, got, want)
		}
		next.ServeHTTP(w, r)
	})
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	encoded := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	s := p.start(p.command("serve", "--listen", "127.0.0.1:0", "--database", p.database, "--hmac-secret-file", filepath.Join(p.dir, "hmac"),
		"--github-endpoint", p.github.URL, "--comment-on", "kubernetes",
		"--github-app-id", "1", "--github-app-private-key-path", p.file("key", string(encoded))))
	r := p.fail(prowRun{"pull-build", 1, 7})
	s.send("failure", r)
	s.wantEachOnce([]prowRun{r})
}
