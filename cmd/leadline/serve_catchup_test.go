package main

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/leadline-ci/leadline/internal/testenv/githubtest"
)

func (p *prow) statusOf(r prowRun, state string) githubtest.Status {
	return githubtest.Status{State: state, Context: r.job, TargetURL: p.page(r)}
}

// stand sets the statuses of a run's head.
func (p *prow) stand(r prowRun, statuses ...githubtest.Status) {
	p.github.SetPull(r.pullName(), githubtest.Pull{SHA: r.sha(), Statuses: statuses})
}

// hide keeps the poll of presubmits from finding a run, so that only an event can lead to it.
func (p *prow) hide(r prowRun) prowRun {
	p.storage.Delete(p.t, prowBucket, "pr-logs/directory/"+r.job+"/")
	return r
}

func TestServeGivesNoAllClearWithoutTheStatuses(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, p *prow) {
		s := p.serve("--history", "0")
		told, retest := p.fail(prowRun{"pull-build", 1, 7}), prowRun{"pull-build", 3, 7}
		s.send("failure", told)
		s.send("pending", retest)
		s.drain()
		p.github.TakeWrites()

		lost := p.fail(prowRun{"pull-unit", 2, 7})
		p.stand(lost, p.statusOf(lost, "failure"), p.statusOf(retest, "success"))
		var failed atomic.Bool
		p.github.Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if strings.HasSuffix(r.URL.Path, "/status") && !failed.Swap(true) {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			next.ServeHTTP(w, r)
		})
		s.send("success", retest)
		s.drain()
		wantText(t, p.comment(lost), []string{"1 job fails", "pull-unit"}, []string{"pull-build"})
		if writes := p.github.TakeWrites(); len(writes) != 1 {
			t.Errorf("want one edit, with no all-clear before it: %v", writes)
		}
	})
}

func TestServeGivesNoAllClearWhileAJobWithoutARunFails(t *testing.T) {
	p := withProw(t)
	s := p.serve("--history", "0")
	first, retest := p.fail(prowRun{"pull-build", 1, 7}), prowRun{"pull-build", 2, 7}
	s.send("failure", first)
	s.drain()
	otherSystem := githubtest.Status{State: "failure", Context: "cla", TargetURL: "https://cla.example/7"}
	p.stand(first, p.statusOf(retest, "success"), otherSystem)
	s.send("success", retest)
	s.drain()
	wantText(t, p.comment(first), []string{"No job"}, nil)

	podless := githubtest.Status{State: "error", Context: "pull-unit", Description: "Pod can not be created"}
	p.stand(first, p.statusOf(retest, "success"), otherSystem, podless)
	s.sendStatus(first, podless)
	s.drain()
	wantText(t, p.comment(first), []string{"has failed"}, []string{"No job"})
}

func TestServeReadsTheStatusesAtAHeadsFirstEvent(t *testing.T) {
	t.Parallel()
	for _, state := range []string{"success", "pending"} {
		t.Run(state, func(t *testing.T) {
			p := withProw(t)
			other := prowRun{"pull-unit", 2, 7}
			s := p.serve("--history", "0")
			p.stand(other)
			s.send("success", prowRun{"pull-verify", 3, 7})
			s.drain()
			s.stop()

			lost := p.hide(p.fail(prowRun{"pull-build", 1, 7}))
			p.stand(lost, p.statusOf(lost, "failure"), p.statusOf(other, state))
			s = p.serve("--history", "0")
			s.send(state, other)
			s.drain()
			wantText(t, p.comment(lost), []string{"1 job fails", "pull-build"}, nil)
		})
	}
}

func TestServeAsksAfterAJobThatWasRunningAtARestart(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, p *prow) {
		s, r := p.serve("--history", "0"), prowRun{"pull-build", 1, 7}
		s.post(r, "pending", "Job triggered.", p.page(r))
		s.stop()

		p.stand(p.hide(p.fail(r)), p.statusOf(r, "error"))
		s = p.serve("--history", "0")
		s.await("the comment", func() bool { return len(p.github.Comments(r.pullName())) > 0 })
		wantText(t, p.comment(r), []string{"1 job fails"}, nil)
	})
}

func TestServeAsksOnceAboutAHeadThatNeverFails(t *testing.T) {
	p := withProw(t)
	var reads atomic.Int32
	p.github.Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/status") {
			reads.Add(1)
		}
		next.ServeHTTP(w, r)
	})
	s := p.serve()
	p.stand(prowRun{pull: 7})
	for id, job := range []string{"pull-a", "pull-b", "pull-c"} {
		s.send("success", prowRun{job, id + 1, 7})
		s.drain()
	}
	if got := reads.Load(); got != 1 {
		t.Errorf("the statuses were read %d times", got)
	}
}

// shippedFlags are those of deploy/base that say what to read and where to comment, made to fit the stand-ins.
func shippedFlags(t *testing.T) []string {
	data, err := os.ReadFile("../../deploy/base/deployment.yaml")
	var m manifest
	if err != nil || yaml.Unmarshal(data, &m) != nil {
		t.Fatal("the deployment cannot be read", err)
	}
	var flags []string
	for _, arg := range m.Spec.Template.Spec.Containers[0].Args[1:] {
		name, _, _ := strings.Cut(arg, "=")
		if !slices.Contains([]string{"--listen", "--database", "--github-endpoint", "--bucket", "--deck-url"}, name) {
			flags = append(flags, arg)
		}
	}
	return flags
}

func TestShippedDeploymentCatchesUpPresubmits(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, p *prow) {
		fit := strings.NewReplacer("my-org/my-repo", "kubernetes/kops", "/etc/webhook", p.dir, "/etc/github", p.dir)
		args := []string{"serve", "--listen", "127.0.0.1:0", "--database", p.database, "--github-endpoint", p.github.URL}
		for _, flag := range shippedFlags(t) {
			args = append(args, fit.Replace(flag))
		}
		s := p.start(p.command(args...))
		mended := p.fail(prowRun{"unit", 1, 6})
		s.send("failure", mended)
		s.drain()
		s.stop()

		// No event follows any of these.
		lost, retest := p.fail(prowRun{"e2e", 2, 7}), p.upload(prowRun{"unit", 3, 6}, "SUCCESS", "ok\n")
		p.stand(lost, p.statusOf(lost, "failure"))
		p.stand(retest, p.statusOf(retest, "success"))
		const foreign = "pr-logs/pull/website/9/pull-site/4"
		p.storage.Put(prowBucket, "pr-logs/directory/pull-site/4.txt", "gs://"+prowBucket+"/"+foreign)
		p.storage.Put(prowBucket, foreign+"/finished.json", `{"result":"FAILURE"}`)

		s = p.start(p.command(args...))
		s.await("the comment", func() bool { return len(p.github.Comments(lost.pullName())) > 0 })
		s.drain()
		wantText(t, p.comment(lost), []string{"1 job fails", p.page(lost)}, nil)
		wantText(t, p.comment(retest), []string{"No job"}, nil)
		for _, request := range p.storage.TakeRequests() {
			if strings.Contains(request.URI, "website") {
				t.Errorf("another repository's run was read: %s", request.URI)
			}
		}
	})
}
