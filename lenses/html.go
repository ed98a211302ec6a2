package lenses

import (
	"embed"
	"html/template"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// shortQuote is the width of a quote that only leads to the one that matters.
const shortQuote = 320

//go:embed html/*.html
var templateFiles embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"count": report.Count, "runName": RunName, "runDuration": runDuration, "passSummary": passSummary, "times": times,
		"provisional": provisional, "testCounts": testCounts, "confidence": confidence, "webAddress": webAddress,
		"entryCourse": entryCourse, "findingState": findingState, "stepDuration": stepDuration, "exemplified": exemplified, "ruleLabel": ruleLabel,
		"issueName": issueName, "issueStatus": issueStatus, "changes": plainChanges,
		"fate": func(role report.Role) fate { return fateOf(role, report.Open) },
	}).ParseFS(templateFiles, "html/*.html"))
})

// Title names a page that shows the report: by its headline, and then its run.
func Title(r *report.Report, now time.Time) string {
	return joined(" · ", oneLine(asOf(r, now).Summary), RunName(r.Run))
}

// HTML writes the report as one file that loads nothing else.
func HTML(w io.Writer, r *report.Report, options Options) error {
	return standalonePage(w, Title(r, options.Now), func() error { return HTMLFragment(w, r, options) })
}

// HTMLFragment writes the report for a page that a Shell surrounds.
func HTMLFragment(w io.Writer, r *report.Report, options Options) error {
	final := r.Run.Final()
	r = asOf(r, options.Now)
	view := reportView{Report: r, Final: final, Unlisted: tally(r).Failed - listedTests(r), linker: linker{options.links(r.Run), options.Stories}}
	if passed(r) {
		return templates().ExecuteTemplate(w, "passed", view)
	}
	// The copy leaves this page, so it cannot use this page's links.
	var copied strings.Builder
	if err := Markdown(&copied, r, Options{BuildLogLens: options.BuildLogLens, Links: options.CopyLinks}); err != nil {
		return err
	}
	view.Markdown = copied.String()
	for i, f := range r.Failures {
		view.Causes = append(view.Causes, view.failure(f, headline(r, i)))
	}
	for i := range r.Loops {
		if t := newTimeline(&r.Loops[i], view.linker); t.Decisive {
			view.Timelines = append(view.Timelines, t)
		} else {
			view.OtherLoops = append(view.OtherLoops, t)
		}
	}
	return templates().ExecuteTemplate(w, "report", view)
}

type reportView struct {
	*report.Report
	linker
	// Final is the analysis's own word, whatever the time.
	Final bool
	// Unlisted counts the failed tests that the report does not name.
	Unlisted              int
	Markdown              string
	Causes                []failureView
	Timelines, OtherLoops []timeline
}

type failureView struct {
	report.Failure
	Headline, Heading string
	Object            objectName
	Unhealthy         string
	Groups            []findingView
	Links             []linkView
	Quotes            []quote
	Losers            []linkView
	Pointers          []pointerView
	Unnamed           int
}

// testsInSight is as many names as are listed under one cause before the rest are folded away.
const testsInSight = 10

// FirstTests and LaterTests part a failure's tests.
func (f failureView) FirstTests() []string { return firstOf(f.Tests, testsInSight) }

func (f failureView) LaterTests() []string { return f.Tests[len(f.FirstTests()):] }

type linkView struct {
	Summary string
	Quote   quote
	Object  objectName
}

// findingView names a finding's first objects, and counts the rest.
type findingView struct {
	report.Finding
	Objects []objectName
	More    int
}

type quote struct{ Text, Place, Link string }

type pointerView struct {
	report.Pointer
	Link string
}

func (v reportView) failure(f report.Failure, headline string) failureView {
	view := failureView{Failure: f, Headline: headline, Heading: evidenceHeading(f), Unnamed: failedTests(f) - len(f.Tests)}
	if !toldByProw(f) {
		view.Object, view.Unhealthy = v.Object(f.Subject), v.Unhealthy()
	}
	for _, finding := range f.Findings {
		var objects []objectName
		for _, name := range firstOf(finding.Names, namesShown) {
			objects = append(objects, objectName{Name: name, Link: v.Object(finding.Kind + "/" + name).Link})
		}
		view.Groups = append(view.Groups, findingView{finding, objects, len(finding.Names) - len(objects)})
	}
	var previous string
	for i, link := range f.Chain {
		q := v.Quote(link.Evidence)
		if i < len(f.Chain)-1 {
			q.Text = withoutMiddle(q.Text, shortQuote)
		}
		step := linkView{Summary: link.Summary, Quote: q}
		if subject := subjectOf(link, f, v.Loops); subject != previous {
			step.Object, previous = v.Object(subject), subject
		}
		view.Links = append(view.Links, step)
	}
	for _, e := range furtherEvidence(f) {
		view.Quotes = append(view.Quotes, v.Quote(e))
	}
	for _, loser := range f.Considered {
		view.Losers = append(view.Losers, linkView{Summary: "Lost on " + loser.LostOn + ": " + loser.Reason, Quote: v.Quote(loser.Evidence)})
	}
	for _, p := range pointers(f) {
		view.Pointers = append(view.Pointers, pointerView{p, v.links.pointer(p)})
	}
	return view
}

// WithTests lists the failures that name tests.
func (v reportView) WithTests() []failureView {
	var found []failureView
	for _, f := range v.Causes {
		if len(f.Tests) > 0 {
			found = append(found, f)
		}
	}
	return found
}

// TellingSteps is all the steps, unless they tell nothing.
func (v reportView) TellingSteps() []report.Step { return tellingSteps(v.Steps, len(v.Steps)) }
