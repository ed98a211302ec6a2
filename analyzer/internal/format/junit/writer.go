package junit

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// batchBytes keeps go-junit's tree, some thirty times the size of its input, small.
const batchBytes = 32 << 10

// Attributes that carry through go-junit what it would lose. It returns them as Properties.
const (
	lineAttribute    = "line"
	retriedAttribute = "retried"
	ofSuiteAttribute = "of-suite"
)

type caseTag struct {
	suite, class, name, status string
	line                       int
	ofSuite                    bool
}

// A heldCase waits for its end tag, as only then is it known whether its texts are needed.
type heldCase struct {
	caseTag
	has                           [elementCount]bool
	failureType                   string
	message, body, stdout, stderr clip
}

func (c *heldCase) reset() {
	c.has, c.failureType = [elementCount]bool{}, ""
	for _, text := range [...]*clip{&c.message, &c.body, &c.stdout, &c.stderr} {
		text.reset()
	}
}

func (c *heldCase) failed() bool {
	return c.has[failureElement] || c.has[errorElement] || failingStatuses[strings.ToLower(c.status)] != ""
}

// A writer writes XML in the form that go-junit reads rightly, a batch at a time.
// Nested suites come out side by side: go-junit copies a text once for each
// level above it, and loses the order of cases among suites.
type writer struct {
	emit  func(batch []byte, names aliases)
	batch bytes.Buffer
	names aliases
	// suite names the open testsuite element. One is open unless the batch is empty.
	suite string
	texts budget

	// What has been offered, for the limits.
	suites, cases, failedTests, failedSteps int
}

// full means that reading on could add nothing but to a count that is incomplete anyway.
func (w *writer) full() bool { return w.cases > MaxCases && w.failedTests+w.failedSteps > MaxListed }

func (w *writer) writeSuite(name, failures, errors string) {
	if w.suites++; w.suites <= MaxSuites {
		w.startSuite(name)
		w.attribute("failures", failures)
		w.attribute("errors", errors)
		w.batch.WriteString(">")
	}
}

// writeEarlyEnd uses a testsuite element of its own, as properties make go-junit forget the attributes.
func (w *writer) writeEarlyEnd(suite string, reason []Line) {
	if w.suites++; w.suites <= MaxSuites {
		w.startSuite(suite)
		fmt.Fprintf(&w.batch, `><properties><property name="%s" value="%s"/></properties>`, earlyEndProperty, numbered(reason))
	}
}

// startSuite leaves the start tag unfinished.
func (w *writer) startSuite(name string) {
	if w.batch.Len() >= batchBytes {
		w.flush()
	} else if w.batch.Len() > 0 {
		w.batch.WriteString("</testsuite>")
	}
	w.suite = name
	w.batch.WriteString("<testsuite")
	w.attribute("name", w.names.shorten(name))
}

func (w *writer) writeCase(c *heldCase) {
	if w.cases++; w.cases > MaxCases && !c.failed() {
		return
	}
	if w.batch.Len() == 0 || w.batch.Len() >= batchBytes || w.suite != c.suite {
		w.startSuite(c.suite)
		w.batch.WriteString(">")
	}
	w.batch.WriteString("<testcase")
	if c.ofSuite {
		w.attribute("name", w.names.shorten(c.name))
	} else {
		w.attribute("name", c.name)
	}
	w.attribute("classname", c.class)
	w.attribute("status", c.status)
	w.attribute(lineAttribute, strconv.Itoa(c.line))
	if c.ofSuite {
		w.attribute(ofSuiteAttribute, "true")
	}
	// Ginkgo reports a retried spec once; only its timeline tells of the earlier attempts.
	if c.has[retryElement] || (c.status == string(Passed) && bytes.Contains(c.stderr.text, []byte("Attempt #1 Failed."))) {
		w.attribute(retriedAttribute, "true")
	}
	w.batch.WriteString(">")
	// go-junit ignores the status attribute, and goes by the last result element.
	if c.has[skippedElement] || slices.Contains(skippedStatuses, strings.ToLower(c.status)) {
		w.batch.WriteString("<skipped/>")
	}
	if c.failed() {
		w.writeFailure(c)
	}
	w.batch.WriteString("</testcase>")
}

func (w *writer) writeFailure(c *heldCase) {
	tag, count := "failure", &w.failedTests
	if c.has[errorElement] && !c.has[failureElement] {
		tag = "error"
	}
	if isStep(c.suite, c.class) {
		count = &w.failedSteps
	}
	if *count++; *count > MaxListed {
		fmt.Fprintf(&w.batch, "<%s/>", tag)
		return
	}
	texts := w.texts.decode(&c.message, &c.body, &c.stdout, &c.stderr)
	fmt.Fprintf(&w.batch, `<%s type="%s" message="%s">%s</%[1]s>`, tag, escaper.Replace(c.failureType), numbered(texts[0]), numbered(texts[1]))
	fmt.Fprintf(&w.batch, "<system-out>%s</system-out><system-err>%s</system-err>", numbered(texts[2]), numbered(texts[3]))
}

func (w *writer) attribute(name, value string) {
	if value != "" {
		w.batch.WriteString(" " + name + `="`)
		_, _ = escaper.WriteString(&w.batch, value)
		w.batch.WriteString(`"`)
	}
}

func (w *writer) flush() {
	if w.batch.Len() > 0 {
		w.batch.WriteString("</testsuite>")
		w.emit(w.batch.Bytes(), w.names)
		w.batch.Reset()
		w.names = aliases{}
	}
}

// escaper is for text that has been through unescape and redact, which leave no character that XML forbids.
var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&#34;")

// numbered writes each line as "12:text", since go-junit knows no line numbers.
func numbered(lines []Line) []byte {
	var text []byte
	for _, line := range lines {
		text = fmt.Appendf(text, "%d:%s\n", line.Number, escaper.Replace(line.Text))
	}
	return text
}
