package describe

import (
	"cmp"
	"fmt"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// symptom is the line below the headline: what was seen to fail.
func (d *diagnosis) symptom() string {
	s := &d.Symptom
	var seen string
	switch {
	case len(d.tests) > 1:
		seen = fmt.Sprintf("%d tests failed", len(d.tests))
	case s.Kind == candidate.Aborted:
		seen = "The job was aborted"
	case s.Kind == candidate.OutOfTime:
		seen = "Time ran out" + prefixed(" in ", cmp.Or(s.Test, stepName(s)))
	case s.Kind == candidate.FailedSetUp:
		seen = "The suite's set-up failed"
	case s.Kind == candidate.FailedCleanUp && s.Test != "":
		seen = "The clean-up failed after " + s.Test
	case s.Test != "":
		seen = "Failed: " + s.Test
	case s.Kind == candidate.FailedTest:
		seen = "A test failed"
	case d.Loop != nil && (s.Kind == candidate.Unfinished || s.Kind == candidate.FailedCleanUp && d.Loop.Outcome != report.Failed):
		seen = d.Loop.Name + " was still trying at the end, with no verdict"
	case s.Kind == candidate.Unfinished:
		seen = "The text gives no verdict; this was still failing at its end"
	case d.Loop != nil:
		seen = cmp.Or(stepName(s), d.Loop.Name) + " gave up after " + loopLength(d.Loop)
	default:
		seen = cmp.Or(stepName(s), "The job") + " failed"
	}
	const longest = 240
	return shorten(redact.Text(seen), longest)
}

func stepName(s *candidate.Symptom) string {
	if s.InScript {
		return ""
	}
	return s.Step
}
