package lenses

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// markdown builds a document from blocks that are already escaped.
type markdown struct {
	out   strings.Builder
	links Links
}

// Markdown writes the report for pasting into GitHub.
func Markdown(w io.Writer, r *report.Report, options Options) error {
	m := &markdown{links: options.links(r.Run)}
	r = asOf(r, options.Now)
	run := MarkdownLink(MarkdownCode(RunName(r.Run)), r.Run.URL)
	if passed(r) {
		m.block(joined(" ", run, MarkdownText(passSummary(r))))
		return m.flush(w)
	}
	m.block("### " + MarkdownText(r.Summary))
	var about []string
	if len(r.Failures) > 0 {
		m.block(MarkdownText(r.Failures[0].Symptom))
		about = append(about, markdownCategory(r.Failures[0]))
	}
	if RunName(r.Run) != "" {
		about = append(about, run+": "+joined(" after ", MarkdownText(string(r.Run.Result)), runDuration(r.Run)))
	}
	m.block(strings.Join(about, " · "))
	if len(r.Failures) > 0 {
		m.block(prefixed("**Known issue:** ", markdownIssue(r.Failures[0].Issue)))
	}
	m.block(MarkdownText(string(r.IssuesNote)))
	m.block(prefixed("**History:** ", MarkdownHistory(r.History)))
	m.details(r)
	return m.flushReport(w, r)
}

// MarkdownVerdict is the headline with its category and confidence, and the symptom on the next line.
func MarkdownVerdict(r *report.Report) string {
	if len(r.Failures) == 0 {
		return MarkdownText(r.Summary)
	}
	return markdownVerdict(r, 0)
}

func markdownVerdict(r *report.Report, index int) string {
	f := r.Failures[index]
	return joined("\n", MarkdownText(headline(r, index))+" ("+markdownCategory(f)+")", MarkdownText(f.Symptom), prefixed("Known issue: ", markdownIssue(f.Issue)))
}

func markdownCategory(f report.Failure) string {
	return joined(", ", MarkdownCode(string(f.Category)), MarkdownText(confidence(f)))
}

// MarkdownHistory is the history's sentence and facts in one line, or "" without a history.
func MarkdownHistory(h *report.History) string {
	if h == nil {
		return ""
	}
	sentences := MarkdownText(h.Summary + " " + strings.Join(h.Facts, " "))
	if webAddress(h.CompareURL) != "" {
		sentences += " " + MarkdownLink("Compare the commits", h.CompareURL) + "."
	}
	return joined(" ", sentences, markdownChanged(h))
}

// MarkdownDetails is what follows the verdict and the history: evidence, loops
// and further failures. It opens no HTML element, so it can sit inside <details>.
func MarkdownDetails(r *report.Report, options Options) string {
	m := &markdown{links: options.links(r.Run)}
	m.details(r)
	return m.out.String()
}

func (m *markdown) block(text string) {
	if text == "" {
		return
	}
	if m.out.Len() > 0 {
		m.out.WriteString("\n")
	}
	m.out.WriteString(strings.TrimSuffix(text, "\n") + "\n")
}

// list writes a titled list, unless it is empty, and counts the items beyond limit.
func (m *markdown) list(title string, items []string, limit int) {
	if len(items) == 0 {
		return
	}
	if title != "" {
		m.block("**" + title + "**")
	}
	text := "- " + strings.Join(firstOf(items, limit), "\n- ")
	if len(items) > limit {
		text += fmt.Sprintf("\n- and %d more", len(items)-limit)
	}
	m.block(text)
}

func (m *markdown) flush(w io.Writer) error {
	_, err := io.WriteString(w, m.out.String())
	return err
}

func (m *markdown) details(r *report.Report) {
	var others []string
	for i, f := range r.Failures {
		if i >= failuresInFull {
			others = append(others, markdownVerdict(r, i))
			continue
		}
		if i > 0 {
			m.block(fmt.Sprintf("**Failure %d of %d:** %s", i+1, len(r.Failures), markdownVerdict(r, i)))
		}
		m.explanation(f)
		if !symptomNamesTest(f) {
			m.list(report.Count(failedTests(f), "failed test"), testItems(f, testsShown), testsShown+1)
		}
	}
	m.list(report.Count(len(others), "more failure"), others, len(others))
	m.loops(r)
	m.leads(r.History)
	m.footer(r)
}

