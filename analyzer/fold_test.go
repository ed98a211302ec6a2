package analyzer_test

import (
	"fmt"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/leadline-ci/leadline/analyzer"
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

func (*lastLine) Shows(*report.LogLine) bool { return true }

func (l *lastLine) Line(line report.LogLine) error {
	*l = lastLine(line.Line)
	return nil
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
