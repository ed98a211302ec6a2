package analyzer_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	junitArtifact = "artifacts/junit_01.xml"
	passingJUnit  = `<?xml version="1.0"?>` + "\n" + `<testsuite name="shop" tests="2"><testcase name="opens"/><testcase name="closes"/></testsuite>`
)

func hasNote(rep *report.Report, artifact string) bool {
	return slices.ContainsFunc(rep.Notes, func(n report.Note) bool { return n.Artifact == artifact && n.Kind != report.Missing })
}

func TestDamagedJUnitIsNoPass(t *testing.T) {
	if rep := runtest.Analyze(t, runtest.Files{junitArtifact: passingJUnit}); rep.Category != report.None {
		t.Fatalf("sound JUnit gives %s", rep.Category)
	}
	for name, xml := range map[string]string{
		"empty":              "",
		"blank":              "\n",
		"cut in a case":      strings.TrimSuffix(passingJUnit, `ses"/></testsuite>`),
		"cut between cases":  strings.TrimSuffix(passingJUnit, "</testsuite>"),
		"an error page":      "<html><body>Bad Gateway</body></html>",
		"cut in its failure": strings.TrimSuffix(passingJUnit, "/></testsuite>") + "><failure>the \x1b[31mtill",
	} {
		for form, run := range map[string]runtest.Files{
			"alone":              {junitArtifact: xml},
			"beside a sound one": {junitArtifact: xml, "artifacts/junit_02.xml": passingJUnit},
		} {
			if rep := runtest.Analyze(t, run); rep.Category == report.None || !hasNote(rep, junitArtifact) {
				t.Errorf("%s, %s: got %s with the notes %+v", name, form, rep.Category, rep.Notes)
			}
		}
		if rep := runtest.AnalyzeLog(t, xml); rep.Category == report.None {
			t.Errorf("%s, as the only file: %s", name, rep.Summary)
		}
	}
}

func TestFailedCaseWithNoWordsIsStillAFailure(t *testing.T) {
	for _, testCase := range []string{`<testcase><failure/></testcase>`, `<testcase name=" "><error message=""> </error></testcase>`} {
		rep := runtest.Analyze(t, runtest.Files{junitArtifact: "<testsuite>" + testCase + "</testsuite>"})
		if rep.Run.Result != report.ResultFailure || rep.Tests.Failed != 1 {
			t.Errorf("%s: got %s and %+v", testCase, rep.Run.Result, rep.Tests)
		}
	}
}

func TestSuiteNodesAreToldFromSpecsByName(t *testing.T) {
	for name, want := range map[string]struct{ test, opening string }{
		"BeforeSuite":                     {"[BeforeSuite]", "The suite's set-up failed"},
		"[SynchronizedBeforeSuite]":       {"[SynchronizedBeforeSuite]", "The suite's set-up failed"},
		"[It] runs the Conformance Suite": {"runs the Conformance Suite", "Failed: runs the"},
	} {
		rep := runtest.Analyze(t, runtest.Files{junitArtifact: `<testsuite><testcase name="` + name + `"><failure>api error WidgetLimitExceeded: No more.</failure></testcase></testsuite>`})
		if !strings.HasPrefix(rep.Failures[0].Symptom, want.opening) || !slices.Equal(rep.Failures[0].Tests, []string{want.test}) {
			t.Errorf("%s: got %q and %q", name, rep.Failures[0].Symptom, rep.Failures[0].Tests)
		}
	}
}

func TestLogThatIsCutShortIsNoPass(t *testing.T) {
	var stored bytes.Buffer
	zipper := gzip.NewWriter(&stored)
	_, err := zipper.Write([]byte(runtest.Lines("ok  \texample.org/shop\t0.1s", "ok  \texample.org/till\t0.2s")))
	if err = errors.Join(err, zipper.Flush()); err != nil {
		t.Fatal(err)
	}
	if rep := runtest.AnalyzeLog(t, stored.String()); rep.Category != report.Unknown || !hasNote(rep, analyzer.BuildLog) {
		t.Errorf("without its end: got %s with the notes %+v", rep.Category, rep.Notes)
	}
	if err := zipper.Close(); err != nil {
		t.Fatal(err)
	}
	if rep := runtest.AnalyzeLog(t, stored.String()); rep.Category != report.None {
		t.Errorf("whole: got %s", rep.Category)
	}
}

