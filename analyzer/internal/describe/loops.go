package describe

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// roles blames the best row of the loop and its like. The rows that lost to it on their stage, or that wait in a deletion, follow from it.
func (d *diagnosis) roles() fold.Roles {
	roles, rows := fold.Roles{}, map[string]*candidate.Candidate{}
	var blamed *candidate.Candidate
	kindOf := func(c *fold.Condition) string { return fold.Group(c.Subject) + " " + c.Reason }
	subjects := map[string]*fold.Condition{}
	for _, c := range d.Loop.Conditions {
		subjects[c.Subject] = c
	}
	for _, p := range d.placed {
		if c := subjects[p.Row]; c != nil && p.Fate <= candidate.Fleeting {
			blamed = cmp.Or(blamed, p.Candidate)
			rows[p.Row], rows[kindOf(c)] = p.Candidate, p.Candidate
		}
	}
	for _, c := range d.Loop.Conditions {
		switch row := cmp.Or(rows[c.Subject], rows[kindOf(c)]); {
		case c.End == report.Cleared && row != blamed:
		case row != nil && row.Stage == blamed.Stage && row.Depth == blamed.Depth && row.Fate == blamed.Fate:
			roles[c.Subject] = report.Cause
		case c.End == report.Unseen:
			roles[c.Subject] = report.NotKnown
		case row != nil && (row.Stage > blamed.Stage || row.Depth < blamed.Depth):
			roles[c.Subject] = report.Follows
		case blamed == nil && c.End == report.Open && (len(d.Loop.Conditions) == 1 || c.Subject == d.winner.Subject.String() || c == d.Loop.Conditions[0] && d.Loop.Kind == fold.Wait):
			roles[c.Subject] = report.Cause
		}
	}
	return roles
}

// findings groups what had not recovered when a loop ended, by role, kind and reason.
// It reads the loop as the report gives it, so that its moments are those of the timeline.
func findings(loop Loop) (found []report.Finding) {
	const mostFindings = 12
	if loop.Kind == fold.Wait || loop.Rounds == 0 {
		return nil
	}
	written, order := loop.Report(loop.Roles), []report.Role{report.Cause, report.Follows, "", report.NotKnown}
	unresolved := slices.DeleteFunc(written.Conditions, func(c report.Condition) bool { return c.End == report.Cleared || c.Reason == fold.Repeating })
	slices.SortStableFunc(unresolved, func(a, b report.Condition) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Role), slices.Index(order, b.Role)), cmp.Compare(a.Since().Round, b.Since().Round))
	})
	for _, c := range unresolved {
		subject := candidate.ParseSubject(c.Subject)
		finding := report.Finding{Role: c.Role, Kind: subject.Kind, Reason: c.Reason, Since: c.Since()}
		if c.Role == report.NotKnown {
			finding.Since = lastSeen(c)
		}
		if !written.Timed {
			finding.Since.Clock = ""
		}
		i := slices.IndexFunc(found, func(f report.Finding) bool {
			return f.Role == finding.Role && f.Kind == finding.Kind && f.Reason == finding.Reason
		})
		if i < 0 && len(found) < mostFindings {
			i, found = len(found), append(found, finding)
		}
		if i >= 0 {
			found[i].Names = append(found[i].Names, subject.Name)
		}
	}
	return found
}

func lastSeen(c report.Condition) report.Moment {
	for _, span := range slices.Backward(c.Spans) {
		if !span.Hidden {
			return span.Last
		}
	}
	return report.Moment{}
}

func (d *diagnosis) remarks() (remarks []string) {
	loop := d.Loop
	if loop == nil || loop.Kind != fold.Validation && loop.Kind != fold.Deletion {
		return nil
	}
	if rounds, seconds := loop.Stillness(); loop.IsStill() {
		remarks = append(remarks, fmt.Sprintf("Nothing changed in the last %s, so a longer wait is unlikely to help.", length(rounds, seconds)))
	} else if loop.Outcome == report.Failed && loop.Rounds > rounds && rounds < fold.MinRounds {
		remarks = append(remarks, "Things were still changing when it gave up.")
	}
	if loop.Partial > 0 {
		remarks = append(remarks, fmt.Sprintf("Lines of %d rounds were skipped in this copy of the log, so more may have been failing.", loop.Partial))
	}
	return remarks
}

func loopLength(loop *fold.Loop) string { return length(loop.Rounds, loop.Seconds()) }

func length(rounds, seconds int) string {
	if seconds > 0 {
		return report.Elapsed(seconds)
	}
	return report.Count(rounds, "round")
}
