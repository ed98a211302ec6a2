package worker

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/github"
	"github.com/leadline-ci/leadline/internal/store"
)

// A pull request has at most one publish task, on any number of replicas, and
// that is the lock on its comment. What changes while the task runs raises the
// pull request's revision, and the task ends only once it has caught up.
type publishArgs struct {
	Pull github.PullRequest `json:"pull"`
}

func (publishArgs) Kind() string                 { return "publish" }
func (publishArgs) InsertOpts() river.InsertOpts { return once(publishQueue) }

func (w *Worker) revise(ctx context.Context, tx store.Tx, pr github.PullRequest) error {
	if err := tx.Revise(ctx, pr); err != nil {
		return err
	}
	return w.enqueue(ctx, tx, publishArgs{pr})
}

func (w *Worker) publish(ctx context.Context, task *river.Job[publishArgs]) error {
	pr := task.Args.Pull
	revision, err := w.Store.Revision(ctx, pr)
	if err != nil {
		return err
	}
	if err := w.updateComment(ctx, pr); err != nil {
		return err
	}
	var revised bool
	err = w.Store.Update(ctx, func(tx store.Tx) (err error) {
		if revised, err = tx.RevisedSince(ctx, pr, revision); err == nil && !revised {
			_, err = river.JobCompleteTx[riverdriver.Driver[*sql.Tx]](ctx, tx.Tx, task)
		}
		return err
	})
	if err == nil && revised {
		return river.JobSnooze(0)
	}
	return err
}

func (w *Worker) updateComment(ctx context.Context, pr github.PullRequest) error {
	if wanted, err := w.mayComment(ctx, pr, true); err != nil || !wanted {
		return err
	}
	head, open, err := w.config.GitHub.Head(ctx, pr)
	if err != nil || !open {
		return err
	}
	if err := w.catchUp(ctx, pr, head); err != nil {
		return err
	}
	checks, err := w.Store.Checks(ctx, pr, head)
	if err != nil {
		return err
	}
	jobs, known, err := w.failedJobs(ctx, checks)
	if err != nil || !known {
		return err
	}
	outcome, err := w.config.GitHub.Publish(ctx, pr, github.Comment{SHA: head, Jobs: jobs, BuildLogLens: w.config.BuildLogLens})
	if err != nil {
		return err
	}
	w.Metrics.Comments.WithLabelValues(string(outcome)).Inc()
	w.Log.Info("comment", "pull", pr.String(), "outcome", outcome, "jobs", len(jobs))
	return nil
}

// mayComment checks the list again, since it may have shrunk while a task waited.
// With afterFailure it spares GitHub's rate limit where nothing ever failed, as on most pull requests.
func (w *Worker) mayComment(ctx context.Context, pr github.PullRequest, afterFailure bool) (bool, error) {
	if allowed := w.config.CommentOn.Allow(pr); !allowed || !afterFailure {
		return allowed, nil
	}
	return w.Store.EverFailed(ctx, pr)
}

// failedJobs gives each job whose latest verdict is a failure. A job that is
// running again keeps its last verdict. With none, that is only known if a
// job has passed and no failure is waiting for its report.
func (w *Worker) failedJobs(ctx context.Context, checks []store.Check) (jobs []github.FailedJob, known bool, err error) {
	decided := map[string]bool{}
	waiting := false
	for _, check := range checks {
		if decided[check.Job] || check.State == store.Undecided {
			continue
		}
		if check.State == store.Passed {
			decided[check.Job] = true
			continue
		}
		stored, err := w.Store.Load(ctx, check.Location)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, false, err
		}
		switch r := stored.Report; {
		case r != nil && r.Run.Result == report.ResultAborted:
		case check.State == store.Failed && (r == nil || r.Run.Incomplete):
			waiting = true
		default:
			decided[check.Job] = true
			jobs = append(jobs, github.FailedJob{Name: check.Job, URL: w.pageOf(check), Report: r})
		}
	}
	return jobs, len(jobs) > 0 || (len(decided) > 0 && !waiting), nil
}

func (w *Worker) pageOf(check store.Check) string {
	return w.Runs.DeckURL() + "/view/gs/" + strings.TrimPrefix(check.Location, "gs://")
}
