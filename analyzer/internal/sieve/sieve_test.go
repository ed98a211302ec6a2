package sieve

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func found(table *Table[string], text string, from int) (places []int) {
	for at := range table.Places(text[from:]) {
		if at += from; slices.ContainsFunc(table.At(text[at:]), func(word string) bool { return HasPrefix(text[at:], word) }) {
			places = append(places, at)
		}
	}
	return places
}

func TestSieveAgreesWithPlainSearch(t *testing.T) {
	letters := rapid.RuneFrom([]rune("abAB @é"))
	rapid.Check(t, func(t *rapid.T) {
		words, table := rapid.SliceOfN(rapid.StringOfN(letters, Shortest, Shortest+2, -1), 1, 6).Draw(t, "words"), new(Table[string])
		for _, word := range words {
			table.Put(word, word)
		}
		text := strings.Join(rapid.SliceOfN(rapid.OneOf(rapid.StringOfN(letters, 0, 20, -1), rapid.SampledFrom(words)), 0, 12).Draw(t, "text"), "")
		for from := range len(text) + 1 {
			var want []int
			for at := from; at < len(text); at++ {
				if slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(text[at:min(at+len(word), len(text))], word) }) {
					want = append(want, at)
				}
			}
			if got := found(table, text, from); !slices.Equal(got, want) {
				t.Fatalf("from %d: got %v, want %v", from, got, want)
			}
		}
	})
}

func TestOnlyLettersHaveTwoCases(t *testing.T) {
	if HasPrefix("`{", "@[") || !HasPrefix("Zebra", "zEB") {
		t.Error("a byte's case was misjudged")
	}
}
