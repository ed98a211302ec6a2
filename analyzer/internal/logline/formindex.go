package logline

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

// formIndex finds forms in a text. Every word of a paste is tried, so most must be turned away by their first bytes.
type formIndex struct {
	// fit has, for each of a word's first places and each byte, the bits of the anchors that could have that byte there.
	fit   [5][256]uint64
	byBit [64][]*form
	// inSource are found by the ".go:" in their first word.
	inSource []*form
}

func indexForms(texts map[formKind][]string) *formIndex {
	var forms []*form
	for kind, ofKind := range texts {
		for _, text := range ofKind {
			forms = append(forms, compileForm(kind, text))
		}
	}
	// Forms that share a bit let few other words through if they start alike.
	slices.SortStableFunc(forms, func(a, b *form) int {
		return cmp.Or(cmp.Compare(b.back, a.back), cmp.Compare(a.kind, b.kind), cmp.Compare(a.anchor, b.anchor))
	})
	x := new(formIndex)
	for i, f := range forms {
		if bit := i * len(x.byBit) / len(forms); f.inSource() {
			x.inSource = append(x.inSource, f)
		} else {
			x.byBit[bit] = append(x.byBit[bit], f)
			x.allow(f.anchor, 0, 1<<bit)
		}
	}
	return x
}

// allow sets a bit for whatever the rest of an anchor may have from a place on.
func (x *formIndex) allow(rest string, place int, bit uint64) {
	if place == len(x.fit) {
		return
	}
	if rest == "" || rest[0] == '*' {
		for c := range x.fit[place] {
			x.fit[place][c] |= bit
		}
		x.allow("", place+1, bit)
		return
	}
	standsFor := rest[:1]
	switch rest[0] {
	case '0', '1':
		standsFor = "0123456789"
	case ' ':
		standsFor = " \t"
	}
	for _, c := range []byte(standsFor) {
		x.fit[place][c] |= bit
	}
	if x.allow(rest[1:], place+1, bit); rest[0] == '0' || rest[0] == ' ' {
		x.allow(rest, place+1, bit)
	}
}

// wordSets find the spaces, and the last bytes of ".go:".
var wordSets = simd.Sets{
	simd.SetOf(isSpace),
	simd.SetOf(func(c byte) bool { return c == 'g' }),
	simd.SetOf(func(c byte) bool { return c == 'o' }),
	simd.SetOf(func(c byte) bool { return c == ':' }),
}

// A window is a block of text with the bytes that follow it, or zeros.
type window [simd.Width + 8]byte

func (x *formIndex) likely(w *window, at int) uint64 {
	at %= simd.Width
	return x.fit[0][w[at]] & x.fit[1][w[at+1]] & x.fit[2][w[at+2]] & x.fit[3][w[at+3]] & x.fit[4][w[at+4]]
}

// anchors keeps those of a window's word starts at which an anchor may start.
func (x *formIndex) anchors(w *window, starts uint64) (kept uint64) {
	for ; starts != 0; starts &= starts - 1 {
		if x.likely(w, bits.TrailingZeros64(starts)) != 0 {
			kept |= starts & -starts
		}
	}
	return kept
}

// A formMatch is a form that was found as text[start:end].
type formMatch struct {
	*form
	start, end int
}

// all yields the forms in a text that starts with a word, in the order of their anchors.
func (x *formIndex) all(text []byte) iter.Seq[formMatch] {
	return func(yield func(formMatch) bool) {
		// Blocks overlap, so that what a bit stands for lies within one.
		const overlap = len("go")
		var padded window
		for base, fresh := 0, ^uint64(0); base < len(text); base, fresh = base+simd.Width-overlap, ^uint64(1<<overlap-1) {
			w := &padded
			if len(text)-base >= len(w) {
				w = (*window)(text[base:])
			} else {
				clear(w[copy(w[:], text[base:]):])
			}
			spaces, g, o, colons := wordSets.Masks(simd.View(w[:]))
			starts, sources := (spaces<<1|1)&^spaces&fresh, g<<2&(o<<1)&colons
			for stops := x.anchors(w, starts) | sources; stops != 0; stops &= stops - 1 {
				at := bits.TrailingZeros64(stops)
				if stops&-stops&sources != 0 {
					start := sourceStart(text, base+at)
					for i := 0; start >= 0 && i < len(x.inSource); i++ {
						if n := x.inSource[i].match(text[start:]); n > 0 && !yield(formMatch{x.inSource[i], start, start + n}) {
							return
						}
					}
					continue
				}
				head := binary.LittleEndian.Uint64(w[at%simd.Width:])
				for likely := x.likely(w, at); likely != 0; likely &= likely - 1 {
					for _, f := range x.byBit[bits.TrailingZeros64(likely)%len(x.byBit)] {
						if head&f.mask != f.head {
							continue
						}
						if start, n := f.matchAt(text, base+at); n > 0 && !yield(formMatch{f, start, start + n}) {
							return
						}
					}
				}
			}
		}
	}
}

// sourceStart returns the start of the word that has a colon at a place, if no more than a line and a column follow that. Otherwise it returns -1.
func sourceStart(text []byte, colon int) int {
	const longestPlace = len(":00000:000: ")
	if end, _ := fieldEnd(text[colon:min(colon+longestPlace, len(text))]); end == longestPlace {
		return -1
	}
	return WordStart(text, colon)
}
