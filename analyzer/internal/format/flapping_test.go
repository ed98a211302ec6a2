package format_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const schedulerDown = `VALIDATION ERRORS
Pod	kube-system/kube-scheduler-cp1	system-cluster-critical pod "kube-scheduler-cp1" is pending
Validation Failed
W0101 10:00:00.000000    7 validate_cluster.go:232] (will retry): cluster not yet healthy
`

func TestValidationThatGivesUpInAGoodRoundBlamesWhatFlapped(t *testing.T) {
	good := "INSTANCE GROUPS\nYour cluster demo is ready\nI0101 10:00:10.000000    7 validate_cluster.go:230] (will retry): cluster passed validation 1 consecutive times\n"
	got := runtest.AnalyzeLog(t, strings.Repeat(schedulerDown+good, 5)+"Error: validation failed: wait time exceeded during validation\n")
	if got.Category != report.ControlPlane || !strings.Contains(got.Summary, "kube-scheduler-cp1") {
		t.Errorf("got %s: %s", got.Category, got.Summary)
	}
}

func TestSubjectsOutOfSightForLongAreStillSettled(t *testing.T) {
	const blindRounds = 200
	blind := `W0101 10:01:00.000000    7 validate_cluster.go:184] (will retry): unexpected error during validation: error listing nodes: Get "https://api/api/v1/nodes": EOF` + "\n"
	for ending, want := range map[string]report.End{"": report.Unseen, schedulerDown: report.Open, "INSTANCE GROUPS\nYour cluster demo is ready\n": report.Cleared} {
		condition := runtest.AnalyzeLog(t, schedulerDown+strings.Repeat(blind, blindRounds)+ending).Loops[0].Conditions[0]
		if hidden := condition.Spans[1]; condition.End != want || !hidden.Hidden || hidden.Last.Round != 1+blindRounds {
			t.Errorf("after %q: got %s", ending, fmt.Sprint(condition.End, condition.Spans))
		}
	}
}

func TestPassedPackagesDoNotVouchForAScriptThatFollows(t *testing.T) {
	if got := runtest.AnalyzeLog(t, "ok  \texample.org/a\t0.1s\n+ ./e2e.sh\nstarting\n"); got.Category != report.Unknown {
		t.Errorf("got %s: %s", got.Category, got.Summary)
	}
}
