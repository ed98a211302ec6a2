package fold

import "github.com/leadline-ci/leadline/analyzer/internal/logline"

// unclipped is a message that will probably never be needed. It is copied only if it must be, into a buffer that is reused.
// Clipping searches for secrets, so it is put off unless the message is too long to hold.
type unclipped struct{ text, buffer []byte }

func (d *unclipped) set(msg []byte, lent bool) {
	if d.text = msg; !lent {
		d.keep()
	}
}

func (d *unclipped) keep() {
	const longestHeld = 16 << 10
	if len(d.text) > longestHeld {
		d.text = d.clipped()
	}
	d.buffer = append(d.buffer[:0], d.text...)
	d.text = d.buffer
}

func (d *unclipped) clipped() []byte { return logline.Clip(d.text, maxMessage) }

// Release copies what the builder still needs of the records that were lent to it.
func (b *Builder) Release() {
	for i := b.repeats.tail; i < b.repeats.head; i++ {
		b.repeats.messages[i%window].text.keep()
	}
	for i := range min(b.tail.count, tailLines) {
		b.tail.lines[i].text.keep()
	}
	if b.owners != nil && b.owners.run.count > 0 {
		b.owners.run.first.text.keep()
		b.owners.run.last.text.keep()
	}
}
