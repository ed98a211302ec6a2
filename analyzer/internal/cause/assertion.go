package cause

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/report"
)

var (
	// What comes before a test's own words: its place in the source, the length of its wait, or testify's trace.
	assertionOpening = regexp.MustCompile(`^(?:\S+\.go:\d+:? ?|:0 |\{?(?:Timed out|Failed) after [\d.]+s\. ?|Error Trace: .*? Error: )+`)
	deletion         = regexp.MustCompile(`(?i)delet|tear(?:ing)? ?down|clean(?:ing)? ?up|leak|destroy`)
)

// assertionCase is a test that failed on its own terms.
func assertionCase(test *fold.Test, claim string) *Case {
	name := cmp.Or(test.Name, "unnamed")
	at := len(assertionOpening.FindString(claim))
	clue := Clue{Subject: "Test/" + name, Text: test.Message, Class: classify.Class{At: at}}
	words := classify.Opening(test.Message.Text[at:])
	verb := map[fold.Ending]string{fold.Panicked: "panicked", fold.Raced: "hit a data race"}[test.Ending]
	clue.Says = fmt.Sprintf("%s (%s)", cmp.Or(verb, pick(test.Waited > 0, fmt.Sprintf("waited %d s in vain", test.Waited), "failed")), words)
	opening := "Test " + quoteName(name)
	if isSuiteNode(test) || test.Name == "" {
		opening, clue.Subject, clue.Says = testOpening(test), "", pick(test.Waited > 0, "it "+clue.Says, words)
	}
	own := pick(test.Ending == fold.Raced, "a data race", plainWords(claim[at:], signatureWords))
	category, confidence := judgeAssertion(test, own)
	c := open(testStep, opening, clue, category, confidence)
	c.identity, c.generic = name+" | "+own, len(strings.Fields(own)) < 3 || isBareTimeout(own)
	// Tests that fail in the same particular words fail for one reason.
	if len(strings.Fields(own)) >= 5 && test.Runner == fold.Ginkgo && test.Ending == fold.Asserted && !c.generic {
		c.identity = "any test | " + own
	}
	if test.Doing.Text != "" {
		c.also = append(c.also, test.Doing.Quote())
	}
	if test.Waited > 0 || category == report.Unknown || test.Namespace != "" && classify.TimedOut(claim) {
		c.Lead = specLead(test, c)
	}
	return c
}

// judgeAssertion says "the cluster works and the test fails" only as far as the input shows that.
// own is the start of the test's own words.
func judgeAssertion(test *fold.Test, own string) (report.Category, report.Confidence) {
	cleaningUp := strings.Contains(test.Node, "After") || strings.Contains(test.Node, "Cleanup")
	switch {
	case cleaningUp && test.Ending == fold.Asserted && deletion.MatchString(test.Doing.Text+" "+test.Message.Text):
		return report.Teardown, report.Medium
	case isSuiteNode(test) && classify.Likely(test.Message.Text[:test.Claim]).Known():
		return classify.Likely(test.Message.Text[:test.Claim]).Category, report.Low
	case isSuiteNode(test), test.Ending == fold.Bystander:
		return report.Unknown, report.Low
	case isBareTimeout(own) && isWaitForCluster(test, own):
		return report.Unknown, report.Low
	case test.Name == "":
		return report.TestFailure, report.Low
	case test.Ending != fold.Asserted, test.Runner == fold.GoTest && test.Waited == 0 && !classify.TimedOut(test.Message.Text):
		return report.TestFailure, report.High
	}
	return report.TestFailure, report.Medium
}

// isWaitForCluster reports whether a wait that says nothing may have been for infrastructure, and not for the behaviour under test.
func isWaitForCluster(test *fold.Test, own string) bool {
	const longWait = 240
	return (test.Waited > 0 || own != "") && (test.Namespace != "" || test.Name == "" || test.Waited >= longWait)
}

func isBareTimeout(words string) bool {
	return slices.Contains([]string{"timed out waiting for the condition", "context deadline exceeded", ""}, words)
}
