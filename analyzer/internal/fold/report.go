package fold

import (
	"cmp"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/order"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// maxReported is as many lanes as a timeline can group into something readable.
	maxReported = 1000
	// maxShown keeps a report small when a thousand subjects each have many spans.
	maxShown = 300
)

// Roles gives the part that each subject of a loop played in a failure. It is nil for a loop that no failure was read from.
type Roles map[string]report.Role

// Report writes the loop out, without its secrets.
func (l *Loop) Report(roles Roles) report.Loop {
	first, last := l.stretches[0].first, l.stretches[len(l.stretches)-1].last
	loop := report.Loop{
		Name: redact.Text(l.Name), Artifact: redact.Text(l.Artifact), Rounds: l.Rounds, Outcome: l.Outcome, Decisive: roles != nil,
		Timed: first.time.Known() && last.seconds > 0, First: first.report(), Last: last.report(),
		Phases: l.reportPhases(roles), Conditions: []report.Condition{},
	}
	for i := range loop.Phases {
		loop.Phases[i].Summary = redact.Text(loop.Phases[i].Summary)
	}
	for _, c := range l.mostTelling(roles) {
		loop.Conditions = append(loop.Conditions, c.report(roles[c.Subject]))
	}
	loop.ConditionsOmitted = l.dropped + len(l.Conditions) - len(loop.Conditions)
	return loop
}

// Written is Report, made once for all the lines that the loop stands for. first is true the first time.
func (l *Loop) Written() (loop *report.Loop, first bool) {
	if first = l.written == nil; first {
		l.written = new(l.Report(nil))
	}
	return l.written, first
}

// mostTelling keeps causes, then what stayed failing, when there are too many conditions to report.
func (l *Loop) mostTelling(roles Roles) []*Condition {
	if len(l.Conditions) <= maxReported {
		return l.Conditions
	}
	rank := func(c *Condition) int {
		return order.Rank(roles[c.Subject] == report.Cause, c.End != report.Cleared)
	}
	kept := slices.Clone(l.Conditions)
	slices.SortStableFunc(kept, func(a, b *Condition) int { return cmp.Compare(rank(a), rank(b)) })
	kept = kept[:maxReported]
	slices.SortStableFunc(kept, func(a, b *Condition) int { return cmp.Compare(a.spans[0].first.round, b.spans[0].first.round) })
	return kept
}

func (c *Condition) report(role report.Role) report.Condition {
	condition := report.Condition{
		Subject: redact.Text(c.Subject), Reason: redact.Text(c.Reason), End: c.End, Role: role, Group: redact.Text(Group(c.Subject)),
	}
	for _, s := range c.spans {
		condition.Spans = append(condition.Spans, report.Span{
			First: s.first.report(), Last: s.last.report(), Hidden: s.hidden,
			Reason: redact.Text(s.reason), Message: Abridge(redact.Text(s.message), maxShown),
		})
	}
	return condition
}

// Abridge cuts text, which must be redacted already, to at most limit characters.
func Abridge(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

// Group names what a subject has in common with its like: a pod's workload, or another object's kind.
func Group(subject string) string {
	switch parsed := candidate.ParseSubject(subject); {
	case parsed.Kind == "Pod":
		return parsed.Workload()
	case parsed.Kind == "" || !isKind(parsed.Kind):
		return Abridge(redact.Text(subject), 60)
	default:
		return parsed.Kind
	}
}

func isKind(word string) bool {
	for _, c := range []byte(word) {
		if (c|0x20)-'a' >= 26 && c != '-' && c-'0' >= 10 {
			return false
		}
	}
	return true
}
