package analyzer_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/leadline-ci/leadline/analyzer"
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
