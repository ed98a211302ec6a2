package main

import (
	"fmt"
	"net"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/leadline-ci/leadline/internal/store/storetest"
)

// stallMany sends the start of a request on each of many connections, and leaves them open.
func (s *service) stallMany(connections int, start string) {
	var senders sync.WaitGroup
	for range connections {
		conn, err := new(net.Dialer).DialContext(s.t.Context(), "tcp", strings.TrimPrefix(s.url, "http://"))
		if err != nil {
			s.t.Fatal(err)
		}
		s.t.Cleanup(func() { _ = conn.Close() })
		senders.Go(func() {
			// The service may hang up at any point.
			_, _ = strings.NewReader(start).WriteTo(conn)
		})
	}
	senders.Wait()
}

func underRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func TestServeTakesEventsAmidUnfinishedRequests(t *testing.T) {
	const limitMiB = 200
	unfinished := func(route string, bytes int) string {
		return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: leadline\r\nX-GitHub-Event: status\r\nX-Hub-Signature-256: sha256=00\r\nContent-Length: %d\r\n\r\n\"%s",
			route, bytes+100, strings.Repeat("a", bytes))
	}
	for name, test := range map[string]struct {
		connections int
		start       string
	}{
		"large events":  {200, unfinished("/hook", 1_900_000)},
		"small events":  {3000, unfinished("/hook", 60_000)},
		"lens requests": {200, unfinished("/lens", 1_900_000)},
		"probes":        {3000, strings.Replace(unfinished("/healthz", 1), "leadline", "leadline\r\nCookie: "+strings.Repeat("a", 60_000), 1)},
		"headers":       {3000, "POST /hook HTTP/1.1\r\nCookie: " + strings.Repeat("a", 60_000)},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProw(t, storetest.SQLite(t))
			s := p.serve("--history", "0")
			s.stallMany(test.connections, test.start)

			small, large := p.fail(prowRun{"pull-build", 1, 7}), p.fail(prowRun{"pull-unit", 2, 7})
			s.send("failure", small)
			// A large event may be cut off while the flood is still being read, and hook then sends it again.
			var got reply
			s.await("an answer", func() bool {
				got = s.hook("status", strings.Repeat(" ", 1<<20)+p.status(large, "failure"), hookSecret)
				return got.status != 0
			})
			s.want(got, http.StatusAccepted, "")
			s.wantEachOnce([]prowRun{small, large})
			peak := s.peakMiB()
			t.Logf("%.0f MiB at most", peak)
			if peak > limitMiB && !underRaceDetector() {
				t.Errorf("want under %d MiB", limitMiB)
			}
		})
	}
}
