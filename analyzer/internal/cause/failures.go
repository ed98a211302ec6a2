package cause

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/order"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/analyzer/rules"
)

const (
	// MaxFailures is as many different causes as anyone reads.
	MaxFailures = 20
	maxQuotes   = 5
	maxTests    = 50
	maxSubject  = 300
)

// Failures merges the cases that have one cause, and writes them out with the root cause first.
func (d *Diagnosis) Failures() []report.Failure {
	cases := merge(d.Cases)
	slices.SortStableFunc(cases, compareCases)
	failures := []report.Failure{}
	for _, c := range cases[:min(len(cases), MaxFailures)] {
		if c.step != testStep && c.tests == nil && d.noTestRan(c) {
			c.remarks = slices.Insert(c.remarks, 0, "No test ran.")
		}
		if d.in.LogCutShort && c.confidence == report.High {
			c.confidence = report.Medium // the job may have got past it
		}
		failures = append(failures, d.refine(c.failure(), cmp.Or(c.deepest().State, c.deepest().Class.Term), c.deepest().Text.Text))
	}
	if prow := d.in.Prow; prow != nil && d.Result != report.ResultSuccess {
		failure := prow.Failure
		failure.SignatureKey = "prow | " + failure.Subject + " | " + prow.Reason
		failure.Signature, failure.Step = sign(failure.SignatureKey), "prow"
		// What had failed before an abort still comes first, if it is known.
		place := slices.IndexFunc(failures, func(f report.Failure) bool { return f.Category == report.Unknown || f.Category == report.Timeout })
		if place < 0 {
			place = len(failures)
		}
		failures = slices.Insert(failures, place, d.refine(failure, prow.Reason, prow.Message))
	}
	return failures
}

func (d *Diagnosis) noTestRan(c *Case) bool {
	return strings.HasPrefix(c.step, "kops ") && c.category != report.Teardown && d.in.Log.Exit.Outcome != "" &&
		d.in.JUnit.Counts == report.Tests{} && !slices.ContainsFunc(d.in.Log.Steps, func(s *fold.Step) bool { return s.Kind == fold.Suite })
}

func merge(cases []*Case) []*Case {
	var merged []*Case
	byKey := map[string]*Case{}
	for _, c := range cases {
		key := c.key()
		first := byKey[key]
		if first == nil {
			byKey[key], merged = c, append(merged, c)
			continue
		}
		for _, test := range c.tests {
			if !slices.Contains(first.tests, test) {
				first.tests = append(first.tests, test)
			}
		}
	}
	return merged
}

// compareCases orders causes by plain comparisons: what kept the tests from running; then anything but
// running out of time; anything but the unexplained; what failed most tests; the environment before a test's own fault.
// Otherwise the order stays that of the log.
func compareCases(a, b *Case) int {
	return cmp.Or(
		order.TrueFirst(a.setUp || a.tests == nil && a.step != testStep && !a.late, b.setUp || b.tests == nil && b.step != testStep && !b.late),
		order.TrueFirst(b.late, a.late),
		order.TrueFirst(b.category == report.Unknown, a.category == report.Unknown),
		order.TrueFirst(b.category == report.Teardown, a.category == report.Teardown),
		cmp.Compare(len(b.tests), len(a.tests)),
		order.TrueFirst(a.deepest().Class.Stated, b.deepest().Class.Stated),
	)
}

func (c *Case) failure() report.Failure {
	key := c.key()
	failure := report.Failure{
		Category: c.category, Confidence: c.confidence, Signature: sign(key), SignatureKey: key,
		Generic: c.generic || c.category == report.Unknown && isBareTimeout(plainWords(classify.Gist(c.deepest().Text.Text, 0), signatureWords)),
		Subject: fold.Abridge(redact.Text(c.subject()), maxSubject), Summary: redact.Text(c.summary()), Evidence: c.evidence(),
		Step: redact.Text(c.step), Remarks: c.remarks, TestCount: len(c.tests), LookNext: c.pointers,
	}
	if c.loop != nil && c.loop.Kind != fold.Wait && c.loop.Kind != fold.Listing {
		failure.Findings = findings(c.loop)
	}
	if failure.Category == report.Unknown {
		failure.Confidence = report.Low
	}
	for _, test := range c.tests[:min(len(c.tests), maxTests)] {
		failure.Tests = append(failure.Tests, redact.Quote(test))
	}
	if len(c.clues) > 1 {
		failure.Chain = c.chain()
	}
	return failure
}

// chain gives a link for each clue. One that would repeat the link before it has the input's own words alone.
func (c *Case) chain() (links []report.Link) {
	previous := ""
	for _, clue := range c.clues {
		if clue.Text.Text == "" {
			continue
		}
		summary := clause(clue)
		meaning, _, _ := strings.Cut(summary, " (")
		if meaning == previous && clue.Says == "" {
			summary = classify.Gist(clue.Text.Text, clue.Class.At)
		}
		links, previous = append(links, report.Link{Summary: redact.Text(summary), Evidence: clue.Text.Quote(clue.Class.At)}), meaning
	}
	return links
}

// evidence quotes the cause first, and then works back to the symptom.
func (c *Case) evidence() []report.Evidence {
	deepest := c.deepest()
	own := deepest.Text.Quotes(deepest.Class.At, 3)
	if deepest.Class.Stated && len(own) > 0 {
		around := slices.DeleteFunc(deepest.Text.Quotes(deepest.Class.ModeAt, 4), func(e report.Evidence) bool { return e == own[0] })
		own = append(own[:1], around...)
	}
	// A message that does not state the cause leaves room, among the first three quotes, for what led to it.
	room := min(len(own), pick(!deepest.Class.Stated && (len(c.clues) > 1 || len(c.also) > 0 && c.step != testStep), 2, 3))
	quotes := slices.Concat(own[:min(room, 3-min(len(c.hints), 2))], c.hints, deepest.Beside)
	for _, clue := range slices.Backward(c.clues[:len(c.clues)-1]) {
		quotes = append(quotes, clue.Text.Quote(clue.Class.At))
	}
	evidence := []report.Evidence{}
	for _, quote := range slices.Concat(quotes, c.also, own) {
		quote.Artifact = redact.Text(quote.Artifact)
		if quote.Text != "" && len(evidence) < maxQuotes && !slices.Contains(evidence, quote) {
			evidence = append(evidence, quote)
		}
	}
	return evidence
}

// refine lets the catalogue add to a failure. It runs last, so no rule changes which line is blamed, or a signature.
func (d *Diagnosis) refine(failure report.Failure, reason, message string) report.Failure {
	fields := rules.Fields{
		Category: string(failure.Category), Step: failure.Step, Subject: failure.Subject, Reason: reason, Message: message,
	}
	if len(failure.Evidence) > 0 {
		fields.Artifact = failure.Evidence[0].Artifact
	}
	if len(failure.Tests) > 0 {
		fields.Test = failure.Tests[0]
	}
	if rule := d.in.Rules.Refine(fields); rule != nil {
		failure.Rule = &report.RuleMatch{ID: rule.ID, Title: rule.Title, Advice: rule.Advice, Issue: rule.Issue}
		failure.Category = cmp.Or(rule.Category, failure.Category)
	}
	return failure
}
