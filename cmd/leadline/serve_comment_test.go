package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/internal/testenv/githubtest"
)

func TestServeKeepsOneCommentUpToDate(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, p *prow) {
		s := p.serve()
		build, unit := p.fail(prowRun{"pull-build", 1, 7}), p.fail(prowRun{"pull-unit", 2, 7})
		s.send("failure", build, unit)
		s.drain()
		s.wantStored(1, 2)
		wantText(t, p.comment(build), []string{"2 jobs fail", "One cause in 2 jobs", p.page(build), p.page(unit), "<details>", "idleTimeout"}, nil)
		if writes := p.github.TakeWrites(); slices.Contains(writes[1:], "POST "+build.pullName()) {
			t.Fatalf("the comment was posted twice: %v", writes)
		}

		s.send("failure", build, unit)
		s.send("pending", build)
		s.drain()
		p.wantNoWrites()

		retest := prowRun{"pull-build", 3, 7}
		s.send("pending", retest)
		s.drain()
		p.wantNoWrites()
		s.send("success", retest)
		s.drain()
		wantText(t, p.comment(build), []string{"1 job fails", "pull-unit"}, []string{"pull-build"})

		// An override turns the same run's status into a success.
		s.send("success", unit)
		s.drain()
		wantText(t, p.comment(build), []string{"No job"}, []string{"pull-unit"})

		p.github.TakeWrites()
		s.send("failure", build, unit)
		s.drain()
		p.wantNoWrites()
	})
}

func TestServeWritesNothingForResultsThatDoNotCount(t *testing.T) {
	p := withProw(t)
	s := p.serve("--history", "0")
	changed := func(r prowRun, old, replacement string) {
		t.Helper()
		s.want(s.hook("status", strings.Replace(p.status(r, "failure"), old, replacement, 1), hookSecret), http.StatusAccepted, "")
	}

	olderHead := p.fail(prowRun{"pull-build", 1, 1})
	p.github.SetPull(olderHead.pullName(), githubtest.Pull{SHA: "newer"})
	closed := p.fail(prowRun{"pull-build", 2, 2})
	p.github.SetPull(closed.pullName(), githubtest.Pull{SHA: closed.sha(), Closed: true})
	superseded := p.fail(prowRun{"pull-build", 3, 3})
	s.send("pending", prowRun{"pull-build", 30, 3})
	abortedInFiles := p.upload(p.fail(prowRun{"pull-build", 4, 4}), "ABORTED", compileLog)
	s.send("failure", olderHead, closed, superseded, abortedInFiles)

	changed(p.fail(prowRun{"pull-build", 5, 5}), "Job ended.", "Aborted by trigger plugin.")

	unlisted := p.fail(prowRun{"pull-build", 6, 6})
	p.github.SetPull("elsewhere/kops#6", githubtest.Pull{SHA: unlisted.sha()})
	changed(unlisted, "kubernetes/kops", "elsewhere/kops")

	ofAnotherRepo := p.fail(prowRun{"pull-build", 7, 7})
	p.github.SetPull("kubernetes/website#7", githubtest.Pull{SHA: ofAnotherRepo.sha()})
	changed(ofAnotherRepo, "kubernetes/kops", "kubernetes/website")

	s.send("success", p.fail(prowRun{"pull-build", 8, 8}))
	s.report(p.fail(prowRun{"pull-build", 9, 9}))

	s.drain()
	p.wantNoWrites()
	s.wantStored(1, 2, 3, 4, 6, 7, 9)
}

func TestServeFollowsANewHead(t *testing.T) {
	p := withProw(t)
	s := p.serve()
	first := p.fail(prowRun{"pull-build", 1, 7})
	s.send("failure", first)
	s.drain()

	second := p.fail(prowRun{"pull-unit", 2, 7})
	p.github.SetPull(second.pullName(), githubtest.Pull{SHA: "abcdef0123"})
	s.want(s.hook("status", strings.Replace(p.status(second, "failure"), second.sha(), "abcdef0123", 1), hookSecret), http.StatusAccepted, "")
	s.drain()
	wantText(t, p.comment(second), []string{"`abcdef0`", "pull-unit"}, []string{"pull-build"})
}

func TestServeRefreshesOnCommand(t *testing.T) {
	p := withProw(t)
	s := p.serve()
	s.want(s.call(http.MethodPost, "/hook/help", `["kubernetes/kops"]`), http.StatusOK, `"Usage":"/leadline"`)

	// No event ever told of these.
	failed, passed := p.fail(prowRun{"pull-build", 1, 7}), prowRun{"pull-unit", 2, 7}
	p.github.SetPull(failed.pullName(), githubtest.Pull{SHA: failed.sha(), Statuses: []githubtest.Status{
		{State: "success", TargetURL: p.page(passed)},
		{State: "failure", TargetURL: p.deck + "/tide"},
		{State: "failure", TargetURL: p.page(failed)},
	}})
	say := func(body string) reply {
		return s.hook("issue_comment", fmt.Sprintf(
			`{"action":"created","issue":{"number":7,"pull_request":{}},"comment":{"body":%q},"repository":{"full_name":"Kubernetes/Kops"}}`, body), hookSecret)
	}
	s.want(say("try /leadline on it"), http.StatusOK, "ignored")
	s.want(say("Why?\r\n/leadline\r\n"), http.StatusAccepted, "")
	s.drain()
	wantText(t, p.comment(failed), []string{"1 job fails", "pull-build"}, []string{"pull-unit"})
}

