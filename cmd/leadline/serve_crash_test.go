package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/leadline-ci/leadline/internal/store/storetest"
	"github.com/leadline-ci/leadline/internal/testenv/gcstest"
	"github.com/leadline-ci/leadline/internal/testenv/githubtest"
)

// stop sends SIGTERM, and wants a clean exit.
func (s *service) stop() {
	s.t.Helper()
	_ = s.cmd.Process.Signal(syscall.SIGTERM)
	if <-s.exited; !s.cmd.ProcessState.Success() {
		s.t.Fatalf("the service ended with %v", s.cmd.ProcessState)
	}
}

// thirtyFailures is three failed jobs on each of ten pull requests.
func (p *prow) thirtyFailures() []prowRun {
	var runs []prowRun
	for i := range 30 {
		runs = append(runs, p.fail(prowRun{job: fmt.Sprintf("pull-job-%d", i%3), id: i + 1, pull: i/3 + 1}))
	}
	return runs
}

// wantEachOnce checks that nothing was lost and nothing doubled.
func (s *service) wantEachOnce(runs []prowRun) {
	s.t.Helper()
	s.drain()
	var ids []int
	pulls := map[int]bool{}
	for _, r := range runs {
		ids, pulls[r.pull] = append(ids, r.id), true
		if body := s.comment(r); strings.Count(body, "("+s.page(r)+")") != 1 {
			s.t.Fatalf("%s is not listed once in:\n%s", r.dir(), body)
		}
	}
	s.wantStored(ids...)
	posts := slices.DeleteFunc(s.github.TakeWrites(), func(write string) bool { return !strings.HasPrefix(write, "POST") })
	if len(posts) != len(pulls) {
		s.t.Fatalf("want one post on each of %d pull requests: %v", len(pulls), posts)
	}
}

// killAt kills the service at the nth request that matches: after that has taken effect, and before its answer.
// It first waits for ready, so that every event has been accepted.
func killAt(s *service, ready <-chan struct{}, n int32, matches func(*http.Request) bool) func(http.ResponseWriter, *http.Request, http.Handler) {
	var seen atomic.Int32
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !matches(r) || seen.Add(1) != n {
			next.ServeHTTP(w, r)
			return
		}
		next.ServeHTTP(httptest.NewRecorder(), r)
		<-ready
		s.kill()
	}
}

func TestServeSurvivesSIGKILL(t *testing.T) {
	t.Parallel()
	method := func(name string) func(*http.Request) bool {
		return func(r *http.Request) bool { return r.Method == name }
	}
	for name, arm := range map[string]func(s *service, ready <-chan struct{}){
		"while reading a log": func(s *service, ready <-chan struct{}) {
			s.storage.Use(killAt(s, ready, 9, func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "build-log.txt") }))
		},
		"while reading a pull request": func(s *service, ready <-chan struct{}) { s.github.Use(killAt(s, ready, 12, method(http.MethodGet))) },
		"just after posting":           func(s *service, ready <-chan struct{}) { s.github.Use(killAt(s, ready, 3, method(http.MethodPost))) },
		"just after editing":           func(s *service, ready <-chan struct{}) { s.github.Use(killAt(s, ready, 1, method(http.MethodPatch))) },
	} {
		t.Run(name, func(t *testing.T) {
			p := withProw(t)
			runs, s, ready := p.thirtyFailures(), p.serve(), make(chan struct{})
			arm(s, ready)
			s.send("failure", runs...)
			close(ready)
			s.await("the kill", func() bool { return s.get("/healthz").status == 0 })
			<-s.exited

			s = p.serve()
			// Left to River, a dead process's tasks would outwait the test. BenchmarkServeResume has the time.
			s.awaitLog("taking over")
			s.wantEachOnce(runs)
		})
	}
}

func TestServeSurvivesRepeatedSIGKILL(t *testing.T) {
	p := withProw(t)
	runs := p.thirtyFailures()
	p.storage.Use(gcstest.Delay(10 * time.Millisecond))
	for i, batch := range slices.Collect(slices.Chunk(runs, 5)) {
		s := p.serve()
		s.send("failure", batch...)
		time.Sleep(time.Duration(i) * 23 * time.Millisecond)
		s.kill()
	}
	p.serve().wantEachOnce(runs)
}

