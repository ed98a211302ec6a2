package cause

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/order"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// findings groups what had not recovered when a loop ended, by role, kind and reason.
func findings(loop *fold.Loop) []report.Finding {
	const mostFindings, mostNames = 12, 1000
	roles := []report.Role{report.Cause, report.Follows, "", report.NotKnown}
	standing := slices.DeleteFunc(slices.Clone(loop.Conditions), func(c *fold.Condition) bool { return c.End == report.Cleared })
	slices.SortStableFunc(standing, func(a, b *fold.Condition) int {
		return cmp.Compare(slices.Index(roles, a.Role), slices.Index(roles, b.Role))
	})
	var found []report.Finding
	for _, c := range standing {
		kind, _, name := classify.SplitSubject(redact.Text(c.Subject))
		finding := report.Finding{Role: c.Role, Kind: kind, Reason: redact.Text(c.Reason), Since: c.Since()}
		if c.Role == report.NotKnown {
			finding.Since = c.LastSeen()
		}
		i := slices.IndexFunc(found, func(f report.Finding) bool {
			return f.Role == finding.Role && f.Kind == kind && f.Reason == finding.Reason
		})
		if i < 0 && len(found) < mostFindings {
			i, found = len(found), append(found, finding)
		}
		if i >= 0 && len(found[i].Names) < mostNames {
			found[i].Names = append(found[i].Names, name)
		}
	}
	return found
}

func loopRemarks(loop *fold.Loop) (remarks []string) {
	if rounds, seconds := loop.Stillness(); isStill(loop) {
		still := pick(seconds > 0, duration(seconds), fmt.Sprintf("%d rounds", rounds))
		remarks = append(remarks, fmt.Sprintf("Nothing changed in the last %s, so a longer wait is unlikely to help.", still))
	} else if loop.Outcome == report.Failed && loop.Rounds > rounds && rounds < fold.MinRounds {
		remarks = append(remarks, "Things were still changing when it gave up.")
	}
	if loop.Partial > 0 {
		remarks = append(remarks, fmt.Sprintf("Lines of %d rounds were skipped in this copy of the log, so more may have been failing.", loop.Partial))
	}
	return remarks
}

func loopLength(loop *fold.Loop) string {
	if seconds := loop.Seconds(); seconds > 0 {
		return duration(seconds)
	}
	return count(loop.Rounds, "round")
}

func duration(seconds int) string {
	if seconds < 60 {
		return fmt.Sprintf("%ds", seconds)
	}
	return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
}

// containers are what a cloud deletes last, because everything else lies in them.
var containers = []string{"vpc", "dhcp-options", "route-table", "internet-gateway", "ResourceGroup", "Network", "VirtualNetwork"}

// deletionCase blames a resource that was refused before one that only waits for it.
func deletionCase(step *fold.Step, loop *fold.Loop, candidates []Candidate) *Case {
	left := slices.DeleteFunc(slices.Clone(loop.Conditions), func(c *fold.Condition) bool { return c.End == report.Cleared })
	rank := func(c *fold.Condition) int {
		kind, _, _ := classify.SplitSubject(c.Subject)
		refused, inner := c.Reason != fold.NotDeleted, !slices.Contains(containers, kind)
		return order.Rank(refused && c.Reason != fold.HasDependencies, refused && inner, refused, inner)
	}
	slices.SortStableFunc(left, func(a, b *fold.Condition) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Subject, b.Subject))
	})
	blamed, like := left[0], 0
	for _, c := range left {
		if c.Role = report.Follows; rank(c) == rank(blamed) {
			c.Role = report.Cause
			like++
		}
	}
	what := display(blamed.Subject) + pick(like > 1, fmt.Sprintf(" and %d more", like-1), "")
	clue := Clue{
		Subject: blamed.Subject, Text: logline.Join(blamed.Line(loop.Artifact)), State: blamed.Reason,
		Says: fmt.Sprintf("%s could not be deleted in %s", what, count(loop.Rounds, "attempt")),
	}
	if blamed.Reason == fold.HasDependencies {
		clue.Says += ", because something still depends on it"
	}
	c := open(step.Name, "Deleting the cluster failed", clue, report.Teardown, report.Medium)
	for _, refusal := range candidates {
		if refusal.Lines[0].Number == blamed.Line("").Number && refusal.Clue.Class.Known() {
			refusal.Clue.Subject = blamed.Subject
			c.follow(refusal.Clue)
		}
	}
	c.loop, c.remarks = loop, loopRemarks(loop)
	return c
}
