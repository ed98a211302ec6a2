package cause

import (
	"regexp"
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
	c.setUp = isSetUp(test)
	return c
}

func isSetUp(test *fold.Test) bool {
	return strings.HasSuffix(test.Node, "BeforeSuite") || strings.HasSuffix(test.Name, "BeforeSuite")
}

func isSuiteNode(test *fold.Test) bool {
	return strings.Contains(test.Node, "Suite") || isSetUp(test)
}

func testOpening(test *fold.Test) string {
	switch {
	case isSetUp(test):
		return "The suite's set-up failed"
	case strings.HasSuffix(test.Node, "AfterSuite"):
		return "The suite's clean-up failed"
	case test.Node == "AfterEach" || strings.HasPrefix(test.Node, "DeferCleanup"):
		return "A test's clean-up failed"
	case test.Node == "" && test.Name != "":
		return quoteName(test.Name) + " failed"
	}
	return oneTestFailed
}

const oneTestFailed = "A test failed"

func (j Judge) failureCase(test *fold.Test) *Case {
	claim := test.Message.Text[:test.Claim]
	clue := Clue{Text: test.Message.Slice(0, test.Claim), Class: classOfTest(test, claim)}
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
		if comparison := test.Message.Text[test.Claim:]; comparison != "" && !strings.HasPrefix(comparison, "Expected <bool>") {
			value := test.Claim + strings.Index(comparison, ">:")
			c.also = append(c.also, test.Message.Quote(value), test.Message.Quote(len(test.Message.Text)-1))
		}
	} else {
		c = assertionCase(test, claim)
	}
	if !clue.Class.Stated && (strings.Contains(claim, "exit status") || test.Waited > 0 && c.category == report.Unknown) {
		j.explainFromOutput(c, test)
	}
	return c
}

// classOfTest leaves out the readings that a test's message invites but does not mean: tests
// provoke errors on purpose, and run commands in pods that are not the job's own.
func classOfTest(test *fold.Test, claim string) classify.Class {
	class := classify.Of(claim)
	setUp := isSuiteNode(test)
	kind, _, _ := classify.SplitSubject(class.Subject)
	doubtful := false
	switch class.Counterpart {
	case classify.Process:
		doubtful = kind != "Deployment" && kind != "DaemonSet" && test.Namespace == "" && !setUp || test.Ending != fold.Asserted
	case classify.Compiler:
		doubtful = !setUp && test.Ending != fold.Bystander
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
	if test.Runner != fold.Ginkgo && lead.Suspects == nil {
		return nil
	}
	lead.Clusterctl = strings.Contains(test.Message.Text, "clusterctl")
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
	if test.Waited > 0 && !strings.Contains(test.Message.Text, "exit status") && (last.Count < 2 || !last.Clue.Class.Stated) {
		return
	}
	c.follow(last.Clue)
	c.confidence = report.Medium
}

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
