package fold

import (
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Cover is what a fold prints in place of some records: a summary, a loop's transitions, or one line and a count.
type Cover struct {
	fold report.Fold
	// first and last bound its records, which may have others between them.
	first, last int
	// keeps is the least grade of error that stays in sight.
	keeps grade
	// routine means that it keeps only the errors that no cover has kept before.
	routine bool
	// A count leaves the records before from as they are, but for its first, and those from until on.
	from, until int
	// scattered means that it counts lines with others between them, and void that those turned out not to be worth it.
	scattered, void bool
}

// Summarise lets one line stand for the records of a range, but for its errors and the records that were spared.
func (b *Builder) Summarise(first, last int, summary string) {
	b.cover(&Cover{first: first, last: last, keeps: suspect}, summary)
}

// Dismiss is Summarise for output that is known to be routine or to have passed. It keeps only what calls itself an error, once in a log.
func (b *Builder) Dismiss(first, last int, summary string) {
	b.cover(&Cover{first: first, last: last, keeps: declared, routine: true}, summary)
}

// Spare keeps a record out of the next summary of its range.
func (b *Builder) Spare(seq int) {
	if seq >= b.owners.base {
		b.owners.at(seq).flags |= spared
	}
}

func (b *Builder) cover(c *Cover, summary string) {
	c.fold.Summary = summary
	entries := b.owners.between(c.first, c.last)
	for i := range entries {
		if e := &entries[i]; c.routine || !e.is(spared) {
			e.cover = c
		}
	}
}

// coverOf chooses among what could stand for a record: a summary, else its loop, else a count of like lines.
func coverOf(e *entry) *Cover {
	summarised := e.cover != nil && e.cover.fold.Summary != ""
	switch {
	case e.is(placed) || summarised:
		return e.cover
	case e.is(spared):
		return nil
	case e.loop != nil && e.loop.Kind != Repeats && e.loop.Worthwhile():
		return e.loop.transitions()
	case e.cover != nil && e.cover.void:
		return nil
	}
	return e.cover
}

func (l *Loop) transitions() *Cover {
	if l.cover == nil {
		l.cover = &Cover{last: l.lastSeq, keeps: suspect}
		switch {
		case l.Quotes:
			l.cover.keeps = declared
		case l.Kind == Listing, l.Kind == Wait:
			l.cover.keeps = mentioned
		}
		l.cover.fold.Loop = l.report()
	}
	return l.cover
}

// report is Report, made once for all the lines that the loop stands for.
func (l *Loop) report() *report.Loop {
	if l.written == nil {
		l.written = new(l.Report(nil))
	}
	return l.written
}

// LoopOf returns the loop that record seq is part of, or nil, and whether it is the first. It must be asked before Place.
func (b *Builder) LoopOf(seq int) (loop *report.Loop, opens bool) {
	l := b.owners.at(seq).loop
	if l == nil || !l.Worthwhile() {
		return nil, false
	}
	opens, l.opened = !l.opened, true
	return l.report(), opens
}

// Place says what stands for record seq, which is on line.Line. It must be asked about each record once, in order.
// It reports whether Watch was told of the record.
func (b *Builder) Place(seq int, line *report.LogLine) bool {
	o := b.owners
	// The file may have grown since it was read ahead.
	if len(o.entries) == 1 {
		o.extend()
	}
	e := o.at(seq)
	if !e.is(placed) {
		// A count needs the line that it counts.
		if c := coverOf(e); c != nil && c.fold.FirstLine == 0 && (c.fold.Times == 0 || c.first == seq) {
			o.open(c, seq, line.Line)
			line.OpensFold = true
		}
	}
	if e.is(placed) && e.cover != nil {
		line.Fold, line.Kept = &e.cover.fold, e.is(kept)
	}
	line.Glued = e.is(glued)
	wasWatched := e.is(watched)
	*e = entry{} // lets go of its loop
	o.entries, o.base = o.entries[1:], seq+1
	return wasWatched
}

// open makes a cover's records final, chooses those that stay in sight, and measures the rest.
func (o *owners) open(c *Cover, seq, line int) {
	entries := o.between(seq, max(seq, c.last))
	c.fold.FirstLine, c.fold.LastLine = line, line
	errors := firstErrors{keeps: c.keeps, seen: o.shown, shown: o.shown}
	if !c.routine {
		errors.seen = map[uint32]bool{}
	}
	hiding := false
	for i := range entries {
		e := &entries[i]
		if i > 0 && !e.is(sameLine) {
			c.fold.LastLine++
		}
		if coverOf(e) != c && (!hiding || !e.is(blank) || e.is(placed) || e.cover != nil || e.loop != nil) {
			hiding = false
			continue
		}
		e.cover, e.flags, hiding = c, e.flags|placed, false
		switch counted, isNew := c.fold.Times > 0, errors.passes(e); {
		case counted && i > 0 && (seq+i < c.from || seq+i >= c.until):
			e.cover = nil
		case isNew || counted && i == 0:
			e.flags |= kept
			c.fold.Kept = append(c.fold.Kept, c.fold.LastLine)
		case e.is(sameLine) || o.at(seq+i+1).is(sameLine):
			c.fold.Pieces, c.fold.Bytes, hiding = c.fold.Pieces+1, c.fold.Bytes+int(e.size), true
		default:
			c.fold.Lines, c.fold.Bytes, hiding = c.fold.Lines+1, c.fold.Bytes+int(e.size)+1, true
		}
	}
}
