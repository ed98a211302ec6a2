package github_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/github"
	"github.com/leadline-ci/leadline/internal/testenv/githubtest"
)

// failed is a job that has text wherever a log's words can reach.
func failed(name, signature, text string) github.FailedJob {
	quote := report.Evidence{Artifact: "build-log.txt", Line: 3, Text: text}
	address := "https://prow.example/view/gs/ci/logs/job/1"
	return github.FailedJob{Name: name, URL: address, Report: &report.Report{
		Run: report.Run{URL: address, Location: "gs://ci/logs/job/1"}, Category: report.Build, Summary: text,
		Failures: []report.Failure{{
			Category: report.Build, Confidence: report.High, Signature: signature, SignatureKey: text, Subject: text, Summary: text,
			Evidence: []report.Evidence{quote, {Artifact: text, Line: 1, Text: text}}, Remarks: []string{text}, Tests: []string{text},
			Chain:    []report.Link{{Summary: text, Evidence: quote}},
			Findings: []report.Finding{{Role: report.Cause, Kind: text, Names: []string{text}, Reason: text}},
		}},
		Loops:   []report.Loop{{Name: text, Decisive: true, Rounds: 2, Phases: []report.Phase{{Rounds: 2, Summary: text}}}},
		History: &report.History{Runs: 3, Summary: text, Facts: []string{text}},
	}}
}

func TestCommentGroupsJobsByCause(t *testing.T) {
	jobs := []github.FailedJob{
		failed("alone", "v1:a", "a lone fault"), failed("twin-1", "v1:b", "no quota"), failed("twin-2", "v1:b", "no quota"),
		failed("vague-1", "v1:c", "exit status 1"), failed("vague-2", "v1:c", "exit status 1"), {Name: "lost"},
	}
	jobs[3].Report.Failures[0].Generic, jobs[4].Report.Failures[0].Generic = true, true
	body := github.Comment{SHA: "0123456789", Jobs: jobs}.Body()

	rest := body
	for _, piece := range []string{
		"6 jobs fail on `0123456`", "One cause in 2 jobs", "twin-1", "History: no quota", "twin-2", "<details>",
		"`alone`", "<details>", "`lost`", "could not read", "vague-1", "<details>", "vague-2", "<details>",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, piece); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", piece, body)
		}
	}
	if strings.Count(body, "One cause") != 1 {
		t.Errorf("a generic signature made a group:\n%s", body)
	}
	slices.Reverse(jobs)
	if (github.Comment{SHA: "0123456789", Jobs: jobs}).Body() != body {
		t.Error("the order of the jobs changed the body")
	}
}

func TestCommentGivesVerdictsRoomFirst(t *testing.T) {
	for count, want := range map[int]string{20: "all the evidence", 200: "more jobs"} {
		var jobs []github.FailedJob
		for i := range count {
			jobs = append(jobs, failed(fmt.Sprintf("job-%03d", i), fmt.Sprint(i), strings.Repeat("long ", 100)))
		}
		body := github.Comment{Jobs: jobs}.Body()
		if len(body) > github.MaxCommentBytes || !strings.Contains(body, want) || !strings.Contains(body, "job-019") {
			t.Errorf("%d jobs: want the first 20 and %q within the limit, got %d bytes ending %q", count, want, len(body), body[len(body)-200:])
		}
		githubtest.WantHarmless(t, body)
	}
}

func FuzzComment(f *testing.F) {
	for _, text := range []string{
		"/close", "ok\n/lgtm\r/hold\r\n", "@team #12 org/repo#3", "````\n```\n/close", "`", "\n</details>\n<details>", "<!-- test report -->", "", "\xff\x00",
	} {
		f.Add(text, uint8(3))
	}
	f.Fuzz(func(t *testing.T, text string, count uint8) {
		comment := github.Comment{SHA: text}
		for i := range count % 4 {
			comment.Jobs = append(comment.Jobs, failed(fmt.Sprint(text, i), fmt.Sprint(i/2), text))
		}
		body := comment.Body()
		if len(body) > github.MaxCommentBytes || strings.TrimSpace(body) != body {
			t.Fatalf("GitHub would refuse or trim these %d bytes", len(body))
		}
		githubtest.WantHarmless(t, body)
	})
}
