package reports

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/expirable"
	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/store"
)

const (
	// Patience is how long a query waits, which is less than a load balancer's usual 30 s.
	Patience = 20 * time.Second
	// MaxHistoryRuns bounds what one query can make the service read.
	MaxHistoryRuns = 100
	// keepOutcome is how long the outcome of a slow query waits for whoever was told to ask again.
	keepOutcome = time.Minute
)

// HistoryQueue adds history to stored reports, in its own time.
type HistoryQueue interface {
	RequestHistory(ctx context.Context, r *report.Report) error
}

// Queries answers people and programs that wait for the answer. Nothing it does leads to a comment.
// Its errors are for Explain.
type Queries struct {
	maker    *Maker
	history  HistoryQueue
	patience time.Duration

	// A view of a run's page folds its log, which must not take an analysis's place.
	analyses, folds, sweeps gate
	folded                  *foldCache
	stories                 *expirable.LRU[storyKey, storyAnswer]
	flights                 singleflight.Group
	// outcomes holds a singleflight.Result for each key whose query was answered with ErrPending.
	// The store cannot stand in for it: it has no errors, and an unfinished run's report is never current.
	outcomes sync.Map
}

// NewQueries returns Queries that answer ErrPending after waiting for patience.
func NewQueries(maker *Maker, history HistoryQueue, patience time.Duration) *Queries {
	return &Queries{
		maker: maker, history: history, patience: patience, analyses: newGate(), folds: newGate(), folded: newFoldCache(foldCacheBytes),
		stories: expirable.NewLRU[storyKey, storyAnswer](keptStories, nil, foldCacheAge),
		// A long period's runs are all in memory at once.
		sweeps: gate{admitted: semaphore.NewWeighted(MaxQueries), reading: semaphore.NewWeighted(1)},
	}
}

// Report returns the report for any remote reference, which may be untrusted text.
// The report must not be changed. Its history is there once a worker has read it.
func (q *Queries) Report(ctx context.Context, reference string) (*report.Report, error) {
	r, err := q.report(ctx, reference)
	if err == nil {
		r, err = q.maker.withOtherPulls(ctx, r)
	}
	return q.maker.Issues.Report(ctx, r), err
}

func (q *Queries) report(ctx context.Context, reference string) (*report.Report, error) {
	ref, stored, err := q.maker.lookUpText(ctx, reference)
	if err != nil {
		return nil, err
	}
	r := stored.Report
	if !q.maker.current(stored) {
		r, err = await(ctx, q, "report "+ref.String(), func(ctx context.Context) (*report.Report, error) {
			return q.maker.renew(ctx, ref, stored)
		})
		if err != nil {
			return q.standIn(ctx, stored, err)
		}
	}
	if stored.Kept {
		return r, nil
	}
	if err := q.history.RequestHistory(ctx, r); err != nil {
		q.maker.Log.Warn("history was not requested", "run", r.Run.Location, "error", err)
	}
	return r, nil
}

// standIn answers with a finished run's outdated report when no new one can be made for now.
func (q *Queries) standIn(ctx context.Context, outdated store.Stored, err error) (*report.Report, error) {
	if outdated.Report == nil || !outdated.Report.Run.Final() || errors.Is(err, ErrPending) || ctx.Err() != nil {
		return nil, err
	}
	q.maker.Log.Warn("an outdated report stands for now", "run", outdated.Report.Run.Location, "error", err)
	return outdated.Report, nil
}

// JobHistory reads a job's latest runs from the bucket, passes included, as `leadline history` does.
func (q *Queries) JobHistory(ctx context.Context, job string, runs int) (*report.JobHistory, error) {
	runs = min(max(runs, 1), MaxHistoryRuns)
	h, err := await(ctx, q, fmt.Sprintf("history %d %s", runs, job), func(ctx context.Context) (h *report.JobHistory, err error) {
		err = q.maker.guard(ctx, job, func(ctx context.Context) (err error) {
			h, err = q.maker.reader().Job(ctx, job, runs)
			return err
		})
		return h, err
	})
	return q.maker.Issues.JobHistory(ctx, h), err
}

// FindJob gives the name of the job that text names, in any form that `leadline history` takes.
func (q *Queries) FindJob(ctx context.Context, text string) (name string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, q.patience, ErrPending)
	defer cancel()
	err = q.maker.guard(ctx, text, func(ctx context.Context) error {
		job, _, err := q.maker.Runs.RecentRuns(ctx, text, 1)
		name = job.Name()
		return err
	})
	return name, err
}
