package format

import (
	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const tasksLoop = "kops tasks"

// kopsTasks reads the executor with which kops changes the cloud, and nodeup a machine:
//
//	Tasks: 41 done / 82 total; 22 can run
//	error running task "VPC/example" (9m58s remaining to succeed): …
type kopsTasks struct {
	job *Job
	// started is the loop's first record.
	started int
}

func (t *kopsTasks) read(rec *logline.Record) fold.Use {
	j := t.job
	switch {
	case rec.Starts("Tasks: ") && has(rec.Msg, " total"):
		t.progress(rec)
		return fold.Spent
	case rec.Starts(`error running task "`):
		task := quoted(rec.Msg)
		if j.polls(tasksLoop) && j.loop.Shows(task) {
			j.endRound(j.round)
		}
		_, cause, _ := cut(rec.Msg, "to succeed): ")
		t.enter(rec).See(task, j.brief(cause), rec)
		j.round = fold.Round{Time: rec.Time}
		return fold.Erred
	case rec.Starts("No progress made, sleeping"), rec.Starts("Continuing to run "):
		if !j.polls(tasksLoop) {
			return fold.Unread
		}
		j.Fold(rec, j.loop)
		return fold.Spent
	case rec.Starts("error running tasks: "), rec.Starts("Error: error running tasks: "):
		if step := j.Step(); step.Kind == fold.Script {
			step.Name, step.Speaker = "kops update cluster", candidate.Program("kops")
		}
		j.fail()
		return fold.Erred
	}
	return fold.Foreign
}

func (t *kopsTasks) enter(rec *logline.Record) *fold.Loop {
	if !t.job.polls(tasksLoop) {
		t.started = rec.Seq
	}
	return t.job.enter(tasksLoop, fold.Retries, rec)
}

func (t *kopsTasks) progress(rec *logline.Record) {
	j := t.job
	if j.polls(tasksLoop) && j.loop.Underway() {
		j.endRound(j.round)
	}
	t.enter(rec)
	j.round = fold.Round{Time: rec.Time, Label: "tasks running"}
	done, _ := leadingNumber(rec.Msg[len("Tasks: "):])
	if total, _ := leadingNumber(between(rec.Msg, "/ ", " total")); done == total && total > 0 {
		j.outcome = report.Passed
		j.endLoop()
		j.Recovered(t.started)
	}
}
