package classify_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/report"
)

func FuzzRead(f *testing.F) {
	for i, e := range examples() {
		if i%10 == 0 {
			f.Add(e.text, uint8(i))
		}
	}
	f.Add(`"Reconciler error" err="failed calling webhook "a.b": EOF" controller="machine" name="m"`, uint8(0))
	f.Add(`{"level":"error","msg":"no","err":"Code="A" Message="b" {"message": "c"}"}`, uint8(0))
	f.Add("-"+strings.Repeat("Error", 40), uint8(0))
	f.Fuzz(func(t *testing.T, text string, who uint8) {
		r := classify.Known().Read(text, candidate.Speaker{Role: candidate.Role(who) % (candidate.UnitTest + 1), Place: candidate.Place(who % 2)})
		for _, span := range append(r.Links, r.Deciding, candidate.Span{From: r.At, To: r.At}) {
			if span.From < 0 || span.From > span.To || span.To > len(text) {
				t.Fatalf("%+v does not fit a text of %d bytes", r, len(text))
			}
		}
		if r.Root < 0 || r.Root >= len(r.Links) || r.Category != "" && !slices.Contains(report.Categories(), r.Category) {
			t.Errorf("%+v has no root, or a category that is none", r)
		}
		if name := classify.Named(text).Name; !strings.Contains(text, name) {
			t.Errorf("the subject %q is not in the text", name)
		}
		if classify.Brief(text) == "" {
			t.Error("the error has no brief name")
		}
	})
}
