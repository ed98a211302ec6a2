package lenses

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// This file words the few changes before a first failure, for a report and for a sweep.

var fullCommit = lazyRegexp(`\b([0-9a-f]{7})[0-9a-f]{5,}\b`)

func shortCommits(text string) string { return fullCommit().ReplaceAllString(text, "$1") }

// briefChange is a change in a few words: the two values, without what a long pair shares.
type briefChange struct {
	report.Change
	// Verb stands between the name and the values.
	Verb string
}

func brief(c report.Change) briefChange {
	const longest = 40
	if c.Kind == report.Commit || c.Kind == report.Image {
		c.Before, c.After = shortCommits(c.Before), shortCommits(c.After)
	}
	if c.Before != "" && c.After != "" && max(len(c.Before), len(c.After)) > longest/2 {
		c.Before, c.After = withoutSharedFolders(c.Before, c.After)
	}
	if c.Before != "" && c.After != "" && max(len(c.Before), len(c.After)) > longest {
		c.Before, c.After = aroundDifference(c.Before, c.After)
	}
	c.Before, c.After = ansi.Truncate(c.Before, 2*longest, "…"), ansi.Truncate(c.After, 2*longest, "…")
	switch {
	case c.Before == "":
		return briefChange{c, "gained"}
	case c.After == "":
		return briefChange{c, "lost"}
	}
	return briefChange{c, "went from"}
}

// withoutSharedFolders drops the registry, the owner or the address that two values share.
func withoutSharedFolders(a, b string) (string, string) {
	end := strings.LastIndexAny(a[:sharedStart(a, b)], "/:") + 1
	if end == len(a) || end == len(b) {
		return a, b
	}
	return a[end:], b[end:]
}

func aroundDifference(a, b string) (string, string) {
	const lead = 12
	start := strings.LastIndexAny(a[:max(sharedStart(a, b)-lead, 0)], "-_,| ") + 1
	if start == 0 {
		return a, b
	}
	return "…" + a[start:], "…" + b[start:]
}

func sharedStart(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// words puts the change in a clause, with each of the run's own texts through quote.
func (b briefChange) words(quote func(string) string) string {
	if b.Before == "" && b.After == "set" {
		return quote(b.Name) + " was added"
	} else if b.After == "" && b.Before == "set" {
		return quote(b.Name) + " was removed"
	}
	return quote(b.Name) + " " + b.Verb + " " + joined(" to ", quote(b.Before), quote(b.After))
}

// A changeClause is a change in a few words, such as "--image went from rhel-9.6 to rhel-9.7".
type changeClause struct{ Text, URL string }

// historyChanges leaves out the commits that the history's own sentence gives. Each of the run's texts goes through quote.
func historyChanges(h *report.History, options Options, quote func(string) string) (clauses []changeClause) {
	if h == nil || h.Changed == nil {
		return nil
	}
	for _, c := range h.Changed.Changes {
		if c.URL == "" || c.URL != h.CompareURL {
			clauses = append(clauses, changeClause{brief(c).words(quote), webAddress(c.URL)})
		}
	}
	switch changed := h.Changed; {
	case changed.More > 0:
		ref := changed.Job + "/" + changed.FirstFailure
		clauses = append(clauses, changeClause{Text: report.Count(changed.More, "more change") + " in " + quote(options.hint("leadline diff ", `the tool diff, with "ref": `)+ref)})
	case len(changed.Changes) == 0:
		clauses = append(clauses, changeClause{Text: "no commit, flag, version or image that the runs show"})
	case len(clauses) == 0:
		clauses = append(clauses, changeClause{Text: "only commits; no flag, version or image that the runs show"})
	}
	return clauses
}

func plainChanges(h *report.History) []changeClause { return historyChanges(h, Options{}, printable) }

func (s *screen) changed(h *report.History) {
	name := "Changed"
	for _, clause := range historyChanges(h, s.Options, printable) {
		s.hanging([]span{label(name)}, span{normal, clause.Text})
		if name = ""; clause.URL != "" {
			s.line(label(""), span{faint, clause.URL})
		}
	}
}

// markdownChanged is one sentence, or "".
func markdownChanged(h *report.History) string {
	clauses := each(historyChanges(h, Options{}, MarkdownCode), func(c changeClause) string {
		if c.URL == "" {
			return c.Text
		}
		return c.Text + " (" + MarkdownLink("see", c.URL) + ")"
	})
	if len(clauses) == 0 {
		return ""
	}
	return "Changed before the first failure: " + strings.Join(clauses, "; ") + "."
}

// junitChanged is for a case's output. Its failure's text must stay the same from run to run.
func junitChanged(h *report.History) string {
	return joined("\n", each(plainChanges(h), func(c changeClause) string { return joined(" ", "Changed: "+oneLine(c.Text), c.URL) })...)
}

// causeChanges gives a commit only if nothing else changed, since nearly every run has another.
func causeChanges(c report.SweepCause, quote func(string) string) string {
	const shown = 2
	if c.Onset == nil || c.Onset.Changed == nil {
		return ""
	}
	all := c.Onset.Changed.Changes
	telling := slices.DeleteFunc(slices.Clone(all), func(c report.Change) bool { return c.Kind == report.Commit || c.Kind == report.Duration })
	if len(telling) == 0 {
		telling = firstOf(all, 1)
	}
	clauses := each(firstOf(telling, shown), func(c report.Change) string { return brief(c).words(quote) })
	if len(telling) > shown {
		clauses = append(clauses, "and more")
	}
	return strings.Join(clauses, " · ")
}
