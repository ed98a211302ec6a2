package reports

import (
	"context"
	"errors"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/internal/query"
	"github.com/leadline-ci/leadline/internal/store"
)

// NeedsHistory reports whether AddHistory has anything to add to r.
func NeedsHistory(r *report.Report) bool {
	return r.History == nil && r.Run.Final() && r.Category != report.None
}

// AddHistory compares the run that ref names with up to n before it, and stores the result in its report.
func (m *Maker) AddHistory(ctx context.Context, ref fetch.Ref, n int) error {
	r, err := m.Report(ctx, ref)
	if err != nil || !NeedsHistory(r) {
		return err
	}
	// A kept report's signature may be of another version than those that it would be compared with.
	if stored, err := m.Store.Load(ctx, r.Run.Location); err != nil || stored.Kept {
		return err
	}
	err = m.guard(ctx, ref.String(), func(ctx context.Context) error {
		run, err := m.Runs.Locate(ctx, ref)
		if err == nil {
			reader := m.reader()
			reader.Strict = true
			r, err = reader.WithHistory(ctx, run, r, n)
		}
		return err
	})
	if err != nil {
		return err
	}
	return m.Store.SaveHistory(ctx, store.Stored{Report: r, Fingerprint: m.Fingerprint()})
}

func (m *Maker) reader() *query.Reader {
	reader := m.Reader
	reader.Store = currentReports{m}
	return &reader
}

// currentReports is the database as a query.Store.
type currentReports struct{ maker *Maker }

func (c currentReports) Load(ctx context.Context, location report.Location) (*report.Report, error) {
	stored, err := c.maker.load(ctx, location)
	if err != nil {
		return nil, err
	}
	if c.maker.current(stored) {
		return stored.Report, nil
	}
	// Of a pass a history needs only what polling has read already.
	passed, err := c.maker.Store.Passed(ctx, location)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return &report.Report{Schema: report.Schema, Run: passed, Category: report.None}, err
}

func (c currentReports) Save(ctx context.Context, r *report.Report) (*report.Report, error) {
	run, err := c.maker.Runs.RunAt(ctx, r.Run.Location)
	if err != nil {
		return nil, err
	}
	return c.maker.save(ctx, run, r)
}
