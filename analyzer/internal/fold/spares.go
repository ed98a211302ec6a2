package fold

import "github.com/leadline-ci/leadline/analyzer/report"

// The limits of spares: about as many loops as a fold prints while its first reading waits, and their conditions.
const maxSpareLoops, maxSpareConditions = 128, 1024

// spares are loops and conditions that nothing refers to any more. A suite's log has a loop for nearly every spec.
// They are kept apart, so that a loop holds only as many conditions as it uses.
type spares struct {
	loops      []*Loop
	conditions []*Condition
}

// keep leaves a large loop to the garbage collector.
func (s *spares) keep(l *Loop) {
	if cap(l.Conditions) > 2*maxMembers || len(s.loops) == maxSpareLoops || len(s.conditions) >= maxSpareConditions {
		return
	}
	s.loops, s.conditions = append(s.loops, l), append(s.conditions, l.Conditions...)
	// A condition that it still pointed to would keep all those of its next loop alive.
	clear(l.Conditions)
	clear(l.active[:cap(l.active)])
	*l = Loop{Conditions: l.Conditions[:0], active: l.active[:0], stretches: l.stretches[:0]}
}

func (s *spares) condition(subject string) *Condition {
	c := pop(&s.conditions)
	*c = Condition{Subject: subject, End: report.Cleared, spans: c.spans[:0], text: c.text[:0]}
	return c
}

func pop[T Loop | Condition](stack *[]*T) *T {
	n := len(*stack) - 1
	if n < 0 {
		return new(T)
	}
	last := (*stack)[n]
	*stack = (*stack)[:n]
	return last
}
