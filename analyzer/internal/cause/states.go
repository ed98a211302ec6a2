package cause

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/order"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// LatestState returns what kubectl's output says is wrong with an object, among the states that about accepts.
// Events from well before the object's latest are history; of the rest, a stated cause beats a known state.
func LatestState(states []fold.State, about func(subject string) bool) (best Clue, found bool) {
	const current = 20 * 60
	newest := map[string]int{}
	for _, state := range states {
		if age, seen := newest[state.Subject]; state.Age > 0 && (!seen || state.Age < age) {
			newest[state.Subject] = state.Age
		}
	}
	bestAge := 0
	for _, state := range states {
		if !about(state.Subject) || state.Age-newest[state.Subject] > current {
			continue
		}
		clue := ClueOf(state.Subject, logline.Join(state.Lines...))
		if !clue.Class.Known() {
			clue.State, clue.Says = state.Reason, display(state.Subject)+" is "+state.Reason
		}
		better := cmp.Or(order.TrueFirst(clue.Class.Stated, best.Class.Stated), order.TrueFirst(clue.Class.Known(), best.Class.Known()), cmp.Compare(state.Age, bestAge))
		if !found || better < 0 {
			best, bestAge, found = clue, state.Age, true
		}
	}
	if found && best.Subject == "Pod" {
		best.Subject = cmp.Or(onlyNamedPod(states), best.Subject)
	}
	return best, found
}

// onlyNamedPod says which pod a description without its heading is about, if just one is unhealthy.
func onlyNamedPod(states []fold.State) (only string) {
	for _, state := range states {
		if !strings.HasPrefix(state.Subject, "Pod/") {
			continue
		}
		if only != "" && !sameWorkload(only, state.Subject) {
			return ""
		}
		only = state.Subject
	}
	return only
}

// statesCase is for a log whose only symptom is what kubectl shows.
func statesCase(log *fold.Log) *Case {
	clue, found := LatestState(log.States, func(string) bool { return true })
	if !found {
		return nil
	}
	category, confidence := report.Unknown, report.Low
	if kind, _, name := classify.SplitSubject(clue.Subject); kind == "Pod" {
		category = classify.CategoryOf(name)
	} else if kind == "Node" {
		category = pick(classify.IsControlPlane(name), report.ControlPlane, report.NodeJoin)
	}
	c := open("script", "kubectl shows a fault", clue, category, confidence)
	for _, loop := range log.Loops {
		if loop.Kind == fold.Listing && loop.Worthwhile() {
			if i := slices.IndexFunc(loop.Conditions, func(c *fold.Condition) bool { return sameWorkload(c.Subject, clue.Subject) }); i >= 0 {
				c.loop, loop.Conditions[i].Role = loop, report.Cause
			}
		}
	}
	return c
}

func sameWorkload(a, b string) bool {
	_, _, nameA := classify.SplitSubject(a)
	_, _, nameB := classify.SplitSubject(b)
	componentA, _ := classify.Component(nameA)
	componentB, _ := classify.Component(nameB)
	return componentA == componentB
}

// explainFromLog looks for the reason of a stuck object in what the job, or the person who pasted it, printed afterwards.
func (j Judge) explainFromLog(c *Case, log *fold.Log, after *fold.Step) {
	if last := &c.clues[len(c.clues)-1]; last.Class.Counterpart == classify.Process && c.subject() == "" {
		last.Subject = onlyNamedPod(log.States)
		c.category = categoryOf(*last)
	}
	if c.deepest().Class.Stated || c.category == report.Teardown || c.category == report.APIServer {
		return
	}
	subject := c.subject()
	about := func(other string) bool { return subject == "" || other == "Pod" || sameWorkload(subject, other) }
	if clue, found := LatestState(log.States, about); found && clue.Class.Known() {
		if clue.Subject == "Pod" {
			clue.Subject = subject
		}
		c.follow(clue)
	}
	_, _, name := classify.SplitSubject(subject)
	if c.deepest().Class.Stated || name == "" || after == nil {
		return
	}
	for _, step := range log.Steps[max(slices.Index(log.Steps, after), 0):] {
		for _, candidate := range slices.Backward(j.Candidates(step.Errors)) {
			if step != after && step.Kind != fold.Teardown && candidate.Clue.Class.Stated && strings.Contains(candidate.Clue.Text.Text, name) {
				candidate.Clue.Subject = subject
				c.follow(candidate.Clue)
				return
			}
		}
	}
}
