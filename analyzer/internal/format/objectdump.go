package format

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/format/kube"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// A wait's description may end in the JSON of the object that it waited for.
// That is read by pattern, since a paste or a long dump is no longer valid JSON.
var (
	dumpOpening   = pattern.New(`(?:(\w+): )?(\{ "(?:metadata|kind|apiVersion)":)`)
	dumpKind      = pattern.New(`^\{ "kind": "(\w+)"`)
	dumpName      = pattern.New(`"metadata": \{ "name": "([^"]+)"(?:, "namespace": "([^"]+)")?`)
	dumpStatus    = pattern.New(`[^:]"status": \{`)
	dumpCondition = pattern.New(`\{ "type": "(\w+)", "status": "(\w+)"(.*?)" \}`)
	dumpReason    = pattern.New(`"reason": "([^"]*)"`)
	dumpCount     = pattern.New(`"(replicas|readyReplicas|availableReplicas)": (\d+)`)
)

// takeObjectDump moves what a dump says into test.States, and returns the message without it.
func takeObjectDump(text logline.Passage, test *fold.Test) logline.Passage {
	if !strings.Contains(text.Text, `{ "`) {
		return text
	}
	opening := dumpOpening.FindStringSubmatchIndex(text.Text)
	if opening == nil {
		return text
	}
	from, kind := opening[4], ""
	if opening[2] >= 0 {
		kind = text.Text[opening[2]:opening[3]]
	}
	to := closing(text.Text, from)
	if next := strings.Index(text.Text[from:], "} Expected <"); next >= 0 {
		to = from + next + 1
	}
	dump := text.Slice(from, to)
	if named := dumpKind.FindStringSubmatch(dump.Text); named != nil {
		kind = named[1]
	} else if strings.Contains(dump.Text, `"kubeadmConfigSpec"`) {
		kind = "KubeadmControlPlane" // a typed object has no kind of its own
	}
	name := dumpName.FindStringSubmatch(dump.Text)
	if status := dumpStatus.FindStringIndex(dump.Text); status != nil && name != nil {
		subject := strings.ReplaceAll(cmp.Or(kind, "Object")+"/"+name[2]+"/"+name[1], "//", "/")
		test.States = statesOf(subject, dump.Slice(status[0], len(dump.Text)))
	}
	return text.Without(opening[0], to)
}

// statesOf returns the count of replicas, if some are missing, and then each unhealthy condition.
func statesOf(subject string, status logline.Passage) (states []fold.State) {
	const mostCounts, mostConditions = 3, 40
	wanted, ready := "", "0"
	var counted []logline.Line
	for _, count := range dumpCount.FindAllStringSubmatchIndex(status.Text, mostCounts) {
		if value := status.Text[count[4]:count[5]]; status.Text[count[2]:count[3]] == "replicas" {
			wanted, counted = value, status.Excerpt(count[0], count[1])
		} else {
			ready = value
		}
	}
	if wanted != "" && wanted != ready {
		states = append(states, fold.State{Subject: subject, Reason: fmt.Sprintf("%s of %s replicas available", ready, wanted), Lines: counted})
	}
	for _, match := range dumpCondition.FindAllStringSubmatchIndex(status.Text, mostConditions) {
		condition := kube.Condition{Type: status.Text[match[2]:match[3]], Status: status.Text[match[4]:match[5]]}
		if !condition.Unhealthy() {
			continue
		}
		from, reason := match[2], condition.Type+"="+condition.Status
		if said := dumpReason.FindStringSubmatchIndex(status.Text[match[6]:match[1]]); said != nil {
			from = match[6] + said[0]
			reason += " (" + status.Text[match[6]+said[2]:match[6]+said[3]] + ")"
		}
		states = append(states, fold.State{Subject: subject, Reason: reason, Lines: status.Excerpt(from, match[1]-len(" }"))})
	}
	return states
}

// waitLoop tells a wait as a loop of which only the last round is known.
func waitLoop(test *fold.Test, b *fold.Builder) *fold.Loop {
	if len(test.States) == 0 {
		return nil
	}
	first := test.States[0]
	loop := b.NewLoop("Gomega wait (only its last poll is printed)", fold.Wait).Retain() // for the test
	for i, state := range test.States {
		subject, reason := state.Subject, state.Reason
		if conditionType, status, found := strings.Cut(state.Reason, "="); found && i > 0 {
			subject, reason = "Condition/"+conditionType, status
		}
		line := state.Lines[len(state.Lines)-1]
		loop.See([]byte(subject), []byte(reason), &logline.Record{Line: line.Number, Part: line.Part, Msg: []byte(line.Text)})
	}
	loop.EndRound(fold.Round{Time: test.FailedAt, Label: fmt.Sprintf("%s after %d s", first.Reason, test.Waited)})
	b.CloseLoop(loop, report.Failed)
	return loop
}
