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
	line, _, _ := strings.Cut(text, "\n")
	if got, _ := Line(text); got != len(line) {
		t.Errorf("Line(%q) = %d, want %d", text, got, len(line))
	}
}

func FuzzBytes(f *testing.F) {
	for length := range 3 * Width / 2 {
		f.Add("a\x00\x7f\n", strings.Repeat("a", length)+"\n\xe1\x7f\x00")
	}
	f.Fuzz(func(t *testing.T, members, text string) {
		// What lies past the end must not count.
		check(t, members, (text + members + "\n")[:len(text)])
	})
}

func TestLinesShareAHashOnlyIfNoMoreThanDigitsDiffer(t *testing.T) {
	if !available {
		t.Skip("this processor hashes no line")
	}
	hash := func(line, after string) uint64 {
		_, hash := Line(line + "\n" + strings.Repeat(after, Width))
		return hash
	}
	lines := map[uint64]string{}
	for length := range 3 * Width / 2 {
		for place := range length {
			for c := range 256 {
				line := strings.Repeat("7", place) + string([]byte{byte(c)}) + strings.Repeat("7", length-place-1)
				switch other, met := lines[hash(line, "a")]; {
				case c == '\n':
				case c >= '0' && c <= '9':
					if hash(line, "a") != hash(strings.Repeat("0", length), "b") {
						t.Fatalf("the digits of %q count, or what follows it", line)
					}
				case met:
					t.Fatalf("%q and %q share a hash", line, other)
				case c%16 == 0 || c == '/' || c == ':' || c == 0xb5:
					lines[hash(line, "a")] = line
				}
			}
		}
	}
}
