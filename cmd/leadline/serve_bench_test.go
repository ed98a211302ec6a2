package main

import (
	"fmt"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/leadline-ci/leadline/internal/store/storetest"
)

// BenchmarkServeBurst sends 1,000 signed failures of 1 MB runs, from 16 senders that never pause,
// and waits for every report, history and comment. The stand-ins share the machine. Use -benchtime 1x.
func BenchmarkServeBurst(b *testing.B) {
	const events, senders, jobs, logBytes = 1000, 16, 50, 1 << 20
	var log strings.Builder
	for i := 0; log.Len() < logBytes; i++ {
		fmt.Fprintf(&log, "I0102 15:%02d:%02d.%06d    7 executor.go:113] Tasks: %d done / 180 total; %d can run in us-east-1%c\n",
			i/60%60, i%60, i, i%180, i%7, 'a'+i%3)
	}
	log.WriteString(compileLog)
	for _, kind := range storetest.Kinds() {
		b.Run(kind.Name, func(b *testing.B) {
			for b.Loop() {
				p := newProw(b, kind.New(b))
				p.storeCheaply(log.String())
				// The runs come after the start, or the poll of presubmits would find them before their events.
				s := p.serve()
				var runs []prowRun
				for i := range events {
					runs = append(runs, p.fail(prowRun{job: fmt.Sprintf("pull-job-%d", i%jobs), id: i + 1, pull: i/4 + 1}))
				}
				s.burst(b, runs, senders)
			}
		})
	}
}

// BenchmarkServeResume times a start on SQLite until every comment is posted, after a SIGKILL amid 30 accepted events.
func BenchmarkServeResume(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		p := newProw(b, storetest.SQLite(b))
		runs, s := p.thirtyFailures(), p.serve()
		release := p.stall("build-log.txt")
		s.send("failure", runs...)
		s.await("an analysis", func() bool { return len(p.storage.TakeRequests()) > 0 })
		s.kill()
		release()
		b.StartTimer()
		p.serve().wantEachOnce(runs)
	}
}

// storeCheaply keeps the emulator from being what is measured. It searches a whole
// bucket at each request, so each job gets its own; and one copy of the log serves every run.
func (p *prow) storeCheaply(log string) {
	p.bucketPerJob = true
	job := regexp.MustCompile(`pull-job-\d+`)
	p.storage.Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if path.Base(r.URL.Path) == "build-log.txt" {
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(log))
			return
		}
		r.URL.Path, r.URL.RawPath = strings.Replace(r.URL.Path, prowBucket, job.FindString(r.RequestURI), 1), ""
		next.ServeHTTP(w, r)
	})
}

func (s *service) burst(b *testing.B, runs []prowRun, senders int) {
	waits := make([]time.Duration, len(runs))
	var group errgroup.Group
	group.SetLimit(senders)
	start := time.Now()
	for i, r := range runs {
		group.Go(func() error {
			sent := time.Now()
			got := s.hook("status", s.status(r, "failure"), hookSecret)
			if waits[i] = time.Since(sent); got.status != http.StatusAccepted {
				return fmt.Errorf("an event got %d %s", got.status, got.body)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
	for unit, queues := range []string{`{queue="analyze"}`, ""} {
		for s.metric("queue_depth"+queues) != 0 {
			time.Sleep(250 * time.Millisecond)
		}
		b.ReportMetric(time.Since(start).Seconds(), []string{"analysed-s", "drained-s"}[unit])
	}
	slices.Sort(waits)
	b.ReportMetric(float64(waits[len(waits)*99/100].Microseconds())/1000, "ack-p99-ms")
	b.ReportMetric(s.peakMiB(), "peak-MiB")
	s.wantEachOnce(runs)
	s.stop()
	b.ReportMetric((s.cmd.ProcessState.UserTime() + s.cmd.ProcessState.SystemTime()).Seconds(), "cpu-s")
}

// peakMiB asks Linux. The figure that comes with a child's exit would include its parent's.
func (s *service) peakMiB() float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	if err != nil {
		s.t.Skip(err)
	}
	return decode[float64](s.t, string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1])) / 1024
}
