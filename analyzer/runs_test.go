package analyzer_test

import (
	"cmp"
	"encoding/json"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/analyzer/rules"
)

// labelledRun is a folder of testdata/runs. Its README describes want.json.
type labelledRun struct {
	name  string
	files fstest.MapFS
	want  struct {
		Why      string            `json:"why"`
		Category report.Category   `json:"category"`
		AlsoOK   []report.Category `json:"also_ok"`
		Subject  string            `json:"subject"`
		Evidence []string          `json:"evidence"`
		NotCause []string          `json:"not_cause"`
		Tests    *report.Tests     `json:"tests"`
	}
}

func labelledRuns(t *testing.T) []labelledRun {
	t.Helper()
	labels, _ := filepath.Glob("../testdata/runs/*/want.json")
	if len(labels) == 0 {
		t.Fatal("no runs in testdata/runs")
	}
	runs := make([]labelledRun, len(labels))
	for i, label := range labels {
		run := &runs[i]
		folder := os.DirFS(filepath.Dir(label))
		run.name, run.files = filepath.Base(filepath.Dir(label)), fstest.MapFS{}
		err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(folder, name)
			if name == "want.json" {
				return cmp.Or(err, json.Unmarshal(data, &run.want))
			}
			run.files[name] = &fstest.MapFile{Data: data}
			return err
		})
		if err != nil {
			t.Fatalf("%s: %v", run.name, err)
		}
	}
	return runs
}

func diagnoseRun(t *testing.T, catalogue *rules.Catalogue, files fs.FS) *report.Report {
	t.Helper()
	got, err := (&analyzer.Analyzer{Rules: catalogue}).Analyze(t.Context(), files)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestLabelledRuns(t *testing.T) {
	builtin, err := rules.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, run := range labelledRuns(t) {
		t.Run(run.name, func(t *testing.T) {
			for _, catalogue := range []*rules.Catalogue{builtin, nil} {
				got := diagnoseRun(t, catalogue, run.files)
				run.check(t, got)
				checkQuotesStand(t, run.files, got)
			}
		})
	}
}

func (run labelledRun) check(t *testing.T, got *report.Report) {
	t.Helper()
	want := run.want
	if got.Category != want.Category && !slices.Contains(want.AlsoOK, got.Category) {
		t.Fatalf("category %s, want %s\nsaid: %s\n why: %s", got.Category, want.Category, got.Summary, want.Why)
	}
	if want.Tests != nil && got.Tests != *want.Tests {
		t.Errorf("tests %+v, want %+v", got.Tests, *want.Tests)
	}
	if got.Category == report.None || got.Category == report.Unknown {
		return
	}
	first := got.Failures[0]
	if !strings.Contains(first.Subject+" "+first.Summary, want.Subject) {
		t.Errorf("%q is in neither the subject %q nor the summary %q", want.Subject, first.Subject, first.Summary)
	}
	quotes := first.Evidence[:min(len(first.Evidence), 3)]
	if len(want.Evidence) > 0 && !slices.ContainsFunc(quotes, holdsAny(want.Evidence)) {
		t.Errorf("none of %q is among the first quotes: %+v", want.Evidence, quotes)
	} else if holdsAny(want.NotCause)(quotes[0]) && !holdsAny(want.Evidence)(quotes[0]) {
		t.Errorf("the first quote is noise: %s", quotes[0].Text)
	}
}

func holdsAny(pieces []string) func(report.Evidence) bool {
	return func(quote report.Evidence) bool {
		return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(squeezed(quote.Text), squeezed(piece)) })
	}
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

var colourCodes = regexp.MustCompile(`[\x1b\x{FFFD}]\[[0-9;]*m`)

// checkQuotesStand checks that every quote is at the file and line that it names.
func checkQuotesStand(t *testing.T, files fstest.MapFS, got *report.Report) {
	t.Helper()
	var quotes []report.Evidence
	for _, failure := range got.Failures {
		quotes = append(quotes, failure.Evidence...)
		for _, link := range failure.Chain {
			quotes = append(quotes, link.Evidence)
		}
	}
	for _, noise := range got.Noise {
		quotes = append(quotes, noise.Example)
	}
	for _, quote := range quotes {
		file := files[quote.Artifact]
		if file == nil {
			t.Fatalf("a quote names %q, which is not in the run", quote.Artifact)
		}
		lines := strings.Split(string(file.Data), "\n")
		if quote.Line < 1 || quote.Line > len(lines) {
			t.Fatalf("%s has no line %d", quote.Artifact, quote.Line)
		}
		line := lines[quote.Line-1]
		if strings.HasSuffix(quote.Artifact, ".xml") {
			line = html.UnescapeString(line)
		}
		line = squeezed(colourCodes.ReplaceAllString(line, ""))
		for piece := range strings.SplitSeq(quote.Text, "[REDACTED]") {
			if !strings.Contains(line, squeezed(piece)) {
				t.Errorf("%s:%d does not hold %q", quote.Artifact, quote.Line, quote.Text)
			}
		}
	}
}
