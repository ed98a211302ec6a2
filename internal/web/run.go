package web

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/gorilla/mux"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/reports"
	"github.com/leadline-ci/leadline/lenses"
)

// find leads from any way of naming a run to its one page.
func (s *Site) find(w http.ResponseWriter, r *http.Request) error {
	found, err := s.Source.Report(r.Context(), r.URL.Query().Get("ref"))
	if err != nil {
		return err
	}
	http.Redirect(w, r, runPath(found.Run.Location), http.StatusSeeOther)
	return nil
}

func (s *Site) run(w http.ResponseWriter, r *http.Request) error {
	found, err := s.Source.Report(r.Context(), "gs://"+mux.Vars(r)["folder"])
	if err != nil {
		return err
	}
	query := r.URL.Query()
	artifact := cmp.Or(query.Get("file"), analyzer.BuildLog)
	line, _ := strconv.Atoi(query.Get("line")) // Anything but a number means no line.
	options := lenses.Options{BuildLogLens: &s.BuildLogLens, Links: ownLinks(found.Run)}
	verdict := func(w io.Writer) error { return lenses.HTMLFragment(w, found, options) }
	log := func(out io.Writer) error {
		// The verdict is on screen while the log is read.
		if err := http.NewResponseController(w).Flush(); err != nil && !errors.Is(err, http.ErrNotSupported) {
			return err
		}
		return fill("log", s.foldedLog(r, found, artifact, line))(out)
	}
	switch title := lenses.RunName(found.Run); {
	case query.Has("fragment"):
		s.fragment(w, r, pageShell, verdict)
	case artifact == analyzer.BuildLog:
		s.page(w, r, http.StatusOK, title, fill("run-links", found), verdict, log)
	case names(found, artifact):
		s.page(w, r, http.StatusOK, title, fill("back-to-report", found), log)
	default:
		p := problem{Status: http.StatusNotFound, Heading: "Not found", Message: "Only the files that the report names are shown here."}
		s.page(w, r, p.Status, p.Heading, fill("back-to-report", found), fill("problem", p))
	}
	return nil
}

// ownLinks leads to the run's own page, which can show a line of any artifact.
func ownLinks(run report.Run) lenses.Links {
	return func(artifact string, line int) string {
		query, anchor := url.Values{}, "#log"
		if artifact != analyzer.BuildLog {
			query.Set("file", artifact)
		}
		if line > 0 {
			query.Set("line", strconv.Itoa(line))
			anchor = fmt.Sprintf("#L%d", line)
		}
		return runPath(run.Location) + address("", query) + anchor
	}
}

// quotes lists a failure's evidence, what is nearest to the cause first.
func quotes(f report.Failure) []report.Evidence {
	var all []report.Evidence
	for _, link := range slices.Backward(f.Chain) {
		all = append(all, link.Evidence)
	}
	return append(all, f.Evidence...)
}

// causeLines lists the lines of an artifact that the report quotes, the most telling first.
func causeLines(r *report.Report, artifact string) []int {
	var lines []int
	for _, f := range r.Failures {
		for _, e := range quotes(f) {
			if e.Artifact == artifact && e.Line > 0 {
				lines = append(lines, e.Line)
			}
		}
	}
	return lines
}

// names says whether the report links to an artifact. The rest of a run's files, which may
// hold secrets in shapes that redaction does not know, are no business of these pages.
func names(r *report.Report, artifact string) bool {
	for _, f := range r.Failures {
		if slices.ContainsFunc(quotes(f), func(e report.Evidence) bool { return e.Artifact == artifact }) ||
			slices.ContainsFunc(f.LookNext, func(p report.Pointer) bool { return p.Artifact == artifact }) {
			return true
		}
	}
	return slices.ContainsFunc(r.Loops, func(l report.Loop) bool { return l.Artifact == artifact }) ||
		slices.ContainsFunc(r.Noise, func(n report.Noise) bool { return n.Example.Artifact == artifact })
}

func (s *Site) foldedLog(r *http.Request, found *report.Report, artifact string, line int) logView {
	excerpt := newExcerpt(artifact, line, causeLines(found, artifact), ownLinks(found.Run))
	err := s.Source.Fold(r.Context(), found.Run.Location, artifact, excerpt.add)
	switch {
	case err == nil:
		return excerpt.view()
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrInvalid):
		return logView{Artifact: artifact, Problem: "This run has no such file."}
	}
	s.logFault(r, err)
	_, message := reports.Explain(err)
	return logView{Artifact: artifact, Problem: "It could not be read: " + message}
}
