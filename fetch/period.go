package fetch

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"time"
)

// JobsMatching lists the jobs of the configured buckets whose names match. A pattern
// that is anchored to a literal, as ^e2e-kops is, spares listing the thousands of others.
func (c *Client) JobsMatching(ctx context.Context, pattern *regexp.Regexp) ([]Job, error) {
	var within span
	if prefix := anchoredPrefix(pattern); jobName.MatchString(prefix) {
		// No job's name has a character after the tilde.
		within = span{start: prefix, end: prefix + "~"}
	}
	jobs, err := c.jobsIn(ctx, c.jobsNamed("", periodicsDir, linksDir), within)
	return slices.DeleteFunc(jobs, func(job Job) bool { return !pattern.MatchString(job.Name()) }), err
}

// anchoredPrefix is what every matching text starts with. Regexp.LiteralPrefix does not tell ^a from a.
func anchoredPrefix(pattern *regexp.Regexp) string {
	tree, err := syntax.Parse(pattern.String(), syntax.Perl)
	if err != nil || tree.Op != syntax.OpConcat || tree.Sub[0].Op != syntax.OpBeginText ||
		tree.Sub[1].Op != syntax.OpLiteral || tree.Sub[1].Flags&syntax.FoldCase != 0 {
		return ""
	}
	return string(tree.Sub[1].Rune)
}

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
	file, err := b.files(ctx, job.Dir).Open(latestBuild)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	body, err := io.ReadAll(io.LimitReader(file, maxLinkBytes))
	return strings.TrimSpace(string(body)), err
}

// Glance is FS without the listing that shows whether a file was since rewritten, so a file may be an hour old.
func (r *Run) Glance(ctx context.Context) FS { return r.bucket.files(ctx, r.place.dir) }
