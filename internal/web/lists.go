package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/mux"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/store"
	"github.com/leadline-ci/leadline/lenses"
)

const (
	// causesAtHome leaves the list of runs on the first screen.
	causesAtHome = 3
	// stripRuns is as many runs as a report's history reads by default, so most are stored already.
	stripRuns = 20
)

// runList is a page of runs, with the ways to its neighbours.
type runList struct {
	Runs         []store.Run
	Filter       store.RunFilter
	Newer, Older string
}

func newRunList(page store.RunPage, filter store.RunFilter) runList {
	list := runList{Runs: slices.Clone(page.Runs), Filter: filter}
	for i := range list.Runs {
		run := &list.Runs[i]
		run.Result, run.Summary = lenses.Standing(report.Run{Result: run.Result, Started: run.Started}, run.Summary, time.Now())
	}
	if page.Page > 1 {
		list.Newer = listPath(filter, page.Page-1)
	}
	if page.More {
		list.Older = listPath(filter, page.Page+1)
	}
	return list
}

func listPath(filter store.RunFilter, page int) string {
	query := url.Values{"page": {strconv.Itoa(page)}}
	for name, value := range map[string]string{"job": filter.Job, "category": string(filter.Category), "signature": filter.Signature} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return address("/", query)
}

// Filtered says whether the list may leave runs out.
func (l runList) Filtered() bool {
	return l.Filter.Job != "" || l.Filter.Category != "" || l.Filter.Signature != ""
}

// Jobs are the list's jobs, to suggest in the filter.
func (l runList) Jobs() []string {
	var jobs []string
	for _, run := range l.Runs {
		jobs = append(jobs, run.Job)
	}
	slices.Sort(jobs)
	return slices.Compact(jobs)
}

func (s *Site) home(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	filter := store.RunFilter{Job: strings.TrimSpace(query.Get("job")), Category: report.Category(query.Get("category")), Signature: query.Get("signature")}
	filter.Page, _ = strconv.Atoi(query.Get("page")) // Anything but a number means the first page.
	page, err := s.Source.Runs(r.Context(), filter)
	if err != nil {
		return err
	}
	view := struct {
		List    runList
		Ranking ranking
	}{List: newRunList(page, filter)}
	if !view.List.Filtered() && page.Page == 1 {
		overview, err := s.Source.Overview(r.Context())
		if err != nil {
			return err
		}
		overview.Causes = overview.Causes[:min(len(overview.Causes), causesAtHome)]
		view.Ranking = newRanking(overview)
	}
	s.page(w, r, http.StatusOK, "Runs", fill("home", view))
	return nil
}

func (s *Site) overview(w http.ResponseWriter, r *http.Request) error {
	overview, err := s.Source.Overview(r.Context())
	if err != nil {
		return err
	}
	s.page(w, r, http.StatusOK, "Top causes", fill("overview", newRanking(overview)))
	return nil
}

// jobView has what the bucket says of a job's latest runs, and what is stored of its causes. Either may be missing.
type jobView struct {
	Job        string
	History    *report.JobHistory
	Strip      []report.JobRun
	StripFault problem
	Ranking    ranking
	List       runList
}

func (s *Site) job(w http.ResponseWriter, r *http.Request) error {
	view := jobView{Job: mux.Vars(r)["job"]}
	// This comes first, since it stores the failures that it reads.
	history, historyErr := promptly(r.Context(), func(ctx context.Context) (*report.JobHistory, error) {
		return s.Source.JobHistory(ctx, view.Job, stripRuns)
	})
	if historyErr == nil {
		view.History, view.Strip = history, slices.Clone(history.Runs)
		slices.Reverse(view.Strip)
		for i, run := range view.Strip {
			view.Strip[i].Result, _ = lenses.Standing(report.Run{Result: run.Result, Started: run.Started}, "", time.Now())
		}
	} else {
		view.StripFault = s.explain(r, historyErr)
	}
	switch stored, err := s.Source.Job(r.Context(), view.Job); {
	case err == nil:
		view.Ranking, view.List = newRanking(stored.Overview), newRunList(stored.Recent, store.RunFilter{Job: view.Job})
		view.Ranking.InOneJob = true
	case !errors.Is(err, store.ErrNotFound):
		return err
	case historyErr != nil:
		return historyErr
	}
	s.page(w, r, http.StatusOK, view.Job, fill("job", view))
	return nil
}

func (s *Site) signature(w http.ResponseWriter, r *http.Request) error {
	filter := store.RunFilter{Signature: mux.Vars(r)["signature"], Job: r.URL.Query().Get("job")}
	found, err := s.Source.Signature(r.Context(), filter.Signature, filter.Job)
	if err != nil {
		return err
	}
	ranked := newRanking(store.Overview{Days: found.Days, Causes: []store.Cause{found.Cause}})
	view := struct {
		rankedCause
		Period string
		List   runList
	}{ranked.Causes[0], ranked.Period, newRunList(found.Recent, filter)}
	s.page(w, r, http.StatusOK, filter.Signature, fill("signature", view))
	return nil
}
