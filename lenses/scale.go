package lenses

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// percent is a distance across a timeline.
type percent float64

func (p percent) String() string { return fmt.Sprintf("%.2f%%", float64(p)) }

// minBar keeps one round among thousands visible, and wide enough to point at.
const minBar percent = 0.8

// extent is where a run of rounds lies on a timeline.
type extent struct{ X, Width percent }

// scale places rounds across a timeline, by time where the log has times. A
// report times only the rounds in which something changed; the rest are spread between.
type scale []mark

type mark struct {
	round int
	at    float64
}

func newScale(loop *report.Loop) scale {
	rounds := max(loop.Rounds, 1)
	seconds := float64(loop.Last.Seconds)
	if !loop.Timed || seconds <= 0 || rounds == 1 {
		return scale{{1, 0}, {rounds + 1, 1}}
	}
	s := scale{{1, 0}}
	for _, m := range moments(loop) {
		if last := s[len(s)-1]; m.Round > last.round && m.Round <= rounds && m.Seconds > 0 {
			s = append(s, mark{m.Round, max(last.at, float64(m.Seconds))})
		}
	}
	// The last round has no successor to end it, so it gets the usual length.
	return append(s, mark{rounds + 1, max(seconds, s[len(s)-1].at) + seconds/float64(rounds-1)})
}

func moments(loop *report.Loop) []report.Moment {
	all := []report.Moment{loop.Last}
	for _, phase := range loop.Phases {
		all = append(all, phase.First, phase.Last)
	}
	for _, c := range loop.Conditions {
		for _, span := range c.Spans {
			all = append(all, span.First, span.Last)
		}
	}
	slices.SortStableFunc(all, func(a, b report.Moment) int { return cmp.Compare(a.Round, b.Round) })
	return all
}

func (s scale) start(round int) percent {
	end := s[len(s)-1]
	round = min(max(round, 1), end.round)
	i, exact := slices.BinarySearchFunc(s, round, func(m mark, round int) int { return cmp.Compare(m.round, round) })
	at := s[i].at
	if !exact {
		before := s[i-1]
		at = before.at + (at-before.at)*float64(round-before.round)/float64(s[i].round-before.round)
	}
	return percent(100 * at / end.at)
}

func (s scale) extent(first, last report.Moment) extent {
	x := min(s.start(first.Round), 100-minBar)
	return extent{x, max(s.start(last.Round+1)-x, minBar)}
}
