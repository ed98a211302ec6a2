package simd

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"
)

// A Line is the end of a line in a text, and a hash of its shape.
type Line struct {
	// End is the place of its newline.
	End int
	// Shape is shared by the lines that differ only in their digits. It is never 0.
	Shape uint64
}

// block is how many bytes are hashed at once.
const block = 32

// NewTable returns an empty table. It writes to it, since the system maps a fresh page twice if that is read first.
func NewTable[T comparable](slots int) []T {
	table := make([]T, slots)
	clear(table)
	return table
}

// First returns one of the two slots in which a shape may be, in a table whose length is a power of two.
func First[T comparable](table []T, shape uint64) *T { return &table[shape&uint64(len(table)-1)] }

// Second returns the other.
func Second[T comparable](table []T, shape uint64) *T { return First(table, shape>>32) }

// GivesWay reports whether a new shape takes its second slot, given the shapes that are in its two, or 0.
// Of two that are taken either may go, so that shapes which keep meeting come to settle apart.
func GivesWay(shape, first, second uint64) bool {
	return first != 0 && (second == 0 || (shape^first^second)>>62&1 == 0)
}

// Lines fills found with the lines of text from a place on that end in a newline, and returns how many it found. It may leave out
// those that end within a block of the text's end. Meanwhile it has the processor fetch their slots in a table.
func Lines[T comparable](text string, from int, seed uint64, found []Line, table []T) (n int) {
	if available {
		return lines(text, from, seed, found, unsafe.Pointer(&table[0]), len(table), unsafe.Sizeof(table[0]))
	}
	return plainLines(text, from, seed, found)
}

func plainLines(text string, start int, seed uint64, found []Line) (n int) {
	for ; n < len(found); n++ {
		length := strings.IndexByte(text[start:], '\n')
		if length < 0 {
			break
		}
		found[n] = Line{start + length, plainShape(text[start:start+length+1], seed)}
		start += length + 1
	}
	return n
}

// Shape is like a Line's, for a whole text, by another hash. Seeds that are close give related hashes, so draw each at random.
func Shape(text string, seed uint64) uint64 {
	if !available || len(text) < block {
		return plainShape(text, ^seed)
	}
	return shape(text, ^seed-uint64(len(text)))
}

func plainShape(text string, seed uint64) uint64 {
	const ones, highs, odd = 0x0101010101010101, 0x8080808080808080, 0x9e3779b97f4a7c15
	hash := seed + uint64(len(text))*odd
	mix := func(eight uint64) {
		offset := eight ^ '0'*ones
		digits := ^(offset&^highs + (0x80-10)*ones | offset) & highs
		high, low := bits.Mul64(eight&^(digits>>7*0xf)^hash, odd)
		hash = high ^ low
	}
	for ; len(text) >= 8; text = text[8:] {
		mix(binary.LittleEndian.Uint64([]byte(text[:8])))
	}
	var last [8]byte
	copy(last[:], text)
	mix(binary.LittleEndian.Uint64(last[:]))
	return hash | 1<<63
}
