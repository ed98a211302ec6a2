package lenses

import (
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// NoJob stands in an issue's draft where the job's name would.
const NoJob = "The input does not name its job."

// SignatureText matches a signature, which claims its cause where it stands in an issue.
var SignatureText = regexp.MustCompile(`v\d+:[0-9a-f]{16,}`)

// claimingOnly breaks every signature in text but one. Otherwise a log could print
// another cause's, and the member who files its report would claim that too.
func claimingOnly(signature, text string) string {
	return SignatureText.ReplaceAllStringFunc(text, func(found string) string {
		if found == signature {
			return found
		}
		return strings.Replace(found, ":", "-", 1)
	})
}

// flushReport ends the Markdown of a report, which claims its first failure alone.
func (m *markdown) flushReport(w io.Writer, r *report.Report) error {
	var own string
	if len(r.Failures) > 0 {
		own = r.Failures[0].Signature
	}
	_, err := io.WriteString(w, claimingOnly(own, m.out.String()))
	return err
}

// issueName is ORG/REPO#NUMBER.
func issueName(issue *report.Issue) string { return fmt.Sprintf("%s#%d", issue.Repo, issue.Number) }

// issueStatus says whether an issue is open, and where that no longer fits its cause.
func issueStatus(issue *report.Issue) string {
	day := issue.ClosedAt.UTC().Format("2 Jan 2006")
	switch {
	case issue.Over:
		return "still open, but its cause is over in these jobs"
	case issue.Recurs:
		return "recurs after it was closed on " + day
	case !issue.ClosedAt.IsZero():
		return "closed on " + day
	}
	return string(issue.State)
}

// publicTitle is for the views that are made to be passed on.
func publicTitle(issue *report.Issue) string {
	if issue.Private {
		return ""
	}
	return issue.Title
}

// untitled keeps a list of causes short: a title mostly repeats its cause's headline.
func untitled(issue *report.Issue) *report.Issue {
	if issue == nil {
		return nil
	}
	short := *issue
	short.Title = ""
	return &short
}

func (s *screen) knownIssue(lead []span, issue *report.Issue) {
	if issue == nil {
		return
	}
	status := span{faint, "(" + issueStatus(issue) + ")"}
	if issue.Recurs || issue.Over {
		status.style = yellow
	}
	s.hanging(lead, span{cyan, issueName(issue)}, span{normal, issue.Title}, status)
	s.line(span{normal, padded("", indentOf(lead))}, span{faint, issue.URL})
}

func (s *screen) issuesNote(note report.IssuesNote) {
	if note != "" {
		s.gap()
		s.hanging(nil, span{yellow, string(note)})
	}
}

// markdownIssue links an issue in one line, or is "" without one.
func markdownIssue(issue *report.Issue) string {
	if issue == nil {
		return ""
	}
	return joined(" ", MarkdownLink(MarkdownCode(issueName(issue)), issue.URL), MarkdownText(publicTitle(issue)), "("+MarkdownText(issueStatus(issue))+")")
}

// IssueHTML links an issue, for a page's own template.
func IssueHTML(issue *report.Issue) (template.HTML, error) {
	var out strings.Builder
	err := templates().ExecuteTemplate(&out, "issue", issue)
	return template.HTML(out.String()), err
}

func plainIssue(issue *report.Issue) string {
	if issue == nil {
		return ""
	}
	return joined(" ", issue.URL, publicTitle(issue), "("+issueStatus(issue)+")")
}
