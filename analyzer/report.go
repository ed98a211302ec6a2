package analyzer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/cause"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/format/prow"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/analyzer/rules"
)

const (
	maxLoops = 20
	maxNotes = 30
)

// reading is everything that was read of a run.
type reading struct {
	prow      prow.Record
	main      mainFile
	junit     []junitFile
	sideNotes []report.Note
}

func (r *reading) allJUnit() []junitFile { return slices.Concat(r.main.junit, r.junit) }

func (r *reading) input(catalogue *rules.Catalogue) cause.Input {
	in := cause.Input{Result: r.prow.Run.Result, Log: r.main.log, JUnit: sumJUnit(r.allJUnit()), Rules: catalogue}
	in.LogCutShort = r.main.log != nil && len(r.main.notes) > 0
	in.Incomplete = slices.ContainsFunc(r.notes(), func(n report.Note) bool { return n.Kind != report.Missing })
	if trouble := r.prow.Trouble; trouble != nil {
		in.Prow = &cause.ProwFailure{Reason: trouble.Reason, Message: trouble.Message, Interrupted: trouble.Interrupted, Failure: report.Failure{
			Category: trouble.Category, Confidence: trouble.Confidence, Subject: trouble.Subject, Summary: trouble.Summary,
			Evidence: append([]report.Evidence{}, trouble.Evidence...),
		}}
	}
	return in
}

func (r *reading) report(diagnosis *cause.Diagnosis) *report.Report {
	rep := &report.Report{
		Schema: report.Schema, Run: r.prow.Run, Failures: diagnosis.Failures(), Tests: sumJUnit(r.allJUnit()).Counts,
		Steps: diagnosis.Steps(), Loops: []report.Loop{}, Notes: r.notes(),
	}
	if diagnosis.Result == report.ResultRunning {
		rep.Notes = slices.DeleteFunc(rep.Notes, func(n report.Note) bool { return n.Kind == report.Missing })
	}
	rep.Run.Result, rep.Noise = diagnosis.Result, diagnosis.Noise(rep.Failures)
	if log := r.main.log; log != nil {
		rep.Tests = cmp.Or(rep.Tests, log.Counts)
		rep.Loops, rep.LoopsOmitted = reportLoops(log, diagnosis.Loops())
	}
	if len(rep.Failures) > 0 {
		rep.Category, rep.Summary = rep.Failures[0].Category, rep.Failures[0].Summary
	} else {
		rep.Category, rep.Summary = withoutFailure(rep)
	}
	return rep
}

func (r *reading) notes() []report.Note {
	notes := slices.Concat(r.main.notes, r.prow.Notes)
	for _, file := range r.allJUnit() {
		notes = append(notes, file.notes...)
	}
	notes = append(notes, r.sideNotes...)
	for i := range notes {
		notes[i].Artifact = redact.Text(notes[i].Artifact)
	}
	return notes[:min(len(notes), maxNotes)]
}

func withoutFailure(rep *report.Report) (report.Category, string) {
	switch tests := rep.Tests; {
	case rep.Run.Result == report.ResultSuccess && tests.Failed > 0:
		return report.None, fmt.Sprintf("The run passed, although %d of its tests failed.", tests.Failed)
	case rep.Run.Result == report.ResultSuccess && tests.Flaky > 0:
		return report.None, fmt.Sprintf("The run passed; %d of its tests needed a retry.", tests.Flaky)
	case rep.Run.Result == report.ResultSuccess:
		return report.None, "The run passed."
	case rep.Run.Result == report.ResultRunning:
		return report.Unknown, "The run is still in progress: Prow uploads its log when it ends."
	}
	return report.Unknown, "The input shows neither success nor failure."
}

// reportLoops keeps the loops that a failure was read from, then those that a reader knows, then the longest.
func reportLoops(log *fold.Log, decisive []*fold.Loop) (loops []report.Loop, omitted int) {
	others := slices.DeleteFunc(slices.Clone(log.Loops), func(l *fold.Loop) bool { return l.Decisive })
	slices.SortStableFunc(others, func(a, b *fold.Loop) int {
		return cmp.Or(cmp.Compare(min(b.Kind, 1), min(a.Kind, 1)), cmp.Compare(b.Rounds, a.Rounds))
	})
	kept := slices.Concat(decisive, others)
	loops = []report.Loop{}
	for _, loop := range kept[:min(len(kept), maxLoops)] {
		loops = append(loops, loop.Report())
	}
	slices.SortStableFunc(loops, func(a, b report.Loop) int { return cmp.Compare(a.First.Line, b.First.Line) })
	return loops, max(log.LoopCount-len(loops), 0)
}
