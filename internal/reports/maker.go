// Package reports gives the report of a run: from the store where that is
// current, and otherwise from one analysis that everyone who asks shares.
package reports

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/internal/metrics"
	"github.com/leadline-ci/leadline/internal/query"
	"github.com/leadline-ci/leadline/internal/store"
)

const (
	// AnalysisTimeout is enough to download and read a log of a gigabyte at 30 Mbit/s.
	AnalysisTimeout = 5 * time.Minute
	// uploadLag is as long as Prow could take to upload such a log.
	uploadLag = AnalysisTimeout
)

// Analyzer is what the service uses of *analyzer.Analyzer.
type Analyzer interface {
	Fingerprint() string
	Analyze(ctx context.Context, run fs.FS) (*report.Report, error)
	Fold(ctx context.Context, folder fs.FS, name string, yield func(report.LogLine) error) error
}

// Maker analyses runs and stores their reports. It is safe for concurrent use.
// Callers may be handed the same report, and must not change it.
type Maker struct {
	// Issues are for what is about to be shown, and may be nil.
	Issues *query.Issues
	// Lifetime ends the analyses in flight, which outlive whoever asked first.
	Lifetime context.Context
	Analyzer Analyzer
	// Release is the build's version. Any build may analyse differently, whatever its Analyzer's fingerprint.
	Release string
	// Reader reads a job's other runs. Maker gives it its Store.
	Reader  query.Reader
	Runs    *fetch.Client
	Store   *store.Store
	Metrics *metrics.Metrics
	Log     *slog.Logger

	flights   singleflight.Group
	makeFacts sync.Once
	keptFacts *lru.Cache[report.Location, *report.Facts]
}

// Report returns the report of the run that ref names.
func (m *Maker) Report(ctx context.Context, ref fetch.Ref) (*report.Report, error) {
	stored, err := m.lookUp(ctx, ref)
	if err != nil {
		return nil, err
	}
	if m.current(stored) {
		return stored.Report, nil
	}
	return m.renew(ctx, ref, stored)
}

// Fingerprint covers all that a report depends on besides its run. Its links lead to Deck.
func (m *Maker) Fingerprint() string {
	return m.Release + " " + m.Analyzer.Fingerprint() + " " + m.Runs.DeckURL()
}

func (m *Maker) current(stored store.Stored) bool {
	return stored.Report != nil && stored.Fingerprint == m.Fingerprint() && stored.Report.Run.Final()
}

// renew reads the run from storage. An outdated report stands where the run's files have expired.
func (m *Maker) renew(ctx context.Context, ref fetch.Ref, outdated store.Stored) (*report.Report, error) {
	// A revived pod leaves its UUID's first run unfinished for good, so Deck is asked where that went.
	if old := outdated.Report; old != nil && (ref.UUID == "" || old.Run.Final()) {
		var err error
		if ref, err = fetch.RefAt(old.Run.Location); err != nil {
			return nil, err
		}
	}
	run, err := m.Runs.Resolve(ctx, ref)
	switch {
	case err == nil:
		return m.share(ctx, run)
	case outdated.Report != nil && ref.UUID != "":
		return m.renew(ctx, fetch.Ref{}, outdated)
	case outdated.Report != nil && errors.Is(err, fetch.ErrNotFound):
		return m.keep(ctx, outdated)
	default:
		m.CountFault(err)
		return nil, err
	}
}

// share joins the one analysis of a run, however each caller named it.
func (m *Maker) share(ctx context.Context, run *fetch.Run) (*report.Report, error) {
	flight := m.flights.DoChan(run.Location.String(), func() (any, error) { return m.produce(run) })
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case result := <-flight:
		return result.Val.(*report.Report), result.Err
	}
}

func (m *Maker) produce(run *fetch.Run) (*report.Report, error) {
	stored, err := m.load(m.Lifetime, run.Location)
	if err != nil {
		return nil, err
	}
	if m.current(stored) {
		return stored.Report, nil
	}
	var r *report.Report
	start := time.Now()
	err = m.guard(m.Lifetime, run.Location.String(), func(ctx context.Context) (err error) {
		r, err = m.Analyzer.Analyze(ctx, run.FS(ctx))
		return err
	})
	if err != nil {
		return nil, err
	}
	took := time.Since(start)
	run.Stamp(&r.Run)
	if r, err = m.save(m.Lifetime, run, r); err != nil {
		return nil, err
	}
	m.Metrics.AnalysisSeconds.Observe(took.Seconds())
	m.Log.Info("analysed", "run", run.Location, "result", r.Run.Result, "category", r.Category, "seconds", took.Seconds())
	return r, nil
}

// mayChange reports whether a finished run could still upload what would change its report.
// The analyzer cannot tell, having no clock.
func mayChange(r *report.Report) bool {
	age := time.Since(r.Run.Finished)
	switch r.Run.Result {
	case report.ResultAborted:
		// An interrupted pod uploads at once, and again when its test has exited.
		return age < query.UploadGrace
	case report.ResultFailure:
		// The log is uploaded alongside finished.json, which may win. With no diagnosis, looking again loses nothing.
		return !hasLog(r) && (age < uploadLag || r.Category == report.Unknown)
	case report.ResultError:
		// There may never be a log, but Prow's own account of the pod can trail finished.json.
		return r.Run.Description == "" && age < uploadLag
	default:
		return false
	}
}

// save is the one way into the store. It returns the report that stands: r, unless that is poorer than the stored one.
func (m *Maker) save(ctx context.Context, run *fetch.Run, r *report.Report) (*report.Report, error) {
	stored, err := m.load(ctx, run.Location)
	if err != nil {
		return nil, err
	}
	if stored.Report != nil {
		switch isPoorer, err := poorer(ctx, run, r, stored.Report); {
		case err != nil:
			m.CountFault(err)
			return nil, err
		case isPoorer:
			return m.keep(ctx, stored)
		}
	}
	r.Run.Incomplete = r.Run.Incomplete || mayChange(r)
	if err := m.Store.Save(ctx, store.Stored{Report: r, Fingerprint: m.Fingerprint()}); err != nil {
		return nil, err
	}
	m.Metrics.Reports.WithLabelValues(string(r.Category)).Inc()
	return r, nil
}

// keep lets a stored report stand, so that this analyzer does not look for its files again.
func (m *Maker) keep(ctx context.Context, stored store.Stored) (*report.Report, error) {
	if stored.Fingerprint == m.Fingerprint() {
		return stored.Report, nil
	}
	m.Log.Info("kept a report whose files have expired", "run", stored.Report.Run.Location)
	analyzer.Redact(stored.Report)
	return stored.Report, m.Store.Keep(ctx, stored, m.Fingerprint())
}
