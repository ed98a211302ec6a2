package format

import (
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/format/junit"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// longestMessage is the most lines that are taken for a failure's message. A longer text is a log.
const longestMessage = 16

// ReadCase reads a failed JUnit case. Its text is a runner's message, a Go
// test's output, or the tail of a whole job's log, and goes to the same readers as a build log.
func ReadCase(artifact string, c junit.Case) *fold.Test {
	// Ginkgo v1 brackets a suite's node in its log, but not in its JUnit.
	if c.Name == "BeforeSuite" || c.Name == "AfterSuite" {
		c.Name = "[" + c.Name + "]"
	}
	body := records(c.Body)
	if len(body) == 0 || len(body) == 1 && len(c.Message) > 0 && len(c.Body[0].Text) < len(c.Message[0].Text) {
		body = records(c.Message)
	}
	if len(body) == 0 {
		body = records([]junit.Line{{Number: c.Line, Text: c.Name}})
	}
	if len(body) == 0 {
		return &fold.Test{}
	}
	_, _, stated := cutState(body[0].Msg)
	text, located := withoutLocation(body[0].Msg)
	switch {
	case stated || len(body) > 1 && holdsValue(body[1].Msg) || located && len(text) == 0 || nodeName.MatchString(c.Name):
		return readSpecCase(artifact, c, body)
	case len(body) > longestMessage && !strings.HasPrefix(c.Name, "Test") || slices.ContainsFunc(body, func(r *logline.Record) bool { return r.Starts("=== RUN") || r.Starts("--- FAIL") }):
		return readOutputCase(artifact, c, body)
	case strings.HasPrefix(c.Name, "Test") || strings.Contains(c.Class, "verify"):
		return readGoCase(artifact, c, append(body, records(c.Output)...))
	}
	return readSpecCase(artifact, c, body)
}

func records(lines []junit.Line) []*logline.Record {
	var parsed []*logline.Record
	for _, line := range lines {
		if rec := logline.Parse(len(parsed), line.Number, line.Text); len(rec.Msg) > 0 {
			parsed = append(parsed, rec)
		}
	}
	return parsed
}

func readSpecCase(artifact string, c junit.Case, body []*logline.Record) *fold.Test {
	job := newJob(artifact)
	s := &spec{job: job}
	for _, rec := range records(c.Output) {
		// The timeline holds the whole message where a log has only "[FAILED] in [It]".
		if _, _, stated := cutState(rec.Msg); stated {
			s.noteFailure(rec)
		}
		if s.hasFailed {
			break
		}
		job.Observe(rec, s.timeline.read(rec))
	}
	s.hasFailed, s.headed, s.part = false, true, inMessage
	s.ending = endingOf(c.Status)
	if node := nodeName.FindStringSubmatch(c.Name); node != nil {
		s.node = node[1]
	}
	for _, rec := range body {
		switch {
		case s.part == inMessage:
			s.readMessage(rec)
		case rec.Starts("At [By Step] "):
			step, _, _ := cut(rec.Msg[len("At [By Step] "):], " (Step Runtime")
			s.noteRunning(rec, step)
		default:
			s.readAfterMessage(rec)
		}
	}
	test := s.context()
	test.Name = SpecName(c.Name)
	s.message.explain(test, job.Builder)
	return test
}

func endingOf(status junit.Status) fold.Ending {
	switch status {
	case junit.Panicked:
		return fold.Panicked
	case junit.TimedOut:
		return fold.OutOfTime
	case junit.Interrupted:
		return fold.Interrupted
	default:
		return fold.Asserted
	}
}

func readGoCase(artifact string, c junit.Case, output []*logline.Record) *fold.Test {
	if strings.Contains(c.Class, "verify") {
		test := readOutputCase(artifact, c, output)
		test.Runner = fold.Verify
		return test
	}
	lines := make([]logline.Line, len(output))
	for i, rec := range output {
		lines[i] = rec.Keep(artifact)
	}
	return explainGoTest(&goTestRun{name: c.Name}, lines, fold.NewBuilder(artifact, nameRepeat))
}

func readOutputCase(artifact string, c junit.Case, output []*logline.Record) *fold.Test {
	job := NewJob(artifact)
	for seq, rec := range output {
		rec.Seq = seq
		job.Read(rec)
	}
	// A runner that splits a log into cases may leave out a case's own result line.
	for _, run := range job.goTest.running {
		run.failed = run.failed || strings.HasSuffix(c.Name, run.name) && job.goTest.crash == nil
	}
	log := job.Finish()
	for _, test := range log.Failed {
		if test.Name != "" {
			return test
		}
	}
	return &fold.Test{Name: c.Name, Output: log}
}

// ReadRunnerStep reads a failed phase of kubetest or kubetest2.
func ReadRunnerStep(artifact string, c junit.Case) *fold.Test {
	var lines []logline.Line
	for _, rec := range records(slices.Concat(c.Body, c.Message)) {
		lines = append(lines, rec.Keep(artifact))
	}
	return &fold.Test{Name: c.Name, Message: logline.Join(lines[:min(len(lines), longestMessage)]...)}
}
