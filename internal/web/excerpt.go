package web

import (
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/lenses"
)

const (
	// windowBytes bounds a page's kept lines, and again its loops' raw lines. It is some
	// five thousand lines of each, which a browser still lays out in a moment.
	windowBytes = 1 << 20
	// lineOverhead stands for a line's markup, so that empty lines fill a window too.
	lineOverhead = 64
	// maxLineWidth cuts a line that is really a dump, at a screenful.
	maxLineWidth = 4000
)

// window keeps the lines around a centre, from a stream of any length.
type window struct {
	centre int
	rows   []logRow
	bytes  int
	// clipped and full say that lines were left out before and after.
	clipped, full bool
}

func (w *window) add(row logRow) {
	if w.full || (row.Line > w.centre && w.bytes > windowBytes) {
		w.full = true
		return
	}
	w.rows = append(w.rows, row)
	w.bytes += len(row.Text) + lineOverhead
	for row.Line <= w.centre && w.bytes > windowBytes/2 && len(w.rows) > 1 {
		w.bytes -= len(w.rows[0].Text) + lineOverhead
		w.rows, w.clipped = w.rows[1:], true
	}
}

// logRow is a line of the log or, with Folded, a loop and its transitions.
type logRow struct {
	Line int
	Text string
	// Anchored is false for the further lines that were recovered from one pasted line.
	Anchored, Quoted bool
	Folded           *foldedLoop
	loop             *foldedLoop
}

// foldedLoop is what a loop expands to: as many of its raw lines as fit the page.
type foldedLoop struct {
	Lines          int
	Raw            []logRow
	Open           bool
	Earlier, Later string

	opening  logRow
	lastLine int
}

// logView is the part of a log that one page shows.
type logView struct {
	Artifact, Problem string
	Rows              []logRow
	Earlier, Later    string
}

// excerpt gathers a logView from a folded log.
type excerpt struct {
	artifact string
	asked    int
	quoted   []int
	links    lenses.Links

	kept, raw window
	loops     map[*report.Loop]*foldedLoop
	previous  int
}

// newExcerpt centres on the line asked for or, at zero, on the first one quoted.
func newExcerpt(artifact string, asked int, quoted []int, links lenses.Links) *excerpt {
	centre := asked
	if centre <= 0 && len(quoted) > 0 {
		centre = quoted[0]
	}
	return &excerpt{
		artifact: artifact, asked: asked, quoted: quoted, links: links,
		kept: window{centre: centre}, raw: window{centre: centre}, loops: map[*report.Loop]*foldedLoop{},
	}
}

func (e *excerpt) add(line report.LogLine) error {
	row := logRow{Line: line.Line, Text: line.Text, Anchored: line.Line != e.previous}
	row.Quoted = row.Anchored && slices.Contains(e.quoted, line.Line)
	if len(row.Text) > maxLineWidth {
		row.Text = ansi.Truncate(row.Text, maxLineWidth, " … (line cut short)")
	}
	e.previous = line.Line
	switch {
	case line.Loop == nil:
		e.kept.add(row)
	case !e.kept.full || e.loops[line.Loop] != nil:
		row.loop = e.loop(line)
		e.raw.add(row)
	}
	return nil
}

// loop counts a line towards its loop, which its first line adds to the kept rows.
func (e *excerpt) loop(line report.LogLine) *foldedLoop {
	loop := e.loops[line.Loop]
	if loop == nil {
		loop = &foldedLoop{}
		loop.opening = logRow{Line: line.Line, Text: lenses.Transitions(line.Loop), Folded: loop}
		e.loops[line.Loop] = loop
		e.kept.add(loop.opening)
	}
	loop.Lines++
	loop.lastLine = line.Line
	loop.Open = loop.Open || line.Line == e.asked
	return loop
}

func (e *excerpt) view() logView {
	v := logView{Artifact: e.artifact, Rows: e.kept.rows}
	if e.kept.clipped {
		v.Earlier = e.links(e.artifact, v.Rows[0].Line)
	}
	if e.kept.full {
		v.Later = e.links(e.artifact, v.Rows[len(v.Rows)-1].Line)
	}
	for _, row := range e.raw.rows {
		row.loop.Raw = append(row.loop.Raw, row)
	}
	for _, loop := range e.loops {
		e.linkRest(loop)
		// Other output can come between a loop's start and the line asked for, more than a page of it.
		if loop.Open && loop.opening.Line < v.Rows[0].Line {
			v.Rows = slices.Insert(v.Rows, 0, loop.opening)
		}
	}
	return v
}

// linkRest leads to the lines of a loop that this page lacks.
func (e *excerpt) linkRest(loop *foldedLoop) {
	if len(loop.Raw) == 0 {
		loop.Later = e.links(e.artifact, loop.opening.Line)
		return
	}
	if first := loop.Raw[0].Line; first > loop.opening.Line {
		loop.Earlier = e.links(e.artifact, first)
	}
	if last := loop.Raw[len(loop.Raw)-1].Line; last < loop.lastLine {
		loop.Later = e.links(e.artifact, last)
	}
}