// testItems names at most limit of a failure's tests, and counts the rest in one more item.
func testItems(f report.Failure, limit int) []string {
	items := each(firstOf(f.Tests, limit), MarkdownCode)
	if rest := failedTests(f) - len(items); rest > 0 && len(items) > 0 {
		items = append(items, fmt.Sprintf("and %d more", rest))
	}
	return items
}

func (m *markdown) explanation(f report.Failure) {
	m.block(MarkdownText(strings.Join(f.Remarks, " ")))
	m.rule(f.Rule)
	for i, link := range f.Chain {
		lead, bare := "**Seen:** ", "**Seen** here"
		if i > 0 {
			lead, bare = "**Because** ", "**Because** of this"
		}
		m.cite(cmp.Or(prefixed(lead, MarkdownText(clause(f, link))), bare), link.Evidence)
	}
	lead := "**" + evidenceHeading(f) + "**"
	for _, e := range briefEvidence(f) {
		m.cite(lead, e)
		lead = ""
	}
	m.list("When it gave up", each(f.Findings, findingItem), findingsShown)
	m.list("Look next", each(pointers(f), m.pointerItem), len(f.LookNext))
	m.list("Also considered", each(f.Considered, m.loserItem), len(f.Considered))
	m.list("Rules that nearly matched", each(f.NearRules, func(r report.NearRule) string { return MarkdownCode(r.ID) + ": " + MarkdownText(r.Reason) }), len(f.NearRules))
}

func (m *markdown) rule(rule *report.RuleMatch) {
	if rule == nil {
		return
	}
	// A link to an issue would add a reference to that issue from every pull request.
	m.block(prefixed("**"+ruleLabel(rule)+":** ", joined("\n", MarkdownText(joined(" ", rule.Title, rule.Issue)), MarkdownText(rule.Advice))))
}

func (m *markdown) cite(lead string, e report.Evidence) {
	m.block(joined(" — ", lead, MarkdownLink(MarkdownCode(place(e)), m.links(e))))
	if e.Text != "" {
		m.block(MarkdownBlock(e.Text))
	}
}

func findingItem(f report.Finding) string {
	return "_" + MarkdownText(roleWord(f.Role)) + "_: " + MarkdownCode(findingSubjects(f)) + " " + MarkdownText(findingState(f))
}

func (m *markdown) pointerItem(p report.Pointer) string {
	return joined(": ", MarkdownLink(MarkdownCode(p.Artifact), m.links.pointer(p)), MarkdownText(p.Why))
}

func (m *markdown) loops(r *report.Report) {
	for _, loop := range firstOf(decisiveLoops(r), loopsShown) {
		var s screen
		s.loop(loop)
		m.block(MarkdownBlock(s.out.String()))
	}
}

func (m *markdown) leads(h *report.History) {
	if h == nil {
		return
	}
	lead := "**Not in the last passing run**"
	for _, line := range firstOf(h.Leads, quotesShown) {
		m.cite(lead, line.Example)
		lead = ""
	}
}

func (m *markdown) footer(r *report.Report) {
	m.block(provisional(r.Run))
	m.list("Notes", each(r.Notes, func(n report.Note) string { return MarkdownCode(n.Artifact) + " " + MarkdownText(n.Message) }), notesShown)
	m.block(prefixed("**Steps:** ", strings.Join(each(tellingSteps(r.Steps, stepsShown), stepItem), " · ")))
	m.block(prefixed("**Tests:** ", testsLine(r)))
	m.list("Set aside as noise", each(firstOf(exemplified(r.Noise), noiseShown), m.noiseItem), noiseShown)
	if len(r.Failures) > 0 {
		f := r.Failures[0]
		m.block(prefixed("**Signature:** ", joined(" from ", MarkdownCode(f.Signature), MarkdownCode(f.SignatureKey))))
	}
}

func stepItem(step report.Step) string {
	return joined(" ", MarkdownCode(step.Name), MarkdownText(joined(" ", stepOutcome(step), stepDuration(step))))
}

func (m *markdown) noiseItem(kind report.Noise) string {
	return MarkdownText(kind.Summary+times(kind.Count)) + ", as at " + m.inlineQuote(kind.Example)
}

func (m *markdown) loserItem(loser report.Considered) string {
	return MarkdownText("Lost on "+loser.LostOn+": "+loser.Reason+".") + " " + m.inlineQuote(loser.Evidence)
}

// inlineQuote quotes, within a line, what is not the cause.
func (m *markdown) inlineQuote(e report.Evidence) string {
	return MarkdownLink(MarkdownCode(place(e)), m.links(e)) + ": " + MarkdownCode(withoutMiddle(oneLine(e.Text), noiseWidth))
}
