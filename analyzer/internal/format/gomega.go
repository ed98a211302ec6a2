package format

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

const (
	// maxMessageLines and maxMessageBytes hold a Deployment with its managed fields. Past them the middle is dropped.
	maxMessageLines = 3000
	maxMessageBytes = 256 << 10
	// maxClaim is what is kept of a message once its dumps are gone.
	maxClaim = 12 << 10
)

// message gathers the lines of a test's failure.
type message struct {
	lines []logline.Line
	bytes int
	// indent is that of the first line. valued means that a dumped value has begun, and complete that nothing more belongs.
	indent           int
	valued, complete bool
	// dumpFirst and dumpLast are the records of a dumped object.
	dumpFirst, dumpLast int
	dumping             bool
	// place is where in the source the test failed.
	place string
	stack logline.Stack
	// caller is the line of the trace that names the function which failed.
	caller logline.Line
}

func (m *message) readTrace(rec *logline.Record, artifact string) {
	if m.stack.Read(rec.Msg); m.caller.Text == "" && m.stack.Frame.Function != "" {
		m.caller = rec.Keep(artifact)
	}
}

func opensGomega(rec *logline.Record) bool {
	// Prow's page runs a description and its error together.
	if rec.Seq < logline.ShortText && rec.Level == logline.Plain && holdsValue(rec.Msg) && errorFrame.Match(rec.Msg) {
		return true
	}
	switch rec.Msg[0] {
	case 'T', 'F':
		return (rec.Starts("Timed out after ") || rec.Starts("Failed after ")) && waitOpening.Match(rec.Msg)
	case '{':
		at := waitOpening.FindIndex(rec.Msg[:min(len(rec.Msg), 40)])
		return at != nil && at[0] <= len("{ ")
	case 'U':
		return rec.Starts("Unexpected error:") && (len(rec.Msg) == len("Unexpected error:") || holdsValue(rec.Msg))
	case 'E':
		return string(rec.Word) == "Expected" && (len(rec.Rest) == 0 || rec.Rest[0] == '<') || rec.Starts("Expected success, but") || rec.Starts("Expected error:")
	}
	return false
}

// holdsValue reports whether text has a value as Gomega prints it: <type>: value.
func holdsValue(text []byte) bool {
	return (starts(text, "<") || has(text, " <")) && has(text, ">:")
}

// continues says whether rec is more of a message that has no Ginkgo round it.
func (m *message) continues(rec *logline.Record) bool {
	const longestDescription = 12
	switch {
	case m.place == "" && sourcePosition(rec.Word) == 1 && len(rec.Rest) == 0 && logline.IsDigit(rec.Word[len(rec.Word)-1]):
		return true // Ginkgo v1 gives the place last
	case m.complete || rec.Level != logline.Plain || rec.Starts("Timed out after ") || rec.Starts("[FAILED]") || rec.Starts("In ["):
		return false
	case rec.Pasted:
		return !m.valued || rec.Line == m.lines[len(m.lines)-1].Number
	case !m.valued:
		return m.dumping || rec.Starts("Expected") || rec.Starts("<") || len(m.lines) < longestDescription || m.dumpLast > 0
	}
	return rec.Indent > m.indent || rec.Starts("to ") || rec.Starts("not to ") || rec.Starts("occurred")
}

func (m *message) add(rec *logline.Record, artifact string) {
	text, located := withoutLocation(rec.Msg)
	if located && len(text) == 0 {
		m.place = string(rec.Msg)
		return
	}
	m.valued = m.valued || holdsValue(rec.Msg)
	m.complete = m.complete || m.valued && (ends(rec.Msg, "occurred") && !has(rec.Msg, "error occurred") || ends(rec.Msg, "to be true") || ends(rec.Msg, "to be false"))
	if m.dumpLast == 0 && !m.valued && (string(rec.Msg) == "{" || rec.Starts(`{ "`)) {
		m.dumping, m.dumpFirst = true, rec.Seq
	}
	if m.dumping = m.dumping && !rec.Starts("Expected"); m.dumping {
		m.dumpLast = rec.Seq
	}
	m.lines = append(m.lines, logline.Line{Artifact: artifact, Number: rec.Line, Part: rec.Part, Text: string(rec.Msg)})
	if m.bytes += len(rec.Msg); (len(m.lines) > maxMessageLines || m.bytes > maxMessageBytes) && len(m.lines) > 3 {
		from, to := len(m.lines)/4+1, len(m.lines)*3/4
		for _, line := range m.lines[from:to] {
			m.bytes -= len(line.Text)
		}
		m.lines = slices.Delete(m.lines, from, to)
	}
}

