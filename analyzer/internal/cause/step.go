package cause

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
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

// stepCase explains one step: by its loop if that was stuck, and otherwise by its last error.
func (j Judge) stepCase(log *fold.Log, step *fold.Step, failed bool) *Case {
	candidates := j.Candidates(beforeLogCollection(step))
	// gotestsum saves the compiler's errors for after "[build failed]".
	if next := slices.Index(log.Steps, step) + 1; step.Name == "go test" && next < len(log.Steps) {
		candidates = append(candidates, j.Candidates(log.Steps[next].Errors)...)
	}
	if !failed {
		candidates = slices.DeleteFunc(candidates, func(c Candidate) bool { return !isProgramError(c) })
	}
	last, found := lastWord(candidates)
	var c *Case
	switch loop := stuckLoop(step); {
	case loop != nil && loop.Kind == fold.Validation && (failed || step.Outcome == report.Failed || isStill(loop)):
		c = j.validationCase(log, step, loop)
	case loop != nil && loop.Kind == fold.Deletion:
		c = deletionCase(step, loop, candidates)
	case loop != nil && loop.Kind == fold.Repeats && !last.Clue.Class.Known():
		c = pollCase(step, loop)
	case found:
		last.Clue.Beside = Beside(last, candidates)
		c = errorCase(log, step, last, loop)
	case failed:
		c = silentCase(log, step)
	default:
		return nil
	}
	if step.Ending.Text != "" {
		c.also = append(c.also, step.Ending.Quote())
	}
	j.explainFromLog(c, log, step)
	if !failed && step.Kind == fold.Script && c.loop == nil {
		c.opening = "The log shows an error"
	}
	return c
}

// beforeLogCollection returns a step's errors up to where a script, its work over, began to gather logs.
func beforeLogCollection(step *fold.Step) []*fold.Error {
	gathering := slices.IndexFunc(step.Errors, func(e *fold.Error) bool { return classify.Noise(e.Lines[0].Text) == classify.LogCollection })
	if gathering < 0 || step.Outcome == report.Failed || step.Kind != fold.Script {
		return step.Errors
	}
	after := slices.DeleteFunc(slices.Clone(step.Errors[gathering:]), func(e *fold.Error) bool { return leakOr(e.Lines[0].Text, "") == "" })
	return slices.Concat(step.Errors[:gathering], after)
}

// isProgramError tells a program's error from a person's words about one.
func isProgramError(c Candidate) bool {
	return c.Headed && c.Level >= logline.Warning && (c.Level != logline.Error || !classify.Chatty(c.Clue.Text.Text)) || c.Clue.Class.Known() && !classify.Prose(c.Clue.Text.Text)
}

// stuckLoop returns the loop that the step ended in, if something in it was still failing.
func stuckLoop(step *fold.Step) *fold.Loop {
	var stuck *fold.Loop
	for _, loop := range step.Loops {
		failing := slices.ContainsFunc(loop.Conditions, func(c *fold.Condition) bool { return c.End != report.Cleared && c.Reason != fold.Repeating })
		switch {
		case loop.Kind == fold.Listing, loop.Kind == fold.Repeats && (stuck != nil || !failing):
		case loop.Outcome != report.Passed && failing, isFlapping(loop):
			stuck = loop
		default:
			stuck = nil
		}
	}
	return stuck
}

// isFlapping reports whether validation gave up in a good round, because it never had enough of those in a row.
func isFlapping(loop *fold.Loop) bool {
	return loop.Kind == fold.Validation && loop.Outcome == report.Failed && len(loop.Conditions) > 0 &&
		!slices.ContainsFunc(loop.Conditions, func(c *fold.Condition) bool { return c.End != report.Cleared })
}

// isStill reports whether a loop had gone so long without a change that it was not merely starting.
func isStill(loop *fold.Loop) bool {
	const stillRounds, stillSeconds = 12, 240
	rounds, seconds := loop.Stillness()
	return seconds >= stillSeconds || seconds == 0 && rounds >= stillRounds
}

func stepOpening(step *fold.Step) string {
	if step.Kind == fold.Script && !strings.HasPrefix(step.Name, "make") && step.Name != "go test" && !strings.HasPrefix(step.Name, "kops") {
		return "The job failed"
	}
	if step.Kind == fold.Suite {
		return "The tests did not run to their end"
	}
	return step.Name + " failed"
}

