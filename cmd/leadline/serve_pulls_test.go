package main

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync/atomic"
	"testing"
)

// wantAlso checks what a run's comment and its report say of other pull requests.
func (s *service) wantAlso(r prowRun, inComment, inReport string) {
	s.t.Helper()
	const also = "Also failed this way on "
	wantText(s.t, s.comment(r), []string{also + inComment}, []string{"only on this"})
	got := s.get(r.route(), "Authorization", "Bearer token")
	wantText(s.t, got.body, []string{also + inReport}, []string{"only on this"})
}

func TestServeTellsEachPullRequestOfTheOthers(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, p *prow) {
		s := p.serve("--history", "2")
		p.upload(prowRun{"pull-build", 1, 1}, "SUCCESS", "ok\n")
		first := p.fail(prowRun{"pull-build", 2, 2})
		s.send("failure", first)
		s.drain()
		wantText(t, p.comment(first), []string{"not in 1 run of this job on 1 other pull request"}, []string{"Also", "only"})

		// The next is later, and further off than a history reads.
		for id := 3; id <= 5; id++ {
			p.upload(prowRun{"pull-build", id, 1}, "SUCCESS", "ok\n")
		}
		second := p.fail(prowRun{"pull-build", 6, 3})
		s.send("failure", second)
		s.drain()
		for _, r := range []prowRun{first, second} {
			s.wantAlso(r, "1 other pull request", "1 other pull request")
		}

		// Two come at once, in other jobs. A second run on a pull request, another cause and another repository add none.
		parallel := []prowRun{p.fail(prowRun{"pull-unit", 7, 4}), p.fail(prowRun{"pull-verify", 8, 5})}
		again, unlike, foreign := p.fail(prowRun{"pull-e2e", 9, 5}), p.fail(prowRun{"pull-lint", 10, 6}), p.fail(prowRun{"pull-secret", 11, 7})
		p.put(unlike, "build-log.txt", strings.ReplaceAll(compileLog, "undefined: idleTimeout", "missing return"))
		p.put(foreign, "prowjob.json", `{"spec":{"type":"presubmit","refs":{"org":"kubernetes","repo":"secret","base_ref":"master","pulls":[{"number":7}]}}}`)
		s.report(foreign)
		s.send("failure", append(parallel, again, unlike)...)
		s.drain()
		for _, r := range append(parallel, first, second) {
			s.wantAlso(r, "3 other pull requests", "3 other pull requests")
		}
		wantText(t, p.comment(unlike), nil, []string{"Also"})
	})
}

func TestServeCorrectsFewCommentsWhenManyFailAlike(t *testing.T) {
	p := withProw(t)
	s := p.serve("--history", "1")
	var runs []prowRun
	fail := func(pulls int) {
		for range pulls {
			n := len(runs) + 1
			runs = append(runs, p.fail(prowRun{fmt.Sprint("pull-job-", n), n, n}))
		}
		s.send("failure", runs[len(runs)-pulls:]...)
		s.drain()
	}
	fail(12)
	fail(1)
	p.github.TakeWrites()
	asked := s.metric("comments_total")
	var older atomic.Int32
	p.github.Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.Contains(r.URL.Path, "/pulls/") && path.Base(r.URL.Path) != "14" {
			older.Add(1)
		}
		next.ServeHTTP(w, r)
	})
	fail(1)
	if n := older.Load(); n > 0 {
		t.Errorf("the fourteenth failure caused %d requests about other pull requests", n)
	}
	for _, write := range p.github.TakeWrites() {
		if !strings.HasSuffix(write, runs[13].pullName()) {
			t.Errorf("the fourteenth failure caused %s", write)
		}
	}
	if got := s.metric("comments_total") - asked; got > 4 {
		t.Errorf("the fourteenth failure had %v comments looked at", got)
	}
	s.wantAlso(runs[0], "more than 10 other", "13 other")
	fail(8)
	for _, r := range runs {
		s.wantAlso(r, "more than 20 other", "21 other")
	}
}

func TestServeCountsNoPrivateRunInAPublicComment(t *testing.T) {
	p := withProw(t)
	s := p.serve(p.guard("pull-secret", http.StatusForbidden)...)
	open := p.fail(prowRun{"pull-build", 1, 1})
	s.send("failure", open, p.fail(prowRun{"pull-secret", 2, 2}), p.fail(prowRun{"pull-unit", 3, 3}))
	s.drain()
	s.wantAlso(open, "1 other pull request", "2 other pull requests")
}

func TestTheFirstPullRequestToFailIsToldOfTheLaterOnes(t *testing.T) {
	const first, want = "pull-kops-e2e-k8s-aws-calico/2137897873616932864", "Also failed this way on 2 other pull requests"
	p := withProw(t)
	samples := []string{"--bucket", "example-ci-logs=../../testdata/bucket"}
	printed, err := p.command(append(samples, "analyze", first, "--history", "20", "-o", "json")...).Output()
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, string(printed), []string{want}, []string{"only on this"})
}
