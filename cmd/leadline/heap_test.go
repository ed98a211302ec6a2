package main

import (
	"runtime"
	"runtime/metrics"
	"testing"
)

func TestTheCollectorGoesBackToItsUsualPace(t *testing.T) {
	pace := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	t.Setenv("GOGC", "")
	usual := pace()
	delayFirstCollection()
	for cycles := 0; pace() != usual; cycles++ {
		if runtime.GC(); cycles == 1000 {
			t.Fatalf("the pace is still %d, want %d", pace(), usual)
		}
	}
}
