package format

import (
	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// ansible reads the tasks of a playbook, with which image-builder makes machine images:
//
//	TASK [setup : Look for an older runtime] ****
//	fatal: [builder]: FAILED! => {"changed": false, "msg": "…"}
//	...ignoring
type ansible struct {
	job *Job
	// task is one past the record that began the task under way, or 0.
	task int
}

func (a *ansible) underway() bool { return a.task > 0 }

func (a *ansible) read(rec *logline.Record) fold.Use {
	switch {
	case rec.Starts("TASK ["):
		a.task = rec.Seq + 1
		a.job.Hear(candidate.Speaker{Name: "ansible", Role: candidate.Tool})
	case a.task == 0:
		return fold.Foreign
	case rec.Starts("...ignoring"), rec.Starts("ok: ["), rec.Starts("changed: ["):
		a.job.Recovered(a.task)
	case rec.Starts("PLAY RECAP"):
		a.task = 0
	default:
		return fold.Foreign
	}
	return echoed(rec)
}
