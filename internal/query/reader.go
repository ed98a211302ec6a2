// Package query answers each question about runs once: it fetches them, has them analysed and keeps
// the reports. The command line and the service both go through it, each with its own Store, so that they agree.
package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/history"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
)

const (
	// DefaultRuns is how many runs a job's history has unless more are asked for.
	DefaultRuns = 20
	// MaxRuns bounds one history: a month of an hourly job.
	MaxRuns = 1000
	// Most runs cost only the latency of their small files, but an analysis costs memory and CPU.
	runsAtOnce     = 16
	analysesAtOnce = 4
	// UploadGrace is twice as long as prow.k8s.io lets an interrupted job go on before its last upload.
	UploadGrace = 30 * time.Minute
)

// Store keeps the reports of finished runs, made by the Reader's analyzer and
// rules. It is used from several goroutines. Its errors end the reading.
type Store interface {
	// Load returns the report of the run at a fetch.Run's Location. It is nil
	// if there is none, or only one made with another Analyzer.Fingerprint.
	Load(ctx context.Context, location report.Location) (*report.Report, error)
	// Save keeps a whole, stamped report that is not Incomplete and has no History. It returns the report
	// that stands, which is an older one if that was made from files that have since expired.
	Save(ctx context.Context, r *report.Report) (*report.Report, error)
}

// Reader reads earlier runs. It is safe for concurrent use.
type Reader struct {
	Client   *fetch.Client
	Analyzer *analyzer.Analyzer
	// Store may be nil.
	Store Store
	// Strict makes an outage of storage an error even if only one run met it, for a result that is to be kept.
	Strict bool
	// Progress, if set, is called after each run, one call at a time.
	Progress func(done, total int)
	// JobProgress is Progress for the jobs that a sweep lists before it reads their runs.
	JobProgress func(done, total int)
}

// Job reads the newest runs of the job that text names, as fetch.Client.RecentRuns takes it.
func (r *Reader) Job(ctx context.Context, text string, runs int) (*report.JobHistory, error) {
	job, refs, err := r.Client.RecentRuns(ctx, text, min(max(runs, 1), MaxRuns))
	if err != nil {
		return nil, err
	}
	read, err := r.readAll(ctx, refs)
	if err != nil {
		return nil, err
	}
	h := history.OfJob(job.Name(), read)
	// With fewer runs than were asked for, there are no older ones.
	if len(refs) >= runs {
		if h.Health, err = r.health(ctx, job, read, refs[len(refs)-1].BuildID); err != nil {
			return nil, err
		}
	}
	return h, nil
}

// Report returns a run's stored report, or makes and stores it.
func (r *Reader) Report(ctx context.Context, run *fetch.Run) (*report.Report, error) {
	if stored, err := r.load(ctx, run); stored != nil || err != nil {
		return stored, err
	}
	made, err := r.analyze(ctx, run)
	if err != nil {
		return nil, err
	}
	return r.save(ctx, made)
}

