package fold

import (
	"math"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// lookback is how many records back a reader may still hand to a loop.
const lookback = 4000

// owners remembers what stands for each record until the record is printed.
// A nil *owners remembers nothing, as an analysis has no use for it.
type owners struct {
	// entries[i] is about record base+i, up to the one that is read next. They are a part of backing.
	entries, backing []entry
	base             int
	// holds are the first records of the covers that are not yet decided.
	holds []*int
	// horizon is a record before which none is held.
	horizon int
	run     run
	// shown are the errors that a cover has kept, anywhere in the log.
	shown map[uint32]bool

	// These are of the record before.
	line int
	cut  bool
}

// entry is small, as there is one for each line of the longest loop.
type entry struct {
	loop  *Loop
	cover *Cover
	// key is shared by the repeats of an error.
	key uint32
	// size stops at its type's limit, which only understates what a fold saves.
	size  uint16
	grade grade
	flags flags
}

type flags uint8

const (
	// sameLine marks a record on the line of the one before, and glued one that nothing parted from it.
	sameLine flags = 1 << iota
	glued
	blank
	// further marks a line that continues an error.
	further
	// spared marks a line that stays as it is, whatever lies round it.
	spared
	// watched marks a line that may give away a secret below it.
	watched
	// placed means that cover is final, and kept that the line is printed within it.
	placed
	kept
)

func (e *entry) is(f flags) bool { return e.flags&f != 0 }

// KeepOwners makes the builder remember what Place needs.
func (b *Builder) KeepOwners() {
	b.owners = &owners{shown: map[uint32]bool{}}
	b.owners.extend()
}

func (o *owners) at(seq int) *entry { return &o.entries[seq-o.base] }

// extend adds an entry.
func (o *owners) extend() {
	if len(o.entries) == cap(o.entries) {
		o.makeRoom()
	}
	o.entries = o.entries[:len(o.entries)+1]
}

// makeRoom takes back the room of the entries that have been printed before it asks for more.
func (o *owners) makeRoom() {
	if 2*len(o.entries) >= len(o.backing) {
		o.backing = make([]entry, 2*len(o.entries)+lookback)
	}
	o.entries = o.backing[:copy(o.backing, o.entries)]
	clear(o.backing[len(o.entries):])
}

// between returns the entries of the records in a range that are not yet printed.
func (o *owners) between(first, last int) []entry {
	if first = max(first, o.base); last < first {
		return nil
	}
	return o.entries[first-o.base : last-o.base+1]
}

// Watch notes that the redaction of later lines needs record seq, whether or not that is shown.
func (b *Builder) Watch(seq int) {
	if b.owners != nil {
		b.owners.at(seq).flags |= watched
	}
}

// measure notes how much room a record takes.
func (o *owners) measure(e *entry, rec *logline.Record) {
	e.size = uint16(min(len(rec.Text), math.MaxUint16))
	if rec.Line == o.line {
		e.flags |= sameLine
	}
	if rec.Line == o.line && o.cut {
		e.flags |= glued
	}
	if len(rec.Msg) == 0 {
		e.flags |= blank
	}
	o.line, o.cut = rec.Line, len(rec.Text) == logline.MaxRecord
}

// FoldRange notes that loop stands for some records, which may have been read before it was known.
func (b *Builder) FoldRange(firstSeq, lastSeq int, loop *Loop) {
	if b.owners == nil {
		return
	}
	entries := b.owners.between(firstSeq, lastSeq)
	for i := range entries {
		entries[i].loop = loop
	}
	if loop != nil {
		loop.lastSeq = max(loop.lastSeq, lastSeq)
	}
}

// inherit gives a blank or continuing line the loop of the line before.
func (b *Builder) inherit(seq int) {
	if b.owners != nil && seq > b.owners.base {
		if loop := b.owners.at(seq - 1).loop; loop != nil {
			b.FoldRange(seq, seq, loop)
		}
	}
}

// Hold keeps the records from *first on from being printed, so that they can still be covered. A negative *first holds none.
func (b *Builder) Hold(first *int) { b.owners.holds = append(b.owners.holds, first) }

// Settled reports whether Place can answer for record seq without more of the log being read.
func (b *Builder) Settled(seq int) bool {
	o := b.owners
	if seq >= o.horizon {
		if o.horizon = min(b.repeats.unsettled(b.Records), b.Records-lookback); o.run.count > 0 {
			o.horizon = min(o.horizon, o.run.first.seq)
		}
		for _, first := range o.holds {
			if *first >= 0 {
				o.horizon = min(o.horizon, *first)
			}
		}
		if seq >= o.horizon {
			return false
		}
	}
	loop := o.at(seq).loop
	return loop == nil || loop.closed
}
