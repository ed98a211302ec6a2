// Package format knows what each program prints. There is one reader for each
// format, every reader runs on every log, and all report to a fold.Builder.
package format

import (
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// reader reads one format. It sees each record that has words in it and that
// the readers before it left unread, so it must turn most away on their first bytes.
type reader interface {
	read(rec *logline.Record) fold.Use
}

// Job reads the records of one log.
type Job struct {
	*fold.Builder
	readers []reader
	ginkgo  *ginkgo
	goTest  *goTest
	events  *kubectlEvents
	polling
	// strict means that the step's program ends with its first "Error:" line.
	strict bool
	briefs map[uint64][]byte
}

// NewJob starts reading an artifact.
func NewJob(artifact string) *Job {
	j := &Job{Builder: fold.NewBuilder(artifact, nameRepeat)}
	j.ginkgo, j.goTest, j.events = &ginkgo{job: j}, &goTest{job: j}, &kubectlEvents{job: j}
	j.readers = []reader{
		&entrypoint{job: j},
		j.ginkgo,
		j.goTest,
		&kopsValidate{job: j},
		&kopsRollingUpdate{job: j},
		&kopsTasks{job: j},
		&kopsDelete{job: j},
		&clusterctl{job: j},
		&kind{job: j},
		j.events,
		&kubectlTable{job: j},
		&verifyScripts{job: j},
		&kubetest{job: j},
		&shell{job: j},
	}
	return j
}

// NewComponent starts reading the log of one program on a cluster. It has no
// steps, and the commands and tests that it mentions are not the job's.
func NewComponent(artifact string) *Job {
	j := NewJob(artifact)
	j.readers = []reader{&kopsTasks{job: j}, &boot{job: j}, j.events}
	return j
}

// Read takes the next record.
func (j *Job) Read(rec *logline.Record) {
	use := fold.Unread
	if len(rec.Msg) == 0 {
		j.ginkgo.blank(rec)
	} else {
		for _, r := range j.readers {
			if use = r.read(rec); use != fold.Unread {
				break
			}
		}
	}
	j.Observe(rec, use)
}

// Finish ends whatever the log left open.
func (j *Job) Finish() *fold.Log {
	j.ginkgo.finish()
	j.goTest.finish()
	j.events.finish()
	j.endLoop()
	return j.Builder.Finish()
}

func (j *Job) begin(name string, kind fold.StepKind) {
	j.endLoop()
	j.Begin(name, kind)
	j.strict = false
}

// beginProgram starts the step of a program that ends with its first "Error:" line.
func (j *Job) beginProgram(name string, kind fold.StepKind) {
	j.begin(name, kind)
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
	template := logline.Template(text)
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
