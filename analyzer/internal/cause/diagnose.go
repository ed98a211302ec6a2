package cause

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/order"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/analyzer/rules"
)

// Input is what was read of a run, before any lead is followed.
type Input struct {
	// Result is what Prow's files say.
	Result report.Result
	// Prow is a failure of Prow's own, or nil.
	Prow *ProwFailure
	// Log is nil if the run has no build log.
	Log *fold.Log
	// LogCutShort means that the log's end could not be read, and Incomplete that some file was not read whole.
	LogCutShort, Incomplete bool
	JUnit                   JUnit
	Rules                   *rules.Catalogue
}

// JUnit is what all of a run's JUnit files say.
type JUnit struct {
	Counts report.Tests
	Failed []*fold.Test
	// Flaky names the tests that failed and then passed.
	Flaky []string
	// FailedSteps are the failed phases of a kubetest runner.
	FailedSteps []*fold.Test
	// Sound means that there were results, and that none may be missing.
	Sound bool
}

// ProwFailure is a failure that Prow's own files explain.
type ProwFailure struct {
	Failure report.Failure
	// Reason is a few stable words, and Message the telling text.
	Reason, Message string
	// Interrupted means that the job was stopped from outside, so its log may show what had gone wrong before.
	Interrupted bool
}

// Diagnosis is a run's result and its cases.
type Diagnosis struct {
	Result report.Result
	Cases  []*Case
	in     Input
	judge  Judge
}

// Diagnose finds the symptoms of a run, and takes each as far as the log and JUnit allow.
func Diagnose(in Input) *Diagnosis {
	d := &Diagnosis{Result: in.Result, in: in, judge: Judge{Rules: in.Rules}}
	if in.Log == nil {
		d.in.Log = &fold.Log{}
	}
	decided := in.Result != report.ResultUnknown && in.Result != report.ResultRunning
	if !decided {
		d.Result = cmp.Or(d.resultFromLog(), in.Result)
	}
	// Until Prow uploads the log, the tests that have passed are only the first.
	if in.Result == report.ResultRunning && in.Log == nil && d.Result == report.ResultSuccess {
		d.Result = report.ResultRunning
	}
	if d.Result == report.ResultSuccess || d.Result == report.ResultRunning || in.Prow != nil && !in.Prow.Interrupted {
		return d
	}
	d.Cases = d.findCases(d.Result != report.ResultUnknown)
	if d.Result == report.ResultUnknown && len(d.Cases) > 0 && d.Cases[0].category != report.Unknown {
		d.Result = report.ResultFailure
	}
	return d
}

// resultFromLog stands in for Prow's files. Success needs evidence; it returns nothing if there is none either way.
func (d *Diagnosis) resultFromLog() report.Result {
	log := d.in.Log
	switch {
	case log.Cutoff != nil && log.Cutoff.Aborted:
		return report.ResultAborted
	case log.Cutoff != nil, log.Exit.Outcome == report.Failed:
		return report.ResultFailure
	case log.Exit.Outcome == report.Passed:
		return report.ResultSuccess
	case len(d.failedTests()) > 0, d.bystander() != nil, len(d.in.JUnit.FailedSteps) > 0, log.Verdict.Outcome == report.Failed, firstFailed(log) != nil:
		return report.ResultFailure
	case d.in.Incomplete, d.judge.fatalAfter(log, log.Verdict.Seq):
		return ""
	case log.Verdict.Outcome == report.Passed && !beganWorkAfter(log, log.Verdict.Line.Number), d.in.JUnit.Sound && d.in.JUnit.Counts.Passed > 0:
		return report.ResultSuccess
	}
	return ""
}

func beganWorkAfter(log *fold.Log, line int) bool {
	return slices.ContainsFunc(log.Steps, func(s *fold.Step) bool {
		return (s.Kind == fold.Work || s.Kind == fold.Suite) && s.FirstLine > line && s.Outcome != report.Passed
	})
}

