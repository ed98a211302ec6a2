package logline

import (
	"bytes"
	"math"
	"math/bits"
	"strings"
)

// shapeIndex finds the shapes that start a text. Every word of a paste is tried, so few shapes may be tried on each.
type shapeIndex struct {
	// shapes are those that start with no *. Each bit stands for perBit of them in a row.
	shapes []string
	perBit int
	// fit has, for each of a text's first places and each byte, the bits of the shapes that could have that byte there.
	fit [5][256]uint64
	// byNext are the shapes that start with any word, by the first byte of their second, and inSource those that are one word with ".go:" in it.
	byNext   [128][]string
	inSource []string
}

// standsFor reports whether a byte of a shape may stand for c.
func standsFor(mark, c byte) bool {
	return mark == c || mark == '*' || mark == '0' && isDigit(c) || mark == ' ' && isSpace(c)
}

func index(shapes ...string) *shapeIndex {
	x := &shapeIndex{perBit: len(shapes)/64 + 1}
	for _, shape := range shapes {
		_, second, _ := strings.Cut(shape, " ")
		switch {
		case shape[0] != '*':
			x.mark(shape, 0, 1<<(len(x.shapes)/x.perBit))
			x.shapes = append(x.shapes, shape)
		case second == "":
			x.inSource = append(x.inSource, shape)
		default:
			for c := range byte(len(x.byNext)) {
				if standsFor(second[0], c) {
					x.byNext[c] = append(x.byNext[c], shape)
				}
			}
		}
	}
	return x
}

// mark sets a bit for whatever the rest of a shape may have from a place on.
func (x *shapeIndex) mark(rest string, place int, bit uint64) {
	switch {
	case place == len(x.fit):
	case rest == "" || rest[0] == '*':
		for c := range x.fit[place] {
			x.fit[place][c] |= bit
		}
		x.mark("", place+1, bit)
	case rest[0] == '0' || rest[0] == ' ':
		for c := range byte('9' + 1) {
			if standsFor(rest[0], c) {
				x.fit[place][c] |= bit
			}
		}
		x.mark(rest, place+1, bit)
		x.mark(rest[1:], place+1, bit)
	default:
		x.fit[place][rest[0]] |= bit
		x.mark(rest[1:], place+1, bit)
	}
}

// likely returns the bits of the shapes that may start text. Most words have none.
func (x *shapeIndex) likely(text []byte) uint64 {
	if len(text) < len(x.fit) {
		return math.MaxUint64
	}
	return x.fit[0][text[0]] & x.fit[1][text[1]] & x.fit[2][text[2]] & x.fit[3][text[3]] & x.fit[4][text[4]]
}

// match returns the length of the first shape that starts text with a word of its own, or 0.
func (x *shapeIndex) match(text []byte) int {
	for likely := x.likely(text); likely != 0; likely &= likely - 1 {
		first := min(bits.TrailingZeros64(likely)*x.perBit, len(x.shapes))
		if n := matchFirst(text, x.shapes[first:min(first+x.perBit, len(x.shapes))]); n > 0 {
			return n
		}
	}
	return 0
}

// matchAny also tries the shapes that start with any word. word is text's first, and next is what follows it.
func (x *shapeIndex) matchAny(text, word, next []byte) int {
	if n := x.match(text); n > 0 || !mayStartWild(word, next) {
		return n
	}
	const longestPlace = len(".go:00000:000:")
	if bytes.Contains(word[max(len(word)-longestPlace, 0):], []byte(".go:")) {
		if n := matchFirst(text, x.inSource); n > 0 {
			return n
		}
	}
	if len(next) == 0 {
		return 0
	}
	return matchFirst(text, x.byNext[next[0]&0x7f])
}

func matchFirst(text []byte, shapes []string) int {
	for _, shape := range shapes {
		// Most shapes that share a bit differ in their first two letters.
		if len(text) < 2 || shape[0] > '0' && (shape[0] != text[0] || shape[1] > '0' && shape[1] != text[1]) {
			continue
		}
		if n := matchShape(text, shape); n > 0 {
			return n
		}
	}
	return 0
}

// mayStartWild spares most words the shapes that start with any word, each of which needs one of these marks.
func mayStartWild(word, next []byte) bool {
	const longestLine = len(".go:00000]")
	if last := word[len(word)-1]; last == ':' || (isDigit(last) || last == ']') && bytes.Contains(word[max(len(word)-longestLine, 0):], []byte(".go:")) {
		return true
	}
	if len(next) < len("0/1") {
		return false
	}
	switch next[0] {
	case '"':
		_, rest := Field(next)
		return hasPrefix(rest, "deleted")
	case 's':
		return hasPrefix(next, "status:") || hasPrefix(next, "still has")
	case 'o', 'e':
		return hasPrefix(next, "ok ") || hasPrefix(next, "error deleting")
	}
	return next[1] == '/'
}

func matchShape(text []byte, shape string) int {
	at := 0
	for i := 0; i < len(shape); i++ {
		from := at
		switch mark := shape[i]; {
		case mark != '0' && mark != ' ' && mark != '*':
			if uint(at) >= uint(len(text)) || text[at] != mark {
				return 0
			}
			at++
		case mark == '0':
			at = skipDigits(text, at)
		case mark == ' ':
			at = skipSpace(View(text), at)
		default:
			at = skipWord(text, at, shape[i+1:])
		}
		if at == from {
			return 0
		}
	}
	return at
}

// skipWord advances to the next space, or to where the literal start of the remaining shape begins.
func skipWord(text []byte, at int, remaining string) int {
	literal := 0
	for literal < len(remaining) && remaining[literal] != ' ' && remaining[literal] != '0' && remaining[literal] != '*' {
		literal++
	}
	word, _ := Field(text[at:])
	for i := 0; literal > 0 && i < len(word); i++ {
		next := bytes.IndexByte(word[i:], remaining[0])
		if next < 0 {
			break
		}
		if i += next; hasPrefix(word[i:], remaining[:literal]) {
			return at + i
		}
	}
	return at + len(word)
}
