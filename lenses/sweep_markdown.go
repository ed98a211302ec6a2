package lenses

import (
	"fmt"
	"io"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// SweepMarkdown writes a sweep as a report to paste into an issue or a meeting's notes.
func SweepMarkdown(w io.Writer, s *report.Sweep, _ Options) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n\n%s\n", MarkdownText(SweepHeadline(s)), MarkdownText(joined(" · ", "Until "+s.To.UTC().Format("2 Jan 2006 15:04"), sweepRest(s))))
	if shortfall := sweepShortfall(s); shortfall != "" {
		fmt.Fprintf(&out, "\n**%s**\n", shortfall)
	}
	if s.IssuesNote != "" {
		fmt.Fprintf(&out, "\n%s\n", MarkdownText(string(s.IssuesNote)))
	}
	for _, state := range report.States() {
		causes := causesIn(s, state)
		if len(causes) > 0 {
			fmt.Fprintf(&out, "\n### %s\n\n", stateTitle(state))
		}
		for _, c := range firstOf(causes, causesShown) {
			// A backslash would break the line too, but shows where Markdown is pasted as plain text.
			out.WriteString("- " + joined("  \n  ", sweepCauseLines(s, c)...) + "\n")
		}
		if len(causes) > causesShown {
			out.WriteString("- " + moreCauses(causes[causesShown:]) + "\n")
		}
	}
	_, err := io.WriteString(w, claimingOnly("", out.String()))
	return err
}

func stateTitle(state report.State) string {
	return strings.ToUpper(string(state[:1])) + string(state[1:])
}

// sweepCauseLines leaves out the signature: pasted into an issue, it would make that the issue of every cause.
func sweepCauseLines(s *report.Sweep, c report.SweepCause) []string {
	jobs := ""
	if len(c.Jobs) > namesShown || len(c.Shared) > 0 {
		jobs = "Jobs: " + MarkdownText(someOf(c.Jobs, namesShown))
	}
	return []string{
		"**" + MarkdownText(c.Summary) + "**",
		fmt.Sprintf("`%s` %s · %s", sparkline(c.PerDay), many(c.Runs, "run"), MarkdownText(strings.Join(causeFacts(s, c), " · "))),
		prefixed("Changed: ", causeChanges(c, MarkdownCode)),
		prefixed("Known issue: ", markdownIssue(c.Issue)),
		jobs,
		"Example: " + MarkdownLink(MarkdownCode(RunName(c.Example)), c.Example.URL),
	}
}
