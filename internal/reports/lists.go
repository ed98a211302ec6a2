package reports

import (
	"context"
	"time"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/github"
	"github.com/leadline-ci/leadline/internal/query"
	"github.com/leadline-ci/leadline/internal/store"
)

// Runs lists stored runs.
func (q *Queries) Runs(ctx context.Context, filter store.RunFilter) (store.RunPage, error) {
	return q.maker.Store.Runs(ctx, filter)
}

// Causes ranks the causes of the last days.
func (q *Queries) Causes(ctx context.Context, filter store.CauseFilter) (store.Overview, error) {
	found, err := q.maker.Store.Causes(ctx, filter, time.Now())
	found.IssuesNote = q.attachIssues(ctx, found.Causes)
	return found, err
}

// Job ranks one job's causes and lists its latest stored runs.
func (q *Queries) Job(ctx context.Context, job string) (store.JobOverview, error) {
	found, err := q.maker.Store.Job(ctx, job, time.Now())
	found.IssuesNote = q.attachIssues(ctx, found.Causes)
	return found, err
}

// Signature follows one root cause in one job or, if job is empty, in all. A generic signature needs a job.
func (q *Queries) Signature(ctx context.Context, signature, job string) (store.SignatureOverview, error) {
	found, err := q.maker.Store.Signature(ctx, signature, job, time.Now())
	causes := []store.Cause{found.Cause}
	found.IssuesNote = q.attachIssues(ctx, causes)
	found.Cause = causes[0]
	return found, err
}

// attachIssues changes causes that were just read from the store.
func (q *Queries) attachIssues(ctx context.Context, causes []store.Cause) report.IssuesNote {
	seen := make([]query.Sighting, len(causes))
	for i, c := range causes {
		seen[i] = query.Sighting{Cause: github.Cause{Signature: c.Signature, Generic: c.Generic, Jobs: []string{c.Latest.Job}}, Last: c.LastSeen}
	}
	issues, note := q.maker.Issues.Find(ctx, seen)
	for i, issue := range issues {
		causes[i].Issue = issue
	}
	return note
}
