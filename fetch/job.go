package fetch

import (
	"context"
	"path"
	"slices"
	"time"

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
