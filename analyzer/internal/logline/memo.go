package logline

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

// A memo holds what is known of the lines of one shape: those that differ only in their digits. Most lines of a log
// have the shape of an earlier one, and are then neither parsed nor read again. A memo fills one line of a processor's cache.
type memo struct {
	shape uint64
	layout
	wording rememberedWording
	foreign uint32

	severity      Level
	knowsSeverity bool
}

// A layout says where a record's parts lie in its text.
type layout struct {
	length, indent, msgStart, msgEnd uint16
	// wordEnd and restStart count from msgStart.
	wordEnd, restStart     uint16
	sourceStart, sourceEnd uint8
	// clock and month are places, or 0. A date stands before the clock, and a month that has no place is namedMonth.
	clock, month, namedMonth uint8
	level                    Level
	timed, coloured          bool
	// reparse means that the headers say more by their digits than one time, so each line is parsed.
	reparse bool
}

// memos is empty while a text is short.
type memos []memo

// find returns the memo of a shape or, if it has none, the one that gives way to it.
func (t memos) find(shape uint64) *memo {
	first, second := simd.First(t, shape), simd.Second(t, shape)
	if first.shape != shape && (second.shape == shape || simd.GivesWay(shape, first.shape, second.shape)) {
		return second
	}
	return first
}

// The seeds keep a log's writer from making two shapes share a hash. A memo changes no result, so they need not be fixed.
var memoSeed, pastedSeed = rand.Uint64(), rand.Uint64()

// A table starts with fewMemos and ends with manyMemos. A line whose shape was not found ahead uses the first cachedMemos.
const cachedMemos, fewMemos, manyMemos = 1 << 10, 1 << 12, 1 << 15

// memosFor returns the table for the records from seq on, and the record at which that is outgrown.
func memosFor(seq int) (table memos, until int) {
	switch {
	case seq < ShortText:
		return nil, ShortText
	case seq < manyMemos:
		return simd.NewTable[memo](fewMemos), manyMemos
	}
	return simd.NewTable[memo](manyMemos), math.MaxInt
}

// remember parses a record, and makes the memo that of its shape.
func (m *memo) remember(r *Record, shape uint64, coloured bool) {
	if r.parse(r.Text); len(r.Text) <= math.MaxUint16 {
		*m = memo{shape: shape}
		m.describe(r)
		m.coloured, r.memo = coloured, m
	}
}

// describe takes a record that has just been parsed.
func (l *layout) describe(r *Record) {
	place := func(part []byte) int { return cap(r.Text) - cap(part) }
	msg, end := place(r.Msg), place(r.Msg)+len(r.Msg)
	l.length, l.indent, l.level, l.timed = uint16(len(r.Text)), uint16(r.Indent), r.Level, r.stamps == 1
	l.msgStart, l.wordEnd, l.restStart, l.msgEnd = uint16(msg), uint16(len(r.Word)), uint16(len(r.Msg)-len(r.Rest)), uint16(end)
	l.reparse = r.stamps > 1 || r.otherNumbers || r.Unit != nil || msg > math.MaxUint8
	if r.Source != nil {
		l.sourceStart, l.sourceEnd = uint8(place(r.Source)), uint8(place(r.Source)+len(r.Source))
	}
	if l.timed && !l.reparse {
		start, clock := place(r.stamp), bytes.IndexByte(r.stamp, ':')-len("00")
		switch l.clock = uint8(start + clock); {
		case clock == 0:
		case IsDigit(r.stamp[0]):
			l.month = uint8(start + len("0000-"))
		case IsDigit(r.stamp[1]):
			l.month = uint8(start + len("I"))
		default:
			l.namedMonth = uint8(slices.Index(months, [3]byte(r.stamp)) + 1)
		}
	}
}

// recall is parse for a text of the memo's shape.
func (r *Record) recall(m *memo) {
	text := r.Text
	if m.reparse {
		r.parse(text)
		r.memo = m
		return
	}
	r.memo, r.Unit, r.Source = m, nil, nil
	msg := text[m.msgStart:m.msgEnd]
	r.Msg, r.Word, r.Rest = msg, msg[:m.wordEnd], msg[m.restStart:]
	r.Indent, r.Level, r.Stream, r.Time = int(m.indent), m.level, 0, 0
	if m.sourceEnd > 0 {
		r.Source = text[m.sourceStart:m.sourceEnd]
	}
	if !m.timed || r.twoClocks {
		return
	}
	if r.Time = clockAt(text[m.clock:]); m.month > 0 || m.namedMonth > 0 {
		month := int(m.namedMonth)
		if month == 0 {
			month = pair(text[m.month:])
		}
		r.Time = r.Time.On(month, pair(text[int(m.clock)-len("00 "):]))
	}
}

// Foreign returns a bit for each reader that has found a line of this record's shape to be none of its business.
func (r *Record) Foreign() uint32 {
	if r.memo == nil {
		return 0
	}
	return r.memo.foreign
}

// MarkForeign adds to those bits.
func (r *Record) MarkForeign(readers uint32) {
	if r.memo != nil {
		r.memo.foreign |= readers
	}
}
