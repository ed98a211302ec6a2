package fold

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/order"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// maxReported is as many lanes as a timeline can group into something readable.
	maxReported = 1000
	// wholeMessages is how many bytes of a loop's messages are reported whole. The
	// rest keep maxShown characters, so that a thousand subjects leave a report small.
	wholeMessages = 32 << 10
	maxShown      = 300
)

// Roles gives the part that each subject of a loop played in a failure. It is nil for a loop that no failure was read from.
type Roles map[string]report.Role

// Report writes the loop out, without its secrets.
func (l *Loop) Report(roles Roles) report.Loop { return l.write(roles, true) }

// write leaves out the messages of the subjects that cleared, unless it quotes all.
func (l *Loop) write(roles Roles, quotesAll bool) report.Loop {
	first, last := l.stretches[0].first, l.stretches[len(l.stretches)-1].last
	told := l.mostTelling(roles)
	loop := report.Loop{
		Name: l.Name, Artifact: l.Artifact, Rounds: l.Rounds, Outcome: l.Outcome, Decisive: roles != nil,
		Timed: first.time.Known() && last.seconds > 0, First: first.report(), Last: last.report(),
		Phases: l.reportPhases(roles), Conditions: make([]report.Condition, 0, len(told)), Repeats: l.Kind == Repeats,
	}
	room := wholeMessages
	for _, c := range told {
		if l.Kind == Repeats {
			c = l.merelyStopped(c)
		}
		loop.Conditions = append(loop.Conditions, c.report(roles[c.Subject], quotesAll || c.End != report.Cleared, &room))
	}
	loop.ConditionsOmitted = l.dropped + len(l.Conditions) - len(loop.Conditions)
	return loop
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

// merelyStopped returns c with the rounds that lack it as hidden, since a message that stops says nothing of its subject.
func (l *Loop) merelyStopped(c *Condition) *Condition {
	stopped := &Condition{Subject: c.Subject, Reason: c.Reason, End: c.End}
	hideAfter := func(shown span, until moment) {
		if shown.last.round < until.round {
			from := shown.last
			from.round++
			stopped.spans = append(stopped.spans, span{first: from, last: until, hidden: true})
		}
	}
	for i, s := range c.spans {
		stopped.spans = append(stopped.spans, s)
		until := l.stretches[len(l.stretches)-1].last
		if i+1 < len(c.spans) {
			until = c.spans[i+1].first
			until.round--
		}
		hideAfter(s, until)
	}
	if c.End == report.Cleared || l.leftBehind {
		stopped.End = report.Unseen
	}
	return stopped
}

func (c *Condition) report(role report.Role, quoted bool, room *int) report.Condition {
	condition := report.Condition{
		Subject: c.Subject, Reason: c.Reason, End: c.End, Role: role, Group: c.group(), Spans: make([]report.Span, 0, len(c.spans)),
	}
	for _, s := range c.spans {
		message := ""
		if quoted {
			message = redact.Text(string(s.message))
		}
		if *room -= len(message); *room < 0 {
			message = Abridge(message, maxShown)
		}
		condition.Spans = append(condition.Spans, report.Span{
			First: s.first.report(), Last: s.last.report(), Hidden: s.hidden,
			Reason: s.reason, Message: message,
		})
	}
	return condition
}

// Abridge cuts text, which must be redacted already, to at most limit characters.
func Abridge(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}

func (c *Condition) group() string {
	if c.knownGroup == "" {
		c.knownGroup = Group(c.Subject)
	}
	return c.knownGroup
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
