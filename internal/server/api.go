package server

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/gorilla/mux"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/query"
	"github.com/leadline-ci/leadline/internal/reports"
	"github.com/leadline-ci/leadline/internal/store"
	"github.com/leadline-ci/leadline/internal/web"
)

const maxOverviewDays = 3650

func (s *Server) mountAPI(router *mux.Router) {
	for path, handler := range s.apiRoutes() {
		router.Handle("/api/v1"+path, handler).Methods(http.MethodGet, http.MethodHead)
	}
}

func (s *Server) apiRoutes() map[string]http.Handler {
	return map[string]http.Handler{
		"/jobs/{id}": route(s, func(r *http.Request) (*report.Report, error) {
			return s.Queries.Report(r.Context(), mux.Vars(r)["id"])
		}),
		"/jobs/{job}/{id}": route(s, func(r *http.Request) (*report.Report, error) {
			return s.Queries.Report(r.Context(), mux.Vars(r)["job"]+"/"+mux.Vars(r)["id"])
		}),
		"/report": route(s, func(r *http.Request) (*report.Report, error) {
			return s.Queries.Report(r.Context(), r.URL.Query().Get("ref"))
		}),
		"/story": route(s, func(r *http.Request) (*report.Story, error) {
			return s.Queries.Story(r.Context(), r.URL.Query().Get("ref"), r.URL.Query().Get("name"))
		}),
		"/sweep": route(s, func(r *http.Request) (*reports.Sweep, error) {
			values := r.URL.Query()
			return s.Queries.Sweep(r.Context(), reports.SweepRequest{Jobs: values.Get("jobs"), Since: values.Get("since"), Dashboard: values.Get("dashboard")})
		}),
		"/runs":          route(s, s.runs),
		"/history/{job}": route(s, s.jobHistory),
		"/jobs": route(s, func(r *http.Request) (jobList, error) {
			jobs, err := s.Queries.Jobs(r.Context(), r.URL.Query().Get("name"))
			return jobList{jobs}, err
		}),
		"/overview": route(s, s.overview),
		"/overview/{job}": route(s, func(r *http.Request) (store.JobOverview, error) {
			return s.Queries.Job(r.Context(), mux.Vars(r)["job"])
		}),
		"/signatures/{signature}": route(s, func(r *http.Request) (store.SignatureOverview, error) {
			return s.Queries.Signature(r.Context(), mux.Vars(r)["signature"], r.URL.Query().Get("job"))
		}),
	}
}

func route[T any](s *Server, answer func(*http.Request) (T, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := answer(r)
		if err != nil {
			s.fail(w, r, err)
			return
		}
		web.WriteJSON(w, http.StatusOK, body)
	})
}

func (s *Server) runs(r *http.Request) (store.RunPage, error) {
	values := r.URL.Query()
	filter := store.RunFilter{Job: values.Get("job"), Category: report.Category(values.Get("category")), Signature: values.Get("signature")}
	if filter.Category != "" && !slices.Contains(report.Categories(), filter.Category) {
		return store.RunPage{}, refuse(http.StatusBadRequest, fmt.Sprintf("category must be one of %v", report.Categories()))
	}
	var err error
	if filter.Page, err = number(r, "page", 1, store.MaxPage); err != nil {
		return store.RunPage{}, err
	}
	return s.Queries.Runs(r.Context(), filter)
}

type jobList struct {
	Jobs []reports.JobStatus `json:"jobs"`
}

func (s *Server) overview(r *http.Request) (store.Overview, error) {
	days, daysErr := number(r, "days", store.OverviewDays, maxOverviewDays)
	page, pageErr := number(r, "page", 1, store.MaxPage)
	if err := cmp.Or(daysErr, pageErr); err != nil {
		return store.Overview{}, err
	}
	return s.Queries.Causes(r.Context(), store.CauseFilter{Job: r.URL.Query().Get("job"), Days: days, Page: page})
}

func (s *Server) jobHistory(r *http.Request) (*report.JobHistory, error) {
	runs, err := number(r, "runs", query.DefaultRuns, reports.MaxHistoryRuns)
	if err != nil {
		return nil, err
	}
	return s.Queries.JobHistory(r.Context(), mux.Vars(r)["job"], runs)
}

// number reads a query parameter that counts from 1.
func number(r *http.Request, name string, fallback, most int) (int, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return fallback, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > most {
		return 0, refuse(http.StatusBadRequest, fmt.Sprintf("%s must be a number from 1 to %d", name, most))
	}
	return n, nil
}
