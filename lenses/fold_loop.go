package lenses

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// Transitions tells a loop as FoldWriter does, without margin, colour or wrapping, and with the words of each error.
func Transitions(loop *report.Loop) string {
	var s screen
	s.foldedLoop(loop, nil)
	return s.out.String()
}

// foldedLoop writes a loop's phases and transitions. kept are the lines of its errors, which are printed below it.
func (s *screen) foldedLoop(loop *report.Loop, kept []int) {
	s.loopTitle(loop, "(from line "+strconv.Itoa(loop.First.Line)+")")
	switch {
	case loop.Repeats:
		s.repeatedLines(loop)
		return
	case len(loop.Conditions) == 0 && loop.Outcome == report.Passed:
		return // nothing failed, so nothing recovered
	case loop.Rounds > 1 && len(loop.Phases) == 1 && len(loop.Conditions) == 1 && len(loop.Conditions[0].Spans) == 1:
		// Nothing ever changed, so there are no transitions to tell.
		if s.phase(loop, 0, ""); len(kept) == 0 {
			s.message(loop.Conditions[0].Spans[0])
		}
		return
	}
	during, atEnd := s.lister.transitions(loop)
	if loop.Rounds > 1 {
		s.phasesWith(loop, during)
		if len(atEnd) > 0 {
			s.line(span{normal, "At the end, as last seen:"})
		}
	}
	for _, t := range atEnd {
		s.transition(loop, t)
		// A lone subject's words are among those errors. So are any on a kept line, unless a paste has put all on one.
		words := lastWords(t.condition)
		below := len(kept) > 0 && len(loop.Conditions) == 1 || slices.Contains(kept, words.First.Line) && loop.First.Line < loop.Last.Line
		if t.change == stillOpen && words.Message != "" && !below {
			s.message(words)
		}
	}
	if loop.ConditionsOmitted > 0 {
		s.line(span{faint, report.Count(loop.ConditionsOmitted, "more subject") + " not listed"})
	}
}

func (s *screen) phasesWith(loop *report.Loop, during []*transition) {
	for i, phase := range loop.Phases {
		s.phase(loop, i, "")
		for len(during) > 0 && during[0].at.Round <= phase.Last.Round {
			s.transition(loop, during[0])
			during = during[1:]
		}
	}
	for _, t := range during {
		s.transition(loop, t)
	}
}

// repeatedLines quotes each message once for each state that it gave. Its coming and going says nothing more.
func (s *screen) repeatedLines(loop *report.Loop) {
	for _, c := range loop.Conditions {
		for i, shown := range c.Spans {
			if !shown.Hidden && !slices.ContainsFunc(c.Spans[:i], func(past report.Span) bool { return past.Reason == shown.Reason }) {
				s.message(shown)
			}
		}
	}
}

// lastWords returns the span with which a subject entered its last state.
func lastWords(c *report.Condition) report.Span {
	for _, shown := range slices.Backward(c.Spans) {
		if shown.Message != "" {
			return shown
		}
	}
	return report.Span{}
}

func (s *screen) message(shown report.Span) {
	s.line(span{faint, fmt.Sprintf("    L%d │ ", shown.First.Line)}, span{normal, oneLine(shown.Message)})
}

var changeStyles = [...]style{appeared: yellow, seenOnce: normal, changed: yellow, reappeared: normal, hidden: faint, cleared: green, stillOpen: red, neverSeenAgain: faint}

// transition builds its row in one buffer, as a long log has a hundred thousand of them.
func (s *screen) transition(loop *report.Loop, t *transition) {
	row := appendPadded(append(s.row[:0], "  "...), whenIn(loop, *t.at), len(whenIn(loop, loop.Last)))
	row = strconv.AppendInt(append(row, "  L"...), int64(t.at.Line), 10)
	row = appendPadded(row, "", digits(loop.Last.Line)+2-digits(t.at.Line))
	placeEnd := len(row)
	row = appendPadded(row, t.change.String(), len("appeared  "))
	changeEnd := len(row)
	row = t.appendWords(row)
	wordsEnd := len(row)
	if t.change == cleared {
		row = append(row, " (last seen here)"...)
	}
	s.row = row
	// Plain words with single spaces between them reach a pipe as they are.
	if s.piped() && plainPrefix(row) == len(row) && !bytes.Contains(row[changeEnd:], []byte("  ")) && !bytes.HasPrefix(row[changeEnd:], []byte(" ")) {
		s.out.WriteString(s.margin)
		s.out.Write(row)
		s.endLine()
		return
	}
	text := string(row)
	lead := []span{{faint, text[:placeEnd]}, {changeStyles[t.change], text[placeEnd:changeEnd]}}
	s.hanging(lead, span{normal, text[changeEnd:wordsEnd]}, span{faint, text[wordsEnd:]})
}
