package lenses

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
	"github.com/joshdk/go-junit"
	"pgregory.net/rapid"

	"github.com/leadline-ci/leadline/analyzer/report"
)

func TestTextTellsTheStoryOnOneScreen(t *testing.T) {
	got := render(t, "text", stuckCluster(), Options{Width: 100})
	wantInOrder(t, got,
		"FAILURE  e2e-example #42 after 20m21s", "The cluster never came up", "No test ran.", "networking · high confidence",
		"Same failure in 3 of the last 7 runs.", "validation gave up", "build-log.txt:700",
		"because    the network plugin never started", "kubelet.log:41", "cni plugin not initialized",
		"cause    Node cp-a: not ready since 10:01:40", "unknown  Machine worker-1", "cp a/journal.log",
		"60 rounds in 9m50s", "10:03:20  ×40  no change — STUCK",
		"artifacts/junit.xml ends in the middle", "dump errors (×6), as at build-log.txt:700", "wait time exceeded", "v1:0123456789ab", "up | Node control-plane | not ready")
	if lines := strings.Count(got, "\n"); lines > 42 {
		t.Errorf("the report takes %d lines", lines)
	}
}

func TestTextKeepsToTheWidthAndTheEndOfAQuote(t *testing.T) {
	r := stuckCluster()
	r.Run.URL, r.History = "", nil
	long := "the start " + strings.Repeat("wrapped: 超过配额 ", 50) + strings.Repeat("x", 200) + " the end"
	r.Failures[0].Chain[1].Evidence.Text = long
	for _, width := range []int{40, 80, 132} {
		got := render(t, "text", r, Options{Width: width})
		wantInOrder(t, got, "the start", "…", "end")
		for line := range strings.Lines(got) {
			if ansi.StringWidth(line) > width {
				t.Errorf("wider than %d: %q", width, line)
			}
		}
	}
	wantInOrder(t, render(t, "text", r, Options{}), long)
}

func TestWrappingLosesNothing(t *testing.T) {
	word := rapid.StringOfN(rapid.RuneFrom([]rune("ab-/é超")), 1, 70, -1)
	for seed := range 300 {
		words, room := rapid.SliceOf(word).Example(seed), minRoom+seed%40
		var got string
		for _, row := range wrap([]span{{normal, strings.Join(words, " ")}}, room) {
			line := strings.Join(each(row, func(part span) string { return part.text }), "")
			if ansi.StringWidth(line) > room {
				t.Fatalf("too wide: %q", line)
			}
			got += strings.ReplaceAll(line, " ", "")
		}
		if want := strings.Join(words, ""); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func TestColorAddsNothingButColor(t *testing.T) {
	plain := render(t, "text", stuckCluster(), Options{Width: 80})
	colored := render(t, "text", stuckCluster(), Options{Width: 80, Color: true})
	if colored == plain {
		t.Error("there is no colour")
	}
	if diff := cmp.Diff(plain, ansi.Strip(colored)); diff != "" {
		t.Error(diff)
	}
}

func TestTextCannotDriveTheTerminal(t *testing.T) {
	got := render(t, "text", withText("a\x1b]0;title\x07\r\u009b2J\u202eb"), Options{Width: 80})
	if i := strings.IndexFunc(got, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }); i >= 0 {
		t.Errorf("control code at %q", got[i:])
	}
}

func TestTextListsEveryFailure(t *testing.T) {
	r := stuckCluster()
	for i := 2; i <= 20; i++ {
		r.Failures = append(r.Failures, report.Failure{Category: report.TestFailure, Summary: fmt.Sprintf("Test %d failed.", i)})
	}
	wantInOrder(t, render(t, "text", r, Options{}), "Failure 1 of 20: The cluster", "Failure 3 of 20: Test 3 failed.", "17 more failures", "Test 20 failed.")
}

func TestAPassIsOneLine(t *testing.T) {
	r := withoutFailure(report.ResultSuccess, report.None, "The run passed.")
	r.Loops, r.Noise, r.Notes = stuckCluster().Loops, stuckCluster().Noise, stuckCluster().Notes
	for _, format := range []string{"text", "markdown", "issue"} {
		if got := render(t, format, r, Options{Width: 40}); strings.Count(got, "\n") != 1 || !strings.Contains(got, "The run passed. Note: artifacts/junit.xml ends") {
			t.Errorf("%s: %q", format, got)
		}
	}
}

func TestARunInProgressIsNoPass(t *testing.T) {
	got := render(t, "text", withoutFailure(report.ResultRunning, report.None, "The run has not finished."), Options{})
	wantInOrder(t, got, "RUNNING", "The run has not finished.")
}

func TestShortLivesFoldToLittle(t *testing.T) {
	loop := validationLoop()
	loop.Conditions = append(loop.Conditions, report.Condition{Subject: "Pod/system/brief", End: report.Cleared, Spans: []report.Span{failing(5, 5, "pending")}})
	if got := Transitions(&loop); strings.Count(got, "brief") != 1 || !strings.Contains(got, "one-off   Pod brief: pending") {
		t.Error(got)
	}

	heartbeat := report.Loop{
		Name: "heartbeat", Rounds: 3, First: at(1), Last: at(3),
		Phases:     []report.Phase{{Rounds: 3, Summary: "no change", First: at(1), Last: at(3), End: report.Open}},
		Conditions: []report.Condition{{Subject: "beat", End: report.Open, Spans: []report.Span{failing(1, 3, "alive")}}},
	}
	if diff := cmp.Diff("heartbeat: 3 rounds (from line 100)\nround 1  ×3  no change\n    L100 │ the log says alive\n", Transitions(&heartbeat)); diff != "" {
		t.Error(diff)
	}
}

func TestJSONHoldsTheWholeReport(t *testing.T) {
	var got report.Report
	if err := json.Unmarshal([]byte(render(t, "json", stuckCluster(), Options{})), &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(stuckCluster(), &got); diff != "" {
		t.Error(diff)
	}
}

func TestJUnit(t *testing.T) {
	for name, c := range map[string]struct {
		report  *report.Report
		status  junit.Status
		message string
	}{
		"failure":     {stuckCluster(), junit.StatusFailed, stuckCluster().Summary},
		"markup":      {withText("]]> <a> & \x1b"), junit.StatusFailed, "]]> <a> &"},
		"pass":        {withoutFailure(report.ResultSuccess, report.None, "Passed."), junit.StatusPassed, ""},
		"unexplained": {withoutFailure(report.ResultFailure, report.Unknown, "No log."), junit.StatusFailed, "No log."},
		"undecided":   {withoutFailure(report.ResultUnknown, report.Unknown, "Not a log."), junit.StatusSkipped, "Not a log."},
	} {
		suites, err := junit.Ingest([]byte(render(t, "junit", c.report, Options{})))
		if err != nil || len(suites) != 1 || suites[0].Name != "leadline" || len(suites[0].Tests) != max(1, len(c.report.Failures)) {
			t.Fatalf("%s: %+v, %v", name, suites, err)
		}
		if got := suites[0].Tests[0]; got.Name != "Root cause" || got.Status != c.status || got.Message != c.message {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
