package classify_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/report"
)

func FuzzOf(f *testing.F) {
	for _, c := range cloudErrors {
		f.Add(c.text, 0)
	}
	f.Add(`"Reconciler error" err="failed calling webhook \"a.b\": EOF" controller="machine" name="m"`, 30)
	f.Add("-"+strings.Repeat("Error", 40), 0)
	f.Fuzz(func(t *testing.T, text string, at int) {
		for _, class := range []classify.Class{classify.Of(text), classify.OfCloudCall(text)} {
			if class.At < 0 || class.At > len(text) || class.Known() && !slices.Contains(report.Categories(), class.Category) {
				t.Fatalf("%+v does not fit a text of %d bytes", class, len(text))
			}
			if _, name, named := strings.Cut(class.Subject, "/"); named && !strings.Contains(text, name) {
				t.Errorf("the subject %q is not in the text", class.Subject)
			}
			if gist := classify.Gist(text, class.At); utf8.ValidString(text) && !utf8.ValidString(gist) {
				t.Errorf("the gist %q splits a character", gist)
			}
		}
		const longestGist = 250
		if gist := classify.Gist(text, at); utf8.RuneCountInString(gist) > longestGist {
			t.Errorf("the gist has %d characters", utf8.RuneCountInString(gist))
		}
		if classify.Brief(text) == "" {
			t.Error("the error has no brief name")
		}
		if new(classify.Spotter).Troubled([]byte(text)) && strings.TrimSpace(text) == "" {
			t.Error("a blank line is an error")
		}
	})
}
