package junit

import (
	"bytes"
	"io"
	"strings"
)

type element uint8

const (
	otherElement element = iota
	suitesElement
	suiteElement
	caseElement
	failureElement
	errorElement
	skippedElement
	// retryElement is a failed attempt, as Maven Surefire records it.
	retryElement
	stdoutElement
	stderrElement
	propertyElement
	elementCount
)

func elementNamed(name []byte) element {
	switch string(name) {
	case "testsuites":
		return suitesElement
	case "testsuite":
		return suiteElement
	case "testcase":
		return caseElement
	case "failure":
		return failureElement
	case "error":
		return errorElement
	case "skipped":
		return skippedElement
	case "flakyFailure", "flakyError", "rerunFailure", "rerunError":
		return retryElement
	case "system-out":
		return stdoutElement
	case "system-err":
		return stderrElement
	case "property":
		return propertyElement
	}
	return otherElement
}

// ownSuite is the suite in which leadline writes its diagnosis.
const ownSuite = "leadline"

// A frame is an open element.
type frame struct {
	element element
	suite   string
	// ignored is set within leadline's own suite, and within a failed attempt.
	ignored bool
	// text is where the element's text goes, if anywhere.
	text *clip
	// endsCase is set on the element that started the current case.
	endsCase bool
}

// A guard follows the elements of a file, and gathers one case at a time.
type guard struct {
	lex   *lexer
	stack []frame
	// open counts the frames of each element, so that an end tag needs no search.
	open  [elementCount]int
	tally *tally
	flaw  flaw

	// The short attributes of the tag being read.
	name, class, status, kind, value, failures clip

	current                       *rawCase
	message, body, stdout, stderr clip

	sawText, sawJUnit bool
	// claimsFailure is set by a suite whose own count of failures or errors is not zero.
	claimsFailure bool
	// earlyEnd is Ginkgo's reason for failing a suite as a whole, such as "Suite Timeout Elapsed".
	earlyEnd *Case
}

func newGuard(r io.Reader) *guard {
	g := &guard{lex: newLexer(r), stack: []frame{{}}, tally: newTally()}
	for _, attribute := range g.shortAttributes() {
		attribute.limit = maxName
	}
	for _, text := range g.texts() {
		text.limit = maxCaseText
	}
	return g
}

func (g *guard) shortAttributes() [6]*clip {
	return [...]*clip{&g.name, &g.class, &g.status, &g.kind, &g.value, &g.failures}
}

func (g *guard) texts() [4]*clip { return [...]*clip{&g.message, &g.body, &g.stdout, &g.stderr} }

func (g *guard) top() frame { return g.stack[len(g.stack)-1] }

func (g *guard) note(f flaw) { g.flaw = max(g.flaw, f) }

func (g *guard) run() {
	g.lex.skipSpace()
	g.sawText = len(g.lex.window()) > 0
	for g.flaw != tooDeep && !g.tally.full() && g.lex.escaped("<", g.top().text) {
		if !g.markup() {
			g.note(cutOff)
		}
	}
	if g.current != nil {
		g.note(cutOffInCase)
		g.abandonCase()
	} else if len(g.stack) > 1 {
		g.note(cutOff)
	}
}

// markup reads what follows a "<", and says whether it was complete.
func (g *guard) markup() bool {
	switch lex := g.lex; {
	case lex.atName():
		return g.startTag()
	case lex.take("/"):
		closed := elementNamed(lex.name())
		if !lex.until(">", discard) {
			return false
		}
		g.endTag(closed)
	case lex.take("![CDATA["):
		return lex.cdata(g.top().text)
	case lex.take("!--"):
		return lex.until("-->", discard)
	case lex.take("?"), lex.take("!"):
		return lex.until(">", discard)
	default:
		g.top().text.write([]byte("<"), lex.line)
		return len(lex.window()) > 0
	}
	return true
}

func (g *guard) startTag() bool {
	line, parent := g.lex.line, g.top()
	f := frame{element: elementNamed(g.lex.name()), suite: parent.suite, ignored: parent.ignored}
	if f.element == caseElement && g.open[caseElement] > 0 {
		g.note(malformed)
		g.unwind(caseElement)
		g.abandonCase()
		g.pop()
	}
	failure := !f.ignored && (f.element == failureElement || f.element == errorElement)
	if failure {
		g.startFailure(&f, line)
	}
	selfClosing, complete := g.readAttributes(f.element, failure && g.current != nil)
	if !complete {
		return false
	}
	if len(g.stack) > MaxDepth {
		g.note(tooDeep)
		return true
	}
	if !f.ignored {
		g.enter(&f, line)
	}
	g.stack = append(g.stack, f)
	g.open[f.element]++
	if selfClosing {
		g.endTag(f.element)
	}
	return true
}

