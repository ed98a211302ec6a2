package fold

import (
	"bytes"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// occurrence is one of the times that a message came.
type occurrence struct {
	seq, lastSeq int
	time         logline.Time
	text         unclipped
}

// longestRepeat bounds the lines that wait in memory for a count to end. Then another begins.
const longestRepeat = 200_000

// run follows the occurrences of one template.
type run struct {
	template    uint64
	count       int
	first, last occurrence
}

func (r *run) add(seq, lastSeq int, time logline.Time, text []byte, lent bool) {
	o := &r.last
	if r.count++; r.count == 1 {
		o = &r.first
	}
	o.seq, o.lastSeq, o.time = seq, lastSeq, time
	o.text.set(text, lent)
}

// isSeparator recognises a line that parts others, and so means something only where it stands.
func isSeparator(text []byte) bool {
	const shortestRule = 8
	rule := 0
	for _, c := range text {
		if rule++; c != '-' && c != '=' && c != '*' && c != '#' && c != '_' && c != '~' {
			rule = 0
		} else if rule == shortestRule {
			return true
		}
	}
	word, _ := logline.Field(text)
	return bytes.HasPrefix(text, []byte("##[")) || len(word) > 1 && len(word) == len(text) && word[len(word)-1] == ':'
}

// settle makes c count the run. The last occurrence stays too if more than the time had changed, as it may hold the result.
func (r *run) settle(c *Cover) {
	c.first, c.from, c.until, c.last, c.keeps = r.first.seq, r.first.lastSeq+1, r.last.lastSeq+1, r.last.lastSeq, suspect
	if !onlyTimeDiffers(r.first.text.clipped(), r.last.text.clipped()) {
		c.until = r.last.seq
	}
	if c.fold.Times = r.count; r.first.time.Known() && r.last.time.Known() {
		c.fold.Seconds = max(r.last.time.Since(r.first.time), 0)
	}
}

// follow counts like lines that come one after another, whether or not they are a loop.
func (o *owners) follow(rec *logline.Record, e *entry, hasWords bool) {
	template := uint64(0)
	if hasWords {
		template = uint64(e.key)<<1 | 1 // it tells more errors apart
	}
	if template != o.run.template || o.run.count == longestRepeat {
		o.endRun()
	}
	if o.run.template = template; template != 0 {
		o.run.add(rec.Seq, rec.Seq, rec.Time, rec.Msg, rec.Lent)
	}
}

func (o *owners) endRun() {
	if o.run.count >= MinRounds {
		c := new(Cover)
		o.run.settle(c)
		entries := o.between(c.first, c.last)
		for i := range entries {
			if e := &entries[i]; e.cover == nil || e.cover.scattered {
				e.cover = c
			}
		}
	}
	o.run.count = 0
}

// countMember hands a message of a loop that no reader knows to the count of its template, unless a run has it.
func (b *Builder) countMember(known *member, m *message) {
	o := b.owners
	if o == nil || m.firstSeq < o.base || o.at(m.firstSeq).cover != nil || o.run.count >= MinRounds && m.firstSeq >= o.run.first.seq {
		return
	}
	if known.cover == nil {
		known.cover = &Cover{scattered: true}
	}
	known.scattered.add(m.firstSeq, m.lastSeq, m.time, m.text.text, false)
	entries := o.between(m.firstSeq, m.lastSeq)
	for i := range entries {
		if entries[i].cover == nil {
			entries[i].cover = known.cover
		}
	}
}

// settleCount ends the count of a member when its loop ends. Outside a wait, only a message that keeps coming as time passes is counted.
func (m *member) settleCount(inWait bool) {
	if m.cover == nil {
		return
	}
	recurs := inWait && m.scattered.count >= MinRounds || m.scattered.count >= steadyRounds && m.longestGap > 0
	if m.cover.void = !recurs || isSeparator(m.scattered.first.text.clipped()); !m.cover.void {
		m.scattered.settle(m.cover)
	}
}