var (
	waitOpening = pattern.New(`(?:Timed out|Failed) after (\d+)\.\d+s\.`)
	// <*errors.withStack | 0xc000a41b30>: and <errors.aggregate | len:2, cap:2>: and <context.deadlineExceededError>:
	errorTag = pattern.New(`<\*?[\w.]+(?: \\?\| [^<>]{1,40})>: ?|<\*?[\w.]*[eE]rr\w*(?:\.\w+)?>: ?`)
	// The struct that repeats an error's text opens with a field or another tag.
	errorStruct = pattern.New(`(?:^| )(\{ ?(?:\w+: |\})|\[ ?[<{])`)
	comparison  = pattern.New(`Expected <[^<>]*>:`)
	preamble    = pattern.New(`^(?:\{ ?)?(?:\[[A-Z]+\] )?(?:\w{3} +\d+ [\d:.]+: )?(?:FAIL: )?`)
	// What Gomega and Ginkgo put round every error, and Prow's page round every message.
	framing = pattern.OneOf("", "", `Unexpected error: `, `Expected success, but got an error: `, `Expected error: `, `Test Panicked `,
		` (?:not to have )?occurred(?: \S+\.go:\d+)?$`, `The function passed to \w+ (?:failed at \S+ with|returned the following error): `,
		`Error: Unexpected non-nil/non-zero argument at index \d+: `)
	errorFrame = pattern.New(`(?:[uU]nexpected|Expected|got an|the following) error:`)
	truncation = pattern.New(`Gomega truncated this representation.*?(?:#adjusting-output|$)`)
)

// explain fills in what the message says. It works on the joined text, so it does not matter where the lines broke.
func (m *message) explain(test *fold.Test, b *fold.Builder) {
	test.Place = cmp.Or(m.place, m.stack.Frame.Place)
	if strings.HasPrefix(m.stack.Frame.Function, "Wait") && test.Doing.Text == "" {
		test.Doing = m.caller
	}
	text := logline.Join(m.lines...)
	text = text.Without(0, len(preamble.FindString(text.Text)))
	if at := truncation.FindStringIndex(text.Text); at != nil {
		text = text.Without(at[0], at[1])
	}
	if wait := waitOpening.FindStringSubmatch(text.Text); wait != nil && strings.HasPrefix(wait[0], "Timed") {
		test.Waited, _ = strconv.Atoi(wait[1])
	}
	text = takeObjectDump(text, test)
	if test.Wait = waitLoop(test, b); test.Wait != nil && m.dumpLast > 0 {
		b.FoldRange(m.dumpFirst, m.dumpLast, test.Wait)
	}
	if test.Erred = errorFrame.MatchString(text.Text); test.Ending == fold.Panicked || test.Ending == fold.Raced {
		test.Stack = m.stack
	}
	text = withoutFraming(withoutErrorStructs(text))
	test.Message = text.Without(min(len(text.Text), maxClaim), len(text.Text))
	test.Claim = len(test.Message.Text)
	if at := comparison.FindStringIndex(test.Message.Text); at != nil {
		test.Claim = at[0]
	}
	said := test.Message.Text
	if strings.Contains(said, "failed on Ginkgo parallel process") || strings.Contains(said, "Interrupted by Other Ginkgo Process") ||
		strings.Contains(said, "BeforeSuite on Node 1 failed") || strings.Contains(said, "Unable to run conformance tests") ||
		strings.HasSuffix(said, "[build failed]") || strings.HasSuffix(said, "[setup failed]") {
		test.Ending = fold.Bystander
	}
}

func withoutFraming(text logline.Passage) logline.Passage {
	const mostFrames = 6
	for _, at := range slices.Backward(framing.FindAllStringIndex(text.Text, mostFrames)) {
		if strings.HasSuffix(text.Text[:at[1]], "timeout occurred") && strings.HasPrefix(text.Text, "A ") {
			continue // Ginkgo's own sentence
		}
		// Its colon stays, to part a description from the error that follows.
		if at[0] > 0 && strings.HasSuffix(text.Text[:at[1]], "error: ") {
			at[1] -= len(": ")
		}
		if at[1]-at[0] < len(text.Text) {
			text = text.Without(at[0], at[1])
		}
	}
	return text
}

// withoutErrorStructs leaves an error's plain text, which Gomega puts before its struct or, in old versions, after.
func withoutErrorStructs(text logline.Passage) logline.Passage {
	const mostErrors = 6
	for range mostErrors {
		tag := errorTag.FindStringIndex(text.Text)
		if tag == nil || !strings.Contains(strings.ToLower(text.Text[max(tag[0]-40, 0):tag[1]]), "err") {
			break
		}
		if opening := errorStruct.FindStringSubmatchIndex(text.Text[tag[1]:]); opening != nil {
			from := tag[1] + opening[2]
			to := closing(text.Text, from)
			// Without plain text, the struct is all that there is.
			if from > tag[1] || len(strings.Fields(text.Text[to:])) > 1 && !strings.HasPrefix(text.Text[to:], " to ") {
				text = text.Without(from, to)
			} else if words := longestString(text.Text[from:to]); words != nil {
				text = text.Without(from+words[1], to).Without(from, from+words[0])
			}
		}
		text = text.Without(tag[0], tag[1])
	}
	return text
}

var errorString = pattern.New(`\b(?:msg|s|[mM]essage): "(.*?)(?:",(?: \w+:| ?\})|"\}|$)`)

// longestString returns the place of the longest message among an error's fields, or nil.
func longestString(fields string) (longest []int) {
	for _, match := range errorString.FindAllStringSubmatchIndex(fields, -1) {
		if longest == nil || match[3]-match[2] > longest[1]-longest[0] {
			longest = match[2:]
		}
	}
	return longest
}

// closing returns the end of the bracket that opens at text[from], or of the text if it was cut short.
func closing(text string, from int) int {
	depth := 0
	for i := from; i < len(text); i++ {
		switch text[i] {
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
