package lenses

import (
	"bufio"
	"cmp"
	"fmt"
	"io"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// messageLines is the room that a message from inside a loop gets on a terminal.
const messageLines = 3

// FoldWriter prints a log with each loop replaced by its transitions. Every
// line that it adds starts with "┃", so that they are told from the log's own.
type FoldWriter struct {
	out    *bufio.Writer
	screen screen
}

// NewFoldWriter returns a FoldWriter that buffers its output until Flush.
func NewFoldWriter(w io.Writer, options Options) *FoldWriter {
	return &FoldWriter{out: bufio.NewWriter(w), screen: screen{Options: options, margin: "┃ "}}
}

// Line takes the log's next line.
func (f *FoldWriter) Line(line report.LogLine) error {
	switch {
	case line.Loop == nil:
		_, err := fmt.Fprintln(f.out, printable(line.Text))
		return err
	case line.Opens:
		f.screen.foldedLoop(line.Loop)
		return f.screen.flush(f.out)
	}
	return nil
}

// Flush writes what is still buffered.
func (f *FoldWriter) Flush() error { return f.out.Flush() }

// Transitions is what FoldWriter prints for a loop, without margin, colour or wrapping.
func Transitions(loop *report.Loop) string {
	var s screen
	s.foldedLoop(loop)
	return s.out.String()
}

func (s *screen) foldedLoop(loop *report.Loop) {
	s.loopTitle(loop, fmt.Sprintf("(from line %d)", loop.First.Line))
	if len(loop.Phases) == 1 && len(loop.Conditions) == 1 && len(loop.Conditions[0].Spans) == 1 {
		// One line came again and again, and its transitions would be longer than telling that.
		s.phase(loop, 0, "")
		s.quote(2, cmp.Or(loop.Conditions[0].Spans[0].Message, loop.Conditions[0].Subject), messageLines)
		return
	}
	during, atEnd := transitions(loop)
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
	if len(atEnd) > 0 {
		s.line(span{normal, "At the end, as last seen:"})
	}
	for _, t := range atEnd {
		s.transition(loop, t)
		if t.change == stillOpen && t.message != "" {
			s.quote(4, t.message, messageLines)
		}
	}
	if loop.ConditionsOmitted > 0 {
		s.line(span{faint, Count(loop.ConditionsOmitted, "more subject") + " not listed"})
	}
}

func (s *screen) transition(loop *report.Loop, t transition) {
	styles := [...]style{appeared: yellow, seenOnce: normal, changed: yellow, reappeared: normal, hidden: faint, cleared: green, stillOpen: red, neverSeenAgain: faint}
	lead := []span{
		{faint, "  " + whenColumn(loop, t.at) + padded(fmt.Sprintf("L%d", t.at.Line), len(fmt.Sprint(loop.Last.Line))+3)},
		{styles[t.change], padded(t.change.String(), len("appeared  "))},
	}
	remark := span{style: faint}
	if t.change == cleared {
		remark.text = "(last seen here)"
	}
	s.hanging(lead, span{normal, joined(": ", subjectList(t.subjects), t.reason)}, remark)
}
