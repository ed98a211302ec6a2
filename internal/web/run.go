package web

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"time"

	"github.com/gorilla/mux"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/internal/reports"
	"github.com/leadline-ci/leadline/lenses"
)

func (s *Site) run(w http.ResponseWriter, r *http.Request) error {
	location, err := fetch.ParseSpyglass(mux.Vars(r)["source"])
	if err != nil {
		return errNoSuchPage
	}
	found, err := s.Source.Report(r.Context(), location.String())
	if err != nil {
		return err
	}
	query := r.URL.Query()
	if query.Has("object") {
		return s.story(w, r, found)
	}
	page := found.Run.Location.SpyglassPath()
	artifact := cmp.Or(query.Get("file"), logName(found))
	options := lenses.Options{
		BuildLogLens: &s.BuildLogLens, Links: ownLinks(found, page), Stories: storiesOn(page), CopyLinks: copyLinks(r, found), Now: time.Now(),
	}
	verdict := func(w io.Writer) error { return lenses.HTMLFragment(w, s.linkable(found), options) }
	log := func(out io.Writer) error {
		// The verdict is on screen while the log is read.
		if err := http.NewResponseController(w).Flush(); err != nil && !errors.Is(err, http.ErrNotSupported) {
			return err
		}
		return fill("log", s.foldedLog(r, found, reportExcerpt(found, artifact, askedFor(query))))(out)
	}
	switch title := lenses.Title(found, options.Now); {
	case query.Has("fragment"):
		s.fragment(w, r, pageShell, verdict)
	case artifact == logName(found):
		s.page(w, r, http.StatusOK, title, fill("run-links", found), verdict, log)
	case slices.Contains(named(found), artifact):
		s.page(w, r, http.StatusOK, title, fill("back-to-report", found), log)
	default:
		p := problem{Status: http.StatusNotFound, Heading: "Not found", Message: "Only the files that the report names are shown here."}
		s.page(w, r, p.Status, p.Heading, fill("back-to-report", found), fill("problem", p))
	}
	return nil
}

func (s *Site) foldedLog(r *http.Request, found *report.Report, excerpt *excerpt) logView {
	artifact := excerpt.artifact
	err := s.Source.Fold(r.Context(), found.Run.Location.String(), artifact, excerpt.add)
	switch {
	case err == nil:
		return excerpt.view()
	case errors.Is(err, fs.ErrNotExist) && artifact == logName(found):
		return logView{Artifact: artifact, Problem: whyNoLog(found)}
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrInvalid):
		return logView{Artifact: artifact, Problem: "This run has no such file."}
	}
	s.logFault(r, err)
	_, message := reports.Explain(err)
	return logView{Artifact: artifact, Problem: "It could not be read: " + message}
}

func whyNoLog(found *report.Report) string {
	switch {
	case found.Log != "":
		return "This run's log is no longer in storage."
	case found.Run.Incomplete && !found.Run.Overdue(time.Now()):
		return "This run has no log yet."
	}
	return "This run has no log."
}
