package lenses

import (
	"io"
	"time"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// SweepLinks is where a sweep's page leads. A function that is nil, or that returns "", gives no link.
type SweepLinks struct {
	Run   func(report.Run) string
	Job   func(name string) string
	Cause func(report.SweepCause) string
}

// SweepHTML writes a sweep as one file that loads nothing else. Its runs lead to Prow.
func SweepHTML(w io.Writer, s *report.Sweep, _ Options) error {
	links := SweepLinks{Run: func(run report.Run) string { return webAddress(run.URL) }}
	return standalonePage(w, SweepHeadline(s), func() error { return SweepPage(w, s, s.Causes, links) })
}

// SweepPage writes some of a sweep's causes, under the totals of all, for a page that a Shell surrounds.
func SweepPage(w io.Writer, s *report.Sweep, causes []report.SweepCause, links SweepLinks) error {
	view := sweepView{Sweep: s, Headline: SweepHeadline(s), Rest: sweepRest(s), Shortfall: sweepShortfall(s)}
	for _, c := range causes {
		view.Rows = append(view.Rows, newSweepRow(s, c, links))
	}
	return templates().ExecuteTemplate(w, "sweep", view)
}

type sweepView struct {
	*report.Sweep
	Headline, Rest, Shortfall string
	Rows                      []sweepRow
}

// Changes says what changed before the cause began.
func (r sweepRow) Changes() string { return causeChanges(r.SweepCause, printable) }

// GapName names what could not be read.
func (sweepView) GapName(gap report.Gap) string { return gapName(gap) }

type sweepRow struct {
	report.SweepCause
	Link, Count, First, Last, Quote string
	Facts                           []string
	Chart                           []chartBar
	JobLinks                        []jobLink
	ExampleLink                     textLink
	// LastPass and FirstFailure are zero without an Onset.
	LastPass, FirstFailure textLink
}

type textLink struct{ Text, Link string }

type jobLink struct {
	textLink
	StillFails bool
}

// chartBar has its height in a chart of chartHeight.
type chartBar struct {
	Title        string
	Runs, Height int
}

const chartHeight = 24

func newSweepRow(s *report.Sweep, c report.SweepCause, links SweepLinks) sweepRow {
	row := sweepRow{
		SweepCause: c, Count: many(c.Runs, "run"), First: firstSeen(s, c), Last: sweepMoment(s, c.LastSeen), Quote: printable(c.Evidence.Text),
		Facts: causeFacts(s, c), Chart: chart(s, c.PerDay), ExampleLink: textLink{RunName(c.Example), linkTo(links.Run, c.Example)},
	}
	// A dot stays with the clause before it, so that no line starts with one.
	for i := range len(row.Facts) - 1 {
		row.Facts[i] += "\u00a0·"
	}
	if c.Signature != "" {
		row.Link = linkTo(links.Cause, c)
	}
	if c.Onset != nil {
		pass, failure := c.Onset.LastPass, c.Onset.FirstFailure
		row.LastPass = textLink{sweepMoment(s, pass.Started), linkTo(links.Run, pass)}
		row.FirstFailure = textLink{sweepMoment(s, failure.Started), linkTo(links.Run, failure)}
	}
	stillFails := map[string]bool{}
	for _, name := range c.StillFailing {
		stillFails[name] = true
	}
	for _, name := range c.Jobs {
		row.JobLinks = append(row.JobLinks, jobLink{textLink{name, linkTo(links.Job, name)}, stillFails[name]})
	}
	return row
}

func linkTo[T any](link func(T) string, to T) string {
	if link == nil {
		return ""
	}
	return link(to)
}

func chart(s *report.Sweep, perDay []int) []chartBar {
	date := func(index int) string {
		return sweepDay(s, s.From.UTC().Add(time.Duration(index)*24*time.Hour))
	}
	all := dayBars(perDay)
	drawn := make([]chartBar, len(all))
	for i, level := range levels(all, chartHeight-2) {
		days := date(all[i].first)
		if all[i].last > all[i].first {
			days += " to " + date(all[i].last)
		}
		drawn[i] = chartBar{Title: days + ": " + many(all[i].runs, "run"), Runs: all[i].runs, Height: level + 2}
	}
	return drawn
}
