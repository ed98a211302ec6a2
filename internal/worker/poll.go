package worker

import (
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"golang.org/x/sync/errgroup"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/internal/store"
)

// Polling reads the bucket, which unlike Deck forgets nothing while we are down.
// Runs appear and finish out of order, so a job has no cursor. Its newest runs
// are listed again each time, and a run is remembered for as long as it is
// among them or unfinished.
const (
	// watchWindow is more runs than one job starts while a pod waits to be scheduled.
	watchWindow = 200
	// backfill is how many runs are read of a job that is seen for the first time.
	backfill = 20
	// maxRunAge is past the 48 hours after which Prow aborts any run.
	maxRunAge  = 72 * time.Hour
	jobsAtOnce = 8
)

type pollArgs struct{}

func (pollArgs) Kind() string                 { return "poll" }
func (pollArgs) InsertOpts() river.InsertOpts { return once(upkeepQueue) }

// poll does not fail, since the next poll is its retry.
func (w *Worker) poll(ctx context.Context, _ *river.Job[pollArgs]) error {
	jobs, err := w.Runs.Jobs(ctx)
	w.notePollError("", err)
	w.pollJobs(ctx, slices.DeleteFunc(jobs, func(job fetch.Job) bool { return !w.watches(job) }), w.pollRun)
	return nil
}

func (w *Worker) watches(job fetch.Job) bool {
	return slices.ContainsFunc(w.config.Watch, func(pattern *regexp.Regexp) bool { return pattern.MatchString(job.Name()) })
}

// look examines a run that is not done, and closes its watch if it is now.
type look func(context.Context, fetch.Job, store.WatchedRun) error

func (w *Worker) pollJobs(ctx context.Context, jobs []fetch.Job, at look) {
	var group errgroup.Group
	group.SetLimit(jobsAtOnce)
	for _, job := range jobs {
		group.Go(func() error {
			if ctx.Err() == nil {
				w.notePollError(job.Name(), w.pollJob(ctx, job, at))
			}
			return nil
		})
	}
	_ = group.Wait()
}

func (w *Worker) notePollError(job string, err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		w.CountFault(err)
		w.Log.Warn("polling failed", "job", job, "error", err)
	}
}

func (w *Worker) pollJob(ctx context.Context, job fetch.Job, at look) error {
	if err := w.discover(ctx, job); err != nil {
		return err
	}
	runs, err := w.Store.Watched(ctx, job.String())
	for i, run := range runs {
		switch {
		case !run.Done:
			err = errors.Join(err, at(ctx, job, run))
		case i >= watchWindow:
			err = errors.Join(err, w.Store.Unwatch(ctx, job.String(), run.BuildID))
		}
	}
	return err
}

// discover remembers the runs that have appeared since the last poll.
func (w *Worker) discover(ctx context.Context, job fetch.Job) error {
	known, err := w.Store.Watched(ctx, job.String())
	if err != nil {
		return err
	}
	var within fetch.Range
	if len(known) == 0 {
		within.Limit = watchWindow
	} else if len(known) >= watchWindow {
		within.After = known[watchWindow-1].BuildID
	}
	listed, err := w.Runs.Runs(ctx, job, within)
	listed = slices.DeleteFunc(listed, func(ref fetch.Ref) bool {
		return slices.ContainsFunc(known, func(run store.WatchedRun) bool { return run.BuildID == ref.BuildID })
	})
	if err != nil || len(listed) == 0 {
		return err
	}
	return w.Store.Update(ctx, func(tx store.Tx) error {
		for i, ref := range listed {
			run := store.WatchedRun{BuildID: ref.BuildID, Seen: time.Now(), Done: len(known) == 0 && i >= backfill}
			if err := tx.Watch(ctx, job.String(), run); err != nil {
				return err
			}
		}
		return nil
	})
}

// pollRun takes a run that has ended as an event.
func (w *Worker) pollRun(ctx context.Context, job fetch.Job, run store.WatchedRun) error {
	event, err := w.readEvent(ctx, fetch.Ref{Bucket: job.Bucket, Path: path.Join(job.Dir, run.BuildID)})
	// A link that leads nowhere, or out of the allowed buckets, is a run that never ends.
	if err != nil && !errors.Is(err, fetch.ErrNotFound) && !errors.Is(err, fetch.ErrNotAllowed) {
		return err
	}
	if !ended(event.Result) && time.Since(run.Seen) < maxRunAge {
		return nil
	}
	outcome := "accepted"
	tasks, err := w.tasksFor(event)
	if err != nil {
		outcome = "ignored"
	}
	if err = w.closeWatch(ctx, job, run, tasks); err == nil {
		w.Metrics.Events.WithLabelValues("watch", outcome).Inc()
	}
	return err
}

func ended(result report.Result) bool {
	return result == report.ResultSuccess || result == report.ResultAborted || result.Failed()
}

// closeWatch commits that a run is done, together with the work that it asks for.
func (w *Worker) closeWatch(ctx context.Context, job fetch.Job, run store.WatchedRun, tasks []river.JobArgs) error {
	run.Done = true
	return w.addWork(ctx, func(tx store.Tx) error {
		if err := tx.Watch(ctx, job.String(), run); err != nil {
			return err
		}
		return w.enqueue(ctx, tx, tasks...)
	})
}

func (w *Worker) readEvent(ctx context.Context, ref fetch.Ref) (RunEvent, error) {
	run, err := w.Runs.Locate(ctx, ref)
	if err != nil {
		return RunEvent{}, err
	}
	read, err := analyzer.ReadRun(ctx, run.FS(ctx))
	return RunEvent{Location: run.Location, Result: read.Result, Org: read.Org, Repo: read.Repo}, err
}
