package cause

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const testStep = "tests"

// testCase explains a failed test.
func (j Judge) testCase(test *fold.Test, log *fold.Log) *Case {
	var c *Case
	switch {
	case test.Runner == fold.Verify:
		c = j.verifyCase(test)
	case test.Output != nil:
		c = j.outputCase(test)
	case test.Ending == fold.OutOfTime || test.Ending == fold.Interrupted:
		c = outOfTimeCase(test)
	default:
		c = j.failureCase(test)
		if c.Lead != nil {
			j.explainFromLog(c, log, nil)
		}
	}
	if test.Name != "" {
		c.tests = []string{test.Name}
	}
	c.setUp = strings.HasSuffix(test.Node, "BeforeSuite") || strings.HasSuffix(test.Name, "BeforeSuite")
	return c
}

func testOpening(test *fold.Test) string {
	switch {
	case strings.HasSuffix(test.Node, "BeforeSuite"), test.Name == "BeforeSuite":
		return "The suite's set-up failed"
	case strings.HasSuffix(test.Node, "AfterSuite"):
		return "The suite's clean-up failed"
	case test.Node == "AfterEach" || strings.HasPrefix(test.Node, "DeferCleanup"):
		return "A test's clean-up failed"
	}
	return oneTestFailed
}

const oneTestFailed = "A test failed"

func (j Judge) failureCase(test *fold.Test) *Case {
	claim := test.Message.Text[:test.Claim]
	clue := Clue{Text: test.Message, Class: classOfTest(test, claim)}
	stalled := test.Waited > 0 || classify.TimedOut(claim) || clue.Class.Mode == classify.Unready
	if c := waitCase(test, claim, stalled); c != nil {
		if clue.Class.Stated || clue.Class.Known() && clue.Class.Mode != classify.Unready {
			clue.Subject = c.subject()
			c.follow(clue)
		}
		j.explainFromOutput(c, test)
		return c
	}
	var c *Case
	if clue.Class.Known() {
		c = open(testStep, testOpening(test), clue, "", "")
		c.Lead = specLead(test, c)
	} else {
		c = assertionCase(test, claim)
	}
	if !clue.Class.Stated && (classify.Messenger(claim) || strings.Contains(claim, "exit status")) {
		j.explainFromOutput(c, test)
	}
	return c
}

// classOfTest leaves out the readings that a test's message invites but does not mean: tests
// provoke errors on purpose, and run commands in pods that are not the job's own.
func classOfTest(test *fold.Test, claim string) classify.Class {
	class := classify.Of(claim)
	setUp := strings.Contains(test.Node, "Suite") || strings.HasSuffix(test.Name, "Suite")
	kind, _, _ := classify.SplitSubject(class.Subject)
	doubtful := false
	switch class.Counterpart {
	case classify.Process:
		doubtful = kind != "Deployment" && kind != "DaemonSet" && test.Namespace == "" && !setUp || test.Ending != fold.Asserted
	case classify.Compiler:
		doubtful = !setUp
	case classify.Runner, classify.Host:
		doubtful = strings.Contains(claim, " exec ") || strings.Contains(claim, "command terminated with exit code")
	case classify.Input, classify.Machine:
		doubtful = test.Runner == fold.GoTest
	}
	if doubtful || test.Runner == fold.GoTest && expectation.MatchString(claim) && kind != "Deployment" {
		return classify.Class{}
	}
	return class
}

var expectation = regexp.MustCompile(`(?i)\b(?:want|wanted|expected|got)\b[: ]`)

