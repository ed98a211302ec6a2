// Package logline turns the bytes of a log into records, whatever form the log
// was saved in, and reduces a record to the template that it shares with its repeats.
package logline

import (
	"encoding/binary"
	"math/bits"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

// ShortText is more records than people paste or discuss. Only so many are searched for what their copies alone hold.
const ShortText = 1000

// OwnLine starts each line that leadline adds to the log of a job that it runs. Those are no part of a diagnosis.
const OwnLine = "[leadline] "

// Level is the severity that a line's own header gives it.
type Level uint8

// The levels. Plain is for a line that has no header.
const (
	Plain Level = iota
	Info
	Warning
	Error
	Fatal
)

// Record is one line of a log, or one line recovered from a paste that lost
// its newlines. Its slices are valid only until the next record is read, unless Lent says more.
type Record struct {
	// Seq counts records from 0, and Line counts the input's lines from 1.
	Seq, Line int
	// Part counts from 0 among the records of one line.
	Part int
	// Prefix is what a log viewer put before the line, and Label the part of it that says whose line it is.
	Prefix, Label []byte
	// Text is the rest of the line, without colour codes.
	Text []byte
	// Msg is Text without time stamps, headers and surrounding space.
	Msg []byte
	// Word is Msg's first field, and Rest the fields after it.
	Word, Rest []byte
	// Indent is the width of the space before Msg. A paste has none.
	Indent int
	Level  Level
	Time   Time
	// Unit is the service that the journal says wrote the line.
	Unit []byte
	// Source is the end of a klog header, which names the file that wrote the line.
	Source []byte
	// Stream is the parallel Ginkgo process that wrote the line, from 1 to 99, or 0.
	Stream int
	// Pasted records may hold several of the original lines.
	Pasted bool
	// Lent means that Msg may be held until the scanner asks for it back. See Scanner.Lend.
	Lent bool
	// Unquoted marks a line that a person wrote above or below the log that they quote.
	Unquoted bool
	// twoClocks means that a CI system's stamps have been seen to disagree with the programs' own, which alone count
	// from then on. innerClock means that this line has both.
	twoClocks, innerClock bool
	// stamps counts the line's time stamps, and stamp starts with the last.
	stamps int
	stamp  []byte
	// otherNumbers means that digits outside a stamp gave the Stream or the Time.
	otherNumbers bool
	// memo is nil unless lines of this shape are being remembered.
	memo *memo
}

// Starts reports whether the message begins with prefix.
func (r *Record) Starts(prefix string) bool { return HasPrefix(r.Msg, prefix) }

// After returns what follows prefix in the message.
func (r *Record) After(prefix string) ([]byte, bool) {
	if !HasPrefix(r.Msg, prefix) {
		return nil, false
	}
	return r.Msg[len(prefix):], true
}

// HasPrefix looks at the first byte itself, which spares nearly every call the comparison. prefix is not empty.
func HasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && text[0] == prefix[0] && string(text[:len(prefix)]) == prefix
}

// HasSuffix is HasPrefix for a text's end.
func HasSuffix(text []byte, suffix string) bool {
	return len(text) >= len(suffix) && text[len(text)-1] == suffix[len(suffix)-1] && string(text[len(text)-len(suffix):]) == suffix
}

// Field splits text at its first run of space. Readers take fields rather than
// columns, because saving and pasting change tabs and padding.
func Field(text []byte) (field, rest []byte) {
	end, next := fieldEnd(text)
	return text[:end], text[next:]
}

// fieldEnd returns where the first field ends and the next starts.
// It passes over eight bytes at a time while none is below '!', since fields are often long paths and addresses.
func fieldEnd(text []byte) (end, next int) {
	for ; end <= len(text)-8; end += 8 {
		if low := lowBytes(text[end : end+8]); low != 0 {
			end += bits.TrailingZeros64(low) / 8
			break
		}
	}
	for uint(end) < uint(len(text)) && !isSpace(text[end]) {
		end++
	}
	return end, skipSpace(simd.View(text), end)
}

// lowBytes is 0 unless one of eight bytes is below '!'. Then its lowest bit is in the first such byte.
func lowBytes(text []byte) uint64 {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	eight := binary.LittleEndian.Uint64(text)
	return (eight - '!'*ones) &^ eight & highs
}

func skipSpace(text string, i int) int {
	for uint(i) < uint(len(text)) && isSpace(text[i]) {
		i++
	}
	return i
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\t') }

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c-'0' < 10 }

func trimLeft(text []byte) []byte { return text[skipSpace(simd.View(text), 0):] }

func trimRight(text []byte) []byte {
	end := len(text)
	for end > 0 && isSpace(text[end-1]) {
		end--
	}
	return text[:end]
}
