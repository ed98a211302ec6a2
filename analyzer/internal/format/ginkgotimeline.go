package format

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// timeline follows what a spec says that it is doing:
//
//	STEP: Waiting for the workload nodes to exist @ 02/04/26 10:15:02.48
//	INFO: Creating namespace quick-start-68h2o8
//	[FAILED] in [It] - helpers.go:146 @ 02/04/26 10:20:02.481
type timeline struct {
	namespace, cluster, controlPlane string
	// latest is the last step before the failure. If pastWork, that is of the clean-up, and working is the last step before the clean-up.
	latest, working announcement
	pastWork        bool
	cleaningUp      bool
	hasFailed       bool
	// marked is the line that marks the failure, and place is where that says it happened.
	marked   logline.Line
	place    string
	failedAt logline.Time
	// ended is the record at which the spec failed or began to clean up, or 0.
	ended int
	// carried means that all this is from the block before, which had no header.
	// Some versions of Ginkgo put a rule between a spec's output and its header.
	carried bool
}

// announcement is a step's line, in a buffer that is reused because most specs pass.
type announcement struct {
	text         []byte
	number, part int
}

func (a *announcement) set(text []byte, rec *logline.Record) {
	const longest = 500
	a.text, a.number, a.part = append(a.text[:0], logline.Clip(text, longest)...), rec.Line, rec.Part
}

func (a *announcement) line(artifact string) logline.Line {
	return logline.Line{Artifact: artifact, Number: a.number, Part: a.part, Text: string(a.text)}
}

func (t *timeline) read(rec *logline.Record) fold.Use {
	switch rec.Msg[0] {
	case 'S':
		if step, found := rec.After("STEP: "); found {
			t.announce(rec, step)
			// Some providers log through steps.
			if bytes.IndexByte(step, '_') > 0 && has(step, "_FAILED") || starts(step, "Failed") || starts(step, "Error") {
				return fold.Checked
			}
			return fold.Spent
		}
	case 'I':
		if said, found := rec.After("INFO: "); found {
			t.inform(rec, said)
			return fold.Logged
		}
	case '[':
		return t.readBracketed(rec)
	case '/':
		if len(rec.Rest) == 0 && logline.IsDigit(rec.Word[len(rec.Word)-1]) {
			return fold.Spent // a place in the source
		}
	case '{':
		if rec.Starts(`{"msg":"`) && ends(rec.Msg, "}") && has(rec.Msg[max(len(rec.Msg)-80, 0):], `"completed":`) {
			return fold.Spent // Kubernetes' count of finished specs
		}
	case 'A':
		if rec.Starts("Attempt #") {
			t.cleaningUp, t.hasFailed, t.failedAt, t.ended = false, false, 0, 0
			return fold.Spent
		}
	}
	return fold.Unread
}

// readBracketed reads the line that marks a failure, and Ginkgo v1's announcements of each node.
func (t *timeline) readBracketed(rec *logline.Record) fold.Use {
	switch string(rec.Word) {
	case "[AfterEach]", "[JustAfterEach]":
		t.cleaningUp = true
		return fold.Spent
	case "[BeforeEach]", "[JustBeforeEach]", "[It]":
		return fold.Spent
	}
	if _, rest, stated := cutState(rec.Msg); stated && starts(rest, "in [") {
		t.noteFailure(rec)
		return fold.Spent
	}
	return fold.Unread
}

func (t *timeline) inform(rec *logline.Record, said []byte) {
	switch {
	case starts(said, "Waiting for "):
		t.announce(rec, said)
		t.awaited(said)
	case starts(said, "Creating "):
		t.created(said)
	}
}

// awaited takes names from "Waiting for the first control plane machine managed by ns/name to be provisioned" and its like.
func (t *timeline) awaited(said []byte) {
	if t.hasFailed || t.cleaningUp || bytes.IndexByte(said, '/') < 0 {
		return
	}
	if namespace, name, found := cut(between(said, " managed by ", " "), "/"); found {
		t.namespace, t.controlPlane = string(namespace), string(name)
	} else if namespace, name, found := cut(between(said, " of cluster ", " "), "/"); found {
		t.namespace, t.cluster = string(namespace), string(name)
	}
}

// created notes the namespace and the cluster of a Cluster API spec. Of several, the last before the failure counts.
func (t *timeline) created(said []byte) {
	if t.carried {
		t.reset()
	}
	if t.hasFailed || t.cleaningUp {
		return
	}
	if name, found := bytes.CutPrefix(said, []byte("Creating namespace ")); found {
		t.namespace = string(bytes.Trim(firstField(name), `"`))
	} else if has(said, `cluster with name "`) && !has(said, " kind ") {
		t.cluster = string(quoted(said))
	}
}

func (t *timeline) announce(rec *logline.Record, step []byte) {
	if t.carried {
		t.reset()
	}
	if starts(step, "Creating namespace ") {
		t.created(step)
	}
	if t.namespace == "" && starts(step, "Dumping all the Cluster API resources") {
		t.namespace = string(quoted(step))
	}
	if t.hasFailed {
		return
	}
	if t.cleaningUp = t.cleaningUp || startsCleanUp(step); t.cleaningUp {
		if t.ended = cmp.Or(t.ended, rec.Seq); !t.pastWork {
			t.working, t.latest = t.latest, t.working
		}
	}
	t.latest.set(rec.Msg, rec)
	t.pastWork = t.cleaningUp
}

// startsCleanUp matters for Ginkgo v1, which does not say when in its timeline a spec failed.
func startsCleanUp(step []byte) bool {
	return starts(step, "Dumping ") || starts(step, "Destroying namespace") || starts(step, "Collecting events") ||
		starts(step, "PASSED!") || starts(step, "FAILED!") || starts(step, "Tearing down")
}

func (t *timeline) noteFailure(rec *logline.Record) {
	if t.hasFailed {
		return
	}
	t.hasFailed = true
	if _, _, inTimeline := cutState(rec.Msg); inTimeline {
		t.pastWork, t.ended = false, rec.Seq
	}
	if _, place, found := cut(rec.Msg, "] - "); found {
		t.marked, t.place = rec.Keep(""), string(firstField(place))
	}
	if _, when, found := cut(rec.Msg, " @ "); found {
		t.failedAt = logline.ParseGinkgoTime(when)
	}
}

// noteRunning takes the step from a progress report, if the timeline gave none.
func (t *timeline) noteRunning(rec *logline.Record, step []byte) {
	if t.latest.number == 0 || !bytes.Contains(t.latest.text, step) {
		t.latest.set(rec.Msg, rec)
		t.pastWork = false
	}
}

// doing returns the step in which a spec failed, given the node that failed.
func (t *timeline) doing(node string) *announcement {
	if !t.pastWork || strings.Contains(node, "After") || strings.Contains(node, "Cleanup") {
		return &t.latest
	}
	return &t.working
}

// next starts another block.
func (t *timeline) next(carry bool) {
	if t.carried = carry; !carry {
		t.reset()
	}
}

func (t *timeline) reset() {
	*t = timeline{latest: announcement{text: t.latest.text[:0]}, working: announcement{text: t.working.text[:0]}}
}
