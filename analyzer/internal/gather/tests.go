package gather

import (
	"cmp"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// testSpeaker is the test, unless it is a suite's own node, which only runs tools.
func (s *search) testSpeaker() candidate.Speaker {
	switch test := s.test; {
	case test.Runner == fold.Verify:
		return candidate.Speaker{Role: candidate.Builder}
	case test.Runner == fold.GoTest:
		return candidate.Speaker{Role: candidate.UnitTest}
	case strings.Contains(test.Message.Text[:test.Claim], "run clusterctl "):
		return candidate.Program("clusterctl")
	case s.Symptom.Kind == candidate.FailedSetUp, strings.Contains(test.Node, "Suite"), test.Ending == fold.Bystander:
		return candidate.Speaker{}
	}
	return candidate.Speaker{Role: candidate.Test}
}

// testMessage takes the words with which a test failed and, where those are of a wait, the step that it was in.
func testMessage(s *search) []candidate.Candidate {
	test := s.test
	if test == nil {
		return nil
	}
	speaker := s.testSpeaker()
	if test.Message.Text == "" && test.Doing.Text != "" {
		// The text ends before the message, so all that is known is how far the test had come.
		c := s.hear(logline.Join(test.Doing), candidate.Subject{}, candidate.Speaker{})
		return s.waitOf(c, true)
	}
	if !test.Erred && test.Ending != fold.Panicked {
		speaker.Place = candidate.InAssertion
	}
	c := s.hear(test.Message.Slice(0, test.Claim), candidate.Subject{}, speaker)
	described := len(classify.Words(waitOpening.ReplaceAllString(c.Text.Text, ""))) > 0
	if !described {
		// It only compares values, which are no error to be recognised.
		c.Reading = new(classify.Vocabulary).Read(test.Message.Text, speaker)
	}
	c.Text, c.Fate, c.Mark, c.Frame = test.Message, candidate.Ended, candidate.Fatal, test.Stack.Frame
	switch {
	case s.Symptom.Kind.Stopped():
		c.Reading.Says, c.Reading.Category = candidate.Timeout, ""
	case test.Ending == fold.Bystander && c.Reading.Category == "", test.Runner == fold.Verify:
		c.Reading.Says = candidate.Nothing
	case test.Ending == fold.Panicked, test.Ending == fold.Raced:
		c.Reading.Says, c.Reading.Category = candidate.Cause, report.TestFailure
	case c.Reading.Says != candidate.Cause && (test.Waited > 0 || strings.HasPrefix(c.Text.Text, "in [") || c.Reading.Says == candidate.Timeout || c.Reading.Says == candidate.Stuck || timedOut.MatchString(c.Text.Text)):
		return s.waitOf(c, described)
	case c.Reading.Says < candidate.Reason && !test.Erred && !strings.Contains(c.Text.Text, "exit status"):
		c.Reading.Says = candidate.Reason // an assertion is the test's reason, however it is put
	}
	s.noteCleanUp(c)
	return []candidate.Candidate{c}
}

var (
	waitOpening = pattern.New(`^(?:Timed out|Failed) after [\d.]+s\.|^in \[.*`)
	timedOut    = pattern.New(`(?i)timed out|deadline exceeded`)
	readiness   = pattern.New(`(?i)availab|ready|running|roll|wait|replica|not found|failed`)
	deletion    = pattern.New(`(?i)delet|tear(?:ing)? ?down|clean(?:ing)? ?up|leak|destroy`)
)

// noteCleanUp tells a test that passed and then could not delete what it had made.
func (s *search) noteCleanUp(c candidate.Candidate) {
	after := strings.Contains(s.test.Node, "After") || strings.Contains(s.test.Node, "Cleanup")
	if after && s.test.Ending == fold.Asserted && (c.Reading.Says == candidate.Timeout || deletion.MatchString(s.test.Doing.Text+" "+c.Text.Text)) {
		s.Symptom.Kind = candidate.FailedCleanUp
	}
}

// waitOf tells what a test waited for: by its description, or else by the step that it was in, or else by its place in the source.
func (s *search) waitOf(message candidate.Candidate, described bool) []candidate.Candidate {
	test, found := s.test, []candidate.Candidate{message}
	c := &found[0]
	if !described {
		c.Reading.Says = candidate.Timeout
	} else if c.Reading.Says == candidate.Reason || c.Reading.Says == candidate.Attempt && !strings.Contains(c.Text.Text, "exit status") {
		c.Reading.Says = candidate.Stuck
	}
	ofCluster := test.Runner == fold.Ginkgo && (test.Namespace != "" || test.Cluster != "" || test.Name == "" || c.Speaker.Role != candidate.Test ||
		strings.Contains(test.Place, "cluster-api") || strings.Contains(test.Place, "/framework/"))
	wait, known := s.in.Vocabulary.Wait(c.Text.Text[:test.Claim])
	words := c.Text.Text[:test.Claim]
	if wait.Category == report.Workload && !readiness.MatchString(words) {
		return found // a workload may be asked for much else than to come up
	}
	if !known && ofCluster {
		if wait, known = s.in.Vocabulary.Wait(test.Doing.Text); known && c.Reading.Says < candidate.Stuck {
			found = append(found, s.hear(logline.Join(test.Doing), candidate.Subject{}, c.Speaker))
			c, words = &found[1], test.Doing.Text
			c.Mark, c.Reading.Says = candidate.Erred, candidate.Stuck
		} else if !known {
			wait, known = s.in.Vocabulary.Wait(test.Place[strings.LastIndexByte(test.Place, '/')+1:])
		}
	}
	if s.noteCleanUp(found[0]); wait.Category == report.Teardown {
		s.Symptom.Kind = candidate.FailedCleanUp
	}
	if !known {
		// A long wait that says nothing may have been for the cluster, and not for the behaviour under test.
		const longWait = 240
		if c.Reading.Says == candidate.Timeout && (test.Namespace != "" && test.Name != "" || test.Waited >= longWait) {
			c.Speaker.Role = candidate.Unknown
		}
		return found
	}
	c.Subject, c.Stage, c.Speaker.Role = s.awaited(words), wait.Stage, candidate.Unknown
	if c.Subject.IsWorkload() {
		c.Stage = c.Subject.Stage(true)
	}
	if c.Reading.Says != candidate.Silence {
		c.Reading.Category = wait.Category
	}
	s.Symptom.Category = classify.Category(c, &s.Symptom)
	if s.Symptom.Category == report.Unknown {
		s.Symptom.Category = ""
	}
	return found
}

// awaited names the object of a wait, and narrows the search to its namespace.
func (s *search) awaited(words string) candidate.Subject {
	subject := classify.Awaited(words)
	if subject.Name == "" && len(s.test.States) > 0 {
		subject = candidate.ParseSubject(s.test.States[0].Subject)
	}
	if !subject.IsWorkload() {
		s.scope.namespace = cmp.Or(subject.Namespace, s.scope.namespace)
	}
	switch {
	case subject.Kind == "Cluster":
		s.scope.cluster = subject.Name
	case subject.Name == "" && s.scope.cluster != "":
		return candidate.Object("Cluster", s.scope.namespace, s.scope.cluster)
	}
	return subject
}

// testOutput takes the errors that a test printed. They stand only where its message leaves the question open:
// the last of them before a bare exit status, or those that kept coming while it waited.
func testOutput(s *search) (found []candidate.Candidate) {
	if s.test == nil || len(s.Candidates) == 0 {
		return nil
	}
	message := s.Candidates[0].Reading.Says
	errors := s.test.Errors
	if message == candidate.Reason || message == candidate.Cause {
		errors = errors[max(len(errors)-mostDismissed/2, 0):]
	}
	for _, e := range errors {
		speaker := s.testSpeaker()
		if s.test.Runner == fold.GoTest {
			speaker = candidate.Speaker{}
		}
		c := s.hearError(e, candidate.Subject{}, speaker)
		repeated := e.Count > 1 && c.Reading.Says >= candidate.Silence && e.Lines[0].Number >= s.test.Doing.Number
		if message == candidate.Reason || message == candidate.Cause || message > candidate.Attempt && !repeated || c.Minor() {
			c.Fate = max(c.Fate, candidate.PassedOver)
		}
		found = append(found, c)
	}
	if message <= candidate.Attempt {
		s.settle(found)
	}
	return found
}
