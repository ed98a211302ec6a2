package candidate

import (
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Symptom is one way in which a run is seen to fail.
type Symptom struct {
	Kind Kind
	// Step and Test are for showing. Test is empty unless a test failed, and may be even then.
	Step, Test string
	// InScript means that the step is only a stretch of script, with no name of its own.
	InScript bool
	// Category is what the failure is called if no statement says more. It may be empty.
	Category report.Category
	// Waited is how long a wait lasted, in seconds, or 0.
	Waited int
	// Doing is the last step that a test announced.
	Doing logline.Line
	// Place is the source file and line at which a test failed.
	Place string
}

// Kind says what was seen.
type Kind int

// The kinds of symptom.
const (
	FailedStep Kind = iota
	// FailedSetUp is a suite's set-up, whose failure keeps all its tests from running.
	FailedSetUp
	FailedTest
	// FailedCleanUp is a step or a test that deletes what the job made.
	FailedCleanUp
	// OutOfTime is a runner's or Prow's own clock. What was running may be innocent.
	OutOfTime
	Aborted
	// Unfinished is text with no verdict, in which something was still failing at the end.
	Unfinished
)

// Stopped reports whether the work was ended from outside.
func (k Kind) Stopped() bool { return k == OutOfTime || k == Aborted }
