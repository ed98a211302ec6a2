// Package simd looks at many bytes in one instruction, where the processor can. It serves the
// few loops through which every byte of a log passes. Elsewhere plain Go gives the same answers, but for the values of hashes.
package simd

import (
	"unsafe"
)

// Width is how many bytes a mask covers.
const Width = 64

// View returns b as a string for a search, which must not keep it.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// A Set holds ASCII bytes: for each value of a byte's low four bits, a bit for each value of its high four.
type Set [16]uint8

// SetOf returns the set of the ASCII bytes that pass a test.
func SetOf(holds func(c byte) bool) (set Set) {
	for c := range byte(128) {
		if holds(c) {
			set[c%16] |= 1 << (c / 16)
		}
	}
	return set
}

// Skip returns how many bytes at the start of text are in the set.
func (s *Set) Skip(text string) (n int) {
	if available {
		n = skip(s, text)
	}
	for ; uint(n) < uint(len(text)); n++ {
		if c := text[n]; uint32(s[c%16])>>(c/16)&1 == 0 {
			break
		}
	}
	return n
}

// Sets are tested together.
type Sets [4]Set

// Masks returns for each set a bit for each of text's first Width bytes that is in it, the first byte's lowest.
func (s *Sets) Masks(text string) (a, b, c, d uint64) {
	if !available || text == "" {
		return s.plainMasks(text)
	}
	start := unsafe.StringData(text)
	if len(text) >= Width {
		return masks(s, start)
	}
	if !readable(text, Width-len(text)) {
		var padded [Width]byte
		copy(padded[:], text)
		start = &padded[0]
	}
	a, b, c, d = masks(s, start)
	within := uint64(1)<<(len(text)%Width) - 1
	return a & within, b & within, c & within, d & within
}

// readable reports whether n bytes past the end of a text may be read. The runtime's own searches do so too, but never from the next page.
func readable(text string, n int) bool {
	const page = 4096
	return (uintptr(unsafe.Pointer(unsafe.StringData(text)))+uintptr(len(text))-1)%page < page-uintptr(n)
}

func (s *Sets) plainMasks(text string) (a, b, c, d uint64) {
	for i := min(len(text), Width) - 1; i >= 0; i-- {
		low, high := text[i]%16, text[i]/16
		a, b = a<<1|uint64(s[0][low]>>high&1), b<<1|uint64(s[1][low]>>high&1)
		c, d = c<<1|uint64(s[2][low]>>high&1), d<<1|uint64(s[3][low]>>high&1)
	}
	return a, b, c, d
}
