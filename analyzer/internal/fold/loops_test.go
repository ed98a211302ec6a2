package fold_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/format"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Loops reuse each other's memory, so one that was given up too soon would show a later one's subjects.
func TestEachOfManyLoopsKeepsItsOwnSubjects(t *testing.T) {
	const loops, linesOfEach = 150, 5*14 + 3
	validation := func(i int, ending string) string {
		row := runtest.MachineRow(fmt.Sprint("i-", i))
		return runtest.ValidationBegins + runtest.Repeat(5, func(round int) string { return runtest.ValidationRound(round, row) }) + ending
	}
	log := runtest.Repeat(loops, func(i int) string { return validation(i, "Your cluster demo.k8s.local is ready\n") }) +
		validation(loops, runtest.ValidationGivesUp)
	check := func(loop *report.Loop) {
		want := []string{fmt.Sprint("Machine/i-", loop.First.Line/linesOfEach)}
		if got := slices.Collect(maps.Keys(runtest.Ends(*loop))); !slices.Equal(got, want) {
			t.Errorf("the loop from line %d has %q, want %q", loop.First.Line, got, want)
		}
	}
	told := runtest.Fold(t, log).Loops
	rep := runtest.Analyze(t, runtest.FailedRun(log))
	if len(told) != loops+1 || len(rep.Loops)+rep.LoopsOmitted != loops+1 {
		t.Fatalf("got %d loops in the fold, and %d and %d in the report", len(told), len(rep.Loops), rep.LoopsOmitted)
	}
	firstLines := map[int]bool{}
	for i := range rep.Loops {
		check(&rep.Loops[i])
		firstLines[rep.Loops[i].First.Line] = true
	}
	if len(firstLines) != 20 {
		t.Errorf("the report has %d different loops, want the ten longest and the ten latest", len(firstLines))
	}
	for i, loop := range told {
		if check(loop); loop.First.Line/linesOfEach != i {
			t.Errorf("loop %d starts at line %d", i, loop.First.Line)
		}
	}
}

func TestAFailedStepKeepsItsLoopWhenTheReportHasNoRoomForIt(t *testing.T) {
	longer := func(int) string {
		return runtest.ValidationBegins + runtest.Repeat(9, func(round int) string { return runtest.ValidationRound(round, runtest.MachineRow("i-other")) })
	}
	log := runtest.Repeat(12, longer) + runtest.StuckValidation(runtest.MachineRow("i-own")) + runtest.Repeat(14, longer)
	kept := finish(log)
	failed := slices.IndexFunc(kept.Steps, func(s *fold.Step) bool { return s.Outcome == report.Failed })
	if failed < 0 || kept.Steps[failed].Loops[0].Conditions[0].Subject != "Machine/i-own" {
		t.Errorf("step %d has lost its loop", failed)
	}
}

func TestEachOfManyFailedTestsKeepsItsOwnWait(t *testing.T) {
	const tests = 50
	// The specs share a suite, since a step of their own would keep each wait too.
	banner, rest, _ := strings.Cut(runtest.FailedSuite("Shop", "", runtest.DeploymentDump), "\n")
	spec, summary, _ := strings.Cut(rest, "Ran ")
	specs := runtest.Repeat(tests, func(i int) string { return strings.ReplaceAll(spec, "basket-api", "till-"+word(i)) })
	failed := finish(banner + "\n" + specs + "Ran " + summary).Failed
	if len(failed) != tests {
		t.Fatalf("got %d failed tests", len(failed))
	}
	for i, test := range failed {
		if got := test.Wait.Conditions; len(got) == 0 || !strings.HasSuffix(got[0].Subject, "/till-"+word(i)) {
			t.Fatalf("test %d has the wait of another: %+v", i, test.Wait)
		}
	}
}

func finish(log string) *fold.Log {
	job, scanner := format.NewJob("log"), logline.NewScanner(strings.NewReader(log))
	for rec := scanner.Next(); rec != nil; rec = scanner.Next() {
		job.Read(rec)
	}
	return job.Finish()
}

func TestALoopThatStartsWithinAnotherIsToldWhole(t *testing.T) {
	const rounds = 3000
	deleting := "subnet:subnet-1\tstill has dependencies, will retry\nNot all resources deleted; waiting before reattempting deletion\n\tsubnet:subnet-1\n"
	progress := func(i int) string {
		return runtest.Lines("Progress Report for Ginkgo Process #1", "  Till opens (Spec Runtime: 1m0s)", fmt.Sprintf("    At [By Step] Waiting (Step Runtime: %ds)", i), "------------------------------")
	}
	log := strings.Repeat(deleting, 3) + progress(0) + strings.Repeat(deleting, 2) + "Deleted cluster: \"a\"\n" + runtest.Repeat(rounds-1, progress)
	loops := runtest.Fold(t, log).Loops
	if len(loops) != 2 || loops[1].Rounds != rounds {
		t.Errorf("got %d loops, of which the last has %d rounds", len(loops), loops[len(loops)-1].Rounds)
	}
}
