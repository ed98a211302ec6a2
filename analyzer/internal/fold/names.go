package fold

import (
	"bytes"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// Namer says what a repeating message is about, and in which state it leaves it.
type Namer func(msg []byte) (subject, reason string)

// naming is what a repeating message says.
type naming struct {
	subject, reason string
	// worded means that it speaks of waiting or of trying, and erring that it looks like an error.
	worded, erring bool
}

// names remembers its latest answers, since one spec after another repeats the same messages.
type names struct {
	name   Namer
	latest []namedText
}

type namedText struct {
	text []byte
	naming
}

func (n *names) of(template uint64, text []byte) naming {
	const slots = 1024
	if n.latest == nil {
		n.latest = make([]namedText, slots)
	}
	known := &n.latest[template>>8%slots]
	if known.text != nil && bytes.Equal(known.text, text) {
		return known.naming
	}
	known.text, known.naming = append(known.text[:0], text...), naming{}
	if known.subject, known.reason = n.name(text); known.reason == Repeating {
		known.worded = speaksOfWaiting(text)
		known.erring = !known.worded && logline.LooksLikeError(text)
	}
	return known.naming
}
