// Package format knows what each program prints. There is one reader for each
// format, every log is offered to all of them, and all report to a fold.Builder.
package format

import (
	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Job reads the records of one log.
type Job struct {
	*fold.Builder
	readers
	ginkgo *ginkgo
	goTest *goTest
	events *kubectlEvents
	status *status
	polling
	// strict means that the step's program ends with its first "Error:" line.
	strict bool
	// exiting means that the script's exit trap is running.
	exiting bool
	secrets redact.Lines
	briefs  map[uint64][]byte
	// trimmers is empty in a diagnosis.
	trimmers trimmers
}

func newJob(artifact string) *Job {
	j := &Job{Builder: fold.NewBuilder(artifact, nameRepeat)}
	j.ginkgo, j.goTest, j.events = &ginkgo{job: j}, &goTest{job: j}, &kubectlEvents{job: j}
	j.status = &status{job: j}
	return j
}

// NewJob starts reading a job's log.
func NewJob(artifact string) *Job {
	j := newJob(artifact)
	j.use(&entrypoint{job: j}, anything)
	j.use(j.ginkgo, anything)
	j.use(j.goTest, "-=FPWfop")
	j.use(&kopsValidate{job: j}, "(CEIKMNPTVY")
	j.use(&kopsRollingUpdate{job: j}, "CEIRSWcdefm")
	j.use(&kopsTasks{job: j}, "CENTe")
	j.use(&kopsDelete{job: j}, anything)
	j.use(&clusterctl{job: j}, "CDEFIOPRWY")
	j.use(&kind{job: j}, "CDES✓")
	j.use(&kubeadm{job: j}, "[-AIOTUYep")
	j.use(&python{job: j}, "DFT")
	j.use(&ansible{job: j}, ".PTco")
	j.use(&describeTree{job: j}, "C├")
	j.use(j.status, `-"CEFKLNcefkln`)
	j.use(j.events, anything)
	j.use(&kubectlTable{job: j}, anything)
	j.use(&verifyScripts{job: j}, "FSV")
	j.use(&kubetest{job: j}, "/.$+⚙CERckmp")
	j.use(&shell{job: j}, anything)
	j.use(&prompts{job: j}, "^")
	return j
}

// NewComponent starts reading the log of one program on a cluster. It has no
// steps, and the commands and tests that it mentions are not the job's.
func NewComponent(artifact string) *Job {
	j := newJob(artifact)
	j.use(&kopsTasks{job: j}, "CENTe")
	j.use(&boot{job: j}, "=TYs")
	j.use(&python{job: j}, "DFT")
	j.use(&kubeadm{job: j}, "[-AIOTUYep")
	j.use(j.events, anything)
	return j
}

// NewFold starts reading a job's log in order to fold it. Of two trimmers that want a record, the one that ends later has it.
func NewFold(artifact string) *Job {
	j := NewJob(artifact)
	j.KeepOwners()
	trimListings(j)
	trimHealthyRows(j)
	trimPrintedObjects(j)
	trimPassedSpecs(j)
	return j
}

// Read takes the next record.
func (j *Job) Read(rec *logline.Record) {
	// A secret that stands below its key is masked now, since a reader may keep the record without that key.
	if j.secrets.Watches(rec.Msg) {
		j.Watch(rec.Seq)
		if masked, holds := j.secrets.Shield(rec.Text); holds {
			rec = rec.With(masked)
		}
	}
	use := fold.Unread
	if len(rec.Msg) == 0 {
		j.ginkgo.blank(rec)
	} else {
		use = j.offer(rec)
	}
	if j.Observe(rec, use); j.trimmers.count > 0 {
		j.trimmers.offer(rec)
	}
}

// Finish ends whatever the log left open.
func (j *Job) Finish() *fold.Log {
	j.ginkgo.finish()
	j.goTest.finish()
	j.events.finish()
	j.status.finish()
	j.endLoop()
	for _, t := range j.trimmers.list {
		t.finish()
	}
	return j.Builder.Finish()
}

func (j *Job) begin(name string, kind fold.StepKind) {
	j.endLoop()
	// What an exit trap runs is clean-up, until the job shows that it went on working.
	if j.exiting = j.exiting && kind != fold.Work && kind != fold.Suite; j.exiting && kind == fold.Script {
		return
	}
	j.Begin(name, kind)
	j.Hear(candidate.Speaker{})
	j.strict = false
}

// beginProgram starts the step of a program that ends with its first "Error:" line.
func (j *Job) beginProgram(program, name string, kind fold.StepKind) {
	j.begin(name, kind)
	j.Step().Speaker = candidate.Program(program)
	j.strict = true
}

func (j *Job) pass() {
	j.outcome, j.endsStep = report.Passed, false
	j.endLoop()
	j.Pass()
	j.strict = false
}

// fail ends the step with the current record, unless it is one whose errors the job ignores.
func (j *Job) fail() {
	j.outcome = report.Failed
	j.endLoop()
	if kind := j.Step().Kind; kind != fold.PreClean && kind != fold.Dump && kind != fold.Aftermath {
		j.Fail()
		j.strict = false
	}
}

// brief names an error in a word or two. A loop repeats few errors, so each is classified once.
func (j *Job) brief(text []byte) []byte {
	const remembered = 1024
	template := j.Template(text)
	brief, known := j.briefs[template]
	if known {
		return brief
	}
	if len(j.briefs) == remembered {
		return []byte("error")
	}
	if j.briefs == nil {
		j.briefs = map[uint64][]byte{}
	}
	brief = []byte(classify.Brief(string(text)))
	j.briefs[template] = brief
	return brief
}
