package worker

import (
	"context"
	"slices"

	"github.com/riverqueue/river"

	"github.com/leadline-ci/leadline/github"
	"github.com/leadline-ci/leadline/internal/store"
)

// refreshArgs asks GitHub for the statuses of a pull request's head.
type refreshArgs struct {
	Pull github.PullRequest `json:"pull"`
	// Location, if set, is a run that claims to be the pull request's. Nothing is done unless a status links to it.
	Location string `json:"location,omitempty"`
	Passed   bool   `json:"passed,omitempty"`
}

func (refreshArgs) Kind() string                 { return "refresh" }
func (refreshArgs) InsertOpts() river.InsertOpts { return once(publishQueue) }

func (w *Worker) refresh(ctx context.Context, task *river.Job[refreshArgs]) error {
	pr := task.Args.Pull
	if wanted, err := w.mayComment(ctx, pr, task.Args.Passed); err != nil || !wanted {
		return err
	}
	head, open, err := w.config.GitHub.Head(ctx, pr)
	if err != nil || !open {
		return err
	}
	now, err := w.readStanding(ctx, pr, head)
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
		if _, err := now.record(ctx, tx); err != nil {
			return err
		}
		// Even a failure that is no news may have been given up, or have an outdated report.
		if err := w.analyzeFailed(ctx, tx, now.checks); err != nil {
			return err
		}
		return w.revise(ctx, tx, pr)
	})
}

// catchUp learns of the results whose events never came, as during a restart. Without them a comment
// would leave out a failing job, or say that none fails. What is known need not wait for them.
func (w *Worker) catchUp(ctx context.Context, pr github.PullRequest, head string) error {
	now, err := w.readStanding(ctx, pr, head)
	if err != nil {
		w.Metrics.GitHubErrors.Inc()
		w.Log.Warn("the head's statuses could not be read", "pull", pr.String(), "error", err)
		return nil
	}
	return w.Store.Update(ctx, func(tx store.Tx) error {
		news, err := now.record(ctx, tx)
		if err != nil {
			return err
		}
		return w.analyzeFailed(ctx, tx, news)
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

// standing is what GitHub says now of a pull request's head.
type standing struct {
	pull   github.PullRequest
	head   string
	checks []store.Check
	// excused are the contexts that pass without a run.
	excused []string
}

func (w *Worker) readStanding(ctx context.Context, pr github.PullRequest, head string) (standing, error) {
	now := standing{pull: pr, head: head}
	statuses, err := w.config.GitHub.Statuses(ctx, pr, head)
	for _, status := range statuses {
		switch check, err := w.checkOf(StatusEvent{Org: pr.Org, Repo: pr.Repo, SHA: head, Status: status}); {
		case err == nil && check.Pull == pr:
			now.checks = append(now.checks, check)
		case excuses(status):
			now.excused = append(now.excused, status.Context)
		}
	}
	return now, err
}

// record stores the standing, and returns the checks that are news.
func (s standing) record(ctx context.Context, tx store.Tx) (news []store.Check, err error) {
	for _, check := range s.checks {
		isNews, err := tx.Record(ctx, check)
		if err != nil {
			return nil, err
		}
		if isNews {
			news = append(news, check)
		}
	}
	for _, statusContext := range s.excused {
		if err := tx.Excuse(ctx, s.pull, s.head, statusContext); err != nil {
			return nil, err
		}
	}
	return news, nil
}