// readAll keeps the order of refs. A run that cannot be read is marked so, but if storage fails for all, that is an error.
func (r *Reader) readAll(ctx context.Context, refs []fetch.Ref) ([]history.Entry, error) {
	runs := make([]history.Entry, len(refs))
	analyses := semaphore.NewWeighted(analysesAtOnce)
	advance := countProgress(r.Progress, len(refs))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runsAtOnce)
	for i, ref := range refs {
		group.Go(func() (err error) {
			defer advance()
			runs[i], _, err = r.read(groupCtx, ref, analyses)
			return cmp.Or(err, r.intolerable(runs[i].Err))
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(runs) > 0 && !slices.ContainsFunc(runs, wasReached) {
		return nil, runs[0].Err
	}
	return runs, nil
}

// intolerable returns err if the reading may not go on without what it kept from being read.
func (r *Reader) intolerable(err error) error {
	if r.Strict && errors.Is(err, fetch.ErrUnavailable) {
		return err
	}
	return nil
}

func wasReached(run history.Entry) bool { return !isOutage(run.Err) }

func countProgress(tell func(done, total int), total int) (advance func()) {
	if tell == nil {
		return func() {}
	}
	tell(0, total)
	var mu sync.Mutex
	done := 0
	return func() {
		mu.Lock()
		defer mu.Unlock()
		done++
		tell(done, total)
	}
}

// read analyses a run only if it failed, and says whether another reading would give the same.
// What goes wrong with the run is in the result; the error is the store's.
func (r *Reader) read(ctx context.Context, ref fetch.Ref, analyses *semaphore.Weighted) (result history.Entry, settled bool, err error) {
	result.Run = report.Run{Job: ref.Job, BuildID: ref.BuildID}
	var run *fetch.Run
	if run, result.Err = r.Client.Locate(ctx, ref); result.Err != nil {
		return result, false, nil
	}
	stored, err := r.load(ctx, run)
	if err != nil {
		return result, false, err
	}
	if stored != nil {
		return history.Entry{Run: stored.Run, Failures: stored.Failures}, true, nil
	}
	if result.Run, result.Err = readEnding(ctx, run); result.Err != nil || !result.Run.Result.Failed() {
		return result, result.Err == nil && isSettled(&report.Report{Run: result.Run}), nil
	}
	if err := analyses.Acquire(ctx, 1); err != nil {
		return result, false, err
	}
	defer analyses.Release(1)
	var made *report.Report
	if made, result.Err = r.analyze(ctx, run); made == nil {
		return result, false, nil
	}
	if made, err = r.save(ctx, made); err != nil {
		return result, false, err
	}
	return history.Entry{Run: made.Run, Failures: made.Failures}, isSettled(made), nil
}

// readEnding spares most runs a listing. Prow never takes a pass back, and the analysis of a failure reads its files afresh.
func readEnding(ctx context.Context, run *fetch.Run) (report.Run, error) {
	ending, err := analyzer.ReadRun(ctx, run.Glance(ctx))
	if err == nil && ending.Result != report.ResultSuccess && !ending.Result.Failed() {
		ending, err = analyzer.ReadRun(ctx, run.FS(ctx))
	}
	run.Stamp(&ending)
	return ending, err
}

// recoverAs turns a panic into an error: on these goroutines no caller could catch it, and one odd run would end a server.
func recoverAs(err *error, run *fetch.Run) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("a fault in leadline stopped the analysis of %s: %v", run.Location, cause)
	}
}

func (r *Reader) analyze(ctx context.Context, run *fetch.Run) (made *report.Report, err error) {
	defer recoverAs(&err, run)
	if made, err = r.Analyzer.Analyze(ctx, run.FS(ctx)); err != nil {
		return nil, err
	}
	run.Stamp(&made.Run)
	return made, nil
}

func (r *Reader) load(ctx context.Context, run *fetch.Run) (*report.Report, error) {
	if r.Store == nil {
		return nil, nil
	}
	stored, err := r.Store.Load(ctx, run.Location)
	if err != nil || stored == nil || !stored.Run.Final() {
		return nil, err
	}
	return stored, nil
}

func (r *Reader) save(ctx context.Context, made *report.Report) (*report.Report, error) {
	if r.Store == nil || !isSettled(made) {
		return made, nil
	}
	return r.Store.Save(ctx, made)
}

// isSettled allows for finished.json arriving before the log, and for an aborted run uploading twice.
func isSettled(made *report.Report) bool {
	mayChange := LacksLog(made) || made.Run.Result == report.ResultAborted
	return made.Run.Final() && (!mayChange || time.Since(made.Run.Finished) > UploadGrace)
}

// LacksLog says whether a report notes that its run has no build log.
func LacksLog(r *report.Report) bool {
	return slices.ContainsFunc(r.Notes, func(n report.Note) bool { return n.Kind == report.Missing && n.Artifact == analyzer.BuildLog })
}
