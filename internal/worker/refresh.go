package worker

import (
	"context"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/report"

	"github.com/riverqueue/river"

	"github.com/leadline-ci/leadline/github"
	"github.com/leadline-ci/leadline/internal/store"
)

// refreshArgs asks GitHub for the statuses of a pull request's head.
type refreshArgs struct {
	Pull github.PullRequest `json:"pull"`
	// Location, if set, is a run that claims to be the pull request's. Nothing is done unless a status links to it.
	Location report.Location `json:"location,omitempty"`
	Passed   bool            `json:"passed,omitempty"`
}

func (refreshArgs) Kind() string                 { return "refresh" }
func (refreshArgs) InsertOpts() river.InsertOpts { return once(publishQueue) }

func (w *Worker) refresh(ctx context.Context, task *river.Job[refreshArgs]) error {
	pr := task.Args.Pull
	pull, wanted, err := w.headToCommentOn(ctx, pr, task.Args.Passed)
	if err != nil || !wanted {
		return err
	}
	now, err := w.readHeadStatus(ctx, head{pr, pull.SHA})
	if err != nil {
		return err
	}
	if claim := task.Args.Location; claim != "" {
		i := slices.IndexFunc(now.checks, func(check store.Check) bool { return check.Location == claim })
		if i < 0 {
			return nil
		}
		if now.checks[i].State == store.Undecided {
			return errNotYet
		}
	}
	return w.Store.Update(ctx, func(tx store.Tx) error {
		news, err := now.record(ctx, tx)
		if err != nil {
			return err
		}
		// Even a failure that is no news may have been given up, or have an outdated report.
		if err := w.analyzeFailed(ctx, tx, slices.Concat(news, now.checks)); err != nil {
			return err
		}
		return w.revise(ctx, tx, pr)
	})
}

func (w *Worker) analyzeFailed(ctx context.Context, tx store.Tx, checks []store.Check) error {
	var tasks []river.JobArgs
	for _, check := range checks {
		if check.State == store.Failed {
			tasks = append(tasks, analyzeArgs{check.Location})
		}
	}
	return w.enqueue(ctx, tx, tasks...)
}
