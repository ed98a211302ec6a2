package cause

import (
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/report"
)

func isWork(step *fold.Step) bool { return step.Kind == fold.Work || step.Kind == fold.Suite }

// tolerated reports whether the job went on to more work after step i.
func tolerated(log *fold.Log, i int) bool { return slices.ContainsFunc(log.Steps[i+1:], isWork) }

// firstFailed returns the first step whose failure the job did not tolerate, or nil.
func firstFailed(log *fold.Log) *fold.Step {
	for i, step := range log.Steps {
		if step.Outcome == report.Failed && !tolerated(log, i) {
			return step
		}
	}
	return nil
}

// logCase finds the symptom in a log in which no test failed and no step of work said that it did.
// If the run is not known to have failed, it returns nil unless a program reports an error.
func (j Judge) logCase(log *fold.Log, failed bool) *Case {
	var cases []*Case
	for _, step := range suspectSteps(log) {
		if c := j.stepCase(log, step, failed); c != nil {
			cases = append(cases, c)
		}
	}
	if c := j.partingCase(log); c != nil {
		cases = append(cases, c)
	}
	if c := statesCase(log); c != nil {
		cases = append(cases, c)
	}
	if c := j.strayCase(log); c != nil && failed {
		cases = append(cases, c)
	}
	// The first that can be named wins; failing that, the first that has an error to show.
	for _, wanted := range []func(*Case) bool{
		func(c *Case) bool { return c.category != report.Unknown },
		func(c *Case) bool { return !c.generic },
		func(*Case) bool { return true },
	} {
		if i := slices.IndexFunc(cases, wanted); i >= 0 {
			return cases[i]
		}
	}
	return nil
}

// suspectSteps returns the steps that may hold the failure, the likeliest first.
func suspectSteps(log *fold.Log) []*fold.Step {
	var unfinished, scripts, teardown, forgiven []*fold.Step
	for i, step := range log.Steps {
		switch {
		case step.Outcome == report.Passed:
		case step.Kind == fold.Teardown:
			if step.Outcome == report.Failed {
				teardown = append(teardown, step)
			}
		case step.Outcome == report.Failed && tolerated(log, i):
			forgiven = append(forgiven, step)
		case isWork(step):
			unfinished = append(unfinished, step)
		case step.Kind == fold.Script:
			scripts = append(scripts, step)
		}
	}
	if log.Verdict.Outcome == report.Passed {
		return slices.Concat(unfinished, teardown, scripts, forgiven)
	}
	return slices.Concat(unfinished, scripts, teardown, forgiven)
}

// partingCase reads the runner's last words, which it prints only after it has torn everything down.
func (j Judge) partingCase(log *fold.Log) *Case {
	for _, step := range slices.Backward(log.Steps) {
		if step.Kind <= fold.Suite {
			return nil
		}
		for _, e := range slices.Backward(step.Errors) {
			text := e.Lines[0].Text
			if !strings.HasPrefix(text, "Error: ") && !strings.Contains(text, "Something went wrong: ") && !strings.HasPrefix(text, "ERROR: Found unexpected") {
				continue
			}
			candidates := j.Candidates([]*fold.Error{e})
			if len(candidates) == 0 {
				return nil
			}
			return open("runner", "The job failed", candidates[0].Clue, leakOr(text, report.Unknown), report.Low)
		}
	}
	return nil
}

// strayCase is for work that no reader saw begin, and whose errors were therefore filed under the dump before it.
func (j Judge) strayCase(log *fold.Log) *Case {
	for _, step := range slices.Backward(log.Steps) {
		if step.Kind != fold.Dump {
			continue
		}
		last, found := lastWord(j.Candidates(step.Errors))
		if found && last.Clue.Class.Stated && last.Clue.Class.Counterpart != classify.Cloud && last.Clue.Class.Counterpart != classify.Kubernetes {
			last.Clue.Loose = true
			return open("script", "The job failed", last.Clue, report.Unknown, report.Low)
		}
	}
	return nil
}

// leakOr knows the checks with which a job fails itself for what it left behind.
func leakOr(text string, category report.Category) report.Category {
	lower := strings.ToLower(text)
	for _, phrase := range []string{"unexpected running containers", "leaked resources", "resources leaked", "error tearing down"} {
		if strings.Contains(lower, phrase) {
			return report.Teardown
		}
	}
	return category
}

// runnerCase is a phase that kubetest's JUnit says failed. Its text is seldom more than an exit status.
func (j Judge) runnerCase(phase *fold.Test) *Case {
	clue := ClueOf("", phase.Message)
	category := report.Unknown
	if strings.HasSuffix(phase.Name, "Down") {
		category = report.Teardown
	} else if phase.Name == "Build" {
		category = report.Build
	}
	if !clue.Class.Known() && classify.Messenger(clue.Text.Text) {
		clue.Says, clue.State = "the runner gives only an exit status", "no error"
	}
	c := open(phase.Name, "The "+phase.Name+" step failed", clue, category, report.Low)
	c.generic = clue.State != ""
	return c
}

// blindCase is a run that failed and left nothing that says how.
func blindCase(log *fold.Log) *Case {
	clue := Clue{Says: "its log does not say why", State: "no error"}
	c := open("job", "The run did not pass", clue, report.Unknown, report.Low)
	if c.generic = true; log.Artifact == "" {
		c.clues[0].Says, c.clues[0].State = "it left no build log to say why", "no log"
		c.pointers = []report.Pointer{{Artifact: "build-log.txt", Why: "the job's output", Missing: true}}
	}
	return c
}
