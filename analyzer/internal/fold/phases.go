package fold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// maxStretches bounds a loop that never settles; past it, early stretches are merged.
	maxStretches = 256
	maxDetails   = 6
	maxPhases    = 12
)

// stretch is a run of rounds with one label, or else in which nothing changed after the first.
type stretch struct {
	first, last moment
	label       string
	details     []tally
	// mixed marks stretches that were merged, so that things did change.
	mixed bool
}

type tally struct {
	name  string
	count int
}

func (s *stretch) rounds() int { return int(s.last.round-s.first.round) + 1 }

func count(tallies []tally, name string, limit int) []tally {
	if i := slices.IndexFunc(tallies, func(t tally) bool { return t.name == name }); i >= 0 {
		tallies[i].count++
	} else if len(tallies) < limit {
		tallies = append(tallies, tally{name, 1})
	}
	return tallies
}

func (l *Loop) extendStretches(round Round, now moment, changed bool) {
	n := len(l.stretches)
	if n == 0 || l.stretches[n-1].label != round.Label || round.Label == "" && changed {
		if n == maxStretches {
			l.stretches = slices.Replace(l.stretches, 1, n/2, merge(l.stretches[1], l.stretches[n/2-1]))
		}
		l.stretches = append(l.stretches, stretch{first: now, label: round.Label})
	}
	current := &l.stretches[len(l.stretches)-1]
	current.last = now
	if round.Detail != "" {
		current.details = count(current.details, round.Detail, maxDetails)
	}
}

func merge(first, last stretch) stretch {
	return stretch{first: first.first, last: last.last, mixed: true}
}

// Stillness returns how many rounds and seconds the loop's last state lasted.
func (l *Loop) Stillness() (rounds, seconds int) {
	last := l.stretches[len(l.stretches)-1]
	return last.rounds(), int(last.last.seconds - last.first.seconds)
}

// IsStill reports whether the loop had gone so long without a change that it was not merely starting.
func (l *Loop) IsStill() bool {
	const stillRounds, stillSeconds = 12, 240
	rounds, seconds := l.Stillness()
	return seconds >= stillSeconds || seconds == 0 && rounds >= stillRounds
}

// Seconds returns the time from the first round to the last.
func (l *Loop) Seconds() int { return int(l.stretches[len(l.stretches)-1].last.seconds) }

// phases merges the stretches that are too brief to matter on their own.
func (l *Loop) phases() []stretch {
	const notable, notableShare = 6, 5
	crowded := len(l.stretches) > maxPhases && l.labelled() > maxPhases/2
	var phases []stretch
	brief := false
	for i, s := range l.stretches {
		long := s.rounds() >= notable && s.rounds()*notableShare >= l.Rounds
		edge := i == len(l.stretches)-1 && (s.rounds() > 1 || s.label != "") || i == 0 && s.label != ""
		alone := !s.mixed && (long || edge || s.label != "" && !crowded)
		if !alone && brief {
			phases[len(phases)-1] = merge(phases[len(phases)-1], s)
		} else {
			phases = append(phases, s)
		}
		brief = !alone
	}
	return phases
}

func (l *Loop) labelled() (n int) {
	for _, s := range l.stretches {
		if s.label != "" {
			n++
		}
	}
	return n
}

func (l *Loop) reportPhases(roles Roles) []report.Phase {
	stretches := l.phases()
	phases := make([]report.Phase, len(stretches))
	for i, s := range stretches {
		phases[i] = report.Phase{Rounds: s.rounds(), Summary: l.summarise(s, roles), First: s.first.report(), Last: s.last.report(), End: report.Cleared}
	}
	switch last := &phases[len(phases)-1]; {
	case l.Outcome == report.Passed:
	case l.leftBehind:
		last.End = report.Unseen
	case l.Outcome == report.Failed || slices.ContainsFunc(l.Conditions, func(c *Condition) bool { return c.End == report.Open }):
		last.End = report.Open
	default:
		last.End = report.Unseen
	}
	return phases
}

func (l *Loop) summarise(s stretch, roles Roles) string {
	switch {
	case s.label != "" && len(s.details) > 0:
		return s.label + " (" + listDetails(s.details) + ")"
	case s.label != "":
		return s.label
	case s.mixed:
		return l.summariseChange(s)
	}
	failing := l.failingIn(s, roles)
	switch {
	case len(failing) == 0:
		return "nothing failing"
	case failing[0].name == Repeating:
		return "the same lines repeat"
	case s.rounds() == 1:
		return listSome(failing)
	}
	return "no change: " + listSome(failing)
}

// failingIn counts the groups that were failing in a stretch, any cause first.
func (l *Loop) failingIn(s stretch, roles Roles) (failing []tally) {
	const mostGroups = 40
	for _, causes := range []bool{true, false} {
		for _, c := range l.Conditions {
			i := slices.IndexFunc(c.spans, func(p span) bool { return !p.hidden && p.first.round <= s.last.round && p.last.round >= s.first.round })
			if i < 0 || (roles[c.Subject] == report.Cause) != causes {
				continue
			}
			name := withoutDetail(c.spans[i].reason)
			if name != Repeating {
				name = c.group() + " " + name
			}
			failing = count(failing, name, mostGroups)
		}
	}
	if len(failing) > 1 {
		failing = slices.DeleteFunc(failing, func(t tally) bool { return t.name == Repeating })
	}
	return failing
}

// summariseChange names what cleared in the stretch or, failing that, what appeared in it.
func (l *Loop) summariseChange(s stretch) string {
	var cleared, appeared []tally
	within := func(m moment) bool { return m.round >= s.first.round && m.round <= s.last.round }
	for _, c := range l.Conditions {
		if c.End == report.Cleared && within(c.spans[len(c.spans)-1].last) {
			cleared = count(cleared, c.group(), maxDetails*maxDetails)
		} else if slices.ContainsFunc(c.spans, func(p span) bool { return !p.hidden && within(p.first) }) {
			appeared = count(appeared, c.group(), maxDetails*maxDetails)
		}
	}
	opening, verb := "changing: ", " cleared"
	switch l.Kind {
	case Validation:
		opening, verb = "starting: ", " came up"
	case Repeats:
		verb = " stopped"
	default:
	}
	if len(cleared) == 0 {
		return strings.TrimSuffix("changing: "+listSome(appeared), ": ")
	}
	slices.SortStableFunc(cleared, func(a, b tally) int { return cmp.Compare(b.count, a.count) })
	return opening + listSome(cleared) + verb
}

func withoutDetail(reason string) string {
	short, _, _ := strings.Cut(reason, " (")
	return short
}

func listDetails(details []tally) string {
	if len(details) == 1 {
		return details[0].name
	}
	details = slices.Clone(details)
	slices.SortStableFunc(details, func(a, b tally) int { return cmp.Compare(b.count, a.count) })
	words := make([]string, len(details))
	for i, d := range details {
		words[i] = fmt.Sprintf("%d %s", d.count, d.name)
		if d.count > 1 && (d.name == "timeout" || d.name == "lost connection" || d.name == "error") {
			words[i] += "s"
		}
	}
	return strings.Join(words, ", ")
}

func listSome(tallies []tally) string {
	const shown = 2
	var words []string
	for _, t := range tallies[:min(len(tallies), shown)] {
		if t.count > 1 {
			t.name += fmt.Sprintf(" (%d)", t.count)
		}
		words = append(words, t.name)
	}
	if len(tallies) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(words, ", "), len(tallies)-shown)
	}
	return strings.Join(words, ", ")
}