func TestProwDecidesTheResult(t *testing.T) {
	const noisy, quiet = "Error: api error WidgetLimitExceeded: No more.\nretrying\n", "ok  \texample.org/shop\t0.1s\nPASS\n"
	for _, c := range []struct {
		name     string
		run      runtest.Files
		result   report.Result
		category report.Category
	}{
		{"in progress", runtest.Files{"started.json": runtest.Started}, report.ResultRunning, report.Unknown},
		{"in progress, with errors so far", runtest.Files{"started.json": runtest.Started, analyzer.BuildLog: noisy}, report.ResultRunning, report.Unknown},
		{"in progress, with passes so far", runtest.Files{"started.json": runtest.Started, junitArtifact: passingJUnit}, report.ResultRunning, report.Unknown},
		{"passed, however noisy", runtest.FailedRun(noisy).With("finished.json", runtest.Passed), report.ResultSuccess, report.None},
		{"failed, however quiet", runtest.FailedRun(quiet).With(junitArtifact, passingJUnit), report.ResultFailure, report.Unknown},
		{"failed, with no log", runtest.Files{"started.json": runtest.Started, "finished.json": runtest.Failed}, report.ResultFailure, report.Unknown},
	} {
		rep := runtest.Analyze(t, c.run)
		if rep.Run.Result != c.result || rep.Category != c.category || c.result == report.ResultRunning && (rep.Run.Final() || len(rep.Failures) > 0) {
			t.Errorf("%s: got %+v and %s: %s", c.name, rep.Run, rep.Category, rep.Summary)
		}
	}
}

func TestTextThatIsNoLogIsUnknown(t *testing.T) {
	for _, text := range []string{
		"", "\n\n", "\x00\x01\x02\xff",
		"The job has failed since Tuesday. I think we hit a quota error, or maybe the webhook timed out?\n\nThanks, I will look.\n",
		"Which jobs are failing: the AWS ones\n\nIt looks like it cannot pull the image: we saw connection refused last week too.\n",
		"All tests passed on my machine, and the cluster is ready.\n",
		"The job fails with `Error: UPGRADE FAILED` but it is not the no space left on device issue\n",
		"Red again.\nError: not sure why. Probably ImagePullBackOff again.\n",
		"It went red.\npanic: is what I felt when I saw it.\nRetrying.\n",
		"CI fails for me.\nPASS\nis what I get locally, but CI still fails\n",
	} {
		if rep := runtest.AnalyzeLog(t, text); rep.Category != report.Unknown || rep.Run.Result != report.ResultUnknown {
			t.Errorf("%q gives %s and %s: %s", text, rep.Run.Result, rep.Category, rep.Summary)
		}
	}
}

func TestDamagedFileBesideSignsOfSuccessIsNoPass(t *testing.T) {
	for name, run := range map[string]runtest.Files{
		"finished.json": {"finished.json": `{"passed":fal`, junitArtifact: passingJUnit},
		"JUnit":         {analyzer.BuildLog: "PASS\nok  \tx\t0.1s\n", junitArtifact: passingJUnit[:len(passingJUnit)/2]},
	} {
		if rep := runtest.Analyze(t, run); rep.Category != report.Unknown {
			t.Errorf("%s: %s", name, rep.Summary)
		}
	}
}

func TestLogIsFoundUnderItsOtherNames(t *testing.T) {
	for _, name := range []string{"test-build-log.txt", "e2e-build-log.txt", "build-log.txt.gz"} {
		run := runtest.Files{"finished.json": runtest.Failed, name: "Error: api error WidgetLimitExceeded: No more.\n"}
		if rep := runtest.Analyze(t, run); rep.Category != report.CloudCapacity || rep.Failures[0].Evidence[0].Artifact != name {
			t.Errorf("%s: %s", name, rep.Summary)
		}
	}
}

func TestSecretBelowItsKeyIsNotQuotedAlone(t *testing.T) {
	for _, log := range []string{
		"- name: DB_PASSWORD\n  value: hunter2x\n",
		strings.Repeat("token: |\n  hunter two secret\nok\n", 4),
		"login --password \\\n  hunter2x\n",
	} {
		if shown, err := json.Marshal(runtest.Analyze(t, runtest.FailedRun(log))); err != nil || strings.Contains(string(shown), "hunter") {
			t.Errorf("%q gives %s, %v", log, shown, err)
		}
	}
}

func TestSecretsAreInNeitherReportNorFold(t *testing.T) {
	// The secret has only letters, so that no masking of numbers and ids hides it by chance.
	const secret = "QzWxEcRvTbYnUmIkOlPjHgFdSaQzWxEcRvTb"
	places := map[string]func(string) string{
		"an error": func(s string) string {
			return "+ kops update cluster\nError: api error AccessDenied: sent " + s + " in vain\n"
		},
		"unknown words":   func(s string) string { return "starting\nError: sent " + s + " in vain\n" },
		"a loop":          func(s string) string { return strings.Repeat("trying "+s+" again\n", 5) },
		"a long loop":     func(s string) string { return strings.Repeat(strings.Repeat("x", 130)+","+s+"\n", 5) },
		"a polled status": func(s string) string { return strings.Repeat("login status: "+s+"\n", 20) },
		"a spec": func(s string) string {
			return runtest.FailedSuite("Login with "+s, "  STEP: Sending "+s, "sent "+s+" in vain")
		},
		"a Go test": func(s string) string {
			return "--- FAIL: TestLogin (0.01s)\n    a_test.go:3: got " + s + "\nFAIL\ta\t0.1s\n"
		},
		"noise": func(s string) string {
			return "Failed to get logs for " + s + "\n" + runtest.StuckValidation(runtest.MachineRow("i-0a1"))
		},
		"a row": func(s string) string { return runtest.StuckValidation(runtest.PodRow("a", "not ready ("+s+")")) },
		"a task": func(s string) string {
			return strings.Repeat(`error running task "`+s+`" (1m remaining to succeed): no`+"\n", 4)
		},
	}
	for _, carrier := range []string{"ghp_%s", "password=%s", "Authorization: Bearer %s", "https://ci:%s@git.example/a", "https://dl.example/a?X-Amz-Signature=%s"} {
		for place, logWith := range places {
			log := logWith(fmt.Sprintf(carrier, secret))
			folded := runtest.Fold(t, log)
			shown, err := json.Marshal(struct {
				Report *report.Report
				Fold   runtest.Folded
			}{runtest.Analyze(t, runtest.FailedRun(log)), folded})
			if err != nil {
				t.Fatal(err)
			}
			if at := strings.Index(strings.ToLower(string(shown)), strings.ToLower(secret[:8])); at >= 0 {
				t.Errorf("%q in %s shows: %s", carrier, place, shown[max(at-120, 0):at+8])
			}
		}
	}
}

