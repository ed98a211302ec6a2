package gather

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// allowForPasting corrects for what people do to output: they pick the lines that bear on the failure, cut the last one short, and talk about it.
func (s *search) allowForPasting(step *fold.Step, e *fold.Error, c *candidate.Candidate, earlier []candidate.Candidate) {
	if e.Seq == step.LastSeq && slices.ContainsFunc(earlier, func(whole candidate.Candidate) bool { return isCutFrom(c, &whole) }) {
		c.Fate = max(c.Fate, candidate.Fleeting)
	}
	if s.whole {
		return
	}
	switch says := c.Reading.Says; {
	case e.Seq == step.LastSeq && says == candidate.Reason && breaksOff(c, len(earlier) > 0):
		c.Reading.Says = candidate.Attempt // it was cut off before its reason
	case c.Mark != candidate.Fatal && echo.MatchString(c.Text.Text):
		c.Reading.Says = min(says, candidate.Attempt)
	case e.Level == logline.Warning && says == candidate.Cause && !slices.ContainsFunc(step.Errors, func(e *fold.Error) bool { return e.Level == logline.Fatal }):
		c.Mark = max(c.Mark, candidate.Worded)
	}
	c.Reading.Loose = c.Reading.Loose || s.log.Talk > 0 && !e.Logged
	if s.isTalk(e, c) {
		c.Tie = candidate.Untied
	}
}

// breaksOff reports whether a text's last error ends inside a quotation or, where others say more, a word or two into its root.
func breaksOff(c *candidate.Candidate, others bool) bool {
	const fewWords = 2
	root := c.Reading.Links[c.Reading.Root]
	stub := c.Reading.Category == "" && root.To == len(c.Text.Text) && len(strings.Fields(root.Of(c.Text.Text))) <= fewWords
	return strings.Count(c.Text.Text, `"`)%2 == 1 || others && stub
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

// isTalk reports whether a line is a person's, or an error of no known kind that a discussion merely mentions.
func (s *search) isTalk(e *fold.Error, c *candidate.Candidate) bool {
	if e.Logged || s.log.Talk == 0 {
		return false
	}
	return logline.Personal(e.Lines[0].Text) || c.Reading.Says < candidate.Stuck && (s.log.Talk > e.Seq || c.Mark < candidate.Erred) ||
		c.Mark < candidate.Erred && (s.log.Talk > e.Seq || !strings.Contains(c.Text.Text, ": "))
}
