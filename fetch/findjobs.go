package fetch

import (
	"context"
	"path"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// RecentRuns finds a job by its name, its job-history URL, its folder's location or
// the path of one of its runs, and lists its newest runs, of which there is at least one.
func (c *Client) RecentRuns(ctx context.Context, text string, limit int) (Job, []Ref, error) {
	jobs, where, err := c.parseJob(text)
	if err != nil {
		return Job{}, nil, err
	}
	runs := make([][]Ref, len(jobs))
	var group errgroup.Group
	for i, job := range jobs {
		group.Go(func() (err error) {
			runs[i], err = c.Runs(ctx, job, Range{Limit: limit})
			return errUnless(err, ErrNotFound)
		})
	}
	fault := group.Wait()
	if i := slices.IndexFunc(runs, func(found []Ref) bool { return len(found) > 0 }); i >= 0 {
		return jobs[i], runs[i], nil
	}
	if fault != nil {
		return Job{}, nil, fault
	}
	return Job{}, nil, errorf(ErrNotFound, "no such job: %s has no runs in %s; check the name, or give --bucket", jobs[0].Name(), where)
}

// parseJob gives the folders where a job may be, and their buckets in words.
func (c *Client) parseJob(text string) (jobs []Job, where string, err error) {
	if text, err = trimPasted(text); err != nil {
		return nil, "", err
	}
	if isURL(text) {
		link, err := parseURL(text)
		if err != nil {
			return nil, "", err
		}
		if bucket, dir, ok := link.jobPath(); ok {
			job, err := c.jobAt(bucket, dir)
			return []Job{job}, job.Bucket.String(), err
		}
		text = link.query.Get("job")
	}
	if !jobName.MatchString(text) {
		return nil, "", errorf(ErrBadRef, "unsupported reference: give a job's name or its job-history URL")
	}
	return c.jobsNamed(text, periodicsDir, linksDir), c.Searched(), nil
}

func (c *Client) jobAt(bucket report.Location, dir []string) (Job, error) {
	ref, err := pathRef(bucket, dir)
	if err != nil {
		return Job{}, err
	}
	if ref.BuildID == "" {
		job := Job{Bucket: ref.Bucket, Dir: strings.TrimSuffix(ref.Path, "/"+latestBuild)}
		// Pull requests are numbered as runs are, and must not pass for them.
		if slices.Contains(dir, "pr-logs") && placeOf(job.Dir+"/1").buildID == "" {
			return Job{}, errorf(ErrBadRef, "unsupported reference: %s is not one job's folder; give a job's name or its job-history URL", job)
		}
		return job, nil
	}
	run, err := c.runAt(ref.Bucket, placeOf(ref.Path))
	if err != nil {
		return Job{}, err
	}
	return run.Siblings(), nil
}

// jobsNamed gives the folder that a job would have under each of the parents, in each configured bucket.
func (c *Client) jobsNamed(name string, parents ...string) []Job {
	var jobs []Job
	for _, r := range c.roots {
		for _, parent := range parents {
			jobs = append(jobs, Job{Bucket: r.bucket, Dir: path.Join(r.prefix, parent, name)})
		}
	}
	return jobs
}

// Jobs lists every periodic, postsubmit and presubmit job of the configured buckets.
func (c *Client) Jobs(ctx context.Context) ([]Job, error) {
	return c.jobsIn(ctx, c.jobsNamed("", periodicsDir, linksDir), span{})
}

// Presubmits lists the presubmit jobs alone.
func (c *Client) Presubmits(ctx context.Context) ([]Job, error) {
	return c.jobsIn(ctx, c.jobsNamed("", linksDir), span{})
}

func (c *Client) jobsIn(ctx context.Context, parents []Job, within span) ([]Job, error) {
	found := make([][]Job, len(parents))
	group, ctx := errgroup.WithContext(ctx)
	for i, parent := range parents {
		group.Go(func() error {
			b, err := c.bucketFor(parent.Bucket, parent.Dir)
			if err != nil {
				return err
			}
			return b.list(ctx, parent.Dir, within, func(entry string, _ int64) bool {
				if name, ok := strings.CutSuffix(entry, "/"); ok && jobName.MatchString(name) {
					found[i] = append(found[i], Job{Bucket: parent.Bucket, Dir: path.Join(parent.Dir, name)})
				}
				return true
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(found...), nil
}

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
