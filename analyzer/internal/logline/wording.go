package logline

import "hash/maphash"

// A Wording is what a message's words alone say.
type Wording struct {
	// Template is 0 for a message without words.
	Template       uint64
	LooksLikeError bool
}

// rememberedWording holds for the messages of its shape that have the same digits in a span.
type rememberedWording struct {
	template, digits      uint64
	from, to              uint16
	known, looksLikeError bool
	// byDigits means that the digits decide whether it looks like an error, and not only its template.
	byDigits bool
}

var digitsSeed = maphash.MakeSeed()

func (w *rememberedWording) digitsOf(msg []byte) uint64 {
	if w.from >= w.to {
		return 0
	}
	return maphash.Bytes(digitsSeed, msg[w.from:w.to])
}

// Wording reads a record's message, unless one like it has been read.
func (t *Templater) Wording(rec *Record) Wording {
	if rec.memo == nil {
		return Wording{t.Template(rec.Msg), LooksLikeError(rec.Msg)}
	}
	w := &rec.memo.wording
	if !w.known || w.from < w.to && w.digits != w.digitsOf(rec.Msg) {
		if !w.known || w.byDigits {
			w.looksLikeError, w.byDigits = looksLikeError(rec.Msg)
		}
		if w.template, w.known = t.Template(rec.Msg), true; w.byDigits {
			t.kept.from, t.kept.to = 0, len(rec.Msg)
		}
		w.from, w.to = uint16(t.kept.from), uint16(t.kept.to)
		w.digits = w.digitsOf(rec.Msg)
	}
	return Wording{w.template, w.looksLikeError}
}