// categoryOfStep is what a step's failure is called when its error says nothing more.
func categoryOfStep(step *fold.Step) (report.Category, report.Confidence) {
	if step.Kind == fold.Teardown {
		return report.Teardown, report.Medium
	}
	target, isMake := strings.CutPrefix(step.Name, "make ")
	for _, word := range []string{"verify", "lint", "build", "generate", "vet", "compile"} {
		if isMake && strings.Contains(target, word) {
			return report.Build, report.Medium
		}
	}
	return report.Unknown, report.Low
}

func errorCase(log *fold.Log, step *fold.Step, last Candidate, loop *fold.Loop) *Case {
	// An error this far from the end of a step was one that the step got past.
	const near, far = 30, 200
	category, confidence := categoryOfStep(step)
	clue := last.Clue
	if loop != nil {
		if blamed := blameByLine(loop, last.Lines[0].Number, clue.Subject); blamed != nil {
			clue.Subject = cmp.Or(clue.Subject, blamed.Subject)
		}
	}
	distance := pick(step.Name == "go test", 0, step.LastSeq-last.Seq)
	if distance > far {
		clue.Class = classify.Class{}
	} else if !clue.Class.Known() && category == report.Unknown {
		category = cmp.Or(likelyCategory(log, step, last), category)
	}
	c := open(step.Name, stepOpening(step), clue, leakOr(clue.Text.Text, category), confidence)
	if c.confidence == report.High && (distance > near || last.weight() < 4) {
		c.confidence = report.Medium
	}
	if loop != nil {
		c.loop = loop
		c.remarks = append(c.remarks, fmt.Sprintf("It was retried for %s.", loopLength(loop)))
	}
	// A script that waits for a Cluster API cluster has only the API's silence to show.
	if c.category == report.APIServer || c.category == report.Unknown && step.Kind == fold.Script {
		c.Lead = &Lead{Family: ClusterAPI, Stage: c.category, GaveUp: step.Ended}
	}
	return c
}

// blameByLine gives the cause's role to the condition that an error is about, or else to the last one open.
func blameByLine(loop *fold.Loop, line int, subject string) (blamed *fold.Condition) {
	for _, condition := range loop.Conditions {
		if condition.End != report.Open {
			continue
		}
		if blamed = condition; condition.Subject == subject || condition.Line(loop.Artifact).Number == line {
			break
		}
	}
	if blamed != nil {
		blamed.Role = report.Cause
	}
	return blamed
}

// pollCase is a status that never changed, with no error to say why.
func pollCase(step *fold.Step, loop *fold.Loop) *Case {
	polled := loop.Conditions[slices.IndexFunc(loop.Conditions, func(c *fold.Condition) bool { return c.End != report.Cleared && c.Reason != fold.Repeating })]
	polled.Role = report.Cause
	rounds, _ := loop.Stillness()
	clue := Clue{
		Subject: polled.Subject, Text: logline.Join(polled.Line(loop.Artifact)), State: polled.Reason,
		Says: fmt.Sprintf("%s stayed %s for %d polls, and the input does not say why", display(polled.Subject), polled.Reason, rounds),
	}
	c := open(step.Name, "A wait never ended", clue, report.Unknown, report.Low)
	c.identity, c.loop = withoutNumbers(polled.Subject), loop
	return c
}

// silentCase is a step that failed without an error of its own.
func silentCase(log *fold.Log, step *fold.Step) *Case {
	line := cmp.Or(step.Ending, log.Exit.Line, step.Tail)
	category, confidence := categoryOfStep(step)
	clue := Clue{Text: logline.Join(line), Says: "the log does not say why", State: "no error"}
	c := open(step.Name, stepOpening(step), clue, category, confidence)
	c.generic = true
	if step.Tail.Text != "" {
		c.also = append(c.also, step.Tail.Quote())
	}
	c.pointers = []report.Pointer{{
		Artifact: redact.Text(log.Artifact),
		Why:      fmt.Sprintf("the last command before line %d; it printed no error, or one from before this copy of the log begins", step.LastLine),
	}}
	if step.Kind == fold.Script {
		c.Lead = &Lead{Family: ClusterAPI, Stage: report.Unknown, GaveUp: step.Ended}
	}
	return c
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
