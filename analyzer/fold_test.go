package analyzer_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// growing is a log that gains three lines each time that it is opened.
type growing struct{ text []byte }

func (g *growing) Open(name string) (fs.File, error) {
	g.text = append(g.text, "one\ntwo\nthree\n"...)
	return fstest.MapFS{name: {Data: g.text}}.Open(name)
}

func TestFoldPrintsWhatALogGainsBetweenItsReadings(t *testing.T) {
	var last lastLine
	if err := new(analyzer.Analyzer).FoldInto(t.Context(), new(growing), analyzer.BuildLog, &last); err != nil || last != 6 {
		t.Errorf("the fold ended at line %d: %v", last, err)
	}
}

type lastLine int

func (l *lastLine) Line(line report.LogLine) (bool, error) {
	*l = lastLine(line.Line)
	return true, nil
}

func (*lastLine) Text([]byte) error { return nil }

// unfolded collects the lines that no fold hides, and counts all that it is given.
type unfolded struct {
	lines []string
	line  report.LogLine
	given int
}

func (u *unfolded) Line(line report.LogLine) (bool, error) {
	u.line = line
	u.given++
	return line.Fold == nil || line.Kept, nil
}

func (u *unfolded) Text(text []byte) error {
	u.lines = append(u.lines, fmt.Sprintf("%d %s", u.line.Line, text))
	return nil
}

func TestSkippingHiddenLinesChangesNoOtherLine(t *testing.T) {
	const rule, download = "------------------------------", "go: downloading example.org/a v1.0.0"
	stretch := runtest.Lines(
		strings.Repeat(download+"\n", 6), strings.Repeat(download+"\r"+download+"\n", 6),
		// A key that a fold hides gives away a value that it keeps.
		rule, "• [8.750 seconds]", "Till opens", "/src/till_test.go:12", "", "it is open", "- name: DB_PASSWORD", runtest.Klog('E', 1, "value: x7q"), rule,
		// Lines that only look like pastes, and then one that is.
		strings.Repeat("Expected <int>: "+strings.Repeat("a long while ", 40)+"\n", 6),
		strings.ReplaceAll(runtest.Repeat(9, func(i int) string { return runtest.Klog('I', i, "pasted "+strings.Repeat("words ", i)) }), "\n", " "),
	)
	var log strings.Builder
	for _, run := range labelledRuns(t) {
		if file := run.files[analyzer.BuildLog]; file != nil {
			log.WriteString(stretch + string(file.Data))
		}
	}
	log.WriteString(strings.Repeat("the end\n", 5000))
	forms := map[string]string{"as written": log.String(), "prefixed": prefixed(log.String(), prefixes[0].of)}
	for _, name := range []string{"CRLF", "bare CRs", "lost newlines", "UTF-16"} {
		forms[name] = savedForms[name](log.String(), rand.New(rand.NewPCG(1, 2)))
	}
	for name, text := range forms {
		files := fstest.MapFS{"log": {Data: []byte(text)}}
		var got, want unfolded
		err := new(analyzer.Analyzer).Fold(t.Context(), files, "log", func(line report.LogLine) error {
			if shows, _ := want.Line(line); shows {
				return want.Text([]byte(line.Text))
			}
			return nil
		})
		if err = errors.Join(err, new(analyzer.Analyzer).FoldInto(t.Context(), files, "log", &got)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want.lines, got.lines); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		if name != "lost newlines" && got.given == want.given {
			t.Errorf("%s: none of %d lines was skipped", name, got.given)
		}
	}
}

func TestFoldCountsARunThatIsLongerThanItsBuffers(t *testing.T) {
	var log []byte
	for second := range 20_000 {
		log = fmt.Appendf(log, "the till is still shut after %ds\n", second)
	}
	var shown []string
	err := new(analyzer.Analyzer).Fold(t.Context(), fstest.MapFS{"log": {Data: log}}, "log", func(line report.LogLine) error {
		if line.Fold == nil || line.Kept {
			shown = append(shown, line.Text)
		}
		return nil
	})
	if err != nil || len(shown) != 1 {
		t.Errorf("got %q, want the first line alone: %v", shown, err)
	}
}

func TestAHiddenLineGivesAwayTheValueBelowIt(t *testing.T) {
	const rule, variable = "------------------------------", "env name: DB_PASSWORD\nError: value: x7q"
	filler := strings.Repeat("it is open\n", 3)
	for _, output := range []string{variable, filler + variable} {
		log := runtest.Lines(rule, output, "• [8.750 seconds]", "Till opens", "/src/till_test.go:12", rule) + strings.Repeat("the end\n", 5000)
		var got unfolded
		err := new(analyzer.Analyzer).FoldInto(t.Context(), fstest.MapFS{"log": {Data: []byte(log)}}, "log", &got)
		if err != nil || !strings.HasSuffix(got.lines[1], " Error: value: "+redact.Mask) {
			t.Errorf("got %q, %v", got.lines, err)
		}
	}
}

// folds collects the folds of a view that shows nothing.
type folds []*report.Fold

func (f *folds) Line(line report.LogLine) (bool, error) {
	if line.OpensFold {
		*f = append(*f, line.Fold)
	}
	return false, nil
}

func (*folds) Text([]byte) error { return nil }

func onlyFold(t *testing.T, log string) *report.Fold {
	t.Helper()
	var got folds
	if err := new(analyzer.Analyzer).FoldInto(t.Context(), fstest.MapFS{"log": {Data: []byte(log)}}, "log", &got); err != nil || len(got) != 1 {
		t.Fatalf("got %d folds, %v", len(got), err)
	}
	return got[0]
}

func TestAFoldQuotesALoneSubjectThatCleared(t *testing.T) {
	row := runtest.MachineRow("i-0a1")
	rounds := runtest.Repeat(4, func(i int) string { return runtest.ValidationRound(i, row) })
	c := onlyFold(t, rounds+"Your cluster demo.k8s.local is ready\n").Loop.Conditions[0]
	if c.End != report.Cleared || c.Spans[0].Message != row {
		t.Errorf("got %+v", c)
	}
}

func TestATableKeepsARowWithErrorWordsHoweverLateItComes(t *testing.T) {
	table := func(status string) string {
		return runtest.Lines("NAME   READY   STATUS   RESTARTS   AGE", "till-1   0/1   "+status+"   0   5s")
	}
	if got := onlyFold(t, strings.Repeat(table("Pending"), 6)+table("CrashLoopBackOff")).Kept; !slices.Equal(got, []int{14}) {
		t.Errorf("lines %v are kept, want the last", got)
	}
}
