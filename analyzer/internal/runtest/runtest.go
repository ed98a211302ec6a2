// Package runtest lets the tests of the analyzer's parts diagnose and fold runs that they write.
// Every report and fold that it returns has been checked for what is promised of any input.
package runtest

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Prow's word on how a run ended.
const (
	Started = `{"timestamp":1770000000}`
	Failed  = `{"timestamp":1770003600,"passed":false,"result":"FAILURE"}`
	Passed  = `{"timestamp":1770003600,"passed":true,"result":"SUCCESS"}`
)

// Files is a run: the text of each file, by its path.
type Files map[string]string

// FailedRun returns a run that Prow says failed, with its build log.
func FailedRun(log string) Files {
	return Files{analyzer.BuildLog: log, "started.json": Started, "finished.json": Failed}
}

// With adds or replaces a file.
func (f Files) With(name, text string) Files {
	f[name] = text
	return f
}

// FS returns the run as a file system.
func (f Files) FS() fstest.MapFS {
	run := fstest.MapFS{}
	for name, text := range f {
		run[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return run
}

// Lines joins lines into a log.
func Lines(lines ...string) string { return strings.Join(lines, "\n") + "\n" }

// Repeat joins what round returns for 0 to n-1.
func Repeat(n int, round func(i int) string) string {
	var log strings.Builder
	for i := range n {
		log.WriteString(round(i))
	}
	return log.String()
}

// Analyze diagnoses a run without rules.
func Analyze(t testing.TB, files Files) *report.Report {
	t.Helper()
	rep, err := new(analyzer.Analyzer).Analyze(t.Context(), files.FS())
	if err != nil {
		t.Fatal(err)
	}
	checkReport(t, rep, files)
	return rep
}

// AnalyzeLog diagnoses a log on its own, without rules.
func AnalyzeLog(t testing.TB, log string) *report.Report {
	t.Helper()
	files := Files{analyzer.BuildLog: log}
	rep, err := new(analyzer.Analyzer).AnalyzeFile(t.Context(), files.FS(), analyzer.BuildLog)
	if err != nil {
		t.Fatal(err)
	}
	checkReport(t, rep, files)
	return rep
}

// Cause returns a report's first failure.
func Cause(t testing.TB, rep *report.Report) report.Failure {
	t.Helper()
	if len(rep.Failures) == 0 {
		t.Fatalf("no failure in a report that says %s: %s", rep.Category, rep.Summary)
	}
	return rep.Failures[0]
}

// Quotes reports whether a failure's evidence or chain holds words.
func Quotes(failure report.Failure, words string) bool {
	for _, quote := range quotesOf(failure) {
		if strings.Contains(quote.Text, words) {
			return true
		}
	}
	return false
}

func quotesOf(failure report.Failure) []report.Evidence {
	quotes := append([]report.Evidence{}, failure.Evidence...)
	for _, link := range failure.Chain {
		quotes = append(quotes, link.Evidence)
	}
	return quotes
}

// Folded is a log after folding.
type Folded struct {
	Lines []report.LogLine
	Loops []*report.Loop
	// Kept are the lines with words that no loop stands for.
	Kept []string
}

// Fold folds a log.
func Fold(t testing.TB, log string) Folded {
	t.Helper()
	var folded Folded
	err := new(analyzer.Analyzer).Fold(t.Context(), Files{analyzer.BuildLog: log}.FS(), analyzer.BuildLog, func(line report.LogLine) error {
		folded.Lines = append(folded.Lines, line)
		if line.Opens {
			folded.Loops = append(folded.Loops, line.Loop)
		}
		if line.Loop == nil && strings.TrimSpace(line.Text) != "" {
			folded.Kept = append(folded.Kept, line.Text)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	checkFold(t, folded, log)
	return folded
}

// Ends returns what became of each subject of a loop.
func Ends(loop report.Loop) map[string]report.End {
	ends := map[string]report.End{}
	for _, c := range loop.Conditions {
		ends[c.Subject] = c.End
	}
	return ends
}

// PhaseRounds returns the length of each phase of a loop.
func PhaseRounds(loop report.Loop) (rounds []int) {
	for _, phase := range loop.Phases {
		rounds = append(rounds, phase.Rounds)
	}
	return rounds
}
