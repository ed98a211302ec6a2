// Package sieve searches for many short texts at once, in either case of ASCII.
package sieve

import (
	"iter"
	"math/bits"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

// A Sieve finds the places at which one of its texts may start. Much of a log passes through one,
// so it hashes four bytes at every second place, and looks closer only where they are marked. The zero value is empty.
type Sieve struct {
	// first marks each text's first four bytes. near marks those too, and the four that start one place later, or one before a short text.
	first, near simd.Marks
}

// Shortest is the length of the shortest text that a sieve can find.
const Shortest = 4

// Add marks a text of at least four bytes.
func (v *Sieve) Add(text string) {
	v.first.Mark(simd.Slot(text))
	if v.near.Mark(simd.Slot(text)); len(text) > Shortest {
		v.near.Mark(simd.Slot(text[1:]))
		return
	}
	for c := range byte(128) {
		four := [Shortest]byte{c, text[0], text[1], text[2]}
		v.near.Mark(simd.Slot(string(four[:])))
	}
}

// Places yields, in order, the places at which a text may start.
func (v *Sieve) Places(s string) iter.Seq[int] {
	return func(yield func(int) bool) {
		at := 0
		for base := 0; base < len(s); base += 2 * simd.Width {
			for marked := v.near.Marked(s[base:]); marked != 0; marked &= marked - 1 {
				place := base + 2*bits.TrailingZeros64(marked)
				for at = max(at, place-1); at <= min(place+1, len(s)-Shortest); at++ {
					if v.first.Has(simd.Slot(s[at:])) && !yield(at) {
						return
					}
				}
			}
		}
	}
}
