package github_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/leadline-ci/leadline/github"
	"github.com/leadline-ci/leadline/internal/testenv/githubtest"
)

var (
	pull     = github.NewPullRequest("org", "repo", 7)
	failing  = github.Comment{SHA: "abc", Jobs: []github.FailedJob{failed("unit", "v1:a", "it broke")}}
	allClear = github.Comment{SHA: "abc"}
)

func newClient(t *testing.T, config github.Config) *github.Client {
	t.Helper()
	if config.Credential == nil {
		config.Credential = func() ([]byte, error) { return []byte(githubtest.Token), nil }
	}
	client, err := github.NewClient(config)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func start(t *testing.T) (*githubtest.Server, *github.Client) {
	server := githubtest.Start(t)
	return server, newClient(t, github.Config{Endpoints: []string{server.URL}})
}

func publish(t *testing.T, client *github.Client, comment github.Comment, want github.Outcome) {
	t.Helper()
	if got, err := client.Publish(t.Context(), pull, comment); got != want || err != nil {
		t.Fatalf("got %q, %v; want %q", got, err, want)
	}
}

func TestPublishTouchesOnlyItsOwnComment(t *testing.T) {
	server, client := start(t)
	server.AddComment(pull.String(), "impostor", failing.Body())
	server.AddComment(pull.String(), githubtest.Login, "Under the same login: <!-- test report -->")
	server.AddComment(pull.String(), githubtest.Login, "> "+failing.Body())
	others := server.Comments(pull.String())

	publish(t, client, allClear, github.Unchanged)
	publish(t, client, failing, github.Created)
	publish(t, client, failing, github.Unchanged)
	publish(t, client, allClear, github.Edited)
	if got := server.Comments(pull.String()); len(got) != 4 || !slices.Equal(got[:3], others) || got[3].Body != allClear.Body() {
		t.Errorf("comments: %+v", got)
	}
	if got, want := server.TakeWrites(), []string{"POST org/repo#7", "PATCH org/repo#7"}; !slices.Equal(got, want) {
		t.Errorf("writes: got %v, want %v", got, want)
	}
}

func TestPublishEndsWithOneCommentWhenALostPostLands(t *testing.T) {
	server, client := start(t)
	server.Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPost {
			server.AddComment(pull.String(), githubtest.Login, allClear.Body())
		}
		next.ServeHTTP(w, r)
	})
	if _, err := client.Publish(t.Context(), pull, failing); err == nil || errors.Is(err, github.ErrRefused) {
		t.Fatalf("got %v, want an error that is tried again", err)
	}
	publish(t, client, failing, github.Edited)
	if got := server.Comments(pull.String()); len(got) != 1 {
		t.Errorf("comments: %+v", got)
	}
}

func TestAppCommentsAsItsBot(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	server := githubtest.Start(t)
	client := newClient(t, github.Config{Endpoints: []string{server.URL}, AppID: 1, Credential: func() ([]byte, error) {
		return pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}), nil
	}})
	publish(t, client, failing, github.Created)
	publish(t, client, allClear, github.Edited)
	if got := server.Comments(pull.String())[0].User.Login; got != githubtest.AppLogin {
		t.Errorf("the author is %s", got)
	}
}

func TestClientFollowsARotatedToken(t *testing.T) {
	server, token := githubtest.Start(t), githubtest.Token
	client := newClient(t, github.Config{Endpoints: []string{server.URL}, Credential: func() ([]byte, error) { return []byte(token), nil }})
	publish(t, client, failing, github.Created)
	token = "revoked"
	if _, err := client.Publish(t.Context(), pull, failing); err == nil || errors.Is(err, github.ErrRefused) {
		t.Fatalf("got %v, want an error that is tried again", err)
	}
	token = githubtest.Token
	publish(t, client, failing, github.Unchanged)
}

func TestClientFallsBackWhenGhproxyIsDown(t *testing.T) {
	server, down := githubtest.Start(t), httptest.NewServer(nil)
	down.Close()
	publish(t, newClient(t, github.Config{Endpoints: []string{down.URL + "/proxy", server.URL}}), failing, github.Created)
}

func TestClientTellsDelaysFromRefusals(t *testing.T) {
	inTenMinutes := fmt.Sprint(time.Now().Add(10 * time.Minute).Unix())
	exhausted := []string{"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", inTenMinutes}
	for name, test := range map[string]struct {
		status  int
		headers []string
		body    string
		wait    time.Duration
		refused bool
	}{
		"primary limit":        {status: 403, headers: exhausted, wait: 10 * time.Minute},
		"primary limit as 429": {status: 429, headers: exhausted, wait: 10 * time.Minute},
		"secondary limit":      {status: 403, body: `{"documentation_url":"https://docs.example/#secondary-rate-limits"}`, wait: time.Minute},
		"limit in words only":  {status: 403, body: `{"message":"You have exceeded a secondary rate limit"}`, wait: time.Minute},
		"Retry-After":          {status: 403, headers: []string{"Retry-After", "300"}, wait: 5 * time.Minute},
		"bare 429":             {status: 429, wait: time.Minute},
		"no permission":        {status: 403, headers: []string{"X-RateLimit-Remaining", "9", "X-RateLimit-Reset", inTenMinutes}},
		"locked":               {status: 403, body: `{"message":"Unable to create comment because issue is locked."}`, refused: true},
		"archived":             {status: 403, body: `{"message":"Repository was archived so is read-only."}`, refused: true},
		"outage":               {status: 502},
		"no such repository":   {status: 404, refused: true},
		"moved":                {status: 301, headers: []string{"Location", "/moved"}, refused: true},
	} {
		t.Run(name, func(t *testing.T) {
			server, client := start(t)
			server.SetPull(pull.String(), githubtest.Pull{SHA: "abc"})
			server.Use(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
				for header := range slices.Chunk(test.headers, 2) {
					w.Header().Set(header[0], header[1])
				}
				http.Error(w, test.body, test.status)
			})
			_, err := client.Head(t.Context(), pull)
			failure, ok := errors.AsType[*github.Error](err)
			if !ok || failure.Wait.Round(time.Minute) != test.wait || errors.Is(err, github.ErrRefused) != test.refused {
				t.Fatalf("got %#v", err)
			}
			server.Use(nil)
			if _, err := client.Head(t.Context(), pull); (err != nil) != (test.wait > 0) {
				t.Errorf("the next request should wait only after a limit: %v", err)
			}
		})
	}
}

func TestScopes(t *testing.T) {
	scopes, err := github.ParseScopes([]string{"Whole", "some/repo"})
	if err != nil {
		t.Fatal(err)
	}
	for pr, want := range map[github.PullRequest]bool{
		github.NewPullRequest("whole", ".github", 1): true, github.NewPullRequest("SOME", "Repo", 1): true,
		github.NewPullRequest("some", "repo2", 1): false, github.NewPullRequest("some", "repo", 0): false,
		github.NewPullRequest("whole", "../other/repo", 1): false, github.NewPullRequest("whole", "..", 1): false,
	} {
		if scopes.Allow(pr) != want {
			t.Errorf("%s: want %t", pr, want)
		}
	}
	for _, bad := range []string{"", "a/b/c", "*", "https://github.com/a"} {
		if _, err := github.ParseScopes([]string{bad}); err == nil {
			t.Errorf("%q was taken", bad)
		}
	}
}
