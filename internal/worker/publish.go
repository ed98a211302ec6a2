package worker

import (
	"cmp"
	"context"
	"database/sql"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"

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

func (w *Worker) revise(ctx context.Context, tx store.Tx, pulls ...github.PullRequest) error {
	for _, pr := range pulls {
		if err := tx.Revise(ctx, pr); err != nil {
			return err
		}
		if err := w.enqueue(ctx, tx, publishArgs{pr}); err != nil {
			return err
		}
	}
	return nil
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
	pull, wanted, err := w.headToCommentOn(ctx, pr, true)
	if err != nil || !wanted {
		return err
	}
	// The statuses tell of results whose events never came. The failures that are
	// known need not wait for them, but the word that none is left must, and the task is tried again.
	now, unread := w.readHeadStatus(ctx, head{pr, pull.SHA})
	if err := w.learn(ctx, now); err != nil {
		return err
	}
	failures, known, err := w.failures(ctx, now.head)
	if err != nil || !known || (unread != nil && len(failures) == 0) {
		return cmp.Or(err, unread)
	}
	jobs, unproven := w.disclose(ctx, failures, pull.Private)
	jobs = w.Issues.Comment(ctx, pr, jobs)
	outcome, err := w.config.GitHub.Publish(ctx, pr,
		github.Comment{SHA: pull.SHA, Jobs: jobs, Unexplained: now.unexplained, BuildLogLens: w.config.BuildLogLens})
	if err != nil {
		return err
	}
	w.Metrics.Comments.WithLabelValues(string(outcome)).Inc()
	w.Log.Info("comment", "pull", pr.String(), "outcome", outcome, "jobs", len(jobs))
	return cmp.Or(unread, unproven, w.restoreHistory(ctx, failures, jobs))
}

// learn stores the status of a head, and has its new failures analysed.
func (w *Worker) learn(ctx context.Context, now headStatus) error {
	return w.Store.Update(ctx, func(tx store.Tx) error {
		news, err := now.record(ctx, tx)
		if err != nil {
			return err
		}
		return w.analyzeFailed(ctx, tx, news)
	})
}

// restoreHistory asks for the history of a comment's reports that lack it, as those do that were made again.
func (w *Worker) restoreHistory(ctx context.Context, failures []failure, shown []github.FailedJob) error {
	var tasks []river.JobArgs
	for i, f := range failures {
		if shown[i].Report != nil && !f.Kept && w.wantsHistory(f.Report) {
			tasks = append(tasks, historyArgs{Location: f.Location, Announce: true})
		}
	}
	if len(tasks) == 0 {
		return nil
	}
	return w.Store.Update(ctx, func(tx store.Tx) error { return w.enqueue(ctx, tx, tasks...) })
}

// headToCommentOn asks GitHub for a pull request that is open and on the list, which may have shrunk while a task waited.
// With afterFailure it spares GitHub's rate limit where nothing ever failed, as on most pull requests.
func (w *Worker) headToCommentOn(ctx context.Context, pr github.PullRequest, afterFailure bool) (pull github.Head, wanted bool, err error) {
	if wanted = w.config.CommentOn.Allow(pr); wanted && afterFailure {
		wanted, err = w.Store.EverFailed(ctx, pr)
	}
	if err != nil || !wanted {
		return pull, false, err
	}
	pull, err = w.config.GitHub.Head(ctx, pr)
	return pull, pull.Open, err
}
