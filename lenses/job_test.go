package lenses

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/leadline-ci/leadline/analyzer/report"
)

func TestJobHistory(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 2, n, 9, 30, 0, 0, time.UTC) }
	runs := []report.JobRun{
		{BuildID: "6", Result: report.ResultRunning, Started: day(6)},
		{BuildID: "5", Result: report.ResultFailure, Started: day(5), Signature: "v1:aa", Pull: 17, URL: "https://deck.example/5"},
		{BuildID: "4", Result: report.ResultUnknown, Error: "storage failed"},
		{BuildID: "3", Result: report.ResultError, Started: day(3)},
		{BuildID: "2", Result: report.ResultFailure, Started: day(2), Signature: "v1:aa"},
		{BuildID: "1", Result: report.ResultSuccess, Started: day(1)},
	}
	job := &report.JobHistory{Job: "e2e", Passed: 1, Failed: 3, Undecided: 2, Runs: runs, Causes: []report.JobCause{
		{
			Signature: "v1:aa", Category: report.CloudCapacity, Confidence: report.High, Summary: "The quota ran out.",
			Count: 2, FirstSeen: runs[4], LastSeen: runs[1], Example: report.Evidence{Text: "Limit\x07Exceeded"},
		},
		{Category: report.Unknown, Summary: "No cause was found.", Count: 1, FirstSeen: runs[3], LastSeen: runs[3]},
	}}
	var got strings.Builder
	if err := JobHistory(&got, job, Options{}); err != nil {
		t.Fatal(err)
	}
	const want = `e2e: 6 runs, 3 failed, 1 passed, 2 neither

   . A B ? A ~
   oldest first, 1 Feb 2026 09:30 UTC to 6 Feb 2026 09:30 UTC; "." passed; "~" unfinished; "?" unreadable

A  2 runs · cloud-capacity · high confidence · v1:aa
   The quota ran out.
   │ LimitExceeded
   First seen  2 Feb 2026 09:30 UTC, #2
   Last seen   5 Feb 2026 09:30 UTC, #5, pull request 17
   Example     https://deck.example/5

B  1 run · unknown
   No cause was found.
   Seen        3 Feb 2026 09:30 UTC, #3
   Example     e2e/3

?  #4 could not be read: storage failed
`
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestRunsAreCalledOldestFirstOnlyIfTheyAre(t *testing.T) {
	early, late := report.JobRun{Started: time.Unix(1e9, 0)}, report.JobRun{Started: time.Unix(2e9, 0)}
	for want, runs := range map[string][]report.JobRun{"oldest first": {late, {}, early}, "by build ID": {early, late}, "": {late}} {
		if got := StripOrder(runs); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
