package logline

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheIndexFindsWhatTryingEachFormAtEachWordDoes(t *testing.T) {
	forms := slices.Concat(slices.Concat(pasteForms.byBit[:]...), pasteForms.inSource)
	spelt := strings.NewReplacer("0", "407", "*", "a-b")
	phrases := []string{" ", "\t", "a ", "go: ", strings.Repeat("x", 59) + " "}
	for _, text := range slices.Concat(lineStarts, lineEnds, wholeLines, headerStarts()) {
		phrases = append(phrases, spelt.Replace(text), spelt.Replace(text)+"z ")
	}
	rapid.Check(t, func(t *rapid.T) {
		text := trimLeft([]byte(strings.Join(rapid.SliceOfN(rapid.SampledFrom(phrases), 1, 40).Draw(t, "phrases"), " ")))
		got, want := map[formMatch]bool{}, map[formMatch]bool{}
		for f := range pasteForms.all(text) {
			got[f] = true
		}
		for at := range text {
			for _, f := range forms {
				if n := f.match(text[at:]); n > 0 && !isSpace(text[at]) && WordStart(text, at) == at {
					want[formMatch{f, at, at + n}] = true
				}
			}
		}
		if !maps.Equal(got, want) {
			t.Fatalf("found %d forms in %q, want %d", len(got), text, len(want))
		}
	})
}
