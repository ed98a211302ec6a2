package lenses

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// This file words the parts of a report that every view tells alike.

// RunName is "JOB #BUILD_ID", or as much of that as is known.
func RunName(run report.Run) string {
	if run.BuildID == "" {
		return run.Job
	}
	return joined(" ", run.Job, "#"+run.BuildID)
}

func runDuration(run report.Run) string {
	if run.Started.IsZero() || !run.Finished.After(run.Started) {
		return ""
	}
	return report.Elapsed(int(run.Finished.Sub(run.Started) / time.Second))
}

// passed says whether the report needs no more than its one quiet line.
func passed(r *report.Report) bool {
	return r.Category == report.None && r.Run.Result != report.ResultRunning
}

// passSummary admits, even of a pass, what could not be read in full.
func passSummary(r *report.Report) string {
	var partial []string
	for _, note := range r.Notes {
		if note.Kind != report.Missing {
			partial = append(partial, noteText(note))
		}
	}
	return joined(" ", r.Summary, prefixed("Note: ", someOf(partial, 1)))
}

func noteText(note report.Note) string { return note.Artifact + " " + note.Message }

// provisional warns that a later analysis may say more.
func provisional(run report.Run) string {
	if !run.Incomplete || run.Result == report.ResultRunning {
		return ""
	}
	return "Some artifacts may still be uploading, so this report may change."
}

// tally is the report's counts, with no fewer failed than it lists. A log that is cut short gives no total.
func tally(r *report.Report) report.Tests {
	tests := r.Tests
	tests.Failed = max(tests.Failed, listedTests(r))
	return tests
}

func listedTests(r *report.Report) int {
	listed := len(r.Bystanders)
	for _, f := range r.Failures {
		listed += failedTests(f)
	}
	return listed
}

func testCounts(r *report.Report) string {
	tests := tally(r)
	part := func(n int, state string) string {
		if n == 0 {
			return ""
		}
		return fmt.Sprintf("%d %s", n, state)
	}
	return joined(", ", part(tests.Failed, "failed"), part(tests.Flaky, "flaky"), part(tests.Passed, "passed"), part(tests.Skipped, "skipped"))
}

// testsLine accounts for the failed tests that the short views list under no failure.
func testsLine(r *report.Report) string {
	if len(r.Bystanders) == 0 {
		return testCounts(r)
	}
	return testCounts(r) + "; the failed include " + report.Count(len(r.Bystanders), "test") + " that something else stopped"
}

func failedTests(f report.Failure) int { return max(f.TestCount, len(f.Tests)) }

func confidence(f report.Failure) string {
	if f.Category == report.Unknown || f.Confidence == "" {
		return ""
	}
	return string(f.Confidence) + " confidence"
}

// headline is that of the failure at index. The report's own speaks for the first.
func headline(r *report.Report, index int) string {
	if index == 0 {
		return cmp.Or(r.Summary, r.Failures[0].Summary)
	}
	return r.Failures[index].Summary
}

// clause is a link's summary, unless that would only repeat its quote or the headline.
func clause(f report.Failure, link report.Link) string {
	if link.Summary == f.Summary || strings.Contains(oneLine(link.Evidence.Text), link.Summary) {
		return ""
	}
	return link.Summary
}

// symptomNamesTest says whether a list of the failure's tests would only repeat its symptom.
func symptomNamesTest(f report.Failure) bool {
	return failedTests(f) == 1 && len(f.Tests) == 1 && strings.Contains(f.Symptom, f.Tests[0])
}

// ruleLabel calls a rule's title known only if the rule points to an issue. Any other is general advice.
func ruleLabel(rule *report.RuleMatch) string {
	if rule.Issue != "" {
		return "Known"
	}
	return "Advice"
}

// furtherEvidence is the evidence that the chain does not already quote.
func furtherEvidence(f report.Failure) []report.Evidence {
	return slices.DeleteFunc(slices.Clone(f.Evidence), func(e report.Evidence) bool {
		return slices.ContainsFunc(f.Chain, func(link report.Link) bool { return link.Evidence == e })
	})
}

// briefEvidence is for the short views. It adds nothing to a chain that already quotes the most telling line.
func briefEvidence(f report.Failure) []report.Evidence {
	quotes := furtherEvidence(f)
	if len(quotes) > 0 && quotes[0] != f.Evidence[0] {
		return nil
	}
	return firstOf(quotes, quotesShown)
}

func evidenceHeading(f report.Failure) string {
	switch {
	case f.Category == report.Unknown:
		return "Last error"
	case len(f.Chain) > 0:
		return "More evidence"
	}
	return "Evidence"
}

func place(e report.Evidence) string {
	if e.Line == 0 {
		return e.Artifact
	}
	return fmt.Sprintf("%s:%d", e.Artifact, e.Line)
}

// namesShown is how many objects of a group are named before the rest are counted.
const namesShown = 3

func findingSubjects(f report.Finding) string {
	return joined(" ", f.Kind, someOf(f.Names, namesShown))
}

func findingState(f report.Finding) string {
	at := when(f.Since)
	switch {
	case at == "":
		return f.Reason
	case f.Role == report.NotKnown:
		return joined(" ", f.Reason, "when last seen, "+at)
	}
	return joined(" ", f.Reason, "since "+at)
}

func roleWord(role report.Role) string { return cmp.Or(string(role), "failing") }

// pointers leaves out the files that the run lacks, which stored reports may name.
func pointers(f report.Failure) []report.Pointer {
	return slices.DeleteFunc(slices.Clone(f.LookNext), func(p report.Pointer) bool { return p.Missing })
}

// noiseWidth is enough of an example to see what kind of line it is.
const noiseWidth = 160

// exemplified is the kinds of noise that have an example, the most frequent first.
func exemplified(noise []report.Noise) []report.Noise {
	kinds := slices.DeleteFunc(slices.Clone(noise), func(n report.Noise) bool { return n.Example.Text == "" })
	slices.SortStableFunc(kinds, func(a, b report.Noise) int { return cmp.Compare(b.Count, a.Count) })
	return kinds
}

func stepDuration(step report.Step) string {
	if step.Seconds == 0 {
		return ""
	}
	return report.Elapsed(step.Seconds)
}

// tellingSteps keeps the steps that failed, and as many of the longest as make up limit, in their order.
// A lone step without a time tells nothing that the failure does not.
func tellingSteps(steps []report.Step, limit int) []report.Step {
	if len(steps) == 1 && steps[0].Seconds == 0 {
		return nil
	}
	kept := slices.Clone(steps)
	for len(kept) > limit {
		least := slices.MinFunc(kept, func(a, b report.Step) int { return cmp.Compare(stepWeight(a), stepWeight(b)) })
		at := slices.Index(kept, least)
		kept = slices.Delete(kept, at, at+1)
	}
	return kept
}

func stepWeight(step report.Step) int {
	if step.Outcome == report.Failed {
		return math.MaxInt
	}
	return step.Seconds
}
