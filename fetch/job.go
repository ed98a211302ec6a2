package fetch

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// Job is a folder that lists a job's runs, as folders or as links.
type Job struct {
	Bucket report.Location
	Dir    string
}

// Name is the job's name.
func (j Job) Name() string { return path.Base(j.Dir) }

// Location is the folder's.
func (j Job) Location() report.Location { return j.Bucket.Join(j.Dir) }

func (j Job) String() string { return j.Location().String() }

// Siblings lists every run of this run's job: for a presubmit, on every pull request.
func (r *Run) Siblings() Job {
	if r.place.pull {
		return Job{Bucket: r.bucket.location(), Dir: path.Join(r.place.root, linksDir, r.Job)}
	}
	return Job{Bucket: r.bucket.location(), Dir: path.Dir(r.place.dir)}
}

// PullSiblings lists the runs of this run's job on its pull request. It is false unless the run is a presubmit.
func (r *Run) PullSiblings() (Job, bool) {
	return Job{Bucket: r.bucket.location(), Dir: path.Dir(r.place.dir)}, r.place.pull
}

// Range picks runs by build ID. The zero value picks all.
type Range struct {
	// After and Before are exclusive. Either may be empty.
	After, Before string
	// Limit keeps the newest so many; zero keeps all.
	Limit int
}

// lookBack are the ages up to which a job is listed, in turn, until it has
// given enough runs. Storage lists oldest first, so a busy job's whole folder
// would take dozens of pages, one after another.
var lookBack = []time.Duration{3 * 24 * time.Hour, 30 * 24 * time.Hour}

// Runs lists a job's runs, newest first, ready for Locate. A job that does not exist has none.
func (c *Client) Runs(ctx context.Context, job Job, within Range) ([]Ref, error) {
	b, err := c.bucketFor(job.Bucket, job.Dir)
	if err != nil {
		return nil, err
	}
	newest, dated := time.Now(), true
	if within.Before != "" {
		newest, dated = BuildTime(within.Before)
	}
	if dated && within.Limit > 0 && within.After == "" {
		for _, age := range lookBack {
			recent := Range{After: BuildIDAt(newest.Add(-age)), Before: within.Before, Limit: within.Limit}
			if runs, err := listRuns(ctx, b, job.Dir, recent); err != nil || len(runs) == within.Limit {
				return runs, err
			}
		}
	}
	return listRuns(ctx, b, job.Dir, within)
}

func listRuns(ctx context.Context, b bucket, dir string, within Range) ([]Ref, error) {
	var runs []Ref
	err := b.list(ctx, dir, within.span(), func(entry string, _ int64) bool {
		if id := entryBuildID(entry); id != "" && within.holds(id) {
			runs = append(runs, Ref{Bucket: b.location(), Path: path.Join(dir, id), Job: path.Base(dir), BuildID: id})
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(runs, func(a, b Ref) int { return CompareBuildIDs(b.BuildID, a.BuildID) })
	runs = slices.Compact(runs)
	if within.Limit > 0 && len(runs) > within.Limit {
		runs = runs[:within.Limit]
	}
	return runs, nil
}

func (r Range) holds(id string) bool {
	return CompareBuildIDs(id, r.After) > 0 && (r.Before == "" || CompareBuildIDs(id, r.Before) < 0)
}

// span narrows a listing where the order of text is that of numbers, which is among IDs of one length. No ID is longer than a snowflake.
func (r Range) span() span {
	switch len(r.After) {
	case len(r.Before):
		return span{start: r.After, end: r.Before}
	case snowflakeDigits:
		return span{start: r.After}
	}
	return span{}
}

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
