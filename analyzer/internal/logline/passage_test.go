package logline_test

import (
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

func TestPassageTracesWordsToTheirLines(t *testing.T) {
	passage := logline.Join(
		logline.Line{Number: 7, Text: `applying \"web\":`}, logline.Line{Number: 8}, logline.Line{Number: 9, Text: "\tno   room left"},
	)
	if want := `applying "web": no room left`; passage.Text != want {
		t.Fatalf("got %q, want %q", passage.Text, want)
	}
	if quote := passage.Quote(strings.Index(passage.Text, "room")); quote.Line != 9 {
		t.Errorf("got %+v, want line 9", quote)
	}
	if quote := passage.Without(0, strings.Index(passage.Text, "no")).Quote(0); quote.Line != 9 {
		t.Errorf("without the first line, got %+v", quote)
	}
}

func TestQuoteOfALongLineHoldsThePlace(t *testing.T) {
	padding := strings.Repeat("größer ", 400)
	for _, text := range []string{"NEEDLE " + padding, padding + "NEEDLE " + padding, padding + "NEEDLE", strings.Repeat(`a=\"b\"      `, 400) + "NEEDLE " + padding} {
		passage := logline.Join(logline.Line{Number: 1, Text: text})
		if quote := passage.Quote(strings.Index(passage.Text, "NEEDLE")); !strings.Contains(quote.Text, "NEEDLE") || !strings.Contains(text, quote.Text) {
			t.Errorf("the word at %d of %d is not in the quote %q", strings.Index(text, "NEEDLE"), len(text), quote.Text)
		}
	}
}