func TestServeReplicasShareTheWork(t *testing.T) {
	t.Parallel()
	p := newProw(t, storetest.Postgres(t))
	runs := p.thirtyFailures()
	// A second token tells the doomed replica's requests from the survivor's.
	doomed, survivor, ready := p.serve("--github-token-path", p.file("doomed", "doomed")), p.serve(), make(chan struct{})
	kill := killAt(doomed, ready, 1, func(r *http.Request) bool { return r.Method == http.MethodPost })
	p.github.Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Header.Get("Authorization") != "Bearer doomed" {
			// The survivor waits, so that the other is sure to get a share.
			<-doomed.exited
			next.ServeHTTP(w, r)
			return
		}
		r.Header.Set("Authorization", "Bearer "+githubtest.Token)
		kill(w, r, next)
	})
	var senders sync.WaitGroup
	for _, s := range []*service{doomed, survivor} {
		senders.Go(func() {
			for _, r := range runs {
				if got := s.hook("status", p.status(r, "failure"), hookSecret); got.status != http.StatusAccepted {
					t.Errorf("an event got %d %s", got.status, got.body)
				}
			}
		})
	}
	senders.Wait()
	close(ready)
	survivor.wantEachOnce(runs)
	wantText(t, survivor.logged(), []string{"taking over"}, nil)
}

func TestServeFinishesItsQueriesWhenStopped(t *testing.T) {
	p := withProw(t)
	s := p.serve()
	r := p.fail(prowRun{job: "e2e", id: 1})
	release := p.stall("build-log.txt")
	answered := make(chan reply, 1)
	go func() { answered <- s.get(r.route()) }()
	s.await("the analysis", func() bool { return len(p.storage.TakeRequests()) > 0 })
	go func() {
		for s.get("/healthz").status != 0 {
			time.Sleep(10 * time.Millisecond)
		}
		release()
	}()
	s.stop()
	s.want(<-answered, http.StatusOK, "idleTimeout")
}

// cable leads to a database, and can be cut.
type cable struct {
	mu    sync.Mutex
	cut   bool
	conns []net.Conn
}

func (c *cable) set(cut bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cut = cut
	for _, conn := range c.conns {
		_ = conn.Close()
	}
	c.conns = nil
}

func (c *cable) join(near, far net.Conn) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.conns = append(c.conns, near, far)
	for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
		if c.cut {
			_ = ends[0].Close()
		}
		go func() {
			_, _ = io.Copy(ends[0], ends[1])
			_ = ends[0].Close()
		}()
	}
}

// layCable returns the database's URL by way of a new cable.
func layCable(t *testing.T, database string) (*cable, string) {
	address, err := url.Parse(database)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	c, server := &cable{}, address.Host
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := new(net.Dialer).DialContext(t.Context(), "tcp", server); err == nil {
				c.join(near, far)
			}
		}
	}()
	address.Host = listener.Addr().String()
	return c, address.String()
}

func TestServeOutlivesItsDatabase(t *testing.T) {
	t.Parallel()
	line, database := layCable(t, storetest.Postgres(t))
	p := newProw(t, database)
	s := p.serve()
	before, during := p.fail(prowRun{"pull-build", 1, 1}), p.fail(prowRun{"pull-build", 2, 2})
	release := p.stall("build-log.txt")
	s.send("failure", before)
	s.await("the analysis", func() bool { return len(p.storage.TakeRequests()) > 0 })

	line.set(true)
	release()
	s.want(s.hook("status", p.status(during, "failure"), hookSecret), http.StatusServiceUnavailable, "database")
	s.want(s.get(before.route()), http.StatusServiceUnavailable, "database")
	s.want(s.get("/readyz"), http.StatusServiceUnavailable, "database")
	s.want(s.get("/healthz"), http.StatusOK, "ok")

	// A brief loss is not even noticed by the sender.
	time.AfterFunc(300*time.Millisecond, func() { line.set(false) })
	s.send("failure", during)
	s.want(s.get("/readyz"), http.StatusOK, "ok")
	s.wantEachOnce([]prowRun{before, during})
}
