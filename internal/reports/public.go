package reports

import (
	"context"
	"sync"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Public reports whether anyone could read for themselves what a report quotes. It is false with any error.
func (m *Maker) Public(ctx context.Context, r *report.Report) (bool, error) {
	if !m.Runs.Remote(r.Run.Location) {
		return false, nil
	}
	// If the service never had credentials, the report itself is the proof.
	if private, err := m.Store.Private(ctx); err != nil || !private {
		return err == nil, err
	}
	run, err := m.Runs.RunAt(ctx, r.Run.Location)
	if err != nil {
		return false, err
	}
	public, err := m.Runs.Public(ctx, run, witnesses(r))
	m.CountFault(err)
	return public, err
}

// PublicAt returns Public for stored runs by their place. A comment asks about a hundred, so it loads no report unless it must.
func (m *Maker) PublicAt(ctx context.Context) func(report.Location) (bool, error) {
	wasPrivate := sync.OnceValues(func() (bool, error) { return m.Store.Private(ctx) })
	return func(location report.Location) (bool, error) {
		private, err := wasPrivate()
		if err != nil {
			return false, err
		}
		if !private {
			return m.Runs.Remote(location), nil
		}
		stored, err := m.load(ctx, location)
		if err != nil || stored.Report == nil {
			return false, err
		}
		return m.Public(ctx, stored.Report)
	}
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
