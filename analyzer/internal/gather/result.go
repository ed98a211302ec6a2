package gather

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

func (in *Input) log() *fold.Log { return cmp.Or(in.Log, &fold.Log{}) }

// decided reports whether Prow says how the run ended.
func (in *Input) decided() bool {
	return in.Result != report.ResultUnknown && in.Result != report.ResultRunning
}

// result is Prow's, or else the log's.
func (in *Input) result() report.Result {
	if in.decided() {
		return in.Result
	}
	result := in.resultFromLog()
	// Until Prow uploads the log, the tests that have passed are only the first.
	if result == "" || in.Result == report.ResultRunning && in.Log == nil && result == report.ResultSuccess {
		return in.Result
	}
	return result
}

// resultFromLog needs evidence for success, and returns nothing if there is none either way.
func (in *Input) resultFromLog() report.Result {
	log := in.log()
	switch {
	case log.Cutoff != nil && log.Cutoff.Aborted:
		return report.ResultAborted
	case log.Cutoff != nil, log.Exit.Outcome == report.Failed:
		return report.ResultFailure
	case log.Exit.Outcome == report.Passed:
		return report.ResultSuccess
	case len(failedTests(log, in.JUnit)) > 0, len(in.JUnit.FailedSteps) > 0, log.Verdict.Outcome == report.Failed, firstFailed(log) != nil:
		return report.ResultFailure
	case in.Incomplete, in.fatalAfter(log.Verdict.Seq), brokenAfter(log, log.Verdict.Line.Number):
		return ""
	case log.Verdict.Outcome == report.Passed && !beganWorkAfter(log, log.Verdict.Line.Number), in.JUnit.Sound && in.JUnit.Counts.Passed > 0:
		return report.ResultSuccess
	}
	return ""
}

func beganWorkAfter(log *fold.Log, line int) bool {
	return slices.ContainsFunc(log.Steps, func(s *fold.Step) bool {
		return (s.IsWork() || s.Kind == fold.Teardown && stuckLoop(s) != nil) && s.FirstLine > line && s.Outcome != report.Passed
	})
}

// brokenAfter reports whether an object was shown to have failed, and not only to be waiting, from a line on.
func brokenAfter(log *fold.Log, line int) bool {
	return slices.ContainsFunc(log.States, func(s fold.State) bool {
		return s.Lines[0].Number >= line && (s.Severe || strings.HasSuffix(s.Reason, "BackOff") || strings.Contains(s.Reason, "Err"))
	})
}

// fatalAfter reports whether a program gave up after record seq, or the script went on to an error of a known kind.
func (in *Input) fatalAfter(seq int) bool {
	return slices.ContainsFunc(in.log().Steps, func(step *fold.Step) bool {
		return step.Kind != fold.PreClean && step.Kind != fold.Dump && slices.ContainsFunc(step.Errors, func(e *fold.Error) bool {
			return e.Seq > seq && !e.Ignored && in.Noise(e) == "" && (e.Level == logline.Fatal ||
				step.Kind == fold.Script && seq > 0 && in.Vocabulary.Read(e.Passage().Text, candidate.Speaker{}).Says >= candidate.Silence)
		})
	})
}
