package lenses

import (
	"fmt"
	"io"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// causesShown is as many of one state as the short views give before they count the rest.
	causesShown = 40
	// sweepRoom is the least width in which a cause's words stand beside its chart, and not below.
	sweepRoom = 56
)

var stateStyles = map[report.State]style{report.StateNew: red, report.StateOngoing: red, report.StateIntermittent: yellow, report.StateOver: green}

// SweepText writes a sweep for a terminal: its totals, and then each cause in a few lines.
func SweepText(w io.Writer, sweep *report.Sweep, options Options) error {
	s := &screen{Options: options}
	s.hanging(nil, span{bold, SweepHeadline(sweep)})
	s.hanging(nil, span{faint, sweepRest(sweep)})
	if shortfall := sweepShortfall(sweep); shortfall != "" {
		s.hanging(nil, span{yellow, shortfall})
	}
	if sweep.IssuesNote != "" {
		s.hanging(nil, span{yellow, string(sweep.IssuesNote)})
	}
	columns := sweepColumnsOf(sweep)
	for _, state := range report.States() {
		causes := causesIn(sweep, state)
		for _, c := range firstOf(causes, causesShown) {
			s.sweepCause(sweep, c, columns)
		}
		if len(causes) > causesShown {
			s.gap()
			s.hanging([]span{columns.state(state)}, span{normal, moreCauses(causes[causesShown:]) + "; " + s.hint("-o html and -o json list", s.asJSON()+" lists") + " all"})
		}
	}
	for i, gap := range firstOf(sweep.Gaps, notesShown) {
		if i == 0 {
			s.heading("Unread")
		}
		s.hanging([]span{{normal, "  "}}, span{normal, gapName(gap) + ": " + gap.Error})
	}
	return s.flush(w)
}

func moreCauses(rest []report.SweepCause) string {
	most := 0
	for _, c := range rest {
		most = max(most, c.Runs)
	}
	return fmt.Sprintf("and %s more, of at most %s each", thousands(len(rest)), many(most, "run"))
}

// sweepColumns are the widths of what stands before a cause's words.
type sweepColumns struct{ states, counts int }

func sweepColumnsOf(sweep *report.Sweep) (columns sweepColumns) {
	for _, c := range sweep.Causes {
		columns.states, columns.counts = max(columns.states, len(c.State)), max(columns.counts, len(thousands(c.Runs)))
	}
	return columns
}

func (c sweepColumns) state(state report.State) span {
	return span{stateStyles[state], padded(strings.ToUpper(string(state)), c.states+2)}
}

func (c sweepColumns) count(runs int) span {
	number, noun, _ := strings.Cut(many(runs, "run"), " ")
	return span{normal, fmt.Sprintf("  %*s %-4s  ", c.counts, number, noun)}
}

func (s *screen) sweepCause(sweep *report.Sweep, c report.SweepCause, columns sweepColumns) {
	lead := []span{columns.state(c.State), {cyan, sparkline(c.PerDay)}, columns.count(c.Runs)}
	indent := []span{{normal, strings.Repeat(" ", indentOf(lead))}}
	s.gap()
	if s.Width > 0 && s.Width-len(indent[0].text) < sweepRoom {
		s.line(lead...)
		indent = []span{{normal, "  "}}
		lead = indent
	}
	s.hanging(lead, span{bold, c.Summary})
	s.clauses(indent, causeFacts(sweep, c))
	if changes := causeChanges(c, printable); changes != "" {
		s.hanging(indent, span{cyan, changes})
	}
	s.knownIssue(indent, untitled(c.Issue))
	s.line(indent[0], span{faint, exampleRef(c.Example)})
}

// clauses breaks a line between clauses where it can, so that a date stays whole.
func (s *screen) clauses(indent []span, clauses []string) {
	room, row := s.room(len(indent[0].text)), ""
	for _, clause := range clauses {
		if row != "" && room > 0 && widthOf(row+" · "+clause) > room {
			s.hanging(indent, span{normal, row})
			row = ""
		}
		row = joined(" · ", row, clause)
	}
	s.hanging(indent, span{normal, row})
}
