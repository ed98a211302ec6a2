package web

import (
	"path"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/lenses"
)

const (
	// windowBytes bounds a page's kept lines, and again its loops' raw lines. It is some
	// five thousand lines of each, which a browser still lays out in a moment.
	windowBytes = 1 << 20
	// lineOverhead stands for a line's markup, so that empty lines fill a window too.
	lineOverhead = 64
	// maxJoined bounds a line of XML that is put together again to find a quote in it.
	maxJoined = 16 << 20
)

// window keeps the lines around a centre, from a stream of any length.
type window struct {
	centre position
	rows   []logRow
	bytes  int
	// clipped and full say that lines were left out before and after.
	clipped, full bool
}

func (w *window) add(row logRow) {
	if w.full || (row.after(w.centre) && w.bytes > windowBytes) {
		w.full = true
		return
	}
	w.rows = append(w.rows, row)
	w.bytes += row.size()
	for !row.after(w.centre) && w.bytes > windowBytes/2 && len(w.rows) > 1 {
		w.bytes -= w.rows[0].size()
		w.rows, w.clipped = w.rows[1:], true
	}
}

// logRow is a line of the log or, with Folded, a loop and its transitions.
type logRow struct {
	position
	Pieces []piece
	Quoted bool
	Folded *foldedLoop
	loop   *foldedLoop
}

func (r logRow) size() int {
	size := lineOverhead
	for _, piece := range r.Pieces {
		size += len(piece.Text)
	}
	if r.Folded != nil {
		size += len(r.Folded.Told)
	}
	return size
}

// foldedLoop is what a loop expands to: as many of its raw lines as fit the page.
type foldedLoop struct {
	Told           string
	Lines          int
	Raw            []logRow
	Open           bool
	Earlier, Later string

	opening logRow
	last    position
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
	asked    position
	// blamed are the failures' quotes, and quotes all that the report has.
	blamed, quotes []report.Evidence
	links          lenses.Links

	kept, raw window
	loops     map[*report.Loop]*foldedLoop
	at        position
	// joined is the line under way of an XML file.
	joined []byte
}

// newExcerpt centres on the line asked for or, without one, on the first that is quoted.
func newExcerpt(r *report.Report, artifact string, asked position) *excerpt {
	blamed, centre := quotesFrom(artifact, causeQuotes(r)), asked
	if centre.Line <= 0 && len(blamed) > 0 {
		centre = positionOf(blamed[0])
	}
	return &excerpt{
		artifact: artifact, asked: asked, blamed: blamed, quotes: slices.Concat(blamed, quotesFrom(artifact, asideQuotes(r))),
		links: ownLinks(r, runPath(r.Run.Location)), kept: window{centre: centre}, raw: window{centre: centre}, loops: map[*report.Loop]*foldedLoop{},
	}
}

func (e *excerpt) add(line report.LogLine) error {
	if path.Ext(e.artifact) == ".xml" {
		e.join(line)
		return nil
	}
	if e.at.Part++; line.Line != e.at.Line {
		e.at = position{Line: line.Line}
	}
	switch {
	case line.Loop == nil:
		e.kept.add(e.row(line.Text))
	case !e.kept.full || e.loops[line.Loop] != nil:
		row := e.row(line.Text)
		row.loop = e.loop(line)
		e.raw.add(row)
	}
	return nil
}

// join undoes the splitting of JUnit's long lines, which look like pastes but are quoted as they stand.
func (e *excerpt) join(line report.LogLine) {
	if line.Line != e.at.Line {
		e.endJoined()
		e.at = position{Line: line.Line}
	} else if len(e.joined) < maxJoined {
		e.joined = append(e.joined, ' ')
	}
	if len(e.joined) < maxJoined {
		e.joined = append(e.joined, line.Text...)
	}
}

func (e *excerpt) endJoined() {
	if e.joined != nil {
		e.kept.add(e.row(string(e.joined)))
	}
	e.joined = []byte{}
}

func (e *excerpt) row(text string) logRow {
	here := func(quote report.Evidence) bool { return positionOf(quote) == e.at }
	var quoted []string
	for _, quote := range e.quotes {
		if here(quote) {
			quoted = append(quoted, quote.Text)
		}
	}
	return logRow{position: e.at, Pieces: marked(text, quoted), Quoted: slices.ContainsFunc(e.blamed, here)}
}

// loop counts a line towards its loop, which its first line adds to the kept rows.
func (e *excerpt) loop(line report.LogLine) *foldedLoop {
	loop := e.loops[line.Loop]
	if loop == nil {
		loop = &foldedLoop{Told: lenses.Transitions(line.Loop)}
		loop.opening = logRow{position: e.at, Folded: loop}
		e.loops[line.Loop] = loop
		e.kept.add(loop.opening)
	}
	loop.Lines++
	loop.last = e.at
	loop.Open = loop.Open || e.at == e.asked
	return loop
}

func (e *excerpt) link(at position) string {
	return e.links(report.Evidence{Artifact: e.artifact, Line: at.Line, Part: at.Part})
}

func (e *excerpt) view() logView {
	e.endJoined()
	v := logView{Artifact: e.artifact, Rows: e.kept.rows}
	if e.kept.clipped {
		v.Earlier = e.link(v.Rows[0].position)
	}
	if e.kept.full {
		v.Later = e.link(v.Rows[len(v.Rows)-1].position)
	}
	for _, row := range e.raw.rows {
		row.loop.Raw = append(row.loop.Raw, row)
	}
	for _, loop := range e.loops {
		e.linkRest(loop)
		// Other output can come between a loop's start and the line asked for, more than a page of it.
		if loop.Open && v.Rows[0].after(loop.opening.position) {
			v.Rows = slices.Insert(v.Rows, 0, loop.opening)
		}
	}
	return v
}

// linkRest leads to the lines of a loop that this page lacks.
func (e *excerpt) linkRest(loop *foldedLoop) {
	if len(loop.Raw) == 0 {
		loop.Later = e.link(loop.opening.position)
		return
	}
	if first := loop.Raw[0].position; first.after(loop.opening.position) {
		loop.Earlier = e.link(first)
	}
	if last := loop.Raw[len(loop.Raw)-1].position; loop.last.after(last) {
		loop.Later = e.link(last)
	}
}
