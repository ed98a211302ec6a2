package worker

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/internal/store"
)

// Hook sends an event once, and a pull request whose last event was lost would wait for ever. So the
// presubmits are polled too, whatever their names: at the start, and then at a pace that suits thousands of jobs.
const (
	catchUpInterval = 10 * time.Minute
	// maxCatchUpAge keeps a first start from commenting on failures that nobody waits for.
	maxCatchUpAge = 7 * 24 * time.Hour
)

type catchUpArgs struct{}

func (catchUpArgs) Kind() string                 { return "catch_up" }
func (catchUpArgs) InsertOpts() river.InsertOpts { return once(upkeepQueue) }

func (w *Worker) catchUp(ctx context.Context, _ *river.Job[catchUpArgs]) error {
	jobs, err := w.Runs.Presubmits(ctx)
	w.notePollError("", err)
	w.pollJobs(ctx, slices.DeleteFunc(jobs, w.watches), w.catchUpRun)
	return nil
}

// askAfterRunning has the statuses read of the jobs that were running when the service last heard of them.
// One whose pod never started leaves no link for polling to find.
func (w *Worker) askAfterRunning(ctx context.Context) error {
	if !w.config.CatchUp {
		return nil
	}
	pulls, err := w.Store.PullsAwaiting(ctx, time.Now().Add(-maxCatchUpAge))
	if err != nil {
		return err
	}
	var tasks []river.JobArgs
	for _, pr := range pulls {
		tasks = append(tasks, refreshArgs{Pull: pr})
	}
	return w.Store.Update(ctx, func(tx store.Tx) error { return w.enqueue(ctx, tx, tasks...) })
}

// catchUpRun has a pull request's statuses read if one of its runs ended unheard of.
func (w *Worker) catchUpRun(ctx context.Context, job fetch.Job, run store.WatchedRun) error {
	tasks, settled, err := w.missed(ctx, fetch.Ref{Bucket: job.Bucket, Path: path.Join(job.Dir, run.BuildID)})
	if err != nil || (!settled && time.Since(run.Seen) < maxRunAge) {
		return err
	}
	if err = w.closeWatch(ctx, job, run, tasks); err == nil && len(tasks) > 0 {
		w.Metrics.Events.WithLabelValues("catch-up", "accepted").Inc()
	}
	return err
}

// missed gives the work that a run's lost event would have asked for, and whether the run needs no further look.
// Most runs are another repository's or were heard of, and cost only their link.
func (w *Worker) missed(ctx context.Context, link fetch.Ref) (tasks []river.JobArgs, settled bool, err error) {
	run, err := w.Runs.Locate(ctx, link)
	if errors.Is(err, fetch.ErrNotFound) || errors.Is(err, fetch.ErrNotAllowed) {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	ref, err := w.runRef(run.Location)
	if errors.Is(err, ErrIgnored) || !w.mayBeCommentedOn(ref) {
		return nil, true, nil
	}
	if heard, err := w.Store.Decided(ctx, run.Location); err != nil || heard {
		return nil, heard, err
	}
	read, err := analyzer.ReadRun(ctx, run.FS(ctx))
	if err != nil || !ended(read.Result) {
		return nil, false, err
	}
	pr := pullOf(ref, read.Org, read.Repo)
	stale := !read.Finished.IsZero() && time.Since(read.Finished) > maxCatchUpAge
	if stale || read.Result == report.ResultAborted || !w.config.CommentOn.Allow(pr) {
		return nil, true, nil
	}
	return []river.JobArgs{refreshArgs{Pull: pr, Location: run.Location, Passed: read.Result == report.ResultSuccess}}, true, nil
}

// mayBeCommentedOn goes by a run's path alone, which may leave out the organisation.
func (w *Worker) mayBeCommentedOn(ref fetch.Ref) bool {
	return slices.ContainsFunc(w.config.CommentOn, func(scope string) bool {
		org, repo, one := strings.Cut(scope, "/")
		return !one || pullOf(ref, org, repo).Number > 0
	})
}
