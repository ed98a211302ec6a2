package analyzer_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/internal/gather"
	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// wellKnown are errors that the vocabulary takes for causes, each of another category.
var wellKnown = []string{
	"api error WidgetLimitExceeded: No more.",
	`failed to pull image "reg.example/till:v1": not found`,
	`failed calling webhook "w.example.io": connect: connection refused`,
	`User "ci" cannot list resource "pods" in API group ""`,
	"write /tmp/till: no space left on device",
	"unknown flag: --widgets",
	"Could not resolve host: dl.example",
}

func pick(random *rand.Rand, from []string) string { return from[random.IntN(len(from))] }

// checkChange checks that a change to the log of each labelled run that failed leaves its cause alone.
// change gets the log's lines and the clean report, and returns nil where it does not apply.
func checkChange(t *testing.T, atLeast int, change func(lines []string, clean *report.Report, random *rand.Rand) []string) {
	t.Helper()
	changed := 0
	for i, run := range labelledRuns(t) {
		clean := diagnoseRun(t, nil, run.files)
		if run.files[analyzer.BuildLog] == nil || len(clean.Failures) == 0 || clean.Category == report.Unknown {
			continue
		}
		lines := change(slices.Collect(strings.Lines(string(run.files[analyzer.BuildLog].Data))), clean, rand.New(rand.NewPCG(3, uint64(i))))
		if lines == nil {
			continue
		}
		changed++
		checkSameCause(t, run.name, diagnoseRun(t, nil, withLog(run.files, lines)), clean)
	}
	if changed < atLeast {
		t.Errorf("only %d runs were changed", changed)
	}
}

func withLog(files fstest.MapFS, lines []string) fstest.MapFS {
	files = maps.Clone(files)
	files[analyzer.BuildLog] = &fstest.MapFile{Data: []byte(strings.Join(lines, ""))}
	return files
}

// exitLine is where Prow's runner notes how the job's script ended, or -1 in a log that is not a whole job's.
func exitLine(lines []string) int {
	return slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "+ EXIT_VALUE=") })
}

func TestErrorsThatWereWalkedPastChangeNothing(t *testing.T) {
	checkChange(t, 40, func(lines []string, _ *report.Report, random *rand.Rand) []string {
		if exitLine(lines) < 0 {
			return nil
		}
		for range 1 + random.IntN(5) {
			said := pick(random, []string{"Error: ", "", "E0304 09:00:00.000000    4711 probe.go:12] ", "WARNING: "}) + pick(random, wellKnown)
			lines = slices.Insert(lines, 0, "+ hack/probe.sh\n", said+"\n", pick(random, []string{"+ true\n", "+ echo going on\ngoing on\n"}))
		}
		return lines
	})
}

func TestDistanceFromTheMessengerChangesNothing(t *testing.T) {
	checkChange(t, 25, func(lines []string, clean *report.Report, random *rand.Rand) []string {
		cause := clean.Failures[0].Evidence[0]
		if cause.Artifact != analyzer.BuildLog {
			return nil
		}
		messenger := slices.IndexFunc(lines[cause.Line:], func(line string) bool {
			return strings.HasPrefix(line, "make: *** ") || strings.HasPrefix(line, "+ EXIT_VALUE=") || strings.HasSuffix(line, "exit status 1\n")
		})
		if messenger < 0 {
			return nil
		}
		words := []string{"shelves", "baskets", "tills", "labels", "crates", "receipts"}
		return slices.Insert(lines, cause.Line+messenger, runtest.Repeat(500, func(i int) string {
			return fmt.Sprintf("sorted the %s by their %s (%d)\n", pick(random, words), pick(random, words), i)
		}))
	})
}

