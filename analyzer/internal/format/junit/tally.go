package junit

import (
	"bytes"
	"encoding/xml"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"

	gojunit "github.com/joshdk/go-junit"
)

// batchBytes keeps go-junit's tree, some thirty times the size of its input, small.
const batchBytes = 32 << 10

// A rawCase is a case as the guard found it.
type rawCase struct {
	Case
	// status is the attribute, which few writers set.
	status, failureType string
	has                 [elementCount]bool
	ofSuite, listed     bool
}

var failingStatuses = map[string]Status{
	"failed": Failed, "failure": Failed, "fail": Failed, "error": Error, "errored": Error,
	"timedout": TimedOut, "timeout": TimedOut, "panicked": Panicked, "panic": Panicked,
	"interrupted": Interrupted, "aborted": Aborted,
}

var skippedStatuses = []string{"skipped", "pending", "disabled", "notrun"}

func (c *rawCase) failed() bool {
	return c.has[failureElement] || c.has[errorElement] || failingStatuses[strings.ToLower(c.status)] != ""
}

// isStep recognises the cases of kubetest2, and of kubetest, whose suite may have no name.
func (c *rawCase) isStep() bool {
	return c.Suite == "kubetest2" || c.Suite == "kubetest" || c.Class == "kubetest2" || c.Class == "e2e.go"
}

// writeTo writes the case in a form that go-junit reads rightly. It goes by the
// last result element, and by no status attribute.
func (c *rawCase) writeTo(out *bytes.Buffer) {
	out.WriteString(`<testcase name="`)
	_ = xml.EscapeText(out, []byte(c.Name))
	out.WriteString(`" classname="`)
	_ = xml.EscapeText(out, []byte(c.Class))
	out.WriteString(`">`)
	if c.has[skippedElement] || slices.Contains(skippedStatuses, strings.ToLower(c.status)) {
		out.WriteString("<skipped/>")
	}
	if c.has[errorElement] {
		out.WriteString("<error/>")
	}
	if c.has[failureElement] || (c.failed() && !c.has[errorElement]) {
		out.WriteString("<failure/>")
	}
	out.WriteString("</testcase>")
}

// exactStatus tells a timeout or a panic from other failures, by Ginkgo v2's status or v1's type.
func (c *rawCase) exactStatus(result gojunit.Status) Status {
	for _, word := range []string{c.status, c.failureType} {
		if status := failingStatuses[strings.ToLower(word)]; c.failed() && status != "" && status != Failed && status != Error {
			return status
		}
	}
	return Status(result)
}

// attempts counts the results under one name.
type attempts struct{ passed, failed int32 }

func (a attempts) flaky() bool { return a.passed > 0 && a.failed > 0 }

// A tally puts cases through go-junit, and adds up the results.
type tally struct {
	file  File
	flaw  flaw
	texts budget

	batch   bytes.Buffer
	pending []*rawCase

	cases, failures, listedFailures, listedSteps int

	// byName is keyed by a hash, as the names of all passing tests would be too much to keep.
	byName map[uint64]attempts
	seed   maphash.Seed
}

func newTally() *tally { return &tally{byName: map[uint64]attempts{}, seed: maphash.MakeSeed()} }

// full means that reading on could add nothing but to a count that is incomplete anyway.
func (t *tally) full() bool { return t.cases > MaxCases && t.failures > MaxListed }

func (t *tally) add(c *rawCase, texts [4]*clip) {
	failed := c.failed()
	if t.cases++; t.cases > MaxCases {
		t.flaw = tooManyCases
		if !failed {
			return
		}
	}
	if failed {
		t.failures++
	}
	if c.listed = t.list(c); c.listed && failed {
		lines := t.texts.decode(texts[:]...)
		c.Message, c.Body, c.Output = lines[0], lines[1], slices.Concat(lines[2], lines[3])
	}
	c.writeTo(&t.batch)
	t.pending = append(t.pending, c)
	if t.batch.Len() >= batchBytes {
		t.flush()
	}
}

// list claims a place in File.Steps or File.Failed.
func (t *tally) list(c *rawCase) bool {
	listed := &t.listedSteps
	if !c.isStep() {
		listed = &t.listedFailures
		if !c.failed() {
			return false
		}
	}
	if *listed++; *listed > MaxListed && c.failed() {
		t.flaw = max(t.flaw, tooManyFailures)
	}
	return *listed <= MaxListed
}

func (t *tally) flush() {
	suites, err := gojunit.Ingest(slices.Concat([]byte("<testsuite>"), t.batch.Bytes(), []byte("</testsuite>")))
	if err != nil {
		t.flaw = max(t.flaw, malformed)
	}
	for _, suite := range suites {
		for i, test := range suite.Tests {
			t.count(t.pending[i], test)
		}
	}
	t.batch.Reset()
	t.pending = t.pending[:0]
}

func (t *tally) count(c *rawCase, test gojunit.Test) {
	c.Name, c.Class, c.Status = test.Name, test.Classname, c.exactStatus(test.Status)
	switch {
	case c.isStep():
		if c.listed {
			t.file.Steps = append(t.file.Steps, c.Case)
		}
	case c.Status == Skipped:
		t.file.Tests.Skipped++
	case c.Status == Passed && c.has[retryElement]:
		t.file.Tests.Flaky++
	case c.Status == Passed:
		t.file.Tests.Passed++
		t.attempt(c, attempts{passed: 1})
	default:
		t.file.Tests.Failed++
		t.attempt(c, attempts{failed: 1})
		if c.listed {
			t.file.Failed = append(t.file.Failed, c.Case)
		}
	}
}

// Ginkgo runs these once in every process, so a pass beside a failure is no retry.
var suiteNode = regexp.MustCompile(`^(\[((Synchronized|Report)?(Before|After)Suite|DeferCleanup \(Suite\))\]|(Before|After)Suite$)`)

func (t *tally) attempt(c *rawCase, result attempts) {
	if c.ofSuite || c.Name == "" || (strings.Contains(c.Name, "Suite") && suiteNode.MatchString(c.Name)) {
		return
	}
	key := t.key(c.Case)
	earlier := t.byName[key]
	t.byName[key] = attempts{earlier.passed + result.passed, earlier.failed + result.failed}
}

func (t *tally) key(c Case) uint64 {
	return maphash.Comparable(t.seed, [...]string{c.Suite, c.Class, c.Name})
}

func (t *tally) result() (*File, flaw) {
	t.flush()
	file := File{Tests: t.file.Tests, Steps: t.file.Steps}
	for _, a := range t.byName {
		if a.flaky() {
			file.Tests.Passed -= int(a.passed)
			file.Tests.Failed -= int(a.failed)
			file.Tests.Flaky++
		}
	}
	for _, c := range t.file.Failed {
		if t.byName[t.key(c)].flaky() {
			file.Flaky = append(file.Flaky, c)
		} else {
			file.Failed = append(file.Failed, c)
		}
	}
	return &file, t.flaw
}
