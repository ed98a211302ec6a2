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
	case e.loop != nil && e.loop.isTold():
		return e.loop.transitions()
	case e.cover != nil && e.cover.void:
		return nil
	}
	return e.cover
}

// isTold reports whether a fold prints the loop's transitions in place of its lines.
func (l *Loop) isTold() bool { return l.Kind != Repeats && l.Worthwhile() }

// keeps returns the least grade of error that stays in sight beside those.
func (l *Loop) keeps() grade {
	switch {
	case l.Quotes:
		return declared
	case l.Kind == Listing, l.Kind == Wait:
		return mentioned
	}
	return suspect
}

// transitions returns a cover that stays empty until Place opens it, since the loop may not have ended.
func (l *Loop) transitions() *Cover {
	if l.cover == nil {
		l.cover = &Cover{keeps: l.keeps()}
	}
	return l.cover
}

// report writes the loop out once for all the lines that it stands for.
func (l *Loop) report(quotesAll bool) *report.Loop {
	if l.written == nil {
		l.written = new(l.write(nil, quotesAll))
	}
	return l.written
}