func TestFailingCleanUpChangesNothing(t *testing.T) {
	checkChange(t, 40, func(lines []string, _ *report.Report, random *rand.Rand) []string {
		if exitLine(lines) < 0 {
			return nil
		}
		command := pick(random, []string{"+ cleanup\n+ hack/janitor.sh\n", "+ kops delete cluster --yes\n", "+ kind delete cluster\n"})
		return slices.Insert(lines, exitLine(lines), command, "Error: "+pick(random, wellKnown)+"\n")
	})
}

func TestLoopNeedsNoClosingLine(t *testing.T) {
	cut := 0
	for _, run := range labelledRuns(t) {
		if run.files[analyzer.BuildLog] == nil {
			continue
		}
		lines := slices.Collect(strings.Lines(string(run.files[analyzer.BuildLog].Data)))
		whole := diagnoseRun(t, nil, withLog(fstest.MapFS{}, lines))
		i := slices.IndexFunc(whole.Loops, func(loop report.Loop) bool { return loop.Outcome == report.Failed })
		if i < 0 || len(whole.Failures) == 0 || len(whole.Failures[0].Findings) == 0 || len(whole.Failures[0].Tests) > 0 {
			continue
		}
		last := whole.Loops[i].Last.Line
		if strings.HasPrefix(lines[last-1], "Error: ") {
			last--
		}
		cut++
		if got := diagnoseRun(t, nil, withLog(fstest.MapFS{}, lines[:last])); got.Category != whole.Category {
			t.Errorf("%s, cut after line %d: got %s (%s), want %s", run.name, last, got.Category, got.Summary, whole.Category)
		}
	}
	if cut < 15 {
		t.Errorf("only %d loops were cut", cut)
	}
}

func TestPositionAndFateFindTheEvidenceWithoutAnyWords(t *testing.T) {
	failed, found := 0, 0
	for _, run := range labelledRuns(t) {
		if len(run.want.Evidence) == 0 || run.want.Category == report.None {
			continue
		}
		failed++
		got, err := analyzer.Wordless().Analyze(t.Context(), run.files)
		if err != nil {
			t.Fatal(err)
		}
		if len(got.Failures) > 0 && len(got.Failures[0].Evidence) > 0 && holdsAny(run.want.Evidence)(got.Failures[0].Evidence[0]) {
			found++
		}
	}
	if found*100 < failed*80 {
		t.Errorf("the first quote holds the evidence in %d of %d failed runs", found, failed)
	}
}

func TestEverySourceIsNeeded(t *testing.T) {
	runs, all := labelledRuns(t), gather.Sources
	defer func() { gather.Sources = all }()
	summaries := map[string]string{}
	for _, run := range runs {
		summaries[run.name] = diagnoseRun(t, nil, run.files).Summary
	}
	for tier := range all {
		for i, source := range all[tier] {
			gather.Sources = slices.Clone(all)
			gather.Sources[tier] = slices.Delete(slices.Clone(all[tier]), i, i+1)
			if !slices.ContainsFunc(runs, func(run labelledRun) bool { return diagnoseRun(t, nil, run.files).Summary != summaries[run.name] }) {
				t.Errorf("no labelled run needs %s", source.Name)
			}
		}
	}
}

func TestWhyShowsTheLosersAndTheirCriteria(t *testing.T) {
	run := runtest.FailedRun(runtest.Lines("+ hack/probe.sh", "Error: "+wellKnown[0], "+ make up", "Error: the ledger is out of balance", "make: *** [Makefile:3: up] Error 1")).FS()
	got, err := (&analyzer.Analyzer{Why: true}).Analyze(t.Context(), run)
	if err != nil {
		t.Fatal(err)
	}
	lostOn := map[int]string{}
	for _, loser := range got.Failures[0].Considered {
		lostOn[loser.Evidence.Line] = loser.LostOn
	}
	if want := map[int]string{2: "fate", 5: "messenger"}; !maps.Equal(lostOn, want) || diagnoseRun(t, nil, run).Failures[0].Considered != nil {
		t.Errorf("the lines lost on %v, want %v, and only on request", lostOn, want)
	}
}
