package gather

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// mostAside is how many errors are taken from a step that cannot hold the cause, so that --why can show them.
const mostAside = 6

// stepErrors takes whatever the log's formats mark as an error, and notes what the job did after each.
func stepErrors(s *search) (found []candidate.Candidate) {
	if s.Step == nil {
		return nil
	}
	own := slices.Index(s.log.Steps, s.Step)
	for i, step := range s.log.Steps {
		found = append(found, s.aside(step, step.Retried, candidate.Recovered)...)
		switch {
		case i == own:
			found = append(found, s.ownErrors(step)...)
		case !s.whole && step.Kind != fold.PreClean && step.Kind != fold.Dump && step.Kind != fold.Teardown && (i > own || step.Kind == fold.Script):
			// Whoever pasted it put it there because it bears on the failure.
			for _, c := range s.ownErrors(step) {
				if c.Fate = max(c.Fate, candidate.Standing); c.Speaker.Role == candidate.Tool && c.Reading.Category == "" {
					c.Mark = min(c.Mark, candidate.Erred) // a command that was tried afterwards
				}
				found = append(found, c)
			}
		case i < own:
			found = append(found, s.aside(step, step.Errors, candidate.PassedOver)...)
		default:
			found = append(found, s.afterwards(step)...)
		}
	}
	return found
}

func (s *search) aside(step *fold.Step, errors []*fold.Error, fate candidate.Fate) (found []candidate.Candidate) {
	for _, e := range errors[max(len(errors)-mostAside, 0):] {
		c := s.hearError(e, candidate.Subject{}, cmp.Or(e.Speaker, step.Speaker))
		c.Fate = max(c.Fate, fate)
		found = append(found, c)
	}
	return found
}

// afterwards takes the errors of a step that follows the failure. Some of them are late news of the failure itself: a
// runner's parting words, which it saves until it has torn everything down, and the compiler's, which gotestsum saves too.
func (s *search) afterwards(step *fold.Step) []candidate.Candidate {
	found := s.aside(step, step.Errors, candidate.CameAfter)
	for i := range found {
		c := &found[i]
		parting := s.Step.Outcome != report.Failed && c.Mark == candidate.Fatal &&
			(step.Kind == fold.Aftermath && c.Seq <= s.log.Exit.Seq || c.Reading.Category == report.Teardown)
		if c.Fate == candidate.CameAfter && !s.Symptom.Kind.Stopped() && (parting || step.Kind == fold.Aftermath && isListed(c)) {
			c.Fate = candidate.Standing
		}
	}
	return found
}

// shellError is the shell's own, which ends any script that does not mean to go on.
var shellError = regexp.MustCompile(`^\S+: line \d+: `)

func (s *search) ownErrors(step *fold.Step) []candidate.Candidate {
	found := make([]candidate.Candidate, len(step.Errors))
	collecting, usual := false, s.usualSpeaker()
	fatal := slices.ContainsFunc(step.Errors, func(e *fold.Error) bool { return e.Level == logline.Fatal })
	for i, e := range step.Errors {
		c := &found[i]
		*c = s.hearError(e, candidate.Subject{}, cmp.Or(e.Speaker, classify.Writer(e.Source), step.Speaker, usual))
		noise, final := s.in.Noise(e), e.Level == logline.Fatal && e.Seq >= step.Last().Seq && i == len(found)-1
		collecting = collecting || noise == classify.LogCollection && step.Outcome != report.Failed && step.Kind == fold.Script
		switch {
		case final && !e.Ignored && s.in.Rules.Harmless(e.Lines[0].Text) == nil && (c.Reading.Says == candidate.Cause || !s.whole):
			c.Fate = candidate.Standing // the job died of it, however harmless its wrapper
		case noise != "":
		case collecting && s.whole && !final:
			c.Fate = candidate.CameAfter
		case c.Reading.Topic == report.Teardown && e.Count == 1 && slices.ContainsFunc(found[:i], func(earlier candidate.Candidate) bool {
			return earlier.Fate.Live() && earlier.Explains() && earlier.Reading.Topic != report.Teardown
		}) && step.Kind != fold.Teardown:
			c.Fate = candidate.CameAfter
		case s.whole && (e.Ignored || e.Command != step.Command || c.Minor()), s.Symptom.Kind.Stopped() && e.Count < fold.MinRounds:
			c.Fate = candidate.PassedOver
		case shellError.MatchString(c.Text.Text) && slices.ContainsFunc(step.Errors[i+1:], func(later *fold.Error) bool { return later.Count > 1 }):
			c.Fate = candidate.PassedOver
		case (s.Symptom.Kind.Stopped() || step.Outcome != report.Failed && !s.whole) && hadStopped(e, step):
			c.Fate = candidate.Recovered
		}
		if !s.whole && e.Level == logline.Warning && c.Reading.Says == candidate.Cause && !fatal {
			c.Mark = candidate.Worded // it was picked out for pasting
		}
		if e.Seq == step.LastSeq && slices.ContainsFunc(found[:i], func(whole candidate.Candidate) bool { return isCutFrom(c, &whole) }) {
			c.Fate = max(c.Fate, candidate.Fleeting)
		}
		if e.Seq == step.LastSeq && c.Reading.Says == candidate.Reason && strings.Count(c.Text.Text, `"`)%2 == 1 {
			c.Reading.Says = candidate.Attempt // it was cut off before its reason
		}
		if !s.whole && c.Mark != candidate.Fatal && echo.MatchString(c.Text.Text) {
			c.Reading.Says = min(c.Reading.Says, candidate.Attempt)
		}
		if s.isTalk(e, c) {
			c.Tie = candidate.Untied
		}
	}
	// Of several commands that a person tried, the last is no likelier to hold the cause than the first.
	if s.whole || len(found) > 0 && step.Errors[0].Command == step.Errors[len(found)-1].Command {
		s.settle(found)
	}
	return found
}

