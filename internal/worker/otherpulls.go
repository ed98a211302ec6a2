package worker

import (
	"context"
	"time"

	"github.com/leadline-ci/leadline/analyzer/history"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/store"
)

// A comment says how many other pull requests failed alike, so each new one outdates the others' comments. Were each
// corrected each time, 300 would cost 45,000 edits. The count is therefore rounded, and a comment is revised only when that changes.

// maxPublicChecks bounds what one comment costs where each run has to be shown to be public.
const maxPublicChecks = 2 * history.MaxRounded

// correctOthers revises the comments whose count a run's failures have changed. The run's own is left to announce.
func (w *Worker) correctOthers(ctx context.Context, r *report.Report) error {
	if w.config.History == 0 {
		return nil
	}
	for _, f := range r.Failures {
		untold, err := w.Store.Untold(ctx, r.Run, f)
		if err != nil {
			return err
		}
		// One transaction each, so that replicas never hold each other's rows.
		for _, run := range untold {
			err := w.Store.Update(ctx, func(tx store.Tx) error {
				pulls, err := tx.Tell(ctx, run.Location, run.Count, time.Now().Add(-maxCatchUpAge))
				if err != nil || run.Location == r.Run.Location {
					return err
				}
				return w.revise(ctx, tx, pulls...)
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// withOtherPulls adds to a comment's report the other pull requests that failed alike: with onlyPublic, those whose run anyone
// can read. With an error the report is still fit to post.
func (w *Worker) withOtherPulls(ctx context.Context, r *report.Report, onlyPublic bool) (*report.Report, error) {
	var alike []history.PullFailure
	shown := map[int]bool{}
	checks, isPublic := 0, w.PublicAt(ctx)
	for run, err := range w.OtherPulls(ctx, r) {
		// A pull request's first such run dates the failure, and later ones change nothing.
		counts := !shown[run.Pull]
		if err == nil && counts && onlyPublic {
			checks++
			counts, err = isPublic(run.Location)
		}
		if err != nil {
			return history.WithPulls(r, alike, true), err
		}
		if counts {
			shown[run.Pull] = true
			alike = append(alike, run.PullFailure)
		}
		if len(shown) >= history.MaxRounded || checks >= maxPublicChecks {
			break
		}
	}
	return history.WithPulls(r, alike, true), nil
}
