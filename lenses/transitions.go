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
	change   change
	at       report.Moment
	reason   string
	subjects []string
	// message is the log's own words, for a subject that is left open.
	message string
}

// transitions lists what changed in a loop, in order, and how the subjects that never cleared were left.
func transitions(loop *report.Loop) (during, atEnd []transition) {
	for _, condition := range loop.Conditions {
		during = append(during, changes(condition)...)
		if last, found := ending(condition); found {
			atEnd = append(atEnd, last)
		}
	}
	during, atEnd = mergeAlike(during), mergeAlike(atEnd)
	slices.SortStableFunc(during, func(a, b transition) int {
		return cmp.Or(cmp.Compare(a.at.Round, b.at.Round), cmp.Compare(a.change, b.change))
	})
	slices.SortStableFunc(atEnd, func(a, b transition) int { return cmp.Compare(a.change, b.change) })
	return during, atEnd
}

func changes(c report.Condition) []transition {
	var all []transition
	add := func(what change, at report.Moment, reason string) {
		all = append(all, transition{change: what, at: at, reason: reason, subjects: []string{c.Subject}})
	}
	for i, span := range c.Spans {
		continues := i > 0 && adjoins(c.Spans[i-1], span)
		switch {
		case span.Hidden:
			add(hidden, span.First, "")
		case !continues && span.First.Round == span.Last.Round && clearsAfter(c, i):
			add(seenOnce, span.First, span.Reason)
			continue
		case !continues:
			add(appeared, span.First, span.Reason)
		case c.Spans[i-1].Hidden:
			add(reappeared, span.First, span.Reason)
		default:
			add(changed, span.First, span.Reason)
		}
		if clearsAfter(c, i) {
			add(cleared, span.Last, "")
		}
	}
	return all
}

func adjoins(before, after report.Span) bool { return after.First.Round <= before.Last.Round+1 }

// clearsAfter says whether the subject was not failing in the round after the span at index.
func clearsAfter(c report.Condition, index int) bool {
	if index == len(c.Spans)-1 {
		return c.End == report.Cleared
	}
	return !adjoins(c.Spans[index], c.Spans[index+1])
}

// ending places a subject that never cleared at the last line that showed it.
func ending(c report.Condition) (transition, bool) {
	if c.End == report.Cleared {
		return transition{}, false
	}
	last := transition{change: stillOpen, reason: c.Reason, subjects: []string{c.Subject}}
	if c.End == report.Unseen {
		last.change = neverSeenAgain
	}
	for _, span := range c.Spans {
		if !span.Hidden {
			last.at, last.message = span.Last, span.Message
		}
	}
	return last, true
}

// mergeAlike joins the transitions of one round that differ only in their subjects' names.
func mergeAlike(all []transition) []transition {
	type likeness struct {
		change       change
		round        int
		kind, reason string
	}
	var merged []transition
	for _, alike := range groupBy(all, func(t transition) likeness {
		kind, name := splitSubject(t.subjects[0])
		return likeness{t.change, t.at.Round, cmp.Or(kind, name), t.reason}
	}) {
		first := alike[0]
		first.subjects = each(alike, func(t transition) string { return t.subjects[0] })
		merged = append(merged, first)
	}
	return merged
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

// subjectList names subjects of one kind: "Pod a, b, c and 4 more".
func subjectList(subjects []string) string {
	var kind string
	names := make([]string, len(subjects))
	for i, subject := range subjects {
		kind, names[i] = splitSubject(subject)
	}
	return joined(" ", kind, someOf(names, namesShown))
}
