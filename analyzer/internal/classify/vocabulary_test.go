package classify_test

import (
	_ "embed"
	"slices"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
)

// errorList holds errors in sections. A section's heading is how each of its errors should be read.
//
//go:embed testdata/errors.txt
var errorList string

type example struct{ want, text string }

func examples() (all []example) {
	var want string
	for line := range strings.Lines(errorList) {
		line = strings.TrimSpace(line)
		if heading, found := strings.CutPrefix(line, "# "); found {
			want = heading
		} else if line != "" {
			all = append(all, example{want, line})
		}
	}
	return all
}

// read puts into a heading's words what the vocabulary makes of an error whose speaker is not known.
func (e example) read(v *classify.Vocabulary) string {
	if strings.HasPrefix(e.want, "wait") {
		if wait, known := v.Wait(e.text); known {
			return strings.TrimSpace("wait " + string(wait.Category))
		}
		return "no known wait"
	}
	if v.Noise(e.text) != "" {
		return "noise"
	}
	c := candidate.Candidate{Reading: v.Read(e.text, candidate.Speaker{}), Mark: candidate.Erred}
	category := string(classify.Category(&c, &candidate.Symptom{Kind: candidate.Unfinished}))
	switch c.Reading.Says {
	case candidate.Cause:
		return category + " cause"
	case candidate.Stuck, candidate.Silence:
		return category + " state"
	default:
		return category + " reason"
	}
}

func TestErrorsAreRead(t *testing.T) {
	for _, e := range examples() {
		if got := e.read(classify.Known()); got != e.want {
			t.Errorf("got %s, want %s: %s", got, e.want, e.text)
		}
	}
}

func TestWrappersDoNotChangeACause(t *testing.T) {
	for _, e := range examples() {
		if !strings.HasSuffix(e.want, " cause") || classify.IsDiagnostic(e.text) || strings.HasPrefix(e.text, "ERROR") || e.text[0] == '"' {
			continue // only a line's start can be a compiler's, gcloud's or a JSON member
		}
		for _, wrapper := range []string{"failed to reconcile the cluster: step 3: ", "this mode is not supported: could not collect the widgets: "} {
			if wrapped := (example{e.want, wrapper + e.text}); wrapped.read(classify.Known()) != e.want {
				t.Errorf("got %s, want %s: %s", wrapped.read(classify.Known()), e.want, wrapped.text)
			}
		}
	}
}

func TestEveryPhraseIsNeeded(t *testing.T) {
	all := examples()
	for _, phrase := range classify.Phrases() {
		head, _, _ := strings.Cut(phrase, "…")
		without := classify.Without(phrase)
		if !slices.ContainsFunc(all, func(e example) bool {
			return strings.Contains(strings.ToLower(e.text), head) && e.read(without) != e.want
		}) {
			t.Errorf("no error in testdata/errors.txt needs %q", phrase)
		}
	}
}

func TestVocabularyMovesNoRoot(t *testing.T) {
	for _, e := range examples() {
		known, bare := classify.Known().Read(e.text, candidate.Speaker{}), new(classify.Vocabulary).Read(e.text, candidate.Speaker{})
		if !slices.Equal(known.Links, bare.Links) || known.Root != bare.Root || known.Code != bare.Code {
			t.Errorf("%s: %+v with the vocabulary, and %+v without", e.text, known, bare)
		}
	}
}
