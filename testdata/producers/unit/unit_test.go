// Package unit holds tests that fail on purpose. Pick one with -run.
package unit

import (
	"testing"
	"time"
)

func TestHealthy(t *testing.T) {
	t.Log("will retry: dial tcp 192.0.2.10:6443: connect: connection refused")
}

func TestSubnets(t *testing.T) {
	const got = 2
	for _, test := range []struct {
		name string
		want int
	}{{"two zones", 2}, {"three zones", 3}} {
		t.Run(test.name, func(t *testing.T) {
			if got != test.want {
				t.Errorf("got %d subnets, want %d", got, test.want)
			}
		})
	}
}

func TestOwners(*testing.T) {
	var owners map[string]int
	owners["machine"]++
}

func TestHangs(*testing.T) {
	time.Sleep(time.Minute)
}

func TestCounter(t *testing.T) {
	count := 0
	done := make(chan struct{})
	go func() {
		count++
		close(done)
	}()
	count++
	<-done
	t.Log(count)
}
