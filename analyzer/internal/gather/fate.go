package gather

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// shellError is the shell's own, which ends any script that does not mean to go on.
var shellError = pattern.New(`^\S+: line \d+: `)

// noteFates notes what the job did after each of a step's errors. found holds a candidate for each.
func (s *search) noteFates(step *fold.Step, found []candidate.Candidate) {
	collecting, lastCommand := false, s.lastOfWork(step)
	for i, e := range step.Errors {
		c := &found[i]
		noise, final := s.in.Noise(e), e.Level == logline.Fatal && e.Seq >= step.Last().Seq && i == len(found)-1
		collecting = collecting || noise == classify.LogCollection && step.Outcome != report.Failed && step.Kind == fold.Script
		switch {
		case e.Command > lastCommand:
			c.Fate = max(c.Fate, candidate.CameAfter)
		case final && !e.Ignored && s.in.Rules.Harmless(e.Lines[0].Text) == nil && (c.Reading.Says == candidate.Cause || !s.whole):
			c.Fate = candidate.Unresolved // the job died of it, however harmless its wrapper
		case noise != "":
		case collecting && s.whole && !final:
			c.Fate = candidate.CameAfter
		case c.Reading.Topic == report.Teardown && e.Count == 1 && step.Kind != fold.Teardown && slices.ContainsFunc(found[:i], func(earlier candidate.Candidate) bool {
			return earlier.Fate.Live() && earlier.Explains() && earlier.Reading.Topic != report.Teardown
		}):
			c.Fate = candidate.CameAfter
		case s.whole && (e.Ignored || e.Command != lastCommand || c.Minor()), s.Symptom.Kind.Stopped() && e.Count < fold.MinRounds:
			c.Fate = candidate.PassedOver
		case shellError.MatchString(c.Text.Text) && slices.ContainsFunc(step.Errors[i+1:], func(later *fold.Error) bool { return later.Count > 1 }):
			c.Fate = candidate.PassedOver
		case (s.Symptom.Kind.Stopped() || step.Outcome != report.Failed && !s.whole) && hadStopped(e, step):
			c.Fate = candidate.Recovered
		}
	}
}

// lastOfWork returns the step's last command, unless that only deletes what a command which had just failed left behind.
func (s *search) lastOfWork(step *fold.Step) int {
	work := slices.DeleteFunc(slices.Clone(step.Errors), func(e *fold.Error) bool { return e.Speaker.Role == candidate.Deleter && e.Command == step.Command })
	gaveUp := slices.ContainsFunc(work, func(e *fold.Error) bool { return e.Level == logline.Fatal && !e.Ignored && e.Command == step.Command-1 })
	if step.Kind == fold.Script && len(work) < len(step.Errors) && (gaveUp || s.whole && endedUnhealthy(s.log, step)) {
		return step.Command - 1
	}
	return step.Command
}

// endedUnhealthy reports whether a step ended with something still stuck or unhealthy.
func endedUnhealthy(log *fold.Log, step *fold.Step) bool {
	return stuckLoop(step) != nil || slices.ContainsFunc(log.States, func(state fold.State) bool {
		return state.Lines[0].Number >= step.FirstLine && state.Lines[0].Number <= step.LastLine
	})
}

// hadStopped reports whether the log went on, long and at length, without an error.
func hadStopped(e *fold.Error, step *fold.Step) bool {
	const manyRecords = 30
	return e.Last.Known() && step.Ended.Since(e.Last) > longestBackOff && (step.LastSeq-e.Seq > manyRecords || e.Count == 1 && e.Level == logline.Error && e == step.Errors[0] && len(step.Errors) == 1)
}

// isListed reports whether an error is one of a list, in which the later ones often follow from the first.
func isListed(c *candidate.Candidate) bool {
	return classify.IsDiagnostic(c.Text.Text) || strings.HasPrefix(c.Text.Text, "[ERROR ") || strings.HasPrefix(c.Text.Text, "E: ") ||
		strings.HasPrefix(c.Text.Text, "Error from server") && strings.Contains(c.Text.Text, ": error when ")
}

// settle finds the last words among errors that are otherwise unresolved. The program went on after any that it said once before them.
func (s *search) settle(errors []candidate.Candidate) {
	last, waited := -1, false
	for i := range errors {
		c := &errors[i]
		says := c.Reading.Says
		switch {
		case !c.Fate.Live() || c.Tie == candidate.Untied:
		case c.Mark == candidate.Fatal && (says == candidate.Stuck || says == candidate.Timeout):
			last, waited = i, true
		case says < candidate.Reason || says == candidate.Stuck:
		case c.Mark == candidate.Fatal, isListed(c):
			last, waited = i, false
		case s.whole && (c.Mark == candidate.Erred || c.Mark == candidate.Worded && says >= candidate.Silence):
			last, waited = i, false
		}
	}
	if last < 0 || s.Symptom.Kind.Stopped() {
		return
	}
	final := errors[last]
	for i := range errors[:last+1] {
		switch c := &errors[i]; {
		case !c.Fate.Live():
		case i == last || isListed(c) && isListed(&final):
			c.Fate, c.Seq = candidate.Ended, final.Seq
			// Unless it says that it is fatal, the lines that follow leave a doubt.
			const fewLines = 3
			c.Reading.Loose = c.Reading.Loose || s.whole && s.Step != nil && c.Mark != candidate.Fatal && !isListed(c) && s.Step.Last().Seq > c.Seq+fewLines
			if s.whole && c.Mark == candidate.Erred {
				// It only logged this, which is no verdict on its input.
				c.Mark, c.Reading.Topic = candidate.Fatal, cmp.Or(c.Reading.Topic, report.Unknown)
			}
		case s.whole && (c.Count < 2 || !waited && final.Reading.Says != candidate.Reason):
			c.Fate = candidate.PassedOver
		}
	}
}
