package fetch

import (
	"context"
	"io/fs"
	"slices"
	"time"
)

// Created is when a run's pod was created, or zero if its build ID is a mere counter.
func (r Ref) Created() time.Time {
	at, _ := BuildTime(r.BuildID)
	return at
}

// RunsSince lists, newest first, the runs of a job that were created since a time. If the job's
// build IDs turn out to be counters, it lists all its runs and dated is false.
// A caller that knows them to be dated spares a job with no such runs a second request.
func (c *Client) RunsSince(ctx context.Context, job Job, since time.Time, knownDated bool) (runs []Ref, dated bool, err error) {
	if runs, err = c.Runs(ctx, job, Range{After: BuildIDAt(since)}); err != nil || len(runs) > 0 || knownDated {
		return runs, true, err
	}
	latest, err := c.latestBuild(ctx, job)
	if _, dated = BuildTime(latest); err != nil || dated {
		return nil, dated, err
	}
	runs, err = c.Runs(ctx, job, Range{})
	if err != nil || len(runs) == 0 || runs[0].Created().IsZero() {
		return runs, false, err
	}
	return slices.DeleteFunc(runs, func(run Ref) bool { return run.Created().Before(since) }), true, nil
}

// latestBuild is the ID of one of the job's last runs, or empty if no pod has written it.
func (c *Client) latestBuild(ctx context.Context, job Job) (string, error) {
	b, err := c.bucketFor(job.Bucket, job.Dir)
	if err != nil {
		return "", err
	}
	id, err := readSmall(b.files(ctx, job.Dir), latestBuild)
	return id, errUnless(err, fs.ErrNotExist)
}
