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
	"github.com/leadline-ci/leadline/analyzer/report"
)

// prefixes give what a tool puts before line i.
var prefixes = []struct {
	tool string
	of   func(i int) string
}{
	{"kubectl logs --prefix", func(int) string { return "[pod/7c1e-prowjob/test] " }},
	{"a quoted reply", func(int) string { return "> " }},
	{"cat -n", func(i int) string { return fmt.Sprintf("%6d\t", i+1) }},
	{"gh run view --log", func(i int) string {
		return fmt.Sprintf("suite (1.35)\t%s\t2026-03-04T10:%02d:%02d.1200000Z ", []string{"Set up job", "Run the suite"}[min(i/5, 1)], i/600%60, i/10%60)
	}},
	{"docker compose", func(int) string { return "\x1b[36mtester-1  | \x1b[0m" }},
	{"a pager's colours", func(int) string { return "^[[0;32m^[[0m" }},
	{"less's colours", func(int) string { return "ESC[1mESC[0m" }},
	{"a block of code", func(int) string { return "    " }},
}

func prefixed(log string, of func(i int) string) string {
	return eachLine(log, func(i int, line string) string { return of(i) + line })
}

func replacingLog(files fstest.MapFS, log string) fstest.MapFS {
	files = maps.Clone(files)
	files[analyzer.BuildLog] = &fstest.MapFile{Data: []byte(log)}
	return files
}

func TestPrefixesChangeNothing(t *testing.T) {
	endings := []string{"CRLF", "bare CRs", "tabs as spaces", "lost newlines", "UTF-16"}
	for i, run := range labelledRuns(t) {
		file := run.files[analyzer.BuildLog]
		if file == nil {
			continue
		}
		t.Run(run.name, func(t *testing.T) {
			t.Parallel()
			random, log, clean := rand.New(rand.NewPCG(3, uint64(i))), string(file.Data), diagnoseRun(t, nil, run.files)
			for n, inner := range prefixes {
				files := replacingLog(run.files, prefixed(log, inner.of))
				got := diagnoseRun(t, nil, files)
				checkSameCause(t, inner.tool, got, clean)
				checkQuotesStand(t, files, got)
				if len(clean.Failures) > 0 && len(got.Failures) > 0 && !slices.Equal(quotedLines(got), quotedLines(clean)) {
					t.Errorf("%s: lines %v are quoted, want %v", inner.tool, quotedLines(got), quotedLines(clean))
				}
				// The last three are no column, and would leave lost newlines unmarked.
				const columns = 5
				outer, ending := prefixes[(n+1+random.IntN(columns-1))%columns], endings[random.IntN(len(endings))]
				combined := savedForms[ending](prefixed(prefixed(log, inner.of), outer.of), random)
				checkSameCause(t, inner.tool+", then "+outer.tool+", then "+ending, diagnoseRun(t, nil, replacingLog(run.files, combined)), clean)
			}
		})
	}
}

func quotedLines(r *report.Report) (lines []int) {
	for _, quote := range r.Failures[0].Evidence {
		lines = append(lines, quote.Line)
	}
	return lines[:min(len(lines), 1)]
}

func diagnoseText(t *testing.T, log string) *report.Report {
	t.Helper()
	return diagnoseRun(t, nil, replacingLog(fstest.MapFS{}, log))
}

func TestAPrefixOfNoKnownToolIsFoundByWhatItUncovers(t *testing.T) {
	const log = `+ kops create cluster --name demo.k8s.local
I0304 09:00:01.000000    4711 create_cluster.go:905] Using SSH public key: /tmp/id_ed25519.pub
Error: unknown flag: --zone-count
+ EXIT_VALUE=1
`
	for _, prefix := range []string{"runner-5d9c7-x2k9p test ", "build-log.txt:", "node-3.example.org: ", "[deploy] ", "  amazon-ebs.ubuntu: "} {
		checkSameCause(t, prefix, diagnoseText(t, prefixed(log, func(int) string { return prefix })), diagnoseText(t, log))
	}
	checkSameCause(t, "grep -n", diagnoseText(t, prefixed(log, func(i int) string { return fmt.Sprintf("%d:", 40+3*i) })), diagnoseText(t, log))
	checkSameCause(t, "a reply", diagnoseText(t, "On Monday, the bot wrote:\n"+prefixed(log, prefixes[1].of)+"\nAny idea?\n"), diagnoseText(t, log))
}

