package junit

import "io"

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

var elements = map[string]element{
	"testsuites": suitesElement, "testsuite": suiteElement, "testcase": caseElement, "property": propertyElement,
	"failure": failureElement, "error": errorElement, "skipped": skippedElement,
	"flakyFailure": retryElement, "flakyError": retryElement, "rerunFailure": retryElement, "rerunError": retryElement,
	"system-out": stdoutElement, "system-err": stderrElement,
}

// A frame is an open element.
type frame struct {
	element element
	suite   string
	// inRetry is set within a failed attempt, whose result and output are not the case's.
	inRetry bool
	// text is where the element's text goes, if anywhere.
	text *clip
}

// A guard pairs up the tags of a file, and copies what go-junit needs to a writer.
type guard struct {
	lex   *lexer
	out   *writer
	stack []frame
	// open counts the frames of each element, so that a stray end tag needs no search.
	open [elementCount]int
	flaw flaw

	// The short attributes of the tag being read.
	name, class, status, kind, value, failures, errors clip

	// held is the open testcase element, and heldAt its place in the stack, or zero.
	held   heldCase
	heldAt int

	sawJUnit bool
}

// repair gives emit the file as small, well-formed documents. It returns the
// file's worst flaw, and why reading stopped.
func repair(r io.Reader, emit func(batch []byte, names aliases)) (flaw, error) {
	g := &guard{lex: newLexer(r), out: &writer{emit: emit}, stack: []frame{{}}}
	if g.lex.skipSpace(); len(g.lex.window()) == 0 {
		return empty, g.lex.err
	}
	for g.flaw != tooDeep && !g.out.full() && g.lex.escaped("<", g.top().text) {
		if !g.markup() {
			g.note(cutOff)
		}
	}
	if g.heldAt > 0 {
		g.note(cutOffInCase)
	}
	g.unwind(1, cutOff)
	g.out.flush()
	if g.out.cases > MaxCases {
		g.note(tooManyCases)
	}
	if g.out.suites > MaxSuites {
		g.note(tooManySuites)
	}
	if !g.sawJUnit {
		g.note(notJUnit)
	}
	if g.lex.controlCodes {
		g.note(controlCodes)
	}
	return g.flaw, g.lex.err
}

func (g *guard) top() frame { return g.stack[len(g.stack)-1] }

func (g *guard) note(f flaw) { g.flaw = max(g.flaw, f) }

// markup reads what follows a "<", and says whether it was complete.
func (g *guard) markup() bool {
	switch lex := g.lex; {
	case lex.atName():
		return g.startTag()
	case lex.take("/"):
		closed := elements[string(lex.name())]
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
	line, opened := g.lex.line, elements[string(g.lex.name())]
	f := frame{element: opened, suite: g.top().suite}
	if opened == caseElement && g.heldAt > 0 {
		g.unwind(g.heldAt, malformed)
	}
	f.inRetry = g.top().inRetry
	failure := !f.inRetry && (opened == failureElement || opened == errorElement) && (g.heldAt > 0 || g.top().element == suiteElement)
	selfClosing, complete := g.readAttributes(failure)
	// Half a failure's tag still says that the case failed.
	if !complete && !failure {
		return false
	}
	if len(g.stack) > MaxDepth {
		g.note(tooDeep)
		return true
	}
	if failure && g.heldAt == 0 {
		// go-junit ignores the error of a suite as a whole, so it gets a case.
		g.hold(caseTag{suite: f.suite, name: f.suite, line: line, ofSuite: true})
	}
	if !f.inRetry {
		g.enter(&f, line)
	}
	g.stack = append(g.stack, f)
	g.open[opened]++
	if selfClosing {
		g.endTag(opened)
	}
	return complete
}

func (g *guard) readAttributes(ofFailure bool) (selfClosing, complete bool) {
	for _, attribute := range [...]*clip{&g.name, &g.class, &g.status, &g.kind, &g.value, &g.failures, &g.errors} {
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
		case "failures":
			return &g.failures
		case "errors":
			return &g.errors
		case "message":
			if ofFailure {
				return g.held.message.onNewLine()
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
		g.sawJUnit, f.suite = true, g.name.value()
		g.out.writeSuite(f.suite, g.failures.value(), g.errors.value())
	case caseElement:
		g.sawJUnit = true
		g.hold(caseTag{suite: f.suite, class: g.class.value(), name: g.name.value(), status: g.status.value(), line: line})
	case propertyElement:
		if string(g.name.text) == earlyEndProperty && len(g.value.text) > 0 {
			g.out.writeEarlyEnd(f.suite, g.value.lines(maxName))
		}
	default:
		if g.heldAt > 0 {
			g.enterChild(f)
		}
	}
}

func (g *guard) hold(tag caseTag) { g.held.caseTag, g.heldAt = tag, len(g.stack) }

// enterChild joins the texts of like elements, of which go-junit would keep only the last.
func (g *guard) enterChild(f *frame) {
	g.held.has[f.element] = true
	switch f.element {
	case failureElement, errorElement:
		g.held.failureType, f.text = g.kind.value(), g.held.body.onNewLine()
	case stdoutElement:
		f.text = g.held.stdout.onNewLine()
	case stderrElement:
		f.text = g.held.stderr.onNewLine()
	case retryElement:
		f.inRetry = true
	default:
		f.text = g.top().text
	}
}

func (g *guard) endTag(closed element) {
	if g.open[closed] == 0 {
		g.note(malformed)
		return
	}
	for g.top().element != closed {
		g.unwind(len(g.stack)-1, malformed)
	}
	g.pop(true)
}

// unwind ends the elements that were left open, from this place in the stack on.
func (g *guard) unwind(from int, why flaw) {
	for len(g.stack) > from {
		g.note(why)
		g.pop(false)
	}
}

func (g *guard) pop(closed bool) {
	g.open[g.top().element]--
	g.stack = g.stack[:len(g.stack)-1]
	if len(g.stack) != g.heldAt {
		return
	}
	// An unfinished case would read as passed, though the rest of it might have said otherwise.
	if closed || g.held.failed() {
		g.out.writeCase(&g.held)
	}
	g.held.reset()
	g.heldAt = 0
}
