package fold_test

import (
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

func TestALateErrorIsNotTakenForAnEarlierLineOfItsTemplate(t *testing.T) {
	b := fold.NewBuilder("log", func(msg []byte) (subject, reason string) { return string(msg), fold.Repeating })
	scanner := logline.NewScanner(strings.NewReader(strings.Repeat("checked 9 drawers, 0 failed\n", 2*logline.ShortText) + "checked 9 drawers, 3 failed\n"))
	for rec := scanner.Next(); rec != nil; rec = scanner.Next() {
		b.Observe(rec, fold.Unread)
	}
	if errors := b.Finish().Steps[0].Errors; len(errors) != 1 || errors[0].Count != 1 || !strings.HasSuffix(errors[0].Lines[0].Text, "3 failed") {
		t.Errorf("got %d errors, want the last line alone", len(errors))
	}
}