// startFailure marks the case as failed at once, as the file may end within the tag.
func (g *guard) startFailure(f *frame, line int) {
	if g.current == nil && g.top().element == suiteElement {
		f.endsCase = true
		g.startCase(&rawCase{Case: Case{Suite: f.suite, Name: f.suite, Line: line}, ofSuite: true})
	}
	if g.current != nil {
		g.current.has[f.element] = true
		g.message.endLine()
		g.body.endLine()
		f.text = &g.body
	}
}

func (g *guard) readAttributes(of element, wantMessage bool) (selfClosing, complete bool) {
	if of == otherElement {
		return g.lex.attributes(func([]byte) *clip { return nil })
	}
	for _, attribute := range g.shortAttributes() {
		attribute.reset()
	}
	return g.lex.attributes(func(name []byte) *clip {
		switch string(name) {
		case "name":
			return &g.name
		case "classname":
			return &g.class
		case "status":
			return &g.status
		case "type":
			return &g.kind
		case "value":
			return &g.value
		case "failures", "errors":
			return &g.failures
		case "message":
			if wantMessage {
				return &g.message
			}
		}
		return nil
	})
}

func (g *guard) enter(f *frame, line int) {
	switch f.element {
	case suitesElement:
		g.sawJUnit = true
	case suiteElement:
		g.sawJUnit = true
		f.suite = g.name.value()
		f.ignored = f.suite == ownSuite
		g.claimsFailure = g.claimsFailure || (!f.ignored && bytes.ContainsAny(g.failures.text, "123456789"))
	case caseElement:
		g.sawJUnit, f.endsCase = true, true
		g.startCase(&rawCase{Case: Case{Suite: f.suite, Class: g.class.value(), Name: g.name.value(), Line: line}, status: g.status.value()})
	case propertyElement:
		if string(g.name.text) == "SpecialSuiteFailureReason" && len(g.value.text) > 0 {
			g.earlyEnd = endedEarly(f.suite, Line{line, g.value.value()})
		}
	default:
		if g.current != nil {
			g.enterWithinCase(f)
		}
	}
}

func endedEarly(suite string, reason Line) *Case {
	status := Failed
	if strings.Contains(reason.Text, "Timeout") {
		status = TimedOut
	} else if strings.Contains(reason.Text, "Interrupted") {
		status = Interrupted
	}
	return &Case{Suite: suite, Name: suite, Status: status, Line: reason.Number, Message: []Line{reason}}
}

func (g *guard) enterWithinCase(f *frame) {
	g.current.has[f.element] = true
	switch f.element {
	case failureElement, errorElement:
		g.current.failureType = strings.ToLower(g.kind.value())
	case retryElement:
		f.ignored = true
	case stdoutElement:
		f.text = &g.stdout
		f.text.endLine()
	case stderrElement:
		f.text = &g.stderr
		f.text.endLine()
	default:
		f.text = g.top().text
	}
}

func (g *guard) endTag(closed element) {
	if g.open[closed] == 0 {
		g.note(malformed)
		return
	}
	g.unwind(closed)
	if g.top().endsCase {
		g.endCase()
	}
	g.pop()
}

// unwind drops what was left open within the innermost such element.
func (g *guard) unwind(to element) {
	for g.top().element != to {
		g.note(malformed)
		if g.top().endsCase {
			g.abandonCase()
		}
		g.pop()
	}
}

func (g *guard) pop() {
	g.open[g.top().element]--
	g.stack = g.stack[:len(g.stack)-1]
}

func (g *guard) startCase(c *rawCase) {
	g.abandonCase()
	g.current = c
	for _, text := range g.texts() {
		text.reset()
	}
}

// abandonCase keeps an unfinished case only if it has failed: the rest of it might have said so.
func (g *guard) abandonCase() {
	if g.current != nil && g.current.failed() {
		g.endCase()
	}
	g.current = nil
}

func (g *guard) endCase() {
	if c := g.current; c != nil {
		// Ginkgo reports a retried spec once; only its timeline tells of the earlier attempts.
		c.has[retryElement] = c.has[retryElement] || (c.status == string(Passed) && bytes.Contains(g.stderr.text, []byte("Attempt #1 Failed.")))
		g.tally.add(c, g.texts())
	}
	g.current = nil
}

func (g *guard) result() *File {
	file, flaw := g.tally.result()
	g.note(flaw)
	switch {
	case !g.sawText:
		g.note(empty)
	case !g.sawJUnit:
		g.note(notJUnit)
	case g.lex.controlCodes:
		g.note(controlCodes)
	}
	switch {
	case g.tally.failures > 0:
	case g.earlyEnd != nil:
		file.Failed = append(file.Failed, *g.earlyEnd)
	case g.claimsFailure:
		g.note(unlistedFailures)
	}
	file.Damage, file.OverLimit = g.flaw.describe()
	return file
}