// waitCase recognises a wait for part of a cluster, by the failure's description or else by the step that it was in.
func waitCase(test *fold.Test, claim string, stalled bool) *Case {
	w, at, subject, found := findWait(claim)
	clue := Clue{Text: test.Message, Class: classify.Class{At: at}}
	var also []report.Evidence
	if !found && stalled && test.Runner == fold.Ginkgo && (test.Namespace != "" || test.Cluster != "" || test.Name == "" || strings.Contains(test.Node, "Suite")) {
		if w, _, subject, found = findWait(test.Doing.Text); found {
			also = append(also, test.Doing.Quote())
		}
	}
	if !found {
		return nil
	}
	if len(test.States) > 0 {
		subject = cmp.Or(subject, test.States[0].Subject)
	}
	clue.Subject, clue.State = subject, w.outcome
	if subject == "" && test.Cluster != "" {
		clue.Subject = strings.ReplaceAll("Cluster/"+test.Namespace+"/"+test.Cluster, "//", "/")
	}
	clue.Says = waitClause(w, clue.Subject, test)
	c := open(testStep, testOpening(test), clue, w.category, report.Medium)
	c.also, c.generic = also, !isWorkload(w.kind)
	if w.category == report.Unknown {
		c.confidence = report.Low
	}
	for _, state := range test.States {
		dumped := ClueOf(state.Subject, logline.Join(state.Lines...))
		if dumped.Class.Stated {
			c.follow(dumped)
		} else if strings.Contains(state.Reason, "=") {
			c.also = append(c.also, state.Lines[0].Quote())
		}
	}
	if test.Wait != nil {
		c.loop, test.Wait.Conditions[0].Role = test.Wait, report.Cause
	}
	c.Lead = specLead(test, c)
	return c
}

func waitClause(w wait, subject string, test *fold.Test) string {
	kind, _, _ := classify.SplitSubject(subject)
	who := display(subject)
	if kind != w.kind && !isWorkload(kind) {
		who = strings.TrimSuffix(pick(w.kind == "KubeadmControlPlane", "the control plane", "a "+w.kind)+" of "+who, " of ")
	}
	outcome := w.outcome
	if len(test.States) > 0 && strings.Contains(test.States[0].Reason, "replicas") {
		outcome = "had " + test.States[0].Reason
	}
	if test.Waited > 0 {
		return fmt.Sprintf("%s %s %s %d s", who, outcome, pick(outcome == w.outcome, "in", "for"), test.Waited)
	}
	return who + " " + outcome
}

// specLead points into the artifacts of the spec's own cluster.
func specLead(test *fold.Test, c *Case) *Lead {
	lead := &Lead{Family: ClusterAPI, Stage: c.category, Namespace: test.Namespace, Cluster: test.Cluster, GaveUp: test.FailedAt}
	switch kind, namespace, name := classify.SplitSubject(c.subject()); {
	case isWorkload(kind):
		lead.Suspects = []Suspect{{Subject: c.subject()}}
	case namespace != "":
		lead.Namespace = namespace
		if kind == "Cluster" {
			lead.Cluster = name
		}
	}
	if lead.Namespace == "" && lead.Cluster == "" && lead.Suspects == nil {
		return nil
	}
	return lead
}

// explainFromOutput takes the reason for a wait or a bare exit status from what the test printed just before.
func (j Judge) explainFromOutput(c *Case, test *fold.Test) {
	const recent = 3
	candidates := j.Candidates(test.Errors)
	candidates = candidates[max(len(candidates)-recent, 0):]
	last, found := lastWord(candidates)
	if !found || c.deepest().Class.Stated || !last.Clue.Class.Known() || last.Clue.Class.Counterpart == classify.Compiler {
		return
	}
	// During a wait, only an error that kept coming is more than a passing state.
	if test.Waited > 0 && (last.Count < 2 || !last.Clue.Class.Stated) {
		return
	}
	c.follow(last.Clue)
	c.confidence = report.Medium
}

var sourcePlace = regexp.MustCompile(`^(?:\S+\.go:\d+:? ?)+`)

// assertionCase is a test that failed on its own terms.
func assertionCase(test *fold.Test, claim string) *Case {
	name := cmp.Or(test.Name, "unnamed")
	clue := Clue{Text: test.Message}
	at := len(sourcePlace.FindString(claim))
	if opening := strings.Index(claim, "s. "); test.Waited > 0 && opening > 0 {
		at = opening + len("s. ")
	}
	for _, frame := range []string{"Unexpected error: ", "Expected success, but got an error: ", "Expected error: ", "Test Panicked ", " Error: "} {
		if i := strings.Index(claim, frame); i >= 0 && (i <= at || frame == " Error: " && strings.Contains(claim, "Error Trace:")) {
			at = i + len(frame)
		}
	}
	clue.Class.At = min(at, len(test.Message.Text))
	words := strings.TrimSuffix(strings.TrimSuffix(test.Message.Text[clue.Class.At:], " not to have occurred"), " occurred")
	verb := map[fold.Ending]string{fold.Panicked: "panicked", fold.Raced: "hit a data race"}[test.Ending]
	if verb == "" {
		verb = pick(test.Waited > 0, fmt.Sprintf("waited %d s in vain", test.Waited), "failed")
	}
	clue.Subject, clue.Says = "Test/"+name, fmt.Sprintf("%s (%s)", verb, classify.Gist(words, 0))
	c := open(testStep, "Test "+quoteName(name), clue, report.TestFailure, report.High)
	own := plainWords(strings.TrimSuffix(claim[min(at, len(claim)):], " occurred"), signatureWords)
	c.identity, c.generic = name+" | "+own, len(strings.Fields(own)) < 3 || isBareTimeout(own)
	// Tests that fail in the same particular words fail for one reason.
	if len(strings.Fields(own)) >= 5 && test.Runner == fold.Ginkgo && test.Ending == fold.Asserted && !isBareTimeout(own) {
		c.identity = "any test | " + own
	}
	if test.Waited > 0 || classify.TimedOut(claim) {
		c.confidence = report.Medium
	}
	return refineAssertion(c, test, own)
}

