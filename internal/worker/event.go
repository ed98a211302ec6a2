package worker

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/riverqueue/river"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/github"
	"github.com/leadline-ci/leadline/internal/store"
)

// ErrIgnored wraps the reason why an event asks for nothing.
var ErrIgnored = errors.New("ignored")

func ignored(reason string) error { return fmt.Errorf("%w: %s", ErrIgnored, reason) }

// StatusEvent is a commit status that GitHub vouches for, by its signature or in its answer.
// Nothing else can put a run into a comment: a run's files are written by whoever opened the pull request.
type StatusEvent struct {
	Org, Repo, SHA string
	github.Status
}

// AcceptStatus commits the work that a status asks for.
func (w *Worker) AcceptStatus(ctx context.Context, event StatusEvent) error {
	check, err := w.checkOf(event)
	if err != nil {
		return w.acceptExcuse(ctx, event, err)
	}
	if !w.config.CommentOn.Allow(check.Pull) {
		if check.State != store.Failed {
			return ignored("the run has not failed")
		}
		return w.accept(ctx, func(tx store.Tx) error { return w.enqueue(ctx, tx, analyzeArgs{check.Location}) })
	}
	return w.accept(ctx, func(tx store.Tx) error {
		news, err := tx.Record(ctx, check)
		if err != nil {
			return err
		}
		return w.follow(ctx, tx, check, news)
	})
}

// excuses reports whether a status that links to no run still ends the failures in its context,
// as that of /skip, /override or a retired job does.
func excuses(status github.Status) bool { return status.State == "success" && status.Context != "" }

// acceptExcuse takes a status that links to no run, or returns why it is ignored. Such a status
// cannot be put in order among the runs, so GitHub is asked whether it still stands.
func (w *Worker) acceptExcuse(ctx context.Context, event StatusEvent, whyIgnored error) error {
	if !excuses(event.Status) {
		return whyIgnored
	}
	pulls, err := w.Store.PullsFailedIn(ctx, event.SHA, event.Context)
	if err != nil {
		return err
	}
	if len(pulls) == 0 {
		return whyIgnored
	}
	var tasks []river.JobArgs
	for _, pr := range pulls {
		tasks = append(tasks, refreshArgs{Pull: pr})
	}
	return w.accept(ctx, func(tx store.Tx) error { return w.enqueue(ctx, tx, tasks...) })
}

// follow queues what a check calls for. A failed run is analysed even if it is no news to its pull request.
func (w *Worker) follow(ctx context.Context, tx store.Tx, check store.Check, news bool) error {
	if check.State == store.Failed {
		analysis, err := w.queue.InsertTx(ctx, tx.Tx, analyzeArgs{check.Location}, nil)
		// A new analysis revises the comment when it ends. One in hand may be past that.
		if err != nil || !analysis.UniqueSkippedAsDuplicate {
			return err
		}
	}
	if !news || check.State == store.Undecided {
		return nil
	}
	return w.revise(ctx, tx, check.Pull)
}

// checkOf reads a status. The check's Pull has no number unless the run is a presubmit of the status's repository.
func (w *Worker) checkOf(event StatusEvent) (store.Check, error) {
	if !strings.HasPrefix(event.TargetURL, w.Runs.DeckURL()+"/view/") {
		return store.Check{}, ignored("the status does not link to a run on " + w.Runs.DeckURL())
	}
	ref, err := w.runRef(event.TargetURL)
	if err != nil {
		return store.Check{}, err
	}
	check := store.Check{
		Pull: pullOf(ref, event.Org, event.Repo), SHA: event.SHA, Context: event.Context,
		Job: ref.Job, BuildID: ref.BuildID, Location: ref.String(),
	}
	switch {
	case event.State == "success":
		check.State = store.Passed
	// Crier reports an aborted run as a failure, and says so only in words.
	case (event.State == "failure" || event.State == "error") && !strings.Contains(strings.ToLower(event.Description), "aborted"):
		check.State = store.Failed
	}
	return check, nil
}

// runRef reads the address of a run's folder in an allowed bucket, as Prow gives it.
func (w *Worker) runRef(address string) (fetch.Ref, error) {
	ref, err := fetch.ParseRef(address)
	if err != nil || ref.Bucket == "" || ref.BuildID == "" || !strings.HasSuffix(ref.Path, "/"+ref.Job+"/"+ref.BuildID) {
		return fetch.Ref{}, ignored("the event does not name a run's folder in a bucket")
	}
	if err := w.Runs.Check(ref); err != nil {
		return fetch.Ref{}, ignored(err.Error())
	}
	return ref, nil
}

// pr-logs/pull/kubernetes-sigs_cluster-api/123/JOB/ID, where the repository may be bare or left out.
var presubmitPath = regexp.MustCompile(`(?:^|/)pr-logs/pull/(?:([^/]+)/)?(\d{1,9})/[^/]+/\d+$`)

// pullOf takes a pull request's number from a run's path, if that path can be one of the repository's.
func pullOf(ref fetch.Ref, org, repo string) github.PullRequest {
	pr := github.NewPullRequest(org, repo, 0)
	match := presubmitPath.FindStringSubmatch(ref.Path)
	if match != nil && slices.Contains([]string{"", pr.Repo, pr.Org + "_" + pr.Repo}, strings.ToLower(match[1])) {
		pr.Number, _ = strconv.Atoi(match[2])
	}
	return pr
}

// RunEvent says that a run reached a state. Org and Repo are only a claim, which GitHub is asked to confirm.
type RunEvent struct {
	// Location is gs://BUCKET/DIR.
	Location  string
	Result    report.Result
	Org, Repo string
}

// AcceptRun commits the work that the end of a run asks for.
func (w *Worker) AcceptRun(ctx context.Context, event RunEvent) error {
	tasks, err := w.tasksFor(event)
	if err != nil {
		return err
	}
	return w.accept(ctx, func(tx store.Tx) error { return w.enqueue(ctx, tx, tasks...) })
}

func (w *Worker) tasksFor(event RunEvent) ([]river.JobArgs, error) {
	ref, err := w.runRef(event.Location)
	if err != nil {
		return nil, err
	}
	var tasks []river.JobArgs
	if event.Result.Failed() {
		tasks = append(tasks, analyzeArgs{ref.String()})
	}
	passed := event.Result == report.ResultSuccess
	if pr := pullOf(ref, event.Org, event.Repo); w.config.CommentOn.Allow(pr) && (passed || event.Result.Failed()) {
		tasks = append(tasks, refreshArgs{Pull: pr, Location: ref.String(), Passed: passed})
	}
	if len(tasks) == 0 {
		return nil, ignored("the run has not failed")
	}
	return tasks, nil
}

// AcceptRefresh commits a request to bring a pull request's comment up to date with its statuses.
func (w *Worker) AcceptRefresh(ctx context.Context, pr github.PullRequest) error {
	if !w.config.CommentOn.Allow(pr) {
		return ignored("the repository is outside this service's --comment-on list")
	}
	return w.accept(ctx, func(tx store.Tx) error { return w.enqueue(ctx, tx, refreshArgs{Pull: pr}) })
}
