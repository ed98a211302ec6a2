package fold

import "github.com/leadline-ci/leadline/analyzer/internal/logline"

// unclipped is a copy of a message that will probably never be needed, in a buffer that is reused.
// Clipping searches for secrets, so it is put off unless the message is too long to hold.
type unclipped []byte

func (d *unclipped) set(msg []byte) {
	const longestHeld = 16 << 10
	if len(msg) > longestHeld {
		msg = logline.Clip(msg, maxMessage)
	}
	*d = append((*d)[:0], msg...)
}

func (d unclipped) clipped() []byte { return logline.Clip(d, maxMessage) }
