package format_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
	"github.com/leadline-ci/leadline/analyzer/report"
)

func TestObjectDumpShrinksToItsUnhealthyConditions(t *testing.T) {
	const deployment = "Deployment/shop/basket-api"
	inSuite := runtest.FailedSuite("Shop", "  STEP: Waiting for deployment shop/basket-api to be available @ 02/03/26 10:15:00.000", runtest.DeploymentDump)
	var cases []loopCase
	for name, log := range map[string]string{"in a suite": inSuite, "alone": runtest.DeploymentDump + "\n"} {
		cases = append(cases, loopCase{
			name: name, log: log, rounds: 1, ends: ends{deployment: report.Open, "Condition/Available": report.Open},
			category: report.Workload, subject: deployment, kept: "Timed out after 300.001s.",
		})
	}
	checkLoops(t, cases)
	if kept := runtest.Lines(runtest.Fold(t, inSuite).Kept...); strings.Contains(kept, `"tier"`) {
		t.Errorf("the dump was kept:\n%s", kept)
	}
}

func TestProgressReportsFoldAndAreNoEvidence(t *testing.T) {
	progress := repeat(4, "  Automatically polling progress:", "    Shop works (Spec Runtime: 5m0s)", "      At [By Step] Counting the baskets (Step Runtime: 5m0s)",
		"      Spec Goroutine", "      goroutine 7 [select]", `        | Fail("api error WidgetLimitExceeded: No more.")`)
	log := runtest.FailedSuite("Shop", "  STEP: Counting the baskets @ 02/03/26 10:00:00.000\n"+progress, "the baskets were miscounted\n  Expected\n      <int>: 1\n  to equal\n      <int>: 2")
	checkLoops(t, []loopCase{{name: "suite", log: log, rounds: 4, ends: ends{"Counting the baskets": report.Open}, category: report.TestFailure, kept: "miscounted"}})
}

func TestTestsWithOneCauseAreOneFailure(t *testing.T) {
	const refused = `Get "https://10.0.0.1:6443/api/v1/pods": dial tcp 10.0.0.1:6443: connect: connection refused`
	rep := runtest.AnalyzeLog(t, runtest.FailedSuite("Pods", "", refused)+runtest.FailedSuite("Tills", "", "the till does not add up")+runtest.FailedSuite("Services", "", refused))
	if len(rep.Failures) != 2 || rep.Category != report.APIServer || !slices.Equal(rep.Failures[0].Tests, []string{"Pods works", "Services works"}) || rep.Tests.Failed != 3 {
		t.Errorf("got %+v and %+v", rep.Tests, rep.Failures)
	}
}
