package cause

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

var (
	timeLimit = regexp.MustCompile(`before (\w+) timeout`)
	stepFrame = regexp.MustCompile(`^(?:STEP: |INFO: |At \[By Step\] )| - \S+\.go:\d+.*| @ \d+/\d+/\d+.*| \(Step Runtime.*`)
)

// outOfTimeCase is a test that its runner stopped. The test may be innocent.
func outOfTimeCase(test *fold.Test) *Case {
	says := "test " + quoteName(test.Name) + " was still running"
	doing := stepFrame.ReplaceAllString(logline.Join(test.Doing).Text, "")
	if doing != "" && test.Runner == fold.Ginkgo {
		says += ", at " + quoteName(doing)
	}
	clue := Clue{Subject: "Test/" + test.Name, Text: test.Message, Says: says, State: "out of time"}
	c := open(testStep, pick(test.Ending == fold.Interrupted, "The tests were interrupted", "The tests ran out of time"), clue, report.Timeout, report.Medium)
	c.late, c.generic, c.identity = true, true, "suite"
	if test.Runner == fold.GoTest {
		c.identity = test.Name
	}
	if test.Doing.Text != "" {
		c.also = append(c.also, test.Doing.Quote())
	}
	c.Lead = runningLead(test, c)
	return c
}

// runningLead points at a spec's cluster if the spec was waiting for that when it was stopped.
func runningLead(test *fold.Test, c *Case) *Lead {
	w, _, _, waiting := findWait(test.Doing.Text)
	lead := specLead(test, c)
	if !waiting || lead == nil {
		return nil
	}
	lead.Stage = w.category
	return lead
}

// withCutoff adds Prow's timeout or abort to what had failed before it.
func (d *Diagnosis) withCutoff(cases []*Case) []*Case {
	log := d.in.Log
	stopped := d.judge.cutoffCase(log)
	// A spec that the signal interrupted only says what was running.
	if i := slices.IndexFunc(cases, func(c *Case) bool { return c.late }); i >= 0 && stopped.late {
		interrupted := cases[i].deepest()
		stopped.clues[0].Says, stopped.Lead = interrupted.Says, cmp.Or(cases[i].Lead, stopped.Lead)
		stopped.also, stopped.tests = append(stopped.also, interrupted.Text.Quote(0)), cases[i].tests
	}
	cases = slices.DeleteFunc(cases, func(c *Case) bool { return c.late })
	if log.Cutoff.Aborted && stopped.late && (d.in.Prow != nil || len(cases) > 0) {
		return cases
	}
	return append(cases, stopped)
}

// cutoffCase names what was running when Prow stopped the job, or what that was stuck on if it had long been stuck.
func (j Judge) cutoffCase(log *fold.Log) *Case {
	cutoff := log.Cutoff
	opening, category := "The job ran out of time", report.Timeout
	if limit := timeLimit.FindStringSubmatch(cutoff.Line.Text); limit != nil {
		opening = "The job hit its " + strings.Replace(strings.Replace(limit[1], "m0s", "m", 1), "h0m", "h", 1) + " time limit"
	}
	if cutoff.Aborted {
		opening, category = "The job was aborted", report.Unknown
	}
	if c := j.stuckAtCutoff(log); c != nil {
		c.opening, c.also = opening, append([]report.Evidence{cutoff.Line.Quote()}, c.also...)
		return c
	}
	text := logline.Join(cutoff.Line)
	clue := Clue{Text: text, Class: classify.Class{At: max(strings.Index(text.Text, `"msg"`), 0)}, State: "out of time"}
	last := cutoff.Step.Tail
	switch {
	case cutoff.Test != nil:
		last = cutoff.Test.Doing
		clue.Says = "a test was at " + quoteName(stepFrame.ReplaceAllString(logline.Join(last).Text, ""))
	case cutoff.Step.Kind == fold.Suite:
		clue.Says = "the tests were still running"
	case cutoff.Step.Kind != fold.Script && cutoff.Step.Kind != fold.Aftermath:
		clue.Says = cutoff.Step.Name + " was still running"
	case last.Text != "":
		clue.Says = "the last output before that was " + quoteName(logline.Join(last).Text)
	default:
		clue.Says = "the log does not show what was running"
	}
	c := open(cutoff.Step.Name, opening, clue, category, pick(cutoff.Aborted, report.Low, report.Medium))
	c.late, c.generic, c.identity = true, true, pick(cutoff.Aborted, "aborted", "job")
	if last.Text != "" {
		c.also = append(c.also, last.Quote())
	}
	if cutoff.Test != nil {
		c.Lead = runningLead(cutoff.Test, c)
	} else if loop := stuckLoop(cutoff.Step); loop != nil && loop.Kind == fold.Validation {
		// It had not been stuck long enough to be blamed, but it is what the job was waiting for.
		waiting := j.validationCase(log, cutoff.Step, loop)
		c.clues[0].Says += ", and " + clause(waiting.deepest())
		c.loop, c.Lead, c.also = loop, waiting.Lead, []report.Evidence{waiting.deepest().Text.Quote(0)}
	}
	return c
}

// stuckAtCutoff returns the case of the running step if that had been failing in one way for long.
func (j Judge) stuckAtCutoff(log *fold.Log) *Case {
	const justBefore = 30
	step := log.Cutoff.Step
	if loop := stuckLoop(step); loop != nil && loop.Kind != fold.Repeats && (isStill(loop) || loop.Kind == fold.Deletion && loop.Worthwhile()) {
		return j.stepCase(log, step, true)
	}
	last, found := lastWord(j.Candidates(step.Errors))
	if found && last.Clue.Class.Stated && last.Count >= fold.MinRounds && step.LastSeq-last.Seq < justBefore {
		return errorCase(log, step, last, nil)
	}
	return nil
}
