package runtest

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

func checkReport(t testing.TB, rep *report.Report, files Files) {
	t.Helper()
	if strings.TrimSpace(rep.Summary) == "" || !slices.Contains(report.Categories(), rep.Category) || rep.Failures == nil || rep.Loops == nil {
		t.Errorf("the report is incomplete: %+v", rep)
	}
	if rep.Category == report.None && rep.Run.Result != report.ResultSuccess {
		t.Errorf("the category is none, but the result is %s", rep.Run.Result)
	}
	for _, failure := range rep.Failures {
		if strings.TrimSpace(failure.Summary) == "" || failure.Signature == "" || failure.Confidence == "" || failure.Category == report.None {
			t.Errorf("a failure is incomplete: %+v", failure)
		}
		for _, quote := range quotesOf(failure) {
			checkQuote(t, quote, files)
		}
	}
	for _, noise := range rep.Noise {
		checkQuote(t, noise.Example, files)
	}
	for _, loop := range rep.Loops {
		CheckLoop(t, loop)
	}
}

// plainText is text that no decoding or cleaning changes.
var plainText = regexp.MustCompile(`^[\t\n -~•⚙✓✗\x{FE0F}]*$`)

func checkQuote(t testing.TB, quote report.Evidence, files Files) {
	t.Helper()
	if !utf8.ValidString(quote.Text) || utf8.RuneCountInString(quote.Text) > report.MaxQuote {
		t.Errorf("the quote %q is not text of at most %d characters", quote.Text, report.MaxQuote)
	}
	text, found := files[quote.Artifact]
	lines := strings.Split(text, "\n")
	if !found || quote.Line < 1 || quote.Line > len(lines) && plainText.MatchString(text) {
		t.Errorf("the quote %+v lies outside the input", quote)
		return
	}
	// XML escapes its text, and a secret's mask is not in the input.
	if !plainText.MatchString(text) || strings.HasPrefix(strings.TrimSpace(text), "<") || strings.Contains(quote.Text, redact.Mask) {
		return
	}
	if line := lines[quote.Line-1]; !strings.Contains(logline.Squeeze(line), logline.Squeeze(strings.Trim(quote.Text, "…"))) {
		t.Errorf("the quote %+v is not on its line, which is %q", quote, line)
	}
}

// CheckLoop fails the test unless the phases cover every round and each subject's spans are in order.
func CheckLoop(t testing.TB, loop report.Loop) {
	t.Helper()
	rounds := 0
	for _, phase := range loop.Phases {
		if phase.First.Round != rounds+1 || phase.Rounds < 1 || phase.Last.Round != rounds+phase.Rounds || phase.Summary == "" {
			t.Errorf("loop %q: after %d rounds comes the phase %+v", loop.Name, rounds, phase)
		}
		rounds += phase.Rounds
	}
	if rounds != loop.Rounds || rounds == 0 {
		t.Errorf("loop %q has %d rounds, and its phases have %d", loop.Name, loop.Rounds, rounds)
	}
	for _, c := range loop.Conditions {
		var last report.Moment
		for _, span := range c.Spans {
			if span.First.Round <= last.Round || span.Last.Round < span.First.Round || span.Last.Round > loop.Rounds || span.First.Seconds < last.Seconds {
				t.Errorf("loop %q: the spans of %q are out of order: %+v", loop.Name, c.Subject, c.Spans)
			}
			last = span.Last
		}
		if len(c.Spans) == 0 || c.End != report.Cleared && (last.Round != loop.Rounds || loop.Outcome == report.Passed) {
			t.Errorf("loop %q (%s, %d rounds): %q ends %s in round %d", loop.Name, loop.Outcome, loop.Rounds, c.Subject, c.End, last.Round)
		}
	}
}

func checkFold(t testing.TB, folded Folded, log string) {
	t.Helper()
	opened := map[*report.Loop]bool{}
	var printed []string
	for _, line := range folded.Lines {
		if line.Opens != (line.Loop != nil && !opened[line.Loop]) {
			t.Errorf("line %d: a loop must open at its first line and nowhere else", line.Line)
		}
		opened[line.Loop] = true
		switch line.Line {
		case len(printed) + 1:
			printed = append(printed, line.Text)
		case len(printed):
			printed[line.Line-1] += line.Text
		default:
			t.Fatalf("line %d follows line %d", line.Line, len(printed))
		}
	}
	for _, loop := range folded.Loops {
		CheckLoop(t, *loop)
	}
	checkFoldSizes(t, folded.Lines)
	if all := strings.Join(printed, "\n"); plainText.MatchString(log) && !strings.Contains(all, redact.Mask) {
		if got, want := withoutSpace(all), withoutSpace(log); got != want {
			t.Errorf("the fold's lines are\n%q, and the log's\n%q", got, want)
		}
	}
}

// checkFoldSizes guards a view that prints a fold's lines after all: it counts them off.
func checkFoldSizes(t testing.TB, lines []report.LogLine) {
	t.Helper()
	sizes := map[*report.Fold]int{}
	for _, line := range lines {
		if line.Fold != nil {
			sizes[line.Fold]++
		}
	}
	for fold, size := range sizes {
		if stated := fold.Lines + fold.Pieces + len(fold.Kept); stated != size {
			t.Errorf("the fold from line %d has %d records, and states %d", fold.FirstLine, size, stated)
		}
	}
}

var spaceRemover = strings.NewReplacer(" ", "", "\t", "")

func withoutSpace(text string) string { return strings.TrimRight(spaceRemover.Replace(text), "\n") }
