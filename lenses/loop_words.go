package lenses

import (
	"fmt"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// This file words the parts of a loop that every view tells alike.

// when places a moment by the clock, or by its round in a log without times.
func when(m report.Moment) string {
	if m.Clock != "" || m.Round == 0 {
		return m.Clock
	}
	return fmt.Sprintf("round %d", m.Round)
}

// whenIn keeps to one measure: some lines of a loop without times may still have one.
func whenIn(loop *report.Loop, m report.Moment) string {
	if !loop.Timed {
		m.Clock = ""
	}
	return when(m)
}

// loopExtent reads on from a loop's name: "75 rounds in 15m, gave up".
func loopExtent(loop *report.Loop) string {
	extent := report.Count(loop.Rounds, "round")
	if seconds := loop.Last.Seconds - loop.First.Seconds; loop.Timed && seconds > 0 {
		extent += " in " + report.Elapsed(seconds)
	}
	return joined(", ", extent, loopEndings[loop.Outcome])
}

var loopEndings = map[report.Outcome]string{report.Passed: "then passed", report.Failed: "then failed", report.Tolerated: "then carried on"}

// phaseEnding says how a phase ended. That a loop moved on needs no word, and nor does a heartbeat that never stopped.
func phaseEnding(loop *report.Loop, index int) string {
	switch {
	case loop.Phases[index].End == report.Open && (loop.Decisive || loop.Outcome == report.Failed):
		return "stuck"
	case index == len(loop.Phases)-1 && loop.Phases[index].End == report.Cleared && len(loop.Conditions) > 0:
		return "recovered"
	}
	return ""
}

func decisiveLoops(r *report.Report) []*report.Loop {
	var loops []*report.Loop
	for i := range r.Loops {
		if r.Loops[i].Decisive {
			loops = append(loops, &r.Loops[i])
		}
	}
	return loops
}
