package reports

import (
	"context"
	"errors"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
)

// Public reports whether anyone could read for themselves what a report quotes. It is false with any error.
func (m *Maker) Public(ctx context.Context, r *report.Report) (bool, error) {
	run, err := m.locate(ctx, r)
	if errors.Is(err, fetch.ErrNotAllowed) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	// If the service never had credentials, the report itself is the proof.
	if private, err := m.Store.Private(ctx); err != nil || !private {
		return err == nil && run.Remote(), err
	}
	public, err := m.Runs.Public(ctx, run, witnesses(r))
	m.CountFault(err)
	return public, err
}

// witnesses are the files that a report quotes or, if it quotes none, the one that its summary comes from.
func witnesses(r *report.Report) []string {
	switch names := quoted(r); {
	case len(names) > 0:
		return names
	case hasLog(r):
		return []string{analyzer.BuildLog}
	default:
		return []string{"finished.json"}
	}
}