func isBareTimeout(words string) bool {
	return slices.Contains([]string{"timed out waiting for the condition", "context deadline exceeded", ""}, words)
}

// refineAssertion withdraws "the cluster works and the test is wrong" where the input does not show that.
func refineAssertion(c *Case, test *fold.Test, own string) *Case {
	if test.Doing.Text != "" {
		c.also = append(c.also, test.Doing.Quote())
	}
	suiteNode := strings.Contains(test.Node, "Suite") || strings.HasSuffix(test.Name, "Suite")
	bare := (test.Waited > 0 || classify.TimedOut(own)) && isBareTimeout(own)
	switch {
	case (strings.Contains(test.Node, "After") || strings.Contains(test.Node, "Cleanup")) && deletion.MatchString(test.Doing.Text+" "+test.Message.Text):
		c.category, c.confidence = report.Teardown, report.Medium
	case suiteNode, test.Ending == fold.Bystander, bare && (test.Namespace != "" || test.Name == ""):
		c.category, c.confidence, c.generic = report.Unknown, report.Low, c.generic || bare
	case test.Name == "":
		c.confidence = report.Low
	}
	if suiteNode || test.Name == "" {
		c.opening, c.clues[0].Subject = testOpening(test), ""
		c.clues[0].Says = pick(test.Waited > 0, "it "+c.clues[0].Says, classify.Gist(test.Message.Text[c.clues[0].Class.At:], 0))
	}
	if test.Waited > 0 {
		c.Lead = specLead(test, c)
	}
	return c
}

var deletion = regexp.MustCompile(`(?i)delet|tear(?:ing)? ?down|clean(?:ing)? ?up|leak|destroy`)

// verifyCase is a script that checks the source tree. It fails the build unless its own tools failed it.
func (j Judge) verifyCase(test *fold.Test) *Case {
	errors, text := test.Errors, test.Message
	if test.Output != nil {
		for _, step := range test.Output.Steps {
			errors, text = append(errors, step.Errors...), logline.Join(step.Tail)
		}
	}
	clue := Clue{Subject: "Script/" + test.Name, Text: text, Says: test.Name + " did not pass", State: "failed"}
	c := open("verify", "A check of the source failed", clue, report.Build, report.High)
	if last, found := lastWord(j.Candidates(errors)); found && last.Clue.Class.Stated {
		c.follow(last.Clue)
		c.opening = test.Name + " failed"
	} else if found {
		c.also = append(c.also, last.Lines[0].Quote())
	}
	return c
}

// outputCase is a JUnit case that stands for a whole step, and holds the end of its log.
func (j Judge) outputCase(test *fold.Test) *Case {
	var c *Case
	if test.Output.Cutoff != nil {
		c = j.cutoffCase(test.Output)
		c.late = true
	} else if len(test.Output.Failed) > 0 {
		c = j.testCase(test.Output.Failed[0], test.Output)
	} else if step := firstFailed(test.Output); step != nil {
		c = j.stepCase(test.Output, step, true)
	} else {
		c = j.logCase(test.Output, true)
	}
	if c == nil {
		c = open(testStep, "", Clue{Says: "its output does not say why", State: "no error"}, report.Unknown, report.Low)
		c.generic = true
	}
	c.opening = quoteName(test.Name) + " failed"
	return c
}
