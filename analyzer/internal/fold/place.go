package fold

import "github.com/leadline-ci/leadline/analyzer/report"

// This file answers a fold's second reading, which asks what stands for each record.

// LoopOf returns the loop that record seq is part of, or nil, and whether it is the first. It must be asked before Place.
func (b *Builder) LoopOf(seq int) (loop *report.Loop, opens bool) {
	l := b.owners.at(seq).loop
	if l == nil || !l.Worthwhile() {
		return nil, false
	}
	opens, l.opened = !l.opened, true
	return l.report(true), opens
}

// Place says what stands for record seq, which is on line.Line. It must be asked about each record once, in order.
// It reports whether the record may give away a secret in a line that is shown.
func (b *Builder) Place(seq int, line *report.LogLine) (telling bool) {
	o := b.owners
	// The file may have grown since it was read ahead.
	if len(o.entries) == 1 {
		o.extend()
	}
	e := o.at(seq)
	if !e.is(placed) {
		// A count needs the line that it counts.
		if c := coverOf(e); c != nil && c.fold.FirstLine == 0 && (c.fold.Times == 0 || c.first == seq) {
			if l := e.loop; l != nil && l.cover == c {
				// A subject that cleared is quoted only if it was alone, or if LoopOf has written the loop out already.
				c.last, c.fold.Loop = l.lastSeq, l.report(len(l.Conditions) == 1)
			}
			o.open(c, seq, line.Line)
			line.OpensFold = true
		}
	}
	if e.is(placed) && e.cover != nil {
		line.Fold, line.Kept = &e.cover.fold, e.is(kept)
	}
	line.Glued = e.is(glued)
	telling = e.tells(o.at(seq+1), line.Fold)
	b.forget(1)
	return telling
}

// Skip follows Place for a record that fold hides and that is not telling. It does the same for the next ones,
// as long as each ends its line and is not telling. It returns how many they are.
func (b *Builder) Skip(fold *report.Fold) (n int) {
	o := b.owners
	for ; o.base+n < o.horizon; n++ {
		if next := &o.entries[n+1]; o.entries[n].tells(next, fold) || next.is(sameLine) {
			break
		}
	}
	b.forget(n)
	return n
}

// tells reports whether a record may give away a secret: if it is watched, or if fold does not hide the next.
func (e *entry) tells(next *entry, fold *report.Fold) bool {
	return e.is(watched) || next.flags&(placed|kept) != placed || next.cover == nil || &next.cover.fold != fold
}

// forget lets go of the next n records, and of the loops that end with them.
func (b *Builder) forget(n int) {
	o := b.owners
	for i := range o.entries[:n] {
		e := &o.entries[i]
		if e.loop != nil && e.loop.closed && e.loop.lastSeq == o.base+i {
			b.drop(e.loop)
		}
		*e = entry{}
	}
	o.entries, o.base = o.entries[n:], o.base+n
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
