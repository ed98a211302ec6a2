package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
)

// A searchedRun is one run's part in a search of many.
type searchedRun struct {
	// ref is zero for a run that a sweep has kept.
	ref fetch.Ref
	run report.Run
	// found is nil unless the run failed within the period.
	found *report.Grep
	first report.GrepLine
	err   error
}

// GrepJobs searches the logs of the runs that a Sweep would count as failed. It analyses none.
// What cannot be read is counted, but if storage fails for all, that is an error.
func (r *Reader) GrepJobs(ctx context.Context, selection Selection, period time.Duration, search *analyzer.Search) (*report.JobsGrep, error) {
	over := selection.Over(period)
	found := &report.JobsGrep{Schema: report.Schema, From: over.From, To: over.To, Jobs: []report.JobGrep{}}
	folders, err := r.folders(ctx, selection)
	if err != nil {
		return nil, err
	}
	s := newSweeper(r, selection, found.From)
	jobs, err := s.listAll(ctx, folders)
	if err != nil {
		return nil, err
	}
	var runs []*searchedRun
	var unlisted []error
	for _, job := range jobs {
		for _, known := range job.runs {
			runs = append(runs, &searchedRun{run: known.Run})
		}
		for _, ref := range job.pending {
			runs = append(runs, &searchedRun{ref: ref, run: report.Run{Job: ref.Job, BuildID: ref.BuildID, Started: ref.Created()}})
		}
		if job.err != nil {
			unlisted = append(unlisted, job.err)
		}
	}
	if len(unlisted) == len(jobs) {
		return nil, unlisted[0]
	}
	// The oldest are read first, so that the limit on bytes spares the first occurrence.
	slices.SortFunc(runs, oldestFirst)
	if err := s.searchAll(ctx, runs, search); err != nil {
		return nil, err
	}
	if len(runs) > 0 && !slices.ContainsFunc(runs, func(run *searchedRun) bool { return !isOutage(run.err) }) {
		return nil, runs[0].err
	}
	slices.SortFunc(runs, oldestFirst)
	countMatches(found, runs)
	noteUnread(found, runs, unlisted, search)
	return found, nil
}

func oldestFirst(a, b *searchedRun) int {
	return cmp.Or(a.run.Started.Compare(b.run.Started), fetch.CompareBuildIDs(a.run.BuildID, b.run.BuildID), cmp.Compare(a.run.Job, b.run.Job))
}

func (s *sweeper) searchAll(ctx context.Context, runs []*searchedRun, search *analyzer.Search) error {
	advance := countProgress(s.Progress, len(runs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(sweptAtOnce)
	for _, run := range runs {
		group.Go(func() error {
			defer advance()
			run.err = s.search(ctx, run, search)
			return s.tolerate(ctx, run.err)
		})
	}
	return group.Wait()
}

func (s *sweeper) search(ctx context.Context, searched *searchedRun, search *analyzer.Search) (err error) {
	wanted := func() bool { return searched.run.Result.Failed() && !searched.run.Started.Before(s.from) }
	kept, ref := searched.run.Location != "", searched.ref
	if kept {
		if !wanted() {
			return nil
		}
		if ref, err = fetch.RefAt(searched.run.Location); err != nil {
			return err
		}
	}
	run, err := s.Client.Locate(ctx, ref)
	if err != nil {
		return err
	}
	if !kept {
		ending, err := readEnding(ctx, run)
		if err != nil {
			return err
		}
		if ending.Started = cmp.Or(ending.Started, searched.run.Started, ending.Finished); !ending.Result.Failed() {
			return nil
		}
		searched.run = ending
	}
	if !wanted() {
		return nil
	}
	if err := s.analyses.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.analyses.Release(1)
	searched.found, err = search.Log(ctx, run.FS(ctx), func(line report.GrepLine) error {
		if searched.first.Line == 0 && !line.Context {
			searched.first = line
		}
		return nil
	})
	return err
}

// countMatches takes runs that are oldest first.
func countMatches(found *report.JobsGrep, runs []*searchedRun) {
	searched, places := map[string]int{}, map[string]int{}
	for _, r := range runs {
		if r.found == nil || r.found.Searched == 0 {
			continue
		}
		found.Searched++
		if searched[r.run.Job]++; r.found.Matches == 0 {
			continue
		}
		if _, listed := places[r.run.Job]; !listed {
			places[r.run.Job] = len(found.Jobs)
			first := report.Occurrence{BuildID: r.run.BuildID, Started: r.run.Started, URL: r.run.URL, GrepLine: r.first}
			found.Jobs = append(found.Jobs, report.JobGrep{Job: r.run.Job, First: first})
		}
		job := &found.Jobs[places[r.run.Job]]
		found.Runs, job.Runs, job.Matches = found.Runs+1, job.Runs+1, job.Matches+r.found.Matches
	}
	for i := range found.Jobs {
		found.Jobs[i].Searched = searched[found.Jobs[i].Job]
	}
}

func noteUnread(found *report.JobsGrep, runs []*searchedRun, unlisted []error, search *analyzer.Search) {
	var reasons []string
	for _, r := range runs {
		switch name := r.run.Job + "/" + r.run.BuildID; {
		case r.err != nil && !errors.Is(r.err, fetch.ErrNotFound):
			reasons = append(reasons, name+": "+r.err.Error())
		case r.found != nil && len(r.found.Notes) > 0:
			reasons = append(reasons, name+": "+r.found.Notes[0].Artifact+" "+r.found.Notes[0].Message)
		}
	}
	if found.Unread = len(reasons); found.Unread > 0 {
		found.Notes = append(found.Notes, fmt.Sprintf("Of the runs, %d could not be searched in full, the first being %s.", found.Unread, reasons[0]))
	}
	if len(unlisted) > 0 {
		found.Notes = append(found.Notes, fmt.Sprintf("Of the jobs, %d could not be listed: %v.", len(unlisted), unlisted[0]))
	}
	if search.Spent() {
		found.Notes = append(found.Notes, "The search stopped at its limit of "+search.Limit()+", so the counts may be too low.")
	}
}
