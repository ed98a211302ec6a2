// Package web shows reports in a browser: on the service's own pages, and on
// Deck's as a Spyglass lens. Access control belongs to whoever mounts it.
package web

import (
	"context"
	"embed"
	"encoding/json"
	"html/template"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/mux"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/reports"
	"github.com/leadline-ci/leadline/internal/store"
	"github.com/leadline-ci/leadline/lenses"
)

// Source is where the pages get what they show. Its errors are for reports.Explain.
type Source interface {
	Report(ctx context.Context, reference string) (*report.Report, error)
	Story(ctx context.Context, reference, name string) (*report.Story, error)
	Fold(ctx context.Context, reference, artifact string, yield func(report.LogLine) error) error
	DiagnoseText(ctx context.Context, text []byte) (*report.Report, error)
	FoldText(ctx context.Context, text []byte, yield func(report.LogLine) error) error
	Sweep(ctx context.Context, request reports.SweepRequest) (*reports.Sweep, error)
	Runs(ctx context.Context, filter store.RunFilter) (store.RunPage, error)
	Causes(ctx context.Context, filter store.CauseFilter) (store.Overview, error)
	FindJob(ctx context.Context, text string) (name string, err error)
	Jobs(ctx context.Context, part string) ([]reports.JobStatus, error)
	Job(ctx context.Context, job string) (store.JobOverview, error)
	JobHistory(ctx context.Context, job string, runs int) (*report.JobHistory, error)
	Signature(ctx context.Context, signature, job string) (store.SignatureOverview, error)
}

// Site serves the pages, the lens and the highlighter.
type Site struct {
	Source Source
	// BuildLogLens is the position of the buildlog lens in Deck's configuration.
	BuildLogLens int
	// Linkable, if set, takes from a run the addresses that lead nowhere.
	Linkable func(report.Run) report.Run
	Log      *slog.Logger
}

// MountPages adds the service's own pages.
func (s *Site) MountPages(router *mux.Router) {
	for path, page := range map[string]func(http.ResponseWriter, *http.Request) error{
		"/":                      s.home,
		"/find":                  s.find,
		"/view/{source:.+}":      s.run,
		"/runs":                  s.runs,
		"/causes":                s.causes,
		"/causes/{signature:.+}": s.signature,
		"/jobs":                  s.jobs,
		"/jobs/{job:.+}":         s.job,
		"/job-history/{dir:.+}":  s.deckJob,
	} {
		router.Handle(path, s.orProblem(page)).Methods(http.MethodGet, http.MethodHead)
	}
	router.Handle("/find", s.orProblem(s.find)).Methods(http.MethodPost)
}

// MountDeck adds the routes that Deck calls, which it does without a credential.
func (s *Site) MountDeck(router *mux.Router) {
	router.HandleFunc("/lens", s.lens).Methods(http.MethodGet, http.MethodPost)
	router.HandleFunc("/highlight", s.highlight).Methods(http.MethodPost)
}

var (
	//go:embed html/*.html
	templateFiles embed.FS
	//go:embed html/site.css
	siteCSS string
	//go:embed html/site.js
	siteJS string
	//go:embed html/lens.css
	lensCSS string
	//go:embed html/lens.js
	lensJS string
	//go:embed html/history.js
	historyJS string

	pageShell = lenses.NewShell(siteCSS, historyJS+siteJS)
	lensShell = lenses.NewShell(lensCSS, historyJS+lensJS).InSpyglass()
)

// templates are parsed on first use, since only the service needs them.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"issue": lenses.IssueHTML,
		"count": report.Count, "jobPath": jobPath, "causePath": causePath, "findPath": findPath,
		"stripOrder": lenses.StripOrder, "categories": report.Categories, "day": day, "moment": moment,
		"healthHeadline": lenses.HealthHeadline, "healthCounts": lenses.HealthCounts, "maxPaste": func() int { return maxPaste },
	}).ParseFS(templateFiles, "html/*.html"))
})

// firstPaint is how long a reader looks at nothing before being told that the work goes on.
const firstPaint = 3 * time.Second

// promptly gives up waiting after firstPaint. The Source carries on, and a later request finds its result.
func promptly[T any](ctx context.Context, get func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, firstPaint, reports.ErrPending)
	defer cancel()
	found, err := get(ctx)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return found, err
}

func startHTML(w http.ResponseWriter, shell lenses.Shell, status int) {
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", shell.Policy()+"; frame-ancestors 'self'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	w.WriteHeader(status)
}

// WriteJSON answers a program.
func WriteJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	// The one way to fail is a caller that has left.
	_ = json.NewEncoder(w).Encode(body)
}

// part writes a piece of a page.
type part func(io.Writer) error

func fill[T any](name string, data T) part {
	return func(w io.Writer) error { return templates().ExecuteTemplate(w, name, data) }
}

// document answers with a whole page. Once that has begun, a fault can only be logged.
func (s *Site) document(w http.ResponseWriter, r *http.Request, shell lenses.Shell, status int, title string, parts ...part) {
	startHTML(w, shell, status)
	s.logFault(r, shell.Write(w, title, func() error {
		for _, write := range parts {
			if err := write(w); err != nil {
				return err
			}
		}
		return nil
	}))
}

func (s *Site) fragment(w http.ResponseWriter, r *http.Request, shell lenses.Shell, write part) {
	startHTML(w, shell, http.StatusOK)
	s.logFault(r, write(w))
}

func (s *Site) page(w http.ResponseWriter, r *http.Request, status int, title string, parts ...part) {
	parts = append(append([]part{fill("top", r.URL.Path)}, parts...), fill("bottom", ""))
	s.document(w, r, pageShell, status, title+" · leadline", parts...)
}

func (s *Site) logFault(r *http.Request, err error) {
	if err != nil && r.Context().Err() == nil {
		s.Log.Error("page failed", "path", r.URL.Path, "error", err)
	}
}
