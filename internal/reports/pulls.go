package reports

import (
	"context"
	"iter"

	"github.com/leadline-ci/leadline/analyzer/history"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/store"
)

// A stored history tells of one job at one moment. What else failed alike is looked up whenever a report is shown.

// OtherPulls yields the stored runs, oldest first, that failed on other pull requests as a presubmit did. It has none until that has its history.
func (m *Maker) OtherPulls(ctx context.Context, r *report.Report) iter.Seq2[store.PullFailure, error] {
	if r.History == nil || r.History.Presubmit == nil {
		return func(func(store.PullFailure, error) bool) {}
	}
	return m.Store.PullFailures(ctx, r.Run, r.Failures[0])
}

func (m *Maker) withOtherPulls(ctx context.Context, r *report.Report) (*report.Report, error) {
	var alike []history.PullFailure
	for f, err := range m.OtherPulls(ctx, r) {
		if err != nil {
			return nil, err
		}
		alike = append(alike, f.PullFailure)
	}
	return history.WithPulls(r, alike, false), nil
}
