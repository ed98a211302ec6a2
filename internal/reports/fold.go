package reports

import (
	"context"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// Fold hands each line of one of a run's artifacts to yield, as analyzer.Analyzer.Fold does.
// A run without it gives fs.ErrNotExist. A finished run's lines are kept for the next view.
func (q *Queries) Fold(ctx context.Context, reference, artifact string, yield func(report.LogLine) error) error {
	ref, stored, err := q.maker.lookUpText(ctx, reference)
	if err != nil {
		return err
	}
	return q.folds.admit(ctx, func() error {
		return q.maker.guard(ctx, ref.String(), func(ctx context.Context) error {
			read := func(yield func(report.LogLine) error) error {
				run, err := q.maker.Runs.Locate(ctx, ref)
				if err != nil {
					return err
				}
				return q.maker.Analyzer.Fold(ctx, run.FS(ctx), artifact, yield)
			}
			if stored.Report == nil || !stored.Report.Run.Final() {
				return read(yield)
			}
			return q.folded.fold(foldKey{stored.Report.Run.Location, artifact}, read, yield)
		})
	})
}
