package fold

import (
	"hash/maphash"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// A wording is what a message's words alone say.
type wording struct {
	// template is 0 for a message without words.
	template uint64
	erring   bool
}

// Memo spares a log's messages a second reading, since most come again soon, word for word or but for their numbers.
type Memo struct {
	logline.Templater
	asked int
	// A slot holds the latest message or template that fell in it. The lowest bit of each key says whether it is erring.
	messages  *[1 << 11]struct{ key, template uint64 }
	templates *[1 << 13]uint32
}

var memoSeed = maphash.MakeSeed()

func (m *Memo) wording(msg []byte) wording {
	// A short text is not worth the tables.
	if m.asked++; m.asked < logline.ShortText {
		return wording{m.Template(msg), logline.LooksLikeError(msg)}
	}
	if m.messages == nil {
		m.messages, m.templates = new([1 << 11]struct{ key, template uint64 }), new([1 << 13]uint32)
	}
	hash := maphash.Bytes(memoSeed, msg)
	slot := &m.messages[hash>>32%uint64(len(m.messages))]
	if slot.key|1 != hash|1 {
		slot.template = m.Template(msg)
		slot.key = hash&^1 | m.erring(msg, slot.template)
	}
	return wording{slot.template, slot.key&1 == 1}
}

func (m *Memo) erring(msg []byte, template uint64) (bit uint64) {
	slot, key := &m.templates[template>>40%uint64(len(m.templates))], uint32(template)
	if *slot|1 != key {
		if *slot = key &^ 1; logline.LooksLikeError(msg) {
			*slot = key
		}
	}
	return uint64(*slot & 1)
}
