package format

import (
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	rollingLoop = "kops rolling-update cluster"
	drainLoop   = "draining a node"
)

// validationMessage finds each failure in a sentence that lists them. Their quotes are escaped in kops's last error.
var validationMessage = pattern.New(`(?:[\w-]+ pod|control-plane node|machine|node|master|InstanceGroup|component) \\?"[^"]+" ` +
	`(?:of role \\?"[^"]+" )?(?:has not yet joined cluster|did not have enough nodes \d+ vs \d+|is missing [\w-]+ pod|` +
	`is (?:not ready(?: \([^)]*\))?|pending|not healthy|unhealthy|unknown phase|missing from the cloud provider))`)

// kopsRollingUpdate reads the validation that follows each replaced instance, and the drain before it:
//
//	Cluster did not pass validation, will retry in "30s": machine "i-0123" has not yet joined cluster, ….
type kopsRollingUpdate struct {
	job *Job
	row validationRow
	// drainStarted is the first record of the drain under way.
	drainStarted int
}

func (u *kopsRollingUpdate) underway() bool { return u.job.polls(drainLoop) }

func (u *kopsRollingUpdate) read(rec *logline.Record) fold.Use {
	j := u.job
	switch rec.Msg[0] {
	case 'C':
		return u.validation(rec)
	case 'e':
		if rec.Starts("evicting pod ") || rec.Starts("error when evicting pod") {
			return u.drain(rec)
		}
	case 'S', 'W', 'd':
		if j.polls(drainLoop) && (rec.Starts("Stopping instance") || rec.Starts("Waiting for") || rec.Starts("deleting node")) {
			j.outcome = report.Passed
			j.endLoop()
			j.Recovered(u.drainStarted)
		}
		return fold.Foreign
	case 'I':
		if j.polls(drainLoop) && rec.Starts("Ignoring error draining") {
			j.outcome = report.Tolerated
			j.endLoop()
		}
		return fold.Foreign
	case 'R':
		if rec.Starts("Rolling update completed") {
			j.Conclude(report.Passed, rec)
			return fold.Spent
		}
	}
	if rec.Level == logline.Plain && endsRollingUpdate(rec) {
		if _, listed, found := cut(rec.Msg, "did not pass validation: "); found {
			u.round(rec, listed)
			j.FoldRange(rec.Seq, rec.Seq, nil)
		}
		j.fail()
		return fold.Erred
	}
	return fold.Foreign
}

func endsRollingUpdate(rec *logline.Record) bool {
	said, found := rec.After("Error: ")
	if !found {
		said = rec.Msg
	}
	return starts(said, "master not healthy after update") || starts(said, "control-plane node not healthy after update") ||
		starts(said, "error validating cluster") || starts(said, "failed to drain node")
}

func (u *kopsRollingUpdate) validation(rec *logline.Record) fold.Use {
	j := u.job
	switch {
	case rec.Starts("Cluster did not pass validation"):
		_, listed, _ := cut(rec.Msg, ": ")
		u.round(rec, listed)
	case rec.Starts("Cluster did not validate,"), rec.Starts("Cluster did not validate within deadline"):
		_, cause, _ := cut(rec.Msg, ": ")
		u.enter(rec)
		j.endRound(j.blindRound(rec, cause))
	case rec.Starts("Cluster validated; revalidating"):
		u.enter(rec)
		j.endRound(fold.Round{Time: rec.Time, Label: "passed"})
	case rec.Starts("Cluster validated."):
		u.enter(rec)
		j.endRound(fold.Round{Time: rec.Time, Label: "passed"})
		j.outcome = report.Passed
		j.endLoop()
	case rec.Starts("Completed rolling update"):
		j.Conclude(report.Passed, rec)
	default:
		return fold.Foreign
	}
	return fold.Spent
}

func (u *kopsRollingUpdate) enter(rec *logline.Record) *fold.Loop {
	if step := u.job.Step(); step.Kind != fold.Work || !u.job.strict {
		u.job.beginProgram("kops", rollingLoop, fold.Work)
	}
	u.job.Verdict = fold.Verdict{}
	return u.job.enter(rollingLoop, fold.Validation, rec)
}

func (u *kopsRollingUpdate) round(rec *logline.Record, listed []byte) {
	loop := u.enter(rec)
	for _, message := range validationMessage.FindAll(listed, -1) {
		if u.row.parse(message, []byte("kube-system")) {
			loop.See(u.row.subject, u.row.reason, &logline.Record{Line: rec.Line, Part: rec.Part, Msg: message})
		}
	}
	// A line that was cut short says nothing of what it would have listed.
	u.job.endRound(fold.Round{Time: rec.Time, Keeps: !validationMessage.Match(listed)})
}

// drain reads: error when evicting pods/"web-1" -n "shop" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.
func (u *kopsRollingUpdate) drain(rec *logline.Record) fold.Use {
	j := u.job
	if !j.polls(drainLoop) {
		u.drainStarted = rec.Seq
	}
	loop := j.enter(drainLoop, fold.Retries, rec)
	if rec.Starts("evicting") {
		return fold.Spent
	}
	subject := []byte("Pod/")
	if namespace := between(rec.Msg, `-n "`, `"`); namespace != nil {
		subject = append(append(subject, namespace...), '/')
	}
	subject = append(subject, quoted(rec.Msg)...)
	if loop.Shows(subject) {
		j.endRound(fold.Round{})
	}
	loop.See(subject, []byte("cannot be evicted"), rec)
	return fold.Erred
}
