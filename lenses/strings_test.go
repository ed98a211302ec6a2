package lenses

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

// Plain text takes shorter ways, which must notice any other byte at any place in a group of eight, or after the last.
func TestPlainTextIsToldFromAnyOther(t *testing.T) {
	const plain = "!bcdefgh ijklmnopq~"
	odd := []string{"é", "超", "\u009b", "\u202e", "\u00a0", "\ufffd", "é\x1b", "\tabcdefgh\r"}
	for b := range 256 {
		odd = append(odd, string([]byte{byte(b)}))
	}
	for _, piece := range odd {
		for at := range len(plain) + 1 {
			text := plain[:at] + piece + plain[at:]
			want := strings.Map(printableRune, text)
			if got := printable(text); got != want {
				t.Errorf("printable(%q) = %q, want %q", text, got, want)
			}
			if got, want := oneLine(text), strings.Join(strings.Fields(want), " "); got != want {
				t.Errorf("oneLine(%q) = %q, want %q", text, got, want)
			}
			if got, want := widthOf(text), ansi.StringWidth(text); got != want {
				t.Errorf("widthOf(%q) = %d, want %d", text, got, want)
			}
		}
	}
}