// isCutFrom reports whether an error is only the start of another, as the last line of a paste often is.
func isCutFrom(cut, whole *candidate.Candidate) bool {
	words := func(c *candidate.Candidate) string {
		return strings.Join(strings.FieldsFunc(c.Text.Text, unicode.IsDigit), "")
	}
	return whole.Fate.Live() && len(words(cut)) < len(words(whole)) && strings.HasPrefix(words(whole), words(cut))
}

// usualSpeaker is for the lines of a pasted log that do not show their program, where others do.
func (s *search) usualSpeaker() (usual candidate.Speaker) {
	for _, writer := range s.log.Writers {
		if usual = cmp.Or(usual, candidate.Program(writer), classify.Writer(writer)); s.whole {
			return candidate.Speaker{} // a job runs many programs
		}
	}
	return usual
}

// hadStopped reports whether the log went on, long and at length, without an error.
func hadStopped(e *fold.Error, step *fold.Step) bool {
	const manyRecords = 30
	return e.Last.Known() && step.Ended.Since(e.Last) > longestBackOff && step.LastSeq-e.Seq > manyRecords
}

// isTalk reports whether a line is a person's, or an error of no known kind that a discussion merely mentions.
func (s *search) isTalk(e *fold.Error, c *candidate.Candidate) bool {
	if s.whole || e.Logged || s.log.Talk == 0 {
		return false
	}
	return logline.Personal(e.Lines[0].Text) || c.Reading.Says < candidate.Stuck && (s.log.Talk > e.Seq || c.Mark < candidate.Erred) ||
		c.Mark < candidate.Erred && !strings.Contains(c.Text.Text, ": ")
}

// isListed reports whether an error is one of a list, in which the later ones often follow from the first.
func isListed(c *candidate.Candidate) bool {
	return classify.IsDiagnostic(c.Text.Text) || strings.HasPrefix(c.Text.Text, "[ERROR ") || strings.HasPrefix(c.Text.Text, "E: ") ||
		strings.HasPrefix(c.Text.Text, "Error from server") && strings.Contains(c.Text.Text, ": error when ")
}

// settle finds the last words among errors that are otherwise standing. The program went on after any that it said once before them.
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
			if s.whole && c.Mark == candidate.Erred {
				c.Mark = candidate.Fatal
			}
		case s.whole && (c.Count < 2 || !waited && final.Reading.Says != candidate.Reason):
			c.Fate = candidate.PassedOver
		}
	}
}

// lastLines takes what a step printed last, whatever its words, and the line that ended it.
// Of a paste it also takes the lines before that which hold no word of trouble, but known ones.
func lastLines(s *search) (found []candidate.Candidate) {
	if s.Step == nil || s.Symptom.Kind.Stopped() {
		return nil
	}
	for _, said := range s.Step.Tail {
		last := said == s.Step.Last() && !slices.ContainsFunc(s.Step.Errors, func(e *fold.Error) bool { return e.Seq >= said.Seq })
		if !last && (s.whole || slices.ContainsFunc(s.Step.Errors, func(e *fold.Error) bool { return e.FirstSeq <= said.Seq && said.Seq <= e.Seq })) {
			continue
		}
		c := s.hear(logline.Join(said.Line), candidate.Subject{}, s.Step.Speaker)
		if c.Seq = said.Seq; s.log.Talk > 0 && !s.whole {
			c.Tie = candidate.Untied
		}
		if c.Reading.Says < candidate.Stuck && !last || c.Reading.Category == "" || s.whole && c.Reading.Loose {
			c.Reading.Category, c.Reading.Says = "", min(c.Reading.Says, candidate.Reason)
		}
		if last || c.Reading.Category != "" {
			found = append(found, c)
		}
	}
	if ending := cmp.Or(s.Step.Ending, s.log.Exit.Line); ending.Text != "" && !slices.ContainsFunc(s.Step.Errors, func(e *fold.Error) bool { return e.Lines[0] == ending }) {
		c := s.hear(logline.Join(ending), candidate.Subject{}, candidate.Speaker{})
		c.Fate, c.Seq = candidate.Ended, s.Step.LastSeq
		found = append(found, c)
	}
	return found
}

// runnersWord takes Prow's line that cut the job short, and the text of a phase that kubetest says failed.
func runnersWord(s *search) (found []candidate.Candidate) {
	if s.phase != nil {
		c := s.hear(s.phase.Message, candidate.Subject{}, candidate.Speaker{})
		c.Mark = candidate.Fatal
		found = append(found, c)
	}
	if s.Step != nil && s.Symptom.Kind.Stopped() {
		c := s.hear(logline.Join(s.log.Cutoff.Line), candidate.Subject{}, candidate.Speaker{})
		c.Fate, c.Mark, c.Reading.Says, c.Reading.Category = candidate.Ended, candidate.Fatal, candidate.Timeout, ""
		found = append(found, c)
	}
	return found
}
