package fold

import (
	"slices"

	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// maxSteps is above the longest scenario job. Past it, early steps that did not fail are forgotten.
	maxSteps = 60
	// keptOfPassed is enough errors to show as noise; keptOfOthers enough to find a cause among.
	keptOfPassed = 24
	keptOfOthers = 200
	// stepsWithErrors bounds memory: earlier steps keep only a few of theirs.
	stepsWithErrors = 8
)

// Step returns the step under way.
func (b *Builder) Step() *Step { return b.step }

// Begin starts a step at the current record.
func (b *Builder) Begin(name string, kind StepKind) {
	if b.step.Name == name && b.step.Kind == kind && len(b.errors.entries) == 0 && len(b.step.Loops) == 0 {
		return // runners echo a command more than once
	}
	outcome := report.Undecided
	if kind == Work || kind == Suite {
		// The job went on to more work, so it let whatever came before pass.
		outcome = report.Passed
	}
	b.endStep(outcome)
	if outcome == report.Passed {
		for _, step := range b.Steps {
			if step.Outcome == report.Undecided && step.Kind <= Work {
				step.Outcome = report.Passed
			}
		}
	}
	b.start(name, kind)
}

// Pass ends the step under way as passed, before the current record.
func (b *Builder) Pass() {
	b.endStep(report.Passed)
	b.start("script", Script)
}

// Fail ends the step under way as failed, after the current record.
func (b *Builder) Fail() { b.failing = true }

func (b *Builder) start(name string, kind StepKind) {
	b.step, b.failing = &Step{Name: name, Kind: kind}, false
}

func (b *Builder) endStep(outcome report.Outcome) {
	b.repeats.flush(outcome != report.Passed)
	step := b.step
	step.Outcome, step.Ended, step.Command = outcome, b.Last, b.command
	if outcome != report.Passed {
		step.Tail = b.tail.last(b.Artifact, tailLines)
	}
	b.tail.count = 0
	if outcome == report.Passed {
		step.Errors = b.errors.take(keptOfPassed)
	} else {
		step.Errors = b.errors.take(keptOfOthers)
	}
	if step.FirstLine == 0 {
		return
	}
	b.Steps = append(b.Steps, step)
	b.forgetEarlySteps()
}

func (b *Builder) forgetEarlySteps() {
	if n := len(b.Steps) - stepsWithErrors - 1; n >= 0 {
		early := b.Steps[n]
		early.Errors = slices.Clone(thin(early.Errors, keptOfPassed))
		if early.Outcome == report.Passed {
			for _, loop := range early.Loops {
				b.drop(loop)
			}
			early.Loops = nil
		}
	}
	if len(b.Steps) > maxSteps {
		forgotten := max(slices.IndexFunc(b.Steps[:maxSteps/2], func(s *Step) bool { return s.Outcome != report.Failed }), 0)
		b.Steps = slices.Delete(b.Steps, forgotten, forgotten+1)
	}
}
