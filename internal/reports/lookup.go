package reports

import (
	"context"
	"errors"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/internal/store"
)

// lookUp finds a stored report, current or not, without asking storage or Deck. Its Report is nil if there is none.
func (m *Maker) lookUp(ctx context.Context, ref fetch.Ref) (store.Stored, error) {
	if ref.Bucket == "" {
		var err error
		if ref, err = m.find(ctx, ref); err != nil || ref.Bucket == "" {
			return store.Stored{}, err
		}
	}
	if err := m.Runs.Check(ref); err != nil {
		return store.Stored{}, err
	}
	return m.load(ctx, ref.Location())
}

// lookUpText is lookUp for a reference that may be untrusted.
func (m *Maker) lookUpText(ctx context.Context, reference string) (fetch.Ref, store.Stored, error) {
	ref, err := fetch.ParseRef(reference)
	if err != nil {
		return ref, store.Stored{}, err
	}
	stored, err := m.lookUp(ctx, ref)
	return ref, stored, err
}

// load is lookUp for a run's own location.
func (m *Maker) load(ctx context.Context, location report.Location) (store.Stored, error) {
	stored, err := m.Store.Load(ctx, location)
	if errors.Is(err, store.ErrNotFound) {
		return store.Stored{}, nil
	}
	return stored, err
}

// find gives the path of the stored run that an ID or UUID names, or else the zero Ref. It passes over buckets that have left the list.
func (m *Maker) find(ctx context.Context, ref fetch.Ref) (fetch.Ref, error) {
	runs, err := m.Store.Find(ctx, store.RunKey{Job: ref.Job, BuildID: ref.BuildID, UUID: ref.UUID})
	if err != nil {
		return fetch.Ref{}, err
	}
	var allowed []fetch.Ref
	for _, run := range runs {
		if path, err := fetch.RefAt(run.Location); err == nil && m.Runs.Check(path) == nil {
			allowed = append(allowed, path)
		}
	}
	switch {
	case len(allowed) == 0:
		return fetch.Ref{}, nil
	case ref.UUID == "" && slices.ContainsFunc(allowed, func(other fetch.Ref) bool { return other.Job != allowed[0].Job }):
		return fetch.Ref{}, errAmbiguous
	}
	return allowed[0], nil
}
