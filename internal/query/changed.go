package query

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/leadline-ci/leadline/analyzer/diff"
	"github.com/leadline-ci/leadline/analyzer/history"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
)

// ChangedStore is a Store that also keeps what changed before a first failure. That is nil for a run with no pass before it.
type ChangedStore interface {
	LoadChanged(location report.Location) (changed *report.Changed, found bool)
	SaveChanged(location report.Location, changed *report.Changed)
}

// LoadChanged returns what changed before a run.
func (c *Cache) LoadChanged(location report.Location) (*report.Changed, bool) {
	return readEntry[*report.Changed](c.path("changed", location))
}

// SaveChanged keeps what changed before a run.
func (c *Cache) SaveChanged(location report.Location, changed *report.Changed) {
	_ = writeEntry(c.path("changed", location), changed)
}

func (r *Reader) keptChanged(location report.Location) (changed *report.Changed, found bool) {
	if store, keeps := r.Store.(ChangedStore); keeps {
		return store.LoadChanged(location)
	}
	return nil, false
}

// Changed says what changed between a failed run and the last pass before it. It is nil if there is no such pass.
// Once it is kept, it costs no request.
func (r *Reader) Changed(ctx context.Context, location report.Location) (*report.Changed, error) {
	if changed, found := r.keptChanged(location); found {
		return changed, nil
	}
	run, err := r.Client.RunAt(ctx, location)
	if err != nil {
		return nil, err
	}
	made, err := r.Report(ctx, run)
	if err != nil {
		return nil, err
	}
	return r.changedBefore(ctx, run, made)
}

func (r *Reader) changedBefore(ctx context.Context, run *fetch.Run, made *report.Report) (changed *report.Changed, err error) {
	// The service keeps it in the report.
	if h := made.History; h != nil && h.Changed != nil && h.Changed.FirstFailure == run.BuildID {
		return h.Changed, nil
	}
	after, err := r.facts(ctx, run)
	if err != nil {
		return nil, err
	}
	d, settled, err := r.diffIn(ctx, run, diff.Runs{After: after, Failure: rootCause(made)})
	if err != nil {
		return nil, err
	}
	if d.Other != nil {
		changed = diff.Shorten(d)
	}
	if store, keeps := r.Store.(ChangedStore); keeps && settled {
		store.SaveChanged(run.Location, changed)
	}
	return changed, nil
}

// addChanged gives a new or persistent failure what changed before the first of its kind.
func (r *Reader) addChanged(ctx context.Context, result *report.Report, run *fetch.Run, entries []history.Entry) (err error) {
	h := result.History
	if h.Verdict == report.Intermittent || h.FirstSeen == "" || h.LastPass == "" {
		return nil
	}
	if at := slices.IndexFunc(entries, func(e history.Entry) bool { return e.Run.BuildID == h.FirstSeen }); at >= 0 {
		h.Changed, err = r.Changed(ctx, entries[at].Run.Location)
	} else if kept, found := r.keptChanged(run.Location); found {
		h.Changed = kept
	} else {
		h.Changed, err = r.changedBefore(ctx, run, result)
	}
	// That one pull request has other commits than another is no news.
	isNews := func(c report.Change) bool { return c.Kind != report.Commit }
	if h.Changed != nil && len(result.Run.Pulls) > 0 && h.CompareURL == "" && !slices.ContainsFunc(h.Changed.Changes, isNews) {
		h.Changed = nil
	}
	if err != nil {
		h.Facts = append(h.Facts, "What changed since the last pass could not be read.")
	}
	return r.intolerable(err)
}

// MaxChangedCauses is how many of a sweep's causes, the most pressing, are given what changed. The first time, each costs the reading of several runs.
const MaxChangedCauses = 40

// WithChanged gives each new or ongoing cause what changed at its onset, if changed can tell.
func WithChanged(ctx context.Context, swept *report.Sweep, changed func(report.SweepCause) *report.Changed) error {
	// One job's causes go in turn, since they learn from the same passes.
	byJob := map[string][]report.SweepCause{}
	for _, cause := range swept.Causes[:min(len(swept.Causes), MaxChangedCauses)] {
		if cause.Onset != nil {
			byJob[cause.Onset.FirstFailure.Job] = append(byJob[cause.Onset.FirstFailure.Job], cause)
		}
	}
	var group errgroup.Group
	group.SetLimit(analysesAtOnce)
	for _, causes := range byJob {
		group.Go(func() error {
			for _, cause := range causes {
				cause.Onset.Changed = changed(cause)
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// withChanged leaves out what cannot be read, since the sweep stands without it.
func (r *Reader) withChanged(ctx context.Context, swept *report.Sweep) (*report.Sweep, error) {
	return swept, WithChanged(ctx, swept, func(cause report.SweepCause) *report.Changed {
		changed, _ := r.Changed(ctx, cause.Onset.FirstFailure.Location)
		return changed
	})
}
