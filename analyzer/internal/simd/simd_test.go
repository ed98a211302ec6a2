package simd

import (
	"strings"
	"testing"
)

// check holds each function to a loop over the bytes. The members of the four sets are the bytes at every fourth place.
func check(t *testing.T, members, text string) {
	t.Helper()
	var sets Sets
	var want [len(sets)]uint64
	skipped := 0
	for k := range sets {
		holds := func(c byte) bool {
			for i := k; i < len(members); i += len(sets) {
				if members[i] == c {
					return c < 128
				}
			}
			return false
		}
		sets[k] = SetOf(holds)
		for i := range min(len(text), Width) {
			if holds(text[i]) {
				want[k] |= 1 << i
			}
		}
		for k == 0 && skipped < len(text) && holds(text[skipped]) {
			skipped++
		}
	}
	for name, masks := range map[string]func(string) (a, b, c, d uint64){"Masks": sets.Masks, "plainMasks": sets.plainMasks} {
		if a, b, c, d := masks(text); [...]uint64{a, b, c, d} != want {
			t.Errorf("%s(%q) = %x, want %x", name, text, [...]uint64{a, b, c, d}, want)
		}
	}
	if got := sets[0].Skip(text); got != skipped {
		t.Errorf("Skip(%q) = %d, want %d", text, got, skipped)
	}
}

// checkMarks marks the slots of the members, and holds Marked to its plain form.
func checkMarks(t *testing.T, members, text string) {
	t.Helper()
	marks := new(Marks)
	for ; len(members) >= 4; members = members[1:] {
		marks.Mark(Slot(members))
	}
	if got, want := marks.Marked(text), marks.plainMarked(text, min((len(text)-2)/2, Width)); got != want {
		t.Errorf("Marked(%q) = %x, want %x", text, got, want)
	}
}

// checkLines allows Lines to leave out only what ends within a block of the text's end.
func checkLines(t *testing.T, text string) {
	t.Helper()
	var got, want [8]Line
	n, all := Lines(text, len(text)%3, 1, got[:], make([]uint64, 4)), plainLines(text, len(text)%3, 1, want[:])
	if n > all || n < all && want[n].End < len(text)-block {
		t.Fatalf("Lines(%q) found %d of %d", text, n, all)
	}
	for i := range n {
		if got[i].End != want[i].End || got[i].Shape == 0 {
			t.Errorf("line %d of %q is %v, want its end at %d", i, text, got[i], want[i].End)
		}
	}
}

func FuzzBytes(f *testing.F) {
	for length := range 5 * Width / 2 {
		f.Add("a\x00\x7f\n", strings.Repeat("a", length)+"\n\xe1\x7f\x00")
		f.Add("AB\ncd", strings.Repeat("ab\ncd", Width)[:length])
	}
	f.Fuzz(func(t *testing.T, members, text string) {
		// What lies past the end must not count.
		text = (text + members + "\n")[:len(text)]
		check(t, members, text)
		checkMarks(t, members, text)
		checkLines(t, text)
	})
}

func TestTextsShareAShapeOnlyIfNoMoreThanDigitsDiffer(t *testing.T) {
	for name, shapeOf := range map[string]func(line, after string) uint64{
		"Lines": func(line, after string) uint64 {
			var found [1]Line
			Lines(line+"\n"+strings.Repeat(after, block), 0, 1, found[:], found[:])
			return found[0].Shape
		},
		"Shape":      func(line, after string) uint64 { return Shape((line + after)[:len(line)], 1) },
		"plainShape": func(line, after string) uint64 { return plainShape((line + after)[:len(line)], 1) },
	} {
		lines := map[uint64]string{}
		for length := range 5 * block / 2 {
			for place := range length {
				for c := range 256 {
					line := strings.Repeat("7", place) + string([]byte{byte(c)}) + strings.Repeat("7", length-place-1)
					switch other, met := lines[shapeOf(line, "a")]; {
					case c == '\n':
					case c >= '0' && c <= '9':
						if shapeOf(line, "a") != shapeOf(strings.Repeat("0", length), "b") {
							t.Fatalf("%s: the digits of %q count, or what follows it", name, line)
						}
					case met:
						t.Fatalf("%s: %q and %q share a shape", name, line, other)
					case c%16 == 0 || c == '/' || c == ':' || c == 0xb5:
						lines[shapeOf(line, "a")] = line
					}
				}
			}
		}
	}
}
