package format

import (
	"bytes"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

// specPart is a part of a spec's block. A serial run prints the timeline before the header, a parallel run after the title.
type specPart int

const (
	inTimeline specPart = iota
	// inTitle follows a header such as "• [FAILED] [412.310 seconds]" or "• Failure [412.310 seconds]".
	inTitle
	beforeMessage
	// inSection lies between "Timeline >>" and "<< Timeline", or the like.
	inSection
	inMessage
	// inLooseMessage is a Gomega message with no Ginkgo round it, so only its shape says where it ends.
	inLooseMessage
	// afterMessage holds a panic's value, a stack trace, and failures of the clean-up.
	afterMessage
	inProgressReport
	inSummary
)

// spec reads the block of one spec, up to the next rule of dashes.
type spec struct {
	job *Job
	timeline
	started                int
	part, partBeforeReport specPart
	// quoting means that a progress report is repeating the spec's output.
	quoting bool
	// headed means that the block has had its header, whatever that said.
	headed, failed bool
	ending         fold.Ending
	title          []string
	node           string
	message        message
}

// nodeName finds where a spec failed, in its title or in "In [It] at:".
var nodeName = pattern.New(`\[(It|(?:Just|Synchronized|Report)?(?:Before|After)(?:Each|All|Suite)|DeferCleanup[^\]]*)\]`)

var endings = []struct {
	v2, v1 string
	ending fold.Ending
}{
	{"[FAILED]", "Failure ", fold.Asserted},
	{"[PANICKED]", "Panic ", fold.Panicked},
	{"[TIMEDOUT]", "Timeout ", fold.OutOfTime},
	{"[INTERRUPTED]", "Interrupted ", fold.Interrupted},
	{"[ABORTED]", "Aborted ", fold.Asserted},
}

// cutState reads the "[FAILED] " that starts a failure's message.
func cutState(msg []byte) (ending fold.Ending, rest []byte, found bool) {
	for i := 0; i < len(endings) && len(msg) > 1 && msg[0] == '['; i++ {
		if e := &endings[i]; msg[1] == e.v2[1] && starts(msg, e.v2) {
			return e.ending, bytes.TrimSpace(msg[len(e.v2):]), true
		}
	}
	return 0, msg, false
}

func isSpecHeader(rec *logline.Record) bool {
	return ends(rec.Msg, " seconds]") &&
		(rec.Starts("•") || rec.Starts("↺") || rec.Starts("[") || rec.Starts("S [") || rec.Starts("Failure [") || rec.Starts("Panic ["))
}

func (s *spec) read(rec *logline.Record, inSuite bool) fold.Use {
	// Prow's page puts a JUnit failure's attributes before its text: {MESSAGE failed [FAILED] MESSAGE
	if !inSuite && rec.Seq < logline.ShortText && has(rec.Msg, "failed [FAILED] ") {
		bare, at := *rec, bytes.Index(rec.Msg, []byte("failed [FAILED] "))
		bare.Msg = rec.Msg[at+len("failed "):]
		bare.Word, bare.Rest = logline.Field(bare.Msg)
		rec = &bare
		if s.part == inLooseMessage {
			s.part, s.message = inTimeline, message{}
		}
	}
	if s.part != inSection && s.part != inMessage && ends(rec.Msg, "]") && isSpecHeader(rec) {
		s.readHeader(rec)
		return fold.Spent
	}
	switch s.part {
	case inSummary:
		return fold.Spent
	case inTitle:
		if s.readTitle(rec) {
			return fold.Spent
		}
	case inMessage:
		s.readMessage(rec)
		return fold.Spent
	case inLooseMessage:
		if rec.Starts("Full Stack Trace") {
			s.readMessage(rec)
			return fold.Spent
		}
		if s.message.continues(rec) {
			s.message.add(rec, s.job.Artifact)
			return fold.Unread
		}
		s.endBlock(rec.Seq)
	case afterMessage:
		s.readAfterMessage(rec)
		return fold.Spent
	}
	return s.readBody(rec, inSuite)
}

func (s *spec) readHeader(rec *logline.Record) {
	if s.headed {
		s.endBlock(rec.Seq)
	}
	s.headed, s.part = true, inTimeline // with -vv, the timeline has given the message, and the block does not repeat it
	for _, e := range endings {
		if has(rec.Msg, e.v2) || has(rec.Msg, e.v1) {
			s.failed, s.ending, s.part = true, e.ending, inTitle
			return
		}
	}
}

// readTitle takes the texts of the spec and its containers, each of which is followed by its place in the source.
func (s *spec) readTitle(rec *logline.Record) bool {
	_, _, stated := cutState(rec.Msg)
	if stated || ends(rec.Msg, ">>") || opensGomega(rec) {
		s.part = beforeMessage
		return false
	}
	text, located := withoutLocation(rec.Msg)
	if len(text) > 0 {
		s.title = append(s.title, string(text))
	}
	const deepestContainer = 16
	if node := nodeName.FindSubmatch(text); node != nil && s.node == "" {
		s.node = string(node[1])
	}
	// A paste has lost the blank line that ends the title.
	if located && rec.Pasted && s.node != "" || len(s.title) > deepestContainer {
		s.part = beforeMessage
	}
	return true
}

// withoutLocation drops a file.go:12 from the end of a line.
func withoutLocation(msg []byte) (text []byte, located bool) {
	if len(msg) == 0 || !logline.IsDigit(msg[len(msg)-1]) {
		return msg, false
	}
	last := logline.WordStart(msg, len(msg))
	if sourcePosition(msg[last:]) != 1 {
		return msg, false
	}
	return bytes.TrimSpace(msg[:last]), true
}

func (s *spec) blank() {
	if s.part == inTitle && len(s.title) > 0 {
		s.part = beforeMessage
	}
}

// readBody reads the timeline, and looks for the start of the failure's message.
func (s *spec) readBody(rec *logline.Record, inSuite bool) fold.Use {
	if s.part == beforeMessage && ends(rec.Msg, ">>") {
		if s.carried && rec.Starts("Timeline") {
			s.reset()
		}
		s.part = inSection
		return fold.Spent
	}
	if s.part == inSection && rec.Starts("<< ") {
		s.part = beforeMessage
		return fold.Spent
	}
	if use := s.timeline.read(rec); use != fold.Unread && s.part != beforeMessage {
		if !inSuite && rec.Starts("STEP: ") {
			s.job.Announce(rec)
		}
		return use
	}
	switch {
	case s.part == inSection:
		return fold.Unread
	case s.part == beforeMessage:
	case rec.Msg[0] == '[':
		ending, _, stated := cutState(rec.Msg)
		if !stated {
			return fold.Foreign
		}
		if bySystemd := !inSuite && has(rec.Msg, "Failed to start "); bySystemd || s.headed || s.message.complete && inSuite {
			return fold.Unread
		}
		if s.message.complete {
			s.endBlock(rec.Seq) // another message in the same paste
		}
		s.ending = ending
	case !opensGomega(rec):
		return fold.Foreign
	case !inSuite && !s.job.goTest.active():
		s.openLoose(rec)
		return fold.Unread
	default:
		return fold.Unread
	}
	s.part, s.message = inMessage, message{}
	s.readMessage(rec)
	return fold.Spent
}

func (s *spec) openLoose(rec *logline.Record) {
	s.part, s.message = inLooseMessage, message{indent: rec.Indent}
	// An error's description stands before it, but a wait's after "Timed out".
	if before := s.job.Tail(); !waitOpening.Match(rec.Msg) && !has(rec.Msg, " error: ") && before.Text != "" && rec.Line-before.Number <= 1 {
		s.message.lines = append(s.message.lines, before)
	}
	s.message.add(rec, s.job.Artifact)
}

func (s *spec) readMessage(rec *logline.Record) {
	switch {
	case rec.Starts("In [") && has(rec.Msg, "] at: "):
		if node := nodeName.FindSubmatch(rec.Msg); node != nil {
			s.node = string(node[1])
		}
		s.noteFailure(rec)
		s.part, s.message.place = afterMessage, string(firstField(rec.Msg[bytes.Index(rec.Msg, []byte("] at: "))+len("] at: "):]))
	case rec.Starts("Full Stack Trace"):
		s.part, s.message.complete = afterMessage, true
	default:
		s.message.add(rec, s.job.Artifact)
	}
}

// readAfterMessage takes the value of a panic, which Ginkgo prints after its place.
func (s *spec) readAfterMessage(rec *logline.Record) {
	if s.ending == fold.Panicked && !s.message.complete && !rec.Starts("Full Stack Trace") {
		s.message.add(rec, s.job.Artifact)
	}
	s.message.complete = true
	s.message.readTrace(rec, s.job.Artifact)
	if !s.headed && (s.message.stack.Frame.Function == "" || s.message.stack.Done()) {
		s.part = inTimeline // with -vv, or in a paste
	}
}

// context returns a test with what the timeline says.
func (s *spec) context() *fold.Test {
	errors := slices.DeleteFunc(s.job.ErrorsSince(s.started), func(e *fold.Error) bool { return s.ended > 0 && e.Seq > s.ended })
	return &fold.Test{
		Ending: s.ending, Node: s.node, Namespace: s.namespace, Cluster: s.cluster, ControlPlane: s.controlPlane, FailedAt: s.failedAt,
		Doing: s.doing(s.node).line(s.job.Artifact), Errors: errors,
	}
}

// endBlock records the spec if it failed, and starts the next at record seq.
func (s *spec) endBlock(seq int) {
	loose := s.part == inLooseMessage
	if !s.headed && len(s.message.lines) == 0 && s.marked.Text != "" && s.job.ginkgo.ending {
		s.marked.Artifact = s.job.Artifact
		s.message.lines, s.message.place = []logline.Line{s.marked}, s.place // the text ends before the message
	}
	if s.failed || !s.headed && len(s.message.lines) > 0 && (!loose || s.message.valued || waitOpening.MatchString(s.message.lines[0].Text)) {
		test := s.context()
		test.Name, test.Seq = SpecName(strings.Join(s.title, " ")), seq
		if len(s.job.Failed) < fold.MaxFailed {
			s.message.explain(test, s.job.Builder)
		}
		s.job.AddFailed(test)
	}
	s.next(!s.headed && !loose)
	s.started, s.part, s.headed, s.failed, s.ending = seq, inTimeline, false, false, fold.Asserted
	s.title, s.node, s.message = s.title[:0], "", message{}
}

// SpecName is a spec's name without the node that failed, which Ginkgo's log and its JUnit put in different places.
func SpecName(title string) string {
	name := logline.Squeeze(nodeName.ReplaceAllString(title, " "))
	if name != "" && !strings.HasSuffix(name, "Suite") {
		return name
	}
	if node := nodeName.FindString(title); name == "" || strings.HasSuffix(node, "Suite]") {
		return node
	}
	return name
}