func TestLinesAroundThePrefixedOnesChangeNothing(t *testing.T) {
	const conflict = "$ git merge --no-ff 5f1c2d7\nAuto-merging go.mod\nCONFLICT (content): Merge conflict in go.mod\nAutomatic merge failed; fix conflicts and then commit the result.\n"
	const passing = "=== RUN   TestA\n--- PASS: TestA (0.0s)\nPASS\nok  \texample.org/shop\t0.1s\n"
	compose := prefixes[4].of
	for name, c := range map[string]struct{ saved, clean string }{
		"a greeting":      {"Hello,\nis this known?\nOn Monday, the bot wrote:\n" + prefixed(conflict, prefixes[1].of) + "\nThanks\n", conflict},
		"a build":         {strings.Repeat(" Container shop-db-1  Created\n", 300) + prefixed(conflict, compose), conflict},
		"a quiet speaker": {"db-1      | listening on port 5432\n" + prefixed(passing, compose), passing},
	} {
		got := diagnoseText(t, c.saved)
		if checkSameCause(t, name, got, diagnoseText(t, c.clean)); strings.Contains(got.Summary, "|") {
			t.Errorf("%s: the prefix is in the headline %q", name, got.Summary)
		}
	}
}

func TestAProgramsOwnOpeningIsNoPrefix(t *testing.T) {
	for _, line := range []string{"go: example.org/widget@v1.2.0: unknown revision v1.2.0", "[upgrade/apply] FATAL: the version is too old", "3 errors occurred: disk is full"} {
		if got := diagnoseText(t, strings.Repeat(line+"\n", 5)).Failures[0].Evidence[0].Text; got != line {
			t.Errorf("%q is quoted as %q", line, got)
		}
	}
}

func TestSeveralSourcesAreReadApartAndNamed(t *testing.T) {
	got := diagnoseText(t, `db-1      | listening on port 5432
tester-1  | --- FAIL: TestPrices (0.01s)
proxy-1   | E0304 09:00:02.000000       1 proxy.go:12] error reading request: EOF
tester-1  |     prices_test.go:31: got 3 prices, want 4
db-1      | Error: no space left on device
tester-1  | FAIL
tester-1  | FAIL	example.org/shop	0.1s
proxy-1   | I0304 09:00:03.000000       1 proxy.go:40] shutting down
`)
	if len(got.Failures) != 2 || !strings.Contains(got.Summary, "got 3 prices, want 4") || got.Failures[1].Summary != "db-1: no space left on device" {
		t.Errorf("want the failed test, and then the database under its name; got %+v", got.Failures)
	}
}

func TestTheWrappersOwnLinesAreNoEvidence(t *testing.T) {
	const log = "+ ./deploy.sh\nthe widget is upside down\n"
	wrapped := diagnoseText(t, log+"[leadline] Error: quota exceeded\n+ EXIT_VALUE=1\n")
	checkSameCause(t, "wrapped", wrapped, diagnoseText(t, log+"+ EXIT_VALUE=1\n"))
}

func TestAFailedTestOutlastsALaterRunThatPasses(t *testing.T) {
	got := diagnoseText(t, "=== RUN   TestA\n    a_test.go:9: got 1, want 2\n--- FAIL: TestA (0.0s)\nFAIL\n=== RUN   TestB\n--- PASS: TestB (0.0s)\nPASS\n")
	if got.Tests.Failed != 1 || !strings.Contains(got.Summary, "got 1, want 2") {
		t.Errorf("got %d failed tests and %q", got.Tests.Failed, got.Summary)
	}
}

func TestASourceKeepsItsMessagesWhileAnotherTalks(t *testing.T) {
	const waiting = "INFO: waiting for the till to open"
	chatter := strings.Repeat("[pod/shop/door] someone came in\n", 10_000)
	log := "[pod/shop/door] opening\n" + strings.Repeat("[pod/shop/till] "+waiting+"\n"+chatter, 3) + "[pod/shop/till] panic: the till is stuck\n"
	got, err := new(analyzer.Analyzer).AnalyzeFile(t.Context(), fstest.MapFS{"log": {Data: []byte(log)}}, "log")
	if err != nil || len(got.Loops) != 1 || got.Loops[0].Conditions[0].Spans[0].Message != waiting {
		t.Errorf("got %+v, want the till's wait: %v", got, err)
	}
}