func TestBadSideArtifactIsNotedAndChangesNothing(t *testing.T) {
	const pods = "artifacts/cluster-info/kube-system/pods.yaml"
	log := runtest.StuckValidation(runtest.PodRow("coredns-x7k2p", "pending"))
	want := runtest.Cause(t, runtest.Analyze(t, runtest.FailedRun(log)))
	aliases := "a0: &a0 [x, x]\n" + runtest.Repeat(40, func(i int) string { return fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i) })
	for _, c := range []struct{ name, artifact, text string }{
		{"deep XML", junitArtifact, strings.Repeat("<testsuite>", 5000)},
		{"broken gzip", junitArtifact, "\x1f\x8b\x08 and no more"},
		{"deep JSON", "prowjob.json", strings.Repeat("[", 100_000)},
		{"cut JSON", "finished.json", runtest.Failed[:20]},
		{"binary JSON", "podinfo.json", "\x00\x01\x02"},
		{"YAML aliases", pods, aliases + "kind: PodList\nitems: *a40\n"},
		{"deep YAML", pods, "items: " + strings.Repeat("[", 100_000)},
		{"cut YAML", pods, "kind: PodList\nitems:\n- metadata: {name: \"cored"},
	} {
		rep := runtest.Analyze(t, runtest.FailedRun(log).With(c.artifact, c.text))
		got := runtest.Cause(t, rep)
		// Where to look next depends on which files there are.
		if got.LookNext = want.LookNext; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", c.name, got, want)
		}
		// Aliases are never expanded, so they do no damage.
		if !hasNote(rep, c.artifact) && c.name != "YAML aliases" {
			t.Errorf("%s: the notes are %+v", c.name, rep.Notes)
		}
	}
}

func TestCancelledAnalysisGivesNoReport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := new(analyzer.Analyzer).Analyze(ctx, runtest.FailedRun("Error: no\n").FS()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFoldStopsWhenItsReaderDoes(t *testing.T) {
	closed, lines := errors.New("pipe closed"), 0
	err := new(analyzer.Analyzer).Fold(t.Context(), runtest.FailedRun("one\ntwo\n").FS(), analyzer.BuildLog, func(report.LogLine) error {
		lines++
		return closed
	})
	if !errors.Is(err, closed) || lines != 1 {
		t.Errorf("got %v after %d lines", err, lines)
	}
}

func TestErrorLinesMatchAcrossRuns(t *testing.T) {
	kinds := func(address string) []report.ErrorLine {
		failing := runtest.Klog('E', 0, "cannot reach "+address+": connection refused")
		log := failing + runtest.Lines("all is well", "Failed to get logs for Machine a", "Error: exit status 1") + failing
		lines, err := new(analyzer.Analyzer).ErrorLines(t.Context(), runtest.FailedRun(log).FS())
		if err != nil || len(lines) != 1 || lines[0].Count != 2 || lines[0].Example.Line != 1 {
			t.Fatalf("got %+v and %v", lines, err)
		}
		return lines
	}
	if a, b := kinds("10.0.0.1:443"), kinds("172.16.0.9:6443"); a[0].Key != b[0].Key {
		t.Errorf("%+v and %+v have different keys", a[0], b[0])
	}
}

func TestJobThatIsStoppedBeforeAStepPrintsAnythingTimedOut(t *testing.T) {
	const cutoff = `{"component":"entrypoint","level":"error","msg":"Process did not finish before 2h0m0s timeout"}`
	for _, text := range []string{runtest.Lines("Running Suite: e2e", "SUCCESS! -- 1 Passed | 0 Failed", "Test Suite Passed", cutoff), runtest.Lines(cutoff, "Error: interrupted")} {
		if rep := runtest.AnalyzeLog(t, text); rep.Category != report.Timeout {
			t.Errorf("got %s: %s", rep.Category, rep.Summary)
		}
	}
}
