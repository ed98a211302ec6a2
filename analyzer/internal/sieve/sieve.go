// Package sieve searches for many short texts at once, in either case of ASCII.
package sieve

import "math/bits"

// A Sieve finds the places at which one of its texts may start. Every byte of a log passes through one,
// so it hashes four bytes at every second place, and looks closer only where they are marked. The zero value is empty.
type Sieve struct{ marks [1 << slotBits]uint8 }

// The marks of a slot, in the order of the places that they point to.
const (
	// second is for the four bytes that start one place into a text, first for its first four, and before for those that start one place before a short text.
	second = 1 << iota
	first
	before
)

const slotBits = 17

// Shortest is the length of the shortest text that a sieve can find.
const Shortest = 4

// slotOf drops the bit that tells a letter's cases apart, and the one that ASCII lacks.
func slotOf(four uint32) uint32 { return (four & 0x5f5f5f5f) * 0x9e3779b1 >> (32 - slotBits) }

func firstFour(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

func slot(s string) uint32 { return slotOf(firstFour(s)) }

// Add marks a text of at least four bytes.
func (v *Sieve) Add(text string) {
	if v.marks[slot(text)] |= first; len(text) > 4 {
		v.marks[slot(text[1:])] |= second
		return
	}
	for c := range uint32(128) {
		v.marks[slotOf(firstFour(text)<<8|c)] |= before
	}
}

// stride is how far one step of a search goes, and reach how many bytes it reads.
const stride, reach = 16, 18

// Next returns the first place at or after from at which a text may start, or len(s).
func (v *Sieve) Next(s string, from int) int {
	m, last := &v.marks, len(s)-reach
	if last < 0 {
		for ; from+4 <= len(s); from++ {
			if m[slot(s[from:])]&first != 0 {
				return from
			}
		}
		return len(s)
	}
	for i := from; i < last+stride; i += stride {
		// The last step overlaps the one before.
		start := min(i, last)
		t := s[start : start+reach]
		a, b, c, d, e, f, g, h := m[slot(t)], m[slot(t[2:])], m[slot(t[4:])], m[slot(t[6:])], m[slot(t[8:])], m[slot(t[10:])], m[slot(t[12:])], m[slot(t[14:])]
		if a|b|c|d|e|f|g|h == 0 {
			continue
		}
		// One byte for each place costs less than a branch for each.
		marked := uint64(a) | uint64(b)<<8 | uint64(c)<<16 | uint64(d)<<24 | uint64(e)<<32 | uint64(f)<<40 | uint64(g)<<48 | uint64(h)<<56
		for ; marked != 0; marked &= marked - 1 {
			bit := bits.TrailingZeros64(marked)
			if at := start + bit/8*2 + bit%8 - 1; at >= from && at+4 <= len(s) && m[slot(s[at:])]&first != 0 {
				return at
			}
		}
	}
	return len(s)
}
