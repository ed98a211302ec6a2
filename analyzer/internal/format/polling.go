package format

import (
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// polling is the loop under way. A job runs one program at a time, so the
// readers share it, and each ends the one before by entering its own.
type polling struct {
	loop *fold.Loop
	// round and outcome say how the round under way and the loop would end if the log stopped here.
	round   fold.Round
	outcome report.Outcome
	// endsStep means that the loop is all of its step, which passes if it does.
	endsStep bool
}

// polls reports whether the loop under way has this name.
func (j *Job) polls(name string) bool { return j.loop != nil && j.loop.Name == name }

// enter makes the named loop the one under way, and lets it stand for rec.
func (j *Job) enter(name string, kind fold.LoopKind, rec *logline.Record) *fold.Loop {
	if !j.polls(name) {
		j.endLoop()
		j.polling = polling{loop: j.NewLoop(name, kind), round: fold.Round{Keeps: true}, outcome: report.Undecided}
	}
	j.Fold(rec, j.loop)
	return j.loop
}

func (j *Job) endRound(round fold.Round) {
	// One table may be of other objects than the last.
	round.Selective = j.loop.Kind == fold.Listing
	j.loop.EndRound(round)
	j.round = fold.Round{Keeps: true}
}

func (j *Job) endLoop() {
	if j.loop == nil {
		return
	}
	if j.loop.Underway() {
		j.endRound(j.round)
	}
	ended := j.polling
	j.polling = polling{}
	if ended.loop.Kind == fold.Listing {
		ended.outcome = report.Undecided // how the step ends says nothing of the rows
	}
	j.CloseLoop(ended.loop, ended.outcome)
	if ended.endsStep && ended.outcome == report.Passed {
		j.Pass()
		j.strict = false
	}
}
