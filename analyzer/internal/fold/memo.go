package fold

import (
	"hash/maphash"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// A wording is what a message's words alone say.
type wording struct {
	// template is 0 for a message without words.
	template       uint64
	looksLikeError bool
}

// memo spares a log's messages a second reading, since most come again soon, word for word.
type memo struct {
	logline.Templater
	asked int
	// A slot holds the latest message that fell in it.
	slots *[memoSlots]remembered
}

const memoSlots = 1 << 12

type remembered struct {
	hash uint64
	wording
}

var memoSeed = maphash.MakeSeed()

func (m *memo) wording(msg []byte) wording {
	// A short text is not worth the table.
	if m.asked++; m.asked < logline.ShortText {
		return m.read(msg)
	}
	if m.slots == nil {
		m.slots = new([memoSlots]remembered)
	}
	hash := maphash.Bytes(memoSeed, msg)
	slot := &m.slots[hash%memoSlots]
	if slot.hash != hash {
		*slot = remembered{hash, m.read(msg)}
	}
	return slot.wording
}

func (m *memo) read(msg []byte) wording { return wording{m.Template(msg), logline.LooksLikeError(msg)} }
