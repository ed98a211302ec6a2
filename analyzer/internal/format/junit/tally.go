package junit

import (
	"errors"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	gojunit "github.com/joshdk/go-junit"

	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

const (
	// ownSuite is the suite in which leadline writes its diagnosis.
	ownSuite = "leadline"
	// earlyEndProperty is Ginkgo's reason for failing a suite as a whole, such as "Suite Timeout Elapsed".
	earlyEndProperty = "SpecialSuiteFailureReason"
)

var failingStatuses = map[string]Status{
	"failed": Failed, "failure": Failed, "fail": Failed, "error": Error, "errored": Error,
	"timedout": TimedOut, "timeout": TimedOut, "panicked": Panicked, "panic": Panicked,
	"interrupted": Interrupted, "aborted": Aborted,
}

var skippedStatuses = []string{"skipped", "pending", "disabled", "notrun"}

// isStep recognises the cases of kubetest2, and of kubetest, whose suite may have no name.
func isStep(suite, class string) bool {
	return suite == "kubetest2" || suite == "kubetest" || class == "kubetest2" || class == "e2e.go"
}

// attempts counts the results under one name.
type attempts struct{ passed, failed int32 }

func (a attempts) flaky() bool { return a.passed > 0 && a.failed > 0 }

// A tally adds up the suites that go-junit read. It sees nothing else of the file.
type tally struct {
	file File
	flaw flaw

	sawFailure, claimsFailure bool
	earlyEnd                  *Case

	// byName is keyed by a hash, as the names of all passing tests would be too much to keep.
	byName map[uint64]attempts
	seed   maphash.Seed
}

func newTally() *tally { return &tally{byName: map[uint64]attempts{}, seed: maphash.MakeSeed()} }

func (t *tally) addSuite(suite gojunit.Suite) {
	if suite.Name == ownSuite {
		return
	}
	t.sawFailure = t.sawFailure || suite.Totals.Failed+suite.Totals.Error > 0
	t.claimsFailure = t.claimsFailure || strings.ContainsAny(suite.Properties["failures"]+suite.Properties["errors"], "123456789")
	if reason := unnumbered(suite.Properties[earlyEndProperty]); len(reason) > 0 {
		t.earlyEnd = endedEarly(suite.Name, reason)
	}
	for _, test := range suite.Tests {
		t.addTest(suite.Name, test)
	}
}

func endedEarly(suite string, reason []Line) *Case {
	says := func(word string) bool {
		return slices.ContainsFunc(reason, func(line Line) bool { return strings.Contains(line.Text, word) })
	}
	status := Failed
	if says("Timeout") {
		status = TimedOut
	} else if says("Interrupted") {
		status = Interrupted
	}
	return &Case{Suite: suite, Name: suite, Status: status, Line: reason[0].Number, Message: reason}
}

func (t *tally) addTest(suite string, test gojunit.Test) {
	switch {
	case isStep(suite, test.Classname):
		t.list(&t.file.Steps, suite, test)
	case test.Status == gojunit.StatusSkipped:
		t.file.Tests.Skipped++
	case test.Status == gojunit.StatusPassed && test.Properties[retriedAttribute] != "":
		t.file.Tests.Flaky++
	case test.Status == gojunit.StatusPassed:
		t.file.Tests.Passed++
		t.attempt(suite, test, attempts{passed: 1})
	default:
		t.file.Tests.Failed++
		t.attempt(suite, test, attempts{failed: 1})
		t.list(&t.file.Failed, suite, test)
	}
}

func (t *tally) list(cases *[]Case, suite string, test gojunit.Test) {
	if len(*cases) < MaxListed {
		*cases = append(*cases, newCase(suite, test))
	} else if test.Error != nil {
		t.flaw = max(t.flaw, tooManyFailures)
	}
}

func newCase(suite string, test gojunit.Test) Case {
	c := Case{Suite: suite, Class: test.Classname, Name: test.Name, Status: Status(test.Status), Line: lineNumber(test.Properties[lineAttribute])}
	failure, failed := errors.AsType[gojunit.Error](test.Error)
	if !failed {
		return c
	}
	c.Message, c.Body = unnumbered(failure.Message), unnumbered(failure.Body)
	c.Output = slices.Concat(unnumbered(test.SystemOut), unnumbered(test.SystemErr))
	// Ginkgo v2's status, or v1's type, tells a timeout or a panic from other failures.
	for _, word := range []string{test.Properties["status"], failure.Type} {
		if status := failingStatuses[strings.ToLower(word)]; status != "" && status != Failed && status != Error {
			c.Status = status
			break
		}
	}
	return c
}

// unnumbered reads what numbered wrote.
func unnumbered(text string) []Line {
	var lines []Line
	for line := range strings.Lines(text) {
		number, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ":")
		lines = append(lines, Line{lineNumber(number), rest})
	}
	return lines
}

func lineNumber(digits string) int {
	number, _ := strconv.Atoi(digits) // The writer's own, so never malformed.
	return number
}

// Ginkgo runs these once in every process, so a pass beside a failure is no retry.
var suiteNode = pattern.New(`^(\[((Synchronized|Report)?(Before|After)Suite|DeferCleanup \(Suite\))\]|(Before|After)Suite$)`)

func (t *tally) attempt(suite string, test gojunit.Test, result attempts) {
	if test.Properties[ofSuiteAttribute] != "" || test.Name == "" || (strings.Contains(test.Name, "Suite") && suiteNode.MatchString(test.Name)) {
		return
	}
	key := t.key(suite, test.Classname, test.Name)
	earlier := t.byName[key]
	t.byName[key] = attempts{earlier.passed + result.passed, earlier.failed + result.failed}
}

func (t *tally) key(suite, class, name string) uint64 {
	return maphash.Comparable(t.seed, [...]string{suite, class, name})
}

func (t *tally) result() (*File, flaw) {
	file := File{Tests: t.file.Tests, Steps: t.file.Steps}
	for _, a := range t.byName {
		if a.flaky() {
			file.Tests.Passed -= int(a.passed)
			file.Tests.Failed -= int(a.failed)
			file.Tests.Flaky++
		}
	}
	for _, c := range t.file.Failed {
		if t.byName[t.key(c.Suite, c.Class, c.Name)].flaky() {
			file.Flaky = append(file.Flaky, c)
		} else {
			file.Failed = append(file.Failed, c)
		}
	}
	switch {
	case t.sawFailure:
	case t.earlyEnd != nil:
		file.Failed = append(file.Failed, *t.earlyEnd)
	case t.claimsFailure:
		return &file, max(t.flaw, unlistedFailures)
	}
	return &file, t.flaw
}
