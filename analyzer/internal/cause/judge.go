package cause

import (
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/analyzer/rules"
)

// Judge tells the errors that could be a cause from those that could not.
type Judge struct{ Rules *rules.Catalogue }

// Candidate is an error that could be a cause.
type Candidate struct {
	*fold.Error
	Clue Clue
}

// InPassing reports whether the error was only mentioned, once, as information.
func (c Candidate) InPassing() bool { return c.Level == logline.Info && c.Count < 2 }

// noise names the kind of harmless line that an error is, or returns nothing.
func (j Judge) noise(e *fold.Error) string {
	first := e.Lines[0].Text
	if rule := j.Rules.Harmless(first); rule != nil {
		return rule.Title
	}
	if e.Ignored {
		return "errors that the script ignores"
	}
	return classify.Noise(first)
}

// Candidates classifies errors, and leaves out the harmless and those that only pass a failure on.
func (j Judge) Candidates(errors []*fold.Error) []Candidate {
	var candidates []Candidate
	for _, e := range errors {
		if j.noise(e) != "" {
			continue
		}
		clue := clueOfError(e.Passage())
		if clue.Class.Stated || clue.Class.Counterpart == classify.Compiler || !classify.Messenger(e.Lines[0].Text) || len(e.Lines) > 1 && clue.Class.Known() {
			candidates = append(candidates, Candidate{e, clue})
		}
	}
	return candidates
}

// machineTasks are nodeup's, which change a machine and not the cloud.
var machineTasks = []string{"Package", "File", "Service", "Archive", "LoadImageTask", "PullImageTask", "BootstrapClientTask"}

// clueOfError knows the errors of kops's tasks, each of which drives one cloud resource.
func clueOfError(text logline.Passage) Clue {
	for _, opening := range []string{`error running task "`, "deadline exceeded executing task ", "error deleting resources"} {
		_, rest, found := strings.Cut(text.Text, opening)
		if !found {
			continue
		}
		task, _, _ := strings.Cut(rest, " ")
		task = strings.TrimRight(task, `".,`)
		if kind, _, _ := strings.Cut(task, "/"); slices.Contains(machineTasks, kind) {
			break
		}
		return Clue{Subject: task, Text: text, Class: classify.OfCloudCall(text.Text)}
	}
	return ClueOf("", text)
}

// weight orders errors by how much they say: a stated cause, a known state, a program's last words, anything else.
// A warning that was printed once is outweighed by a program's last words, since the program went on after it.
func (c Candidate) weight() int {
	minor := c.Level == logline.Info || c.Level == logline.Warning
	switch {
	case c.Clue.Class.Stated && (!minor || c.Count > 1) && (c.Clue.Class.Counterpart != classify.Process || c.Level == logline.Fatal || c.Clue.Class.Subject != ""):
		return 5
	case c.Clue.Class.Known() && (!minor || c.Count > 1):
		return 4
	case c.Level == logline.Fatal && !classify.TimedOut(c.Clue.Text.Text):
		return 3
	case c.Clue.Class.Known():
		return 2
	case minor:
		return 0
	}
	return 1
}

// lastWord picks the error that ended a step: the weightiest of those that its last command printed near its end.
func lastWord(candidates []Candidate) (best Candidate, found bool) {
	// nearby spans a compiler's errors, or one round of a retry loop.
	const nearby = 80
	if len(candidates) == 0 {
		return Candidate{}, false
	}
	last := candidates[len(candidates)-1]
	best = last
	for _, c := range slices.Backward(candidates) {
		// "go test" says that a package did not build long after the compiler said why.
		if last.Seq-c.Seq > nearby && (last.Clue.Class.Counterpart != classify.Compiler || last.Clue.Class.Stated) || c.Command != last.Command && best.weight() > 1 {
			break
		}
		if c.weight() > best.weight() || c.weight() == best.weight() && saysMore(c.Clue.Class, best.Clue.Class) {
			best = c
		}
	}
	return best, true
}

// saysMore reports whether an earlier error is to be preferred to a later one of the same weight.
// A compiler's later errors often follow from its first, and a program's closing error or crash is vaguer than the error that caused it.
func saysMore(earlier, later classify.Class) bool {
	if earlier.Counterpart != later.Counterpart {
		return later.Counterpart == classify.Process && earlier.Stated
	}
	return earlier.Counterpart == classify.Compiler && earlier.Term == "" || isRefusal(earlier) && !isRefusal(later) ||
		earlier.Subject != "" && later.Subject == "" || earlier.Mode != "" && later.Mode == ""
}

func isRefusal(class classify.Class) bool {
	return class.Counterpart == classify.Cloud && (class.Mode == classify.Exhausted || class.Mode == classify.Denied)
}

// fatalAfter reports whether a program gave up after record seq.
func (j Judge) fatalAfter(log *fold.Log, seq int) bool {
	for _, step := range log.Steps {
		for _, e := range step.Errors {
			if step.Kind != fold.PreClean && step.Kind != fold.Dump && e.Seq > seq && e.Level == logline.Fatal && j.noise(e) == "" {
				return true
			}
		}
	}
	return false
}

// Beside quotes the latest errors near the chosen one that are not the same error in other words.
func Beside(chosen Candidate, candidates []Candidate) (quotes []report.Evidence) {
	const most, nearby = 2, 12
	for _, c := range slices.Backward(candidates) {
		near := max(c.Seq-chosen.Seq, chosen.Seq-c.Seq) <= nearby && c.Command == chosen.Command
		same := c.Error == chosen.Error || c.Clue.Class.Term != "" && c.Clue.Class.Term == chosen.Clue.Class.Term
		if near && !same && !c.InPassing() && len(quotes) < most {
			quotes = append(quotes, c.Clue.Text.Quote(c.Clue.Class.At))
		}
	}
	return quotes
}
