package format

import (
	"bytes"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	clusterctlLoop = "clusterctl retries"
	certManager    = "Deployment/cert-manager/cert-manager"
)

// clusterctl reads its steps and, at -v=5, its retries. If another object follows a retry, that one got through:
//
//	Creating CustomResourceDefinition="machines.cluster.x-k8s.io"
//	Retrying with backoff cause="failed to create provider object …"
type clusterctl struct {
	job *Job
	// object is what is being written, since record objectSeq.
	object    []byte
	objectSeq int
	scratch   []byte
}

// clusterctlSteps are the lines in which clusterctl says how far it has come.
var clusterctlSteps = []struct {
	openings []string
	take     func(*Job, *logline.Record)
}{
	{[]string{"Fetching providers"}, func(j *Job, _ *logline.Record) { j.beginProgram("clusterctl", "clusterctl init", fold.Work) }},
	{[]string{"Waiting for cert-manager to be available"}, func(j *Job, rec *logline.Record) {
		// clusterctl swallows every error of this wait, and ends it with a bare timeout.
		j.AddState(fold.State{Subject: certManager, Reason: "not available", Lines: []logline.Line{rec.Keep(j.Artifact)}})
	}},
	{[]string{"Installing provider=", "Installing Provider="}, func(j *Job, _ *logline.Record) { j.ForgetStates(certManager) }},
	{[]string{"Performing move..."}, func(j *Job, _ *logline.Record) { j.beginProgram("clusterctl", "clusterctl move", fold.Work) }},
	{[]string{"Your management cluster has been initialized"}, func(j *Job, rec *logline.Record) {
		j.Recovered(0)
		j.pass()
		j.Conclude(report.Passed, rec)
	}},
}

func (c *clusterctl) read(rec *logline.Record) fold.Use {
	j := c.job
	switch {
	case rec.Starts("Creating "), rec.Starts("Patching "), rec.Starts("Deleting "):
		return c.write(rec)
	case rec.Starts("Retrying with backoff"), rec.Starts("Operation failed, retry"):
		c.attempt(rec)
		return fold.Erred
	case rec.Starts("Error: action failed after "):
		if !j.polls(clusterctlLoop) {
			return fold.Unread
		}
		c.attempt(rec)
		j.FoldRange(rec.Seq, rec.Seq, nil)
		j.fail()
		return fold.Erred
	}
	for _, step := range clusterctlSteps {
		if !startsAny(rec.Msg, step.openings) {
			continue
		}
		if j.Step().Kind == fold.Suite {
			return fold.Unread
		}
		step.take(j, rec)
		return fold.Spent
	}
	return fold.Foreign
}

func (c *clusterctl) write(rec *logline.Record) fold.Use {
	_, rest := logline.Field(rec.Msg)
	kind, name, found := cut(firstField(rest), `="`)
	if !found {
		return fold.Foreign
	}
	j := c.job
	c.scratch = append(append(append(c.scratch[:0], kind...), '/'), bytes.TrimSuffix(name, []byte(`"`))...)
	switch same := bytes.Equal(c.scratch, c.object); {
	case same && j.polls(clusterctlLoop):
		j.FoldRange(rec.Seq, rec.Seq, j.loop)
		return fold.Spent
	case j.polls(clusterctlLoop):
		j.outcome = report.Passed
		j.endLoop()
		j.Recovered(c.objectSeq)
	}
	c.object, c.scratch, c.objectSeq = c.scratch, c.object, rec.Seq
	return fold.Spent
}

func (c *clusterctl) attempt(rec *logline.Record) {
	j := c.job
	subject := c.object
	if len(subject) == 0 {
		subject = []byte("clusterctl")
	}
	brief := j.brief(rec.Msg)
	j.enter(clusterctlLoop, fold.Retries, rec).See(subject, brief, rec)
	j.endRound(fold.Round{Time: rec.Time, Label: "attempts on " + string(subject), Detail: string(brief)})
}
