package query

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/leadline-ci/leadline/analyzer/history"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
)

// ErrorStore is a Store that also keeps the errors of finished runs' logs, which saves reading them again for leads.
type ErrorStore interface {
	LoadErrors(location report.Location) (lines []report.ErrorLine, found bool)
	SaveErrors(location report.Location, lines []report.ErrorLine)
}

// WithHistory returns a copy of run's report, with its History among up to n
// earlier runs. A run with nothing to explain gets none, and costs no request.
// The report must not have a History already.
func (r *Reader) WithHistory(ctx context.Context, run *fetch.Run, current *report.Report, n int) (*report.Report, error) {
	result := *current
	if n <= 0 || current.Category == report.None || current.Run.Result == report.ResultRunning {
		return &result, nil
	}
	refs, err := r.runsBefore(ctx, run, min(n, MaxRuns))
	if err != nil {
		return nil, err
	}
	laterRefs, err := r.runsAfter(ctx, run, min(n, MaxRuns))
	if err != nil {
		return nil, err
	}
	entries, err := r.readAll(ctx, slices.Concat(laterRefs, refs))
	if err != nil {
		return nil, err
	}
	later, entries := entries[:len(laterRefs)], entries[len(laterRefs):]
	result.History = history.Compare(current, entries, later...)
	if err := r.addChanged(ctx, &result, run, entries); err != nil {
		return nil, err
	}
	if pass, ok := history.LastPass(current, entries); ok && history.NeedsLeads(current) {
		if err := r.addLeads(ctx, &result, run, pass); r.intolerable(err) != nil {
			return nil, err
		} else if err != nil {
			result.History.Facts = append(result.History.Facts, "The last passing run's log could not be compared with this one.")
		}
	}
	return &result, ctx.Err()
}

// runsBefore lists n runs, newest first. Up to half are kept for a presubmit's
// own pull request, whose runs a busy repository would otherwise crowd out.
func (r *Reader) runsBefore(ctx context.Context, run *fetch.Run, n int) ([]fetch.Ref, error) {
	if run.BuildID == "" {
		return nil, nil
	}
	var all, own []fetch.Ref
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		all, err = r.Client.Runs(ctx, run.Siblings(), fetch.Range{Before: run.BuildID, Limit: n})
		return err
	})
	if pull, ok := run.PullSiblings(); ok {
		group.Go(func() (err error) {
			own, err = r.Client.Runs(ctx, pull, fetch.Range{Before: run.BuildID})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var refs []fetch.Ref
	for _, ref := range slices.Concat(own[:min(len(own), n/2)], all, own) {
		if len(refs) < n && !slices.ContainsFunc(refs, func(have fetch.Ref) bool { return have.BuildID == ref.BuildID }) {
			refs = append(refs, ref)
		}
	}
	slices.SortFunc(refs, func(a, b fetch.Ref) int { return fetch.CompareBuildIDs(b.BuildID, a.BuildID) })
	return refs, nil
}

// runsAfter lists the n runs that followed a presubmit, newest first. The first pull request to meet a fault has no earlier run to show that.
func (r *Reader) runsAfter(ctx context.Context, run *fetch.Run, n int) ([]fetch.Ref, error) {
	if _, presubmit := run.PullSiblings(); !presubmit {
		return nil, nil
	}
	within := fetch.Range{After: run.BuildID}
	if created, dated := fetch.BuildTime(run.BuildID); dated {
		within.Before = fetch.BuildIDAt(created.Add(history.PullPeriod))
	}
	refs, err := r.Client.Runs(ctx, run.Siblings(), within)
	return refs[max(len(refs)-n, 0):], err
}

func (r *Reader) addLeads(ctx context.Context, result *report.Report, run *fetch.Run, pass report.Run) error {
	passed, err := r.Client.RunAt(ctx, pass.Location)
	if err != nil {
		return err
	}
	printed, err := r.errorLines(ctx, run, isSettled(result))
	if err != nil || len(printed) == 0 {
		return err
	}
	printedByPass, err := r.errorLines(ctx, passed, pass.Final())
	if err != nil {
		return err
	}
	history.AddLeads(result, printed, printedByPass)
	return nil
}

func (r *Reader) errorLines(ctx context.Context, run *fetch.Run, final bool) ([]report.ErrorLine, error) {
	store, keeps := r.Store.(ErrorStore)
	if keeps {
		if lines, found := store.LoadErrors(run.Location); found {
			return lines, nil
		}
	}
	lines, err := r.Analyzer.ErrorLines(ctx, run.FS(ctx))
	if err == nil && keeps && final {
		store.SaveErrors(run.Location, lines)
	}
	return lines, err
}
