// Package explain follows a lead into a run's artifacts, to find why an object was stuck.
//
// It accepts only what is tied to the suspect and was still true when the wait
// gave up, and it reads within a budget, listing only the folders that the suspect points to.
package explain

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/cause"
	"github.com/leadline-ci/leadline/analyzer/internal/parallel"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// MaxLeads is how many failures of one run are followed.
	MaxLeads = 3
	// MaxRequests is how many files are read and folders listed for all of them together.
	MaxRequests = 45
)

// Follow deepens each case with what its lead finds, and returns notes on the files that could not be read in full.
func Follow(ctx context.Context, run fs.FS, cases []*cause.Case, judge cause.Judge) ([]report.Note, error) {
	group, ctx := parallel.NewGroup(ctx, parallel.Unlimited)
	searches := make([]*search, len(cases))
	gate := make(chan struct{}, maxParsing)
	for i, c := range cases {
		// Each lead has its own share, so that the report does not depend on which reads first.
		s := &search{ctx: ctx, run: run, judge: judge, lead: c.Lead, requests: MaxRequests / len(cases), parsing: gate}
		searches[i] = s
		group.Go(func() error {
			if c.Lead.Family == cause.Kops {
				s.kops()
			} else {
				s.clusterAPI()
			}
			if !s.explained() {
				s.trail.Hints = s.hints()
			}
			c.Deepen(s.trail)
			return s.err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var notes []report.Note
	for _, s := range searches {
		notes = append(notes, s.notes...)
	}
	slices.SortFunc(notes, func(a, b report.Note) int { return strings.Compare(a.Artifact, b.Artifact) })
	return slices.Compact(notes), nil
}
