package lenses

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// maxBars is as many bars as a lane can tell apart. Beyond it, neighbours are drawn as one.
	maxBars = 60
	// sideRows is how many rows a lane lists in a loop that decided nothing. It keeps a page of twenty such loops small.
	sideRows = 20
	// decisiveRows covers every condition that a loop can hold.
	decisiveRows = 1000
	// tickGap keeps the axis's labels apart on a phone.
	tickGap percent = 20
	// labelledBar is the least width at which a bar has room for words.
	labelledBar percent = 9
)

// timeline is a loop laid out for the template.
type timeline struct {
	*report.Loop
	Extent, End string
	Stages      []stage
	Ticks       []tick
	Lanes       []lane
	Legend      []fate
}

// stage is a phase on a timeline.
type stage struct {
	extent
	Number                 int
	When, Summary, Ending  string
	Rounds, Duration, Link string
}

type tick struct {
	X    percent
	Text string
}

type lane struct {
	Fate       fate
	Kind, Name string
	// Subject is the first member's, in full.
	Subject      subjectLink
	Members      int
	Hidden, Bars []bar
	Rows         []laneRow
	RowsOmitted  int
}

type bar struct {
	extent
	Reason, Tip, Link string
}

// Labelled says whether there is room for words.
func (e extent) Labelled() bool { return e.Width >= labelledBar }

// laneRow is a span of a lone subject, or one member of a group.
type laneRow struct {
	When, What, Message, Link string
	Member                    subjectLink
	Line                      int
}

// subjectLink is a subject in full, and the address of its story if it has one.
type subjectLink struct{ Text, Link string }

// drawing is what it takes to place a moment of one loop.
type drawing struct {
	loop   *report.Loop
	across scale
	linker
}

func (d drawing) link(m report.Moment) string {
	return d.links(report.Evidence{Artifact: d.loop.Artifact, Line: m.Line, Part: m.Part})
}

func (d drawing) subject(c report.Condition) subjectLink {
	return subjectLink{c.Subject, d.Object(c.Subject).Link}
}

func newTimeline(loop *report.Loop, links linker) timeline {
	t := timeline{Loop: loop, Extent: loopExtent(loop), End: whenIn(loop, loop.Last)}
	d := drawing{loop, newScale(loop), links}
	for i, phase := range loop.Phases {
		s := stage{
			extent: d.across.extent(phase.First, phase.Last), Number: i + 1, When: whenIn(loop, phase.First), Summary: phase.Summary,
			Ending: phaseEnding(loop, i), Rounds: report.Count(phase.Rounds, "round"), Link: d.link(phase.First),
		}
		if seconds := phase.Last.Seconds - phase.First.Seconds; loop.Timed && seconds > 0 {
			s.Duration = report.Elapsed(seconds)
		}
		t.Stages = append(t.Stages, s)
		if n := len(t.Ticks); n == 0 || (s.X >= t.Ticks[n-1].X+tickGap && s.X <= 100-2*tickGap) {
			t.Ticks = append(t.Ticks, tick{s.X, s.When})
		}
	}
	rows := sideRows
	if loop.Decisive {
		rows = decisiveRows
	}
	for _, members := range intoLanes(loop.Conditions) {
		l := d.lane(members)
		l.Rows, l.RowsOmitted = firstOf(l.Rows, rows), max(0, len(l.Rows)-rows)
		t.Lanes = append(t.Lanes, l)
		t.Legend = append(t.Legend, l.Fate)
		if len(l.Hidden) > 0 {
			t.Legend = append(t.Legend, fateUnknown)
		}
	}
	slices.Sort(t.Legend)
	t.Legend = slices.Compact(t.Legend)
	return t
}

func (d drawing) lane(members []report.Condition) lane {
	l := lane{Fate: fateOf(members[0].Role, members[0].End), Subject: d.subject(members[0]), Members: len(members), Rows: d.rows(members)}
	l.Kind, l.Name = laneTitle(members)
	hidden := laneSpans(members, true)
	// A line that repeats need not be a failure, and its absence hides nothing.
	if d.loop.Repeats && members[0].Role == "" {
		l.Fate, hidden = fateRepeats, nil
	}
	for _, span := range thinned(hidden) {
		l.Hidden = append(l.Hidden, bar{extent: d.across.extent(span.First, span.Last), Tip: "From " + whenIn(d.loop, span.First) + ": " + spanReason(span)})
	}
	for _, span := range thinned(laneSpans(members, false)) {
		tip := joined("\n", "From "+whenIn(d.loop, span.First)+prefixed(": ", span.Reason), withoutMiddle(span.Message, shortQuote))
		l.Bars = append(l.Bars, bar{d.across.extent(span.First, span.Last), span.Reason, tip, d.link(span.First)})
	}
	return l
}

// thinned joins neighbours until at most maxBars are left.
func thinned(spans []report.Span) []report.Span {
	if len(spans) <= maxBars {
		return spans
	}
	var few []report.Span
	for neighbours := range slices.Chunk(spans, (len(spans)+maxBars-1)/maxBars) {
		span := neighbours[0]
		span.Last = neighbours[len(neighbours)-1].Last
		span.Reason = joined(", ", span.Reason, "on and off")
		few = append(few, span)
	}
	return few
}

func spanReason(span report.Span) string {
	if span.Hidden {
		return "these rounds could not have shown it"
	}
	return span.Reason
}

func (d drawing) interval(first, last report.Moment) string {
	switch {
	case first.Round == last.Round:
		return whenIn(d.loop, first)
	case !d.loop.Timed:
		return fmt.Sprintf("rounds %d–%d", first.Round, last.Round)
	}
	return when(first) + "–" + when(last)
}

func (d drawing) rows(members []report.Condition) []laneRow {
	var rows []laneRow
	if len(members) == 1 {
		for _, span := range members[0].Spans {
			rows = append(rows, laneRow{d.interval(span.First, span.Last), spanReason(span), span.Message, d.link(span.First), subjectLink{}, span.First.Line})
		}
		return rows
	}
	for _, member := range members {
		seen := slices.DeleteFunc(slices.Clone(member.Spans), func(s report.Span) bool { return s.Hidden })
		if len(seen) == 0 {
			continue
		}
		last := seen[len(seen)-1]
		what := prefixed(": ", cmp.Or(member.Reason, last.Reason))
		since := member.Since()
		rows = append(rows, laneRow{d.interval(since, last.Last), what, "", d.link(since), d.subject(member), since.Line})
	}
	return rows
}
