package lenses

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// change is what happened to a subject. The values sort a round's transitions.
type change int

const (
	appeared change = iota
	seenOnce
	changed
	reappeared
	hidden
	cleared
	stillOpen
	neverSeenAgain
)

func (c change) String() string {
	return [...]string{"appeared", "one-off", "changed", "in sight", "hidden", "cleared", "open", "unknown"}[c]
}

// transition is one change to a group of like subjects. A subject that cleared
// left no line to point at, so its moment is the last one that showed it.
type transition struct {
	change change
	at     *report.Moment
	reason string
	// subject is the first of the group, and others are the names of the rest.
	*subject
	others []string
}

// subject is a condition with its kind and name taken apart.
type subject struct {
	condition  *report.Condition
	kind, name string
}

// A transitionLister keeps its memory from loop to loop, so what it returns holds until the next call.
type transitionLister struct {
	subjects []subject
	changes  []transition
}

// transitions lists what changed in a loop, in order, and how the subjects that never cleared were left.
func (l *transitionLister) transitions(loop *report.Loop) (during, atEnd []*transition) {
	l.subjects, l.changes = l.subjects[:0], l.changes[:0]
	for i := range loop.Conditions {
		kind, name := splitSubject(loop.Conditions[i].Subject)
		l.subjects = append(l.subjects, subject{&loop.Conditions[i], kind, name})
	}
	var endings []transition
	for i := range l.subjects {
		s := &l.subjects[i]
		l.changes = s.appendChanges(l.changes)
		if s.condition.End != report.Cleared {
			endings = append(endings, s.ending())
		}
	}
	return mergeAlike(l.changes, byRound), mergeAlike(endings, byChange)
}

func byChange(a, b *transition) int { return cmp.Compare(a.change, b.change) }

func byRound(a, b *transition) int {
	if a.at.Round == b.at.Round {
		return byChange(a, b)
	}
	return cmp.Compare(a.at.Round, b.at.Round)
}

func (s *subject) appendChanges(all []transition) []transition {
	add := func(what change, at *report.Moment, reason string) {
		all = append(all, transition{change: what, at: at, reason: reason, subject: s})
	}
	c := s.condition
	for i := range c.Spans {
		span := &c.Spans[i]
		continues, clears := i > 0 && adjoins(&c.Spans[i-1], span), clearsAfter(c, i)
		switch {
		case span.Hidden:
			add(hidden, &span.First, "")
		case !continues && span.First.Round == span.Last.Round && clears:
			add(seenOnce, &span.First, span.Reason)
			continue
		case !continues:
			add(appeared, &span.First, span.Reason)
		case c.Spans[i-1].Hidden:
			add(reappeared, &span.First, span.Reason)
		default:
			add(changed, &span.First, span.Reason)
		}
		if clears {
			add(cleared, &span.Last, "")
		}
	}
	return all
}

func adjoins(before, after *report.Span) bool { return after.First.Round <= before.Last.Round+1 }

// clearsAfter says whether the subject was not failing in the round after the span at index.
func clearsAfter(c *report.Condition, index int) bool {
	if index == len(c.Spans)-1 {
		return c.End == report.Cleared
	}
	return !adjoins(&c.Spans[index], &c.Spans[index+1])
}

// ending places a subject that never cleared at the last line that showed it.
func (s *subject) ending() transition {
	c := s.condition
	last := transition{change: stillOpen, at: &report.Moment{}, reason: c.Reason, subject: s}
	if c.End == report.Unseen {
		last.change = neverSeenAgain
	}
	for i := range c.Spans {
		if !c.Spans[i].Hidden {
			last.at = &c.Spans[i].Last
		}
	}
	return last
}

// mergeAlike puts transitions in order, and joins those of one round that differ only in their subjects' names.
func mergeAlike(all []transition, order func(a, b *transition) int) []*transition {
	sorted := make([]*transition, len(all))
	for i := range all {
		sorted[i] = &all[i]
	}
	slices.SortStableFunc(sorted, order)
	// Like transitions tie in the order, so only those from ties on need a look.
	merged, ties := sorted[:0], 0
	for _, t := range sorted {
		if len(merged) > 0 && order(merged[ties], t) != 0 {
			ties = len(merged)
		}
		if i := slices.IndexFunc(merged[ties:], t.alike); i >= 0 {
			merged[ties+i].others = append(merged[ties+i].others, t.name)
		} else {
			merged = append(merged, t)
		}
	}
	return merged
}

func (t *transition) alike(other *transition) bool {
	return t.at.Round == other.at.Round && t.reason == other.reason && t.kind == other.kind && (t.kind != "" || t.name == other.name)
}

// splitSubject finds the kind and the name in "Kind/name" or "Kind/namespace/name". A subject that is free text has no kind.
func splitSubject(subject string) (kind, name string) {
	kind, name, found := strings.Cut(subject, "/")
	notInKind := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }
	if !found || kind == "" || strings.ContainsFunc(kind, notInKind) || strings.Contains(name, " ") || strings.Count(name, "/") > 1 {
		return "", subject
	}
	return kind, name[strings.LastIndex(name, "/")+1:]
}

// appendWords names the subjects and their state: "Pod a, b, c and 4 more: pending".
func (t *transition) appendWords(row []byte) []byte {
	names := t.name
	if len(t.others) > 0 {
		names = someOf(append([]string{t.name}, t.others...), namesShown)
	}
	row = append(row, t.kind...)
	if t.kind != "" && names != "" {
		row = append(row, ' ')
	}
	row = append(row, names...)
	if t.reason != "" && (t.kind != "" || names != "") {
		row = append(row, ": "...)
	}
	return append(row, t.reason...)
}
