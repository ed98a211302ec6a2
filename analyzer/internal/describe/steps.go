package describe

import (
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/gather"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Steps lists the job's steps. Stretches of script are left out unless they failed.
func Steps(log *fold.Log, run gather.Run) (steps []report.Step) {
	for i, step := range log.Steps {
		outcome := step.Outcome
		switch {
		case outcome == report.Failed && log.Tolerated(i), step.Kind == fold.PreClean && len(step.Errors) > 0:
			outcome = report.Tolerated
		case outcome == report.Undecided && step.Kind <= fold.Suite && run.Result != report.ResultUnknown &&
			slices.ContainsFunc(run.Cases, func(c gather.Case) bool { return c.Step == step || c.Step == nil && step.Kind == fold.Suite }):
			outcome = report.Failed
		}
		if step.Kind != fold.Aftermath && (step.Kind != fold.Script || outcome == report.Failed) {
			steps = append(steps, report.Step{Name: step.Name, Outcome: outcome, FirstLine: step.FirstLine, LastLine: step.LastLine, Seconds: seconds(log.Steps[i:])})
		}
	}
	return steps
}

// seconds is how long the first of steps took. It may have been silent at its end, so the next one's opening line ends it, if that has a time.
func seconds(steps []*fold.Step) int {
	if stated := steps[0].Stated; stated > 0 {
		return int(stated.Seconds())
	}
	began, ended := steps[0].Began, steps[0].Ended
	if !began.Known() {
		return 0
	}
	if len(steps) > 1 && steps[1].Began.Known() && !steps[1].BeganLate {
		ended = steps[1].Began
	}
	return max(ended.Since(began), 0)
}

// Noise lists the kinds of error that were set aside, in the order of the log.
func Noise(in *gather.Input, failures []report.Failure) (noise []report.Noise) {
	const mostKinds = 12
	add := func(summary string, e *fold.Error) {
		if summary == "" {
			return
		}
		quote := e.Lines[0].Quote()
		if slices.ContainsFunc(failures, func(f report.Failure) bool { return slices.Contains(f.Evidence, quote) }) {
			return
		}
		if i := slices.IndexFunc(noise, func(n report.Noise) bool { return n.Summary == summary }); i >= 0 {
			noise[i].Count += e.Count
		} else if len(noise) < mostKinds {
			noise = append(noise, report.Noise{Summary: summary, Count: e.Count, Example: quote})
		}
	}
	// Steps that do the same work print the same errors, and reading one is slow.
	messengers := map[uint64]bool{}
	isMessenger := func(e *fold.Error) bool {
		if _, known := messengers[e.Template]; !known {
			messengers[e.Template] = classify.IsMessenger(e.Lines[0].Text)
		}
		return messengers[e.Template]
	}
	for _, step := range in.Log.Steps {
		for _, e := range step.Retried {
			add("errors that a retry got past", e)
		}
		for _, e := range step.Errors {
			add(whyNoise(step, e, in.Noise(e), isMessenger), e)
		}
	}
	return noise
}

func whyNoise(step *fold.Step, e *fold.Error, known string, isMessenger func(*fold.Error) bool) string {
	switch {
	case e.Ignored:
		return "errors that the script ignores"
	case known != "" && (step.Kind != fold.PreClean || e.Level == logline.Plain && known != classify.LogCollection):
		return known
	case known == "" && (e.Level < logline.Warning || step.Kind == fold.Aftermath || step.Kind <= fold.Suite && step.Outcome != report.Passed || isMessenger(e)):
		return ""
	case step.Kind == fold.PreClean:
		return "pre-run clean-up"
	case step.Kind == fold.Dump:
		return classify.LogCollection
	case step.Kind == fold.Teardown && step.Outcome != report.Failed:
		return "teardown"
	case step.Outcome == report.Passed:
		return "errors in steps that passed"
	}
	return ""
}
