package format_test

import (
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/format"
	"github.com/leadline-ci/leadline/analyzer/internal/format/junit"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
)

// FuzzReaders checks every step and loop that the readers find, where a report shows only some.
func FuzzReaders(f *testing.F) {
	for _, log := range runtest.Samples() {
		f.Add(log, false)
		f.Add(log, true)
	}
	f.Fuzz(func(t *testing.T, text string, component bool) {
		job := format.NewJob("log")
		if component {
			job = format.NewComponent("log")
		}
		scanner := logline.NewScanner(strings.NewReader(text))
		for rec := scanner.Next(); rec != nil; rec = scanner.Next() {
			job.Read(rec)
		}
		// Lines end in newlines or, in some files, in carriage returns alone.
		log, reached, lines := job.Finish(), 1, max(strings.Count(text, "\n"), strings.Count(text, "\r"))+1
		for _, step := range log.Steps {
			if step.FirstLine < reached || step.LastLine < step.FirstLine || step.LastLine > lines || step.Outcome == "" {
				t.Errorf("after line %d comes the step %+v", reached, step)
			}
			reached = step.LastLine
			for _, loop := range step.Loops {
				runtest.CheckLoop(t, loop.Report(nil))
			}
		}
		for _, test := range log.Failed {
			if test.Claim > len(test.Message.Text) {
				t.Errorf("the claim of %+v is longer than its message", test)
			}
		}
	})
}

func FuzzReadCase(f *testing.F) {
	for _, log := range runtest.Samples() {
		f.Add("TestA", "verify", log, "")
		f.Add("[It] works", "e2e", "[FAILED] "+runtest.DeploymentDump+"\nIn [It] at: a.go:3", log)
	}
	f.Add("", "", "", "")
	f.Fuzz(func(t *testing.T, name, class, body, output string) {
		last := 1
		number := func(text string) (lines []junit.Line) {
			for line := range strings.SplitSeq(text, "\n") {
				last++
				lines = append(lines, junit.Line{Number: last, Text: line})
			}
			return lines
		}
		c := junit.Case{Name: name, Class: class, Line: 1, Body: number(body), Output: number(output)}
		test := format.ReadCase("junit.xml", c)
		if test.Claim > len(test.Message.Text) {
			t.Errorf("the claim of %+v is longer than its message", test)
		}
		for _, line := range append(test.Message.Lines(), format.ReadRunnerStep("junit.xml", c).Message.Lines()...) {
			if line.Artifact != "junit.xml" || line.Number < 1 || line.Number > last {
				t.Errorf("%+v lies outside the case", line)
			}
		}
	})
}
