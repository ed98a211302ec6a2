package lenses

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// maxLanes is as many lanes as can be taken in at a glance.
const maxLanes = 12

// fate is what became of a subject. The values put lanes in order.
type fate int

const (
	fateCause fate = iota
	fateOpen
	fateFollows
	fateUnknown
	fateRecovered
	// fateRepeats is that of a line that only came again and again.
	fateRepeats
	fates
)

// Class is the fate's class in the style sheet, which gives it a pattern and a sign as well as a colour.
func (f fate) Class() string {
	return [...]string{"cause", "open", "follows", "unknown", "recovered", "repeats"}[f]
}

func (f fate) String() string {
	if f == fateOpen {
		return "still failing"
	}
	return f.Class()
}

// Meaning explains the fate in the legend.
func (f fate) Meaning() string {
	return [...]string{"the cause", "still failing at the end", "follows from the cause", "out of sight: not known", "recovered", "printed again and again"}[f]
}

func fateOf(role report.Role, end report.End) fate {
	switch {
	case role == report.Cause:
		return fateCause
	case end == report.Cleared:
		return fateRecovered
	case end == report.Unseen || role == report.NotKnown:
		return fateUnknown
	case role == report.Follows:
		return fateFollows
	}
	return fateOpen
}

// likenesses are ever looser senses in which two subjects are alike.
var likenesses = []func(c report.Condition) [2]string{
	func(c report.Condition) [2]string { return [2]string{kindOf(c), cmp.Or(c.Group, c.Subject)} },
	func(c report.Condition) [2]string { return [2]string{kindOf(c), c.Reason} },
	func(c report.Condition) [2]string { return [2]string{kindOf(c)} },
	func(report.Condition) [2]string { return [2]string{} },
}

func kindOf(c report.Condition) string {
	kind, _ := splitSubject(c.Subject)
	return kind
}

// intoLanes groups conditions of one fate that are alike. While there are too
// many lanes it loosens the likeness, for whichever fate has the most.
func intoLanes(conditions []report.Condition) [][]report.Condition {
	var byFate [fates][]report.Condition
	for _, c := range conditions {
		f := fateOf(c.Role, c.End)
		byFate[f] = append(byFate[f], c)
	}
	var lanes [fates][][]report.Condition
	var looseness [fates]int
	for f := range fates {
		lanes[f] = groupBy(byFate[f], likenesses[0])
	}
	for len(slices.Concat(lanes[:]...)) > maxLanes {
		var most fate
		for f := range fates {
			if len(lanes[f]) >= len(lanes[most]) {
				most = f
			}
		}
		looseness[most]++
		lanes[most] = groupBy(byFate[most], likenesses[looseness[most]])
	}
	return slices.Concat(lanes[:]...)
}

// groupBy keeps groups in order of first appearance.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, found := index[k]; !found {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// laneTitle names a lane's subjects by their group, or else by the first few.
func laneTitle(members []report.Condition) (kind, name string) {
	if len(members) == 1 {
		return splitSubject(members[0].Subject)
	}
	shared := func(field func(report.Condition) string) string {
		if len(groupBy(members, field)) > 1 {
			return ""
		}
		return field(members[0])
	}
	kind = shared(kindOf)
	_, group := splitSubject(shared(func(c report.Condition) string { return c.Group }))
	if group != "" && group != kind {
		return kind, group
	}
	names := each(firstOf(members, namesShown), func(c report.Condition) string {
		_, name := splitSubject(c.Subject)
		return name
	})
	return kind, strings.Join(names, ", ")
}

// laneSpans merges the members' hidden, or visible, spans into ones that do not
// overlap. A merged span keeps the words of its earliest part.
func laneSpans(members []report.Condition, hidden bool) []report.Span {
	var all, merged []report.Span
	for _, member := range members {
		for _, span := range member.Spans {
			if span.Hidden == hidden {
				all = append(all, span)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b report.Span) int { return cmp.Compare(a.First.Round, b.First.Round) })
	for _, span := range all {
		if n := len(merged); n > 0 {
			last := &merged[n-1]
			if span.Last.Round <= last.Last.Round {
				continue
			}
			if span.Reason == last.Reason && adjoins(last, &span) {
				last.Last = span.Last
				continue
			}
			if span.First.Round <= last.First.Round {
				*last = span
				continue
			}
			if span.First.Round <= last.Last.Round {
				last.Last = report.Moment{Round: span.First.Round - 1}
			}
		}
		merged = append(merged, span)
	}
	return merged
}
