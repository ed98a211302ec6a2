package format

import (
	"bytes"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const deleteLoop = "kops delete cluster"

// kopsDelete reads the passes of "kops delete cluster". Each tries what it can, then lists what is left:
//
//	subnet:subnet-03bd	still has dependencies, will retry
//	Not all resources deleted; waiting before reattempting deletion
//		vpc:vpc-08c3
type kopsDelete struct {
	job *Job
	// listing means that the pass has reached its list.
	listing bool
	subject []byte
}

func (d *kopsDelete) underway() bool { return d.listing || d.job.polls(deleteLoop) }

func (d *kopsDelete) read(rec *logline.Record) fold.Use {
	j := d.job
	if rec.Level != logline.Plain {
		return fold.Foreign
	}
	switch {
	case rec.Starts("Not all resources deleted"):
		d.nextPass(rec)
		d.listing, j.round = true, fold.Round{}
	case rec.Starts("Deleted cluster: "):
		d.succeed(rec)
	case rec.Starts("Error: wait time exceeded during resources deletion"), ends(rec.Msg, "progress deleting resources; giving up"):
		d.beginStep()
		j.fail()
		return fold.Erred
	case rec.Starts("... skipping ") && j.polls(deleteLoop):
		j.round = fold.Round{Hides: func(string) bool { return true }}
	case d.listing, string(rec.Rest) == "ok", starts(rec.Rest, "still has"), starts(rec.Rest, "error deleting"):
		return d.resource(rec)
	default:
		return fold.Foreign
	}
	return fold.Spent
}

func (d *kopsDelete) beginStep() {
	if step := d.job.Step(); step.Kind != fold.PreClean && step.Name != deleteLoop {
		d.job.beginProgram("kops", deleteLoop, fold.Teardown)
	}
}

// nextPass enters the loop, ending the pass before if that has given its list.
func (d *kopsDelete) nextPass(rec *logline.Record) *fold.Loop {
	if !d.job.polls(deleteLoop) {
		d.beginStep()
	} else if d.listing {
		d.job.endRound(d.job.round)
	}
	d.listing = false
	return d.job.enter(deleteLoop, fold.Deletion, rec)
}

func (d *kopsDelete) succeed(rec *logline.Record) {
	j := d.job
	if j.Step().Kind == fold.PreClean {
		j.outcome = report.Passed
		j.endLoop()
		return
	}
	if len(j.Steps) == 0 && j.Verdict.Outcome == "" {
		j.Conclude(report.Passed, rec) // the log is of this command alone
	}
	d.beginStep()
	if j.polls(deleteLoop) && !d.listing {
		j.round = fold.Round{Label: "all deleted"}
	}
	d.listing = false
	j.pass()
	j.begin("aftermath", fold.Aftermath)
}

func (d *kopsDelete) resource(rec *logline.Record) fold.Use {
	id, said := rec.Word, rec.Rest
	if !d.identify(id) {
		return fold.Unread
	}
	switch {
	case string(said) == "ok":
		d.nextPass(rec).Clear(d.subject)
	case starts(said, "still has dependencies"):
		d.nextPass(rec).See(d.subject, []byte(fold.HasDependencies), rec)
	case starts(said, "error deleting resources"):
		d.nextPass(rec).See(d.subject, d.job.brief(said), rec)
		return fold.Erred
	case d.listing && d.job.polls(deleteLoop):
		d.left(rec)
	default:
		return fold.Unread
	}
	return fold.Spent
}

// left reads the list of what remains, which a paste puts on one line.
func (d *kopsDelete) left(rec *logline.Record) {
	loop := d.job.enter(deleteLoop, fold.Deletion, rec)
	for id, rest := logline.Field(rec.Msg); d.identify(id); id, rest = logline.Field(rest) {
		if !loop.Shows(d.subject) {
			loop.See(d.subject, []byte(fold.NotDeleted), &logline.Record{Line: rec.Line, Part: rec.Part, Msg: id})
		}
	}
}

// identify turns "subnet:subnet-03bd" into the subject subnet/subnet-03bd. Azure's ids are long paths that end in a name.
func (d *kopsDelete) identify(id []byte) bool {
	colon := bytes.IndexByte(id, ':')
	if colon <= 0 || colon == len(id)-1 {
		return false
	}
	d.subject = append(append(append(d.subject[:0], id[:colon]...), '/'), baseName(id[colon+1:])...)
	return true
}
