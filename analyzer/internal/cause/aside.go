package cause

import (
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Noise lists the kinds of error that were set aside, in the order of the log.
func (d *Diagnosis) Noise(failures []report.Failure) []report.Noise {
	const mostKinds = 12
	var noise []report.Noise
	add := func(summary string, e *fold.Error) {
		quote := e.Lines[0].Quote()
		if summary == "" || slices.ContainsFunc(failures, func(f report.Failure) bool { return slices.Contains(f.Evidence, quote) }) {
			return
		}
		if i := slices.IndexFunc(noise, func(n report.Noise) bool { return n.Summary == summary }); i >= 0 {
			noise[i].Count += e.Count
		} else if len(noise) < mostKinds {
			noise = append(noise, report.Noise{Summary: summary, Count: e.Count, Example: quote})
		}
	}
	for _, step := range d.in.Log.Steps {
		for _, e := range step.Retried {
			add("errors that a retry got past", e)
		}
		for _, e := range step.Errors {
			add(d.whyAside(step, e), e)
		}
	}
	return noise
}

func (d *Diagnosis) whyAside(step *fold.Step, e *fold.Error) string {
	known := d.judge.noise(e)
	switch {
	case known != "" && (step.Kind != fold.PreClean || e.Level == logline.Plain && known != classify.LogCollection):
		return known
	case known == "" && (e.Level < logline.Warning || classify.Messenger(e.Lines[0].Text)):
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

// Loops marks and returns the loops that the cases were read from.
func (d *Diagnosis) Loops() (loops []*fold.Loop) {
	for _, c := range merge(d.Cases) {
		if c.loop != nil && !c.loop.Decisive {
			c.loop.Decisive, loops = true, append(loops, c.loop)
		}
	}
	return loops
}

// Steps lists the job's steps. Stretches of script are left out unless they failed.
func (d *Diagnosis) Steps() []report.Step {
	var steps []report.Step
	log := d.in.Log
	for i, step := range log.Steps {
		outcome := step.Outcome
		switch {
		case outcome == report.Failed && tolerated(log, i), step.Kind == fold.PreClean && len(step.Errors) > 0:
			outcome = report.Tolerated
		case outcome == report.Undecided && step.Kind <= fold.Suite &&
			slices.ContainsFunc(d.Cases, func(c *Case) bool { return c.step == step.Name && d.Result != report.ResultUnknown }):
			outcome = report.Failed
		}
		if step.Kind != fold.Aftermath && (step.Kind != fold.Script || outcome == report.Failed) {
			steps = append(steps, report.Step{Name: redact.Text(step.Name), Outcome: outcome, FirstLine: step.FirstLine, LastLine: step.LastLine})
		}
	}
	return steps
}