func TestServeCoversAJobWhoseEventWasLost(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, p *prow) {
		s := p.serve("--history", "0")
		told := p.fail(prowRun{"pull-build", 1, 7})
		s.send("failure", told)
		s.drain()
		p.github.TakeWrites()

		lost, retest := p.fail(prowRun{"pull-unit", 2, 7}), prowRun{"pull-build", 3, 7}
		p.github.SetPull(lost.pullName(), githubtest.Pull{SHA: lost.sha(), Statuses: []githubtest.Status{
			{State: "failure", TargetURL: p.page(lost)}, {State: "success", TargetURL: p.page(retest)},
		}})
		s.send("success", retest)
		s.drain()
		wantText(t, p.comment(lost), []string{"1 job fails", "pull-unit", "idleTimeout"}, []string{"pull-build"})
		if writes := p.github.TakeWrites(); len(writes) != 1 {
			t.Errorf("want one edit, with no all-clear before it: %v", writes)
		}
	})
}

func TestServeCommentsWithoutTheStatuses(t *testing.T) {
	p := withProw(t)
	p.github.Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/status") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
	s, r := p.serve(), p.fail(prowRun{"pull-build", 1, 7})
	s.send("failure", r)
	s.await("the comment", func() bool { return len(p.github.Comments(r.pullName())) > 0 })
	p.github.Use(nil)
	s.wantEachOnce([]prowRun{r})
}

func TestServeDropsASkippedJob(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, p *prow) {
		s := p.serve("--history", "0")
		first := p.fail(prowRun{"pull-build", 1, 7})
		skip := func() reply {
			return s.hook("status", strings.Replace(p.status(first, "success"), p.page(first), "", 1), hookSecret)
		}
		s.want(skip(), http.StatusOK, "ignored")
		s.send("failure", first)
		s.drain()

		p.github.SetPull(first.pullName(), githubtest.Pull{SHA: first.sha(), Statuses: []githubtest.Status{{State: "success", Context: first.job}}})
		s.want(skip(), http.StatusAccepted, "")
		s.drain()
		wantText(t, p.comment(first), []string{"No job"}, nil)

		// The job fails again, and then the old event is repeated.
		s.send("failure", p.fail(prowRun{first.job, 2, 7}))
		s.want(skip(), http.StatusAccepted, "")
		s.drain()
		wantText(t, p.comment(first), []string{"1 job fails"}, nil)
	})
}

func TestServeWaitsForLateArtifacts(t *testing.T) {
	p := withProw(t)
	s := p.serve()
	absent, unfinished, logless := prowRun{"pull-a", 1, 1}, prowRun{"pull-b", 2, 2}, prowRun{"pull-c", 3, 3}
	runs := []prowRun{absent, unfinished, logless}
	p.begin(unfinished)
	p.begin(logless)
	p.end(logless, "FAILURE")
	for _, r := range runs {
		p.github.SetPull(r.pullName(), githubtest.Pull{SHA: r.sha()})
		s.send("failure", r)
		s.awaitLog(r.dir() + `\"}","error"`)
	}
	p.wantNoWrites()

	for _, r := range runs {
		p.fail(r)
	}
	s.drain()
	for _, r := range runs {
		wantText(t, p.comment(r), []string{"idleTimeout"}, nil)
	}
}

func TestServeMakesAHostileLogHarmless(t *testing.T) {
	p := withProw(t)
	s := p.serve()
	token := "ghp_" + strings.Repeat("Zx9q", 9)
	hostile := "```` `x` @team #12 </details> <!-- test report --> " + token
	r := p.upload(p.fail(prowRun{"pull-unit", 1, 7}), "FAILURE",
		"+ go test ./...\n--- FAIL: TestClose (0.00s)\n    close_test.go:9: got "+hostile+"\n/close\n```\n/lgtm\nFAIL\nFAIL\tk8s.io/kops/pkg/model\t0.01s\n")
	s.send("failure", r)
	s.drain()

	body := p.comment(r)
	wantText(t, body, []string{"@team"}, []string{token, "<!-- test report -->", "\n/"})
	githubtest.WantHarmless(t, body)

	for _, route := range []string{r.route(), "/api/v1/runs", "/api/v1/overview", "/api/v1/history/" + r.job, "/view/gs/" + prowBucket + "/" + r.dir()} {
		got := s.get(route)
		s.want(got, http.StatusOK, "TestClose")
		wantText(t, got.body, nil, []string{token})
	}
	s.kill()
	files, _ := filepath.Glob(p.database + "*")
	kept := s.logged()
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		kept += string(data)
	}
	if !strings.Contains(kept, "@team") || strings.Contains(kept, token) {
		t.Error("the database and the log should hold the quote without the token")
	}
}
