package describe

import (
	"cmp"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/rank"
	"github.com/leadline-ci/leadline/analyzer/report"
)

func quote(c *candidate.Candidate) report.Evidence { return c.Text.Quote(c.Reading.At) }

// find returns the best loser that test accepts, among those that had not been got past, or nil.
func (d *diagnosis) find(test func(rank.Placed) bool) *candidate.Candidate {
	for _, p := range d.placed[min(len(d.placed), 1):] {
		if p.Fate <= candidate.Fleeting && p.Tie != candidate.Untied && test(p) {
			return p.Candidate
		}
	}
	return nil
}

// anchor returns the symptom's own statement, if the winner lies below it.
func (d *diagnosis) anchor() *candidate.Candidate {
	if d.winner.Tie == candidate.Own {
		return nil
	}
	related := func(p rank.Placed) bool {
		return p.Tie == candidate.Own && p.Subject.Workload() == d.winner.Subject.Workload()
	}
	same := func(p rank.Placed) bool { return related(p) && p.Subject.Name == d.winner.Subject.Name }
	if anchor := cmp.Or(d.find(same), d.find(related)); anchor != nil && anchor.Subject.Name != "" {
		return anchor
	}
	return d.find(func(p rank.Placed) bool { return p.Tie == candidate.Own })
}

// between returns the status of the object whose log or machine gives the winner, or nil.
func (d *diagnosis) between() *candidate.Candidate {
	above := func(p rank.Placed) bool {
		return p.Tie == candidate.Needed && p.Speaker.Place == candidate.InStatus && p.Depth < d.winner.Depth && p.Reading.Says == candidate.Stuck &&
			p.Subject.Workload() == d.winner.Subject.Workload()
	}
	return cmp.Or(d.find(func(p rank.Placed) bool { return above(p) && p.Subject.Name == d.winner.Subject.Name }), d.find(above))
}

// chain runs from the symptom to the cause. It is empty when the symptom is all that is known.
func (d *diagnosis) chain() (links []report.Link) {
	anchor := d.anchor()
	if anchor == nil {
		return nil
	}
	for _, c := range []*candidate.Candidate{anchor, d.between(), d.winner} {
		if c != nil {
			links = append(links, report.Link{Summary: statement(c, &d.Symptom), Evidence: quote(c)})
		}
	}
	return links
}

// evidence quotes the cause first, then what else bears on it, and works back to the symptom.
func (d *diagnosis) evidence() []report.Evidence {
	const maxQuotes = 5
	w := d.winner
	own := w.Text.Quotes(w.Reading.At, 3)
	if len(w.Reading.Links) > 0 {
		// A cloud's code and its message may be lines apart.
		link := func(i int) report.Evidence { return w.Text.Quote(w.Reading.Links[max(i, 0)].From) }
		own = slices.Insert(own, min(len(own), 1), link(w.Reading.Root), link(len(w.Reading.Links)-1))
	}
	own = slices.Compact(own)
	leading := 2
	if w.Speaker.Place == candidate.InStatus {
		leading++ // YAML folds one sentence over several lines
	}
	quotes := slices.Clone(own[:min(len(own), leading)])
	said := []string{keyOf(w, &d.Symptom).words}
	add := func(c *candidate.Candidate) {
		if c != nil {
			quotes, said = append(quotes, quote(c)), append(said, keyOf(c, &d.Symptom).words)
		}
	}
	news := func(p rank.Placed) bool {
		return p.Reading.Says > candidate.Nothing && (p.Stage == w.Stage || p.Row != "") && !slices.Contains(said, keyOf(p.Candidate, &d.Symptom).words)
	}
	add(d.find(func(p rank.Placed) bool {
		return !w.Explains() && p.Depth > w.Depth && p.Fate.Live() && !p.Minor() && news(p)
	}))
	add(d.between())
	add(d.anchor())
	add(d.find(news))
	add(d.find(news))
	add(d.find(func(p rank.Placed) bool { return p.Fate == candidate.Ended }))
	add(d.find(func(p rank.Placed) bool { return p.Text.Text != w.Text.Text }))
	evidence := []report.Evidence{}
	for _, e := range slices.Concat(quotes, own, []report.Evidence{d.Symptom.Doing.Quote()}) {
		if e.Text != "" && len(evidence) < maxQuotes && !slices.Contains(evidence, e) {
			evidence = append(evidence, e)
		}
	}
	return evidence
}

// considered lists the candidates that lost, the closest first.
func (d *diagnosis) considered() (losers []report.Considered) {
	const mostShown = 40
	for _, p := range d.placed[min(len(d.placed), 1):] {
		evidence := quote(p.Candidate)
		if len(losers) < mostShown && evidence.Text != "" && evidence != quote(d.winner) &&
			!slices.ContainsFunc(losers, func(known report.Considered) bool { return known.Evidence == evidence }) {
			losers = append(losers, report.Considered{Evidence: evidence, LostOn: p.LostOn.Name, Reason: p.LostOn.Reason(p.Candidate)})
		}
	}
	return losers
}
