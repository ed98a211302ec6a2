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
	text := c.Clue.Text.Text
	// A sentence may start with "Error" too.
	headed := c.Headed && c.Level >= logline.Warning && !classify.Personal(text) && (c.Level != logline.Error || !classify.Chatty(text))
	return headed || c.Clue.Class.Known() && !classify.Prose(text)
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
