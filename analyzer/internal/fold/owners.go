package fold

// lookback is how many records back a reader may still hand to a loop.
const lookback = 4000

// owners remembers which loop stands for each record until the record is printed.
// A nil *owners remembers nothing, as an analysis has no use for it.
type owners struct {
	// loops[i] is the loop of record base+i.
	loops []*Loop
	base  int
}

// KeepOwners makes the builder remember each record's loop for Owner.
func (b *Builder) KeepOwners() { b.owners = &owners{} }

func (b *Builder) foldRange(firstSeq, lastSeq int, loop *Loop) {
	if b.owners == nil {
		return
	}
	for seq := max(firstSeq, b.owners.base); seq <= lastSeq; seq++ {
		b.owners.set(seq, loop)
	}
}

func (o *owners) set(seq int, loop *Loop) {
	for len(o.loops) <= seq-o.base {
		o.loops = append(o.loops, nil)
	}
	o.loops[seq-o.base] = loop
}

// inherit gives a blank or continuing line the loop of the line before.
func (o *owners) inherit(seq int) {
	if o == nil {
		return
	}
	if before := seq - 1 - o.base; before >= 0 && before == len(o.loops)-1 {
		o.set(seq, o.loops[before])
	}
}

// Settled reports whether Owner can answer for record seq without more of the log being read.
func (b *Builder) Settled(seq int) bool {
	if seq >= min(b.repeats.unsettled(b.Records), b.Records-lookback) {
		return false
	}
	at := seq - b.owners.base
	return at >= len(b.owners.loops) || b.owners.loops[at] == nil || b.owners.loops[at].closed
}

// Owner returns the loop that stands for record seq, or nil. It must be asked about each record once, in order.
func (b *Builder) Owner(seq int) *Loop {
	var loop *Loop
	if len(b.owners.loops) > 0 {
		loop, b.owners.loops = b.owners.loops[0], b.owners.loops[1:]
	}
	b.owners.base = seq + 1
	if loop == nil || !loop.Worthwhile() {
		return nil
	}
	return loop
}
