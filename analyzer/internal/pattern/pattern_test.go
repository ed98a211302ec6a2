package pattern

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var pieces = []string{"a", "b", "ab", "S", "k", "é", " ", `\b`, "^", "$", ".", ".*", "a?", "(?:ab)+", "b{0,2}", "b{2}", "(?i:s)", "(?i:ak)", "(?i:É)", "(?:a|bb)", "(?:a|)", `\x{FFFD}`}

func agrees(t *rapid.T, before, after string, alternatives []string, text string) {
	p := OneOf(before, after, alternatives...)
	whole := regexp.MustCompile(p.source(every))
	if got, want := p.FindAllStringSubmatchIndex(text, -1), whole.FindAllStringSubmatchIndex(text, -1); !reflect.DeepEqual(got, want) {
		t.Fatalf("%s finds %v in %q, want %v", whole, got, text, want)
	}
	if got, want := p.Match([]byte(text)), whole.MatchString(text); got != want {
		t.Fatalf("%s matches the bytes %q: %t, want %t", whole, text, got, want)
	}
}

func TestLeavingAlternativesOutChangesNoMatch(t *testing.T) {
	joined := func(of []string, most int) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(of), 0, most), func(parts []string) string { return strings.Join(parts, "") })
	}
	// The Kelvin sign and the long s match "k" and "s" in either case.
	letters := []string{"a", "b", "A", "s", "S", "k", "\u212a", "ſ", "é", "É", " ", "\xff"}
	rapid.Check(t, func(t *rapid.T) {
		before, after := rapid.SampledFrom([]string{"", "^", "(?i)", "(a)"}).Draw(t, "before"), joined(pieces, 1).Draw(t, "after")
		alternatives := rapid.SliceOfN(joined(pieces, 3), 1, 4).Draw(t, "alternatives")
		for _, text := range rapid.SliceOfN(joined(letters, 8), 10, 10).Draw(t, "texts") {
			agrees(t, before, after, alternatives, text)
		}
	})
}

func TestTextsCannotMakeAPatternGrowWithoutEnd(t *testing.T) {
	words := strings.Fields("one two three four five six seven eight")
	p := OneOf("", "", words...)
	for selection := 1; selection < 1<<len(words); selection++ {
		var text []string
		for i, word := range words {
			if selection>>i&1 != 0 {
				text = append(text, word)
			}
		}
		if got := p.FindAllString(strings.Join(text, " "), -1); !reflect.DeepEqual(got, text) {
			t.Fatalf("found %q, want %q", got, text)
		}
	}
	if len(p.compiled) > mostCompiled+1 {
		t.Errorf("%d expressions were compiled", len(p.compiled))
	}
}

func TestCheckFindsFaultyPatterns(t *testing.T) {
	for _, alternatives := range [][]string{{"(a"}, {"(a)", "b"}, strings.Fields(strings.Repeat("a ", 65))} {
		all = nil
		if OneOf("", "", alternatives...); Check() == nil {
			t.Errorf("%q passed", alternatives)
		}
	}
}