// findCases returns the symptoms in the order in which they arose. failed says whether the run is known to have failed.
func (d *Diagnosis) findCases(failed bool) []*Case {
	log := d.in.Log
	var cases []*Case
	tests := d.failedTests()
	if step := firstFailed(log); step != nil && step.Kind != fold.Suite && step.Kind != fold.Teardown && failedBefore(step, tests) {
		// Beside failed tests, a step counts only if it says more than that they failed.
		if c := d.judge.stepCase(log, step, true); len(tests) == 0 || c.deepest().Class.Stated && c.deepest().Class.Counterpart != classify.Process {
			cases = append(cases, c)
		}
	}
	for _, test := range tests {
		cases = append(cases, d.judge.testCase(test, log))
	}
	if log.Cutoff != nil {
		return d.withCutoff(cases)
	}
	if len(cases) > 0 {
		return cases
	}
	if test := d.bystander(); test != nil {
		return []*Case{d.judge.testCase(test, log)}
	}
	c := d.judge.logCase(log, failed)
	if len(d.in.JUnit.FailedSteps) > 0 && (c == nil || c.category == report.Unknown) {
		if told := d.judge.runnerCase(d.in.JUnit.FailedSteps[0]); c == nil || told.category != report.Unknown {
			c = told
		}
	}
	if c == nil && failed && d.in.Prow == nil {
		c = blindCase(log)
	}
	if c == nil {
		return nil
	}
	return []*Case{c}
}

func failedBefore(step *fold.Step, tests []*fold.Test) bool {
	return !slices.ContainsFunc(tests, func(t *fold.Test) bool { return t.Seq > 0 && t.Seq < step.LastSeq && t.Runner != fold.GoTest })
}

// failedTests merges the log's failed tests with JUnit's. The log's come first, since its lines are the ones that Spyglass shows.
func (d *Diagnosis) failedTests() []*fold.Test {
	var tests []*fold.Test
	named := map[string]bool{}
	for _, name := range d.in.JUnit.Flaky {
		named[withoutLabels(name)] = true
	}
	for _, test := range slices.Concat(d.in.Log.Failed, d.in.JUnit.Failed) {
		if test.Ending != fold.Bystander && (test.Name == "" || !named[withoutLabels(test.Name)]) {
			named[withoutLabels(test.Name)] = true
			tests = append(tests, test)
		}
	}
	parents := parentsOf(tests)
	return slices.DeleteFunc(tests, func(t *fold.Test) bool { return parents[t.Name] })
}

// bystander returns a test that failed only because something else did, or nil. It is a symptom when nothing better is.
func (d *Diagnosis) bystander() *fold.Test {
	tests := slices.Concat(d.in.Log.Failed, d.in.JUnit.Failed)
	if i := slices.IndexFunc(tests, func(t *fold.Test) bool { return t.Ending == fold.Bystander }); i >= 0 {
		return tests[i]
	}
	return nil
}

// withoutLabels drops the labels that end a spec's name, which the log and JUnit do not always both give.
func withoutLabels(name string) string {
	for strings.HasSuffix(name, "]") && strings.LastIndex(name, " [") > 0 {
		name = name[:strings.LastIndex(name, " [")]
	}
	return name
}

// parentsOf names the Go tests that failed only because a subtest did.
func parentsOf(tests []*fold.Test) map[string]bool {
	parents := map[string]bool{}
	for _, test := range tests {
		for name := test.Name; test.Runner == fold.GoTest && strings.Contains(name, "/"); {
			name = name[:strings.LastIndexByte(name, '/')]
			parents[name] = true
		}
	}
	return parents
}

// Leads returns the cases whose leads are worth following, the most important first.
func (d *Diagnosis) Leads(limit int) []*Case {
	var cases []*Case
	for _, c := range d.Cases {
		if c.Lead != nil && !c.deepest().Class.Stated {
			cases = append(cases, c)
		}
	}
	slices.SortStableFunc(cases, func(a, b *Case) int { return order.TrueFirst(b.late, a.late) })
	return cases[:min(len(cases), limit)]
}
