package worker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/github"
	"github.com/leadline-ci/leadline/internal/reports"
)

const (
	// outagePatience outlasts a weekend on which nobody mends an outage or a credential.
	outagePatience = 72 * time.Hour
	// ArtifactPatience is how long a run's files or status may trail the news that it ended.
	ArtifactPatience = 10 * time.Minute
	// slowPatience gives a run that timed out a few more tries, in case storage was to blame.
	slowPatience = 4 * reports.AnalysisTimeout
	minDelay     = time.Second
	maxDelay     = 5 * time.Minute
	// maxStarts stops a task that kills the process, as by running out of memory, from doing so for ever.
	// Only a start that never ended is counted: River does not count a snoozed one.
	maxStarts = 8
)

var (
	errNotYet  = errors.New("the run's result has not all arrived")
	errCrashed = fmt.Errorf("the process died in each of this task's %d starts", maxStarts)
)

// register adds a kind of task, under the one policy for retries. If a task is given up, abandon, unless nil, is called.
func register[T river.JobArgs](w *Worker, workers *river.Workers, work, abandon func(context.Context, *river.Job[T]) error) {
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, task *river.Job[T]) error {
		w.awaitLull()
		err := errCrashed
		if task.Attempt <= maxStarts {
			err = work(ctx, task)
		}
		if _, snoozed := errors.AsType[*river.JobSnoozeError](err); err == nil || snoozed || errors.Is(ctx.Err(), context.Canceled) {
			return err
		}
		log := w.Log.With("task", task.Kind, "args", string(task.EncodedArgs), "error", err)
		if _, ok := errors.AsType[*github.Error](err); ok {
			w.Metrics.GitHubErrors.Inc()
		}
		if delay, ok := retryDelay(err, time.Since(task.CreatedAt)); ok {
			log.Warn("will try again", "seconds", delay.Seconds())
			return river.JobSnooze(delay)
		}
		if abandon != nil {
			if err := abandon(ctx, task); err != nil {
				return err
			}
		}
		log.Error("gave up")
		w.Metrics.Abandoned.WithLabelValues(task.Queue).Inc()
		return river.JobCancel(err)
	}))
}

// retryDelay says when to try again a task of some age that failed with err, and false for never.
func retryDelay(err error, age time.Duration) (time.Duration, bool) {
	delay := min(max(age/3, minDelay), maxDelay)
	if failure, ok := errors.AsType[*github.Error](err); ok {
		delay = max(delay, failure.Wait)
	}
	return delay, age < patience(err)
}

func patience(err error) time.Duration {
	for _, final := range []error{errCrashed, reports.ErrPanic, fetch.ErrBadRef, fetch.ErrNotAllowed, github.ErrRefused} {
		if errors.Is(err, final) {
			return 0
		}
	}
	switch {
	case errors.Is(err, errNotYet), errors.Is(err, fetch.ErrNotFound):
		return ArtifactPatience
	case errors.Is(err, reports.ErrTooSlow):
		return slowPatience
	default:
		return outagePatience
	}
}
