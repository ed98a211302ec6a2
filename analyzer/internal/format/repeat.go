package format

import (
	"bytes"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
)

// nameRepeat says what a repeating message is about. Where it can tell the
// subject from its state, a change of state is a transition in one lane.
func nameRepeat(msg []byte) (subject, reason string) {
	msg = bytes.TrimPrefix(msg, []byte("INFO: "))
	// Pod "web-1": Phase="Pending", Reason="", readiness=false. Elapsed: 2.1s
	if phase := between(msg, `": Phase="`, `"`); phase != nil && starts(msg, "Pod ") {
		return "Pod/" + string(quoted(msg)), string(phase)
	}
	// The status of Pod web-1 is Pending, waiting for it to be Running
	if name := between(msg, "status of Pod ", " is "); name != nil {
		_, state, _ := cut(msg, " is ")
		return "Pod/" + string(name), string(bytes.TrimRight(firstField(state), ","))
	}
	// kapp-controller status: Pending
	if what, state, found := cutStatus(msg); found {
		return string(what), string(state)
	}
	if has(msg, "Reconciler error") {
		if object := classify.Reconciled(string(msg)); object.Name != "" {
			return object.Kind + "/" + object.Name, classify.Brief(string(msg))
		}
	}
	// A secret that was cut in two would no longer be recognised.
	return withoutMiddle(redact.Text(string(msg))), fold.Repeating
}

// withoutMiddle shortens a redacted message to a subject's length. An error's root is at its end, so that stays.
func withoutMiddle(text string) string {
	const head, tail = 70, 87
	if len(text) <= head+len(" … ")+tail {
		return text
	}
	end := text[len(text)-tail:]
	if space := strings.IndexByte(end, ' '); space < tail/2 {
		end = end[space+1:]
	}
	return strings.ToValidUTF8(text[:logline.CutAt(text, head)]+" … "+end, "")
}

func cutStatus(msg []byte) (what, state []byte, found bool) {
	const longestSubject, longestState = 100, 60
	if len(msg) > longestSubject+longestState || !has(msg, "stat") && !has(msg, "phase") {
		return nil, nil, false
	}
	for _, separator := range []string{" status: ", " state: ", " phase: ", " status is ", " is in state ", " is in phase "} {
		if what, state, found = cut(msg, separator); found && len(what) < longestSubject && len(state) < longestState {
			return what, state, true
		}
	}
	return nil, nil, false
}
