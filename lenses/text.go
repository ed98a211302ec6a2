package lenses

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// How much of each list the short views show. JSON and HTML have it all.
const (
	failuresInFull = 3
	quotesShown    = 3
	findingsShown  = 6
	testsShown     = 3
	phasesShown    = 8
	loopsShown     = 2
	notesShown     = 5
	noiseShown     = 3
	stepsShown     = 8
)

// Text writes the report for a terminal, the verdict first.
func Text(w io.Writer, r *report.Report, options Options) error {
	s := &screen{Options: options}
	r = asOf(r, options.Now)
	if passed(r) {
		s.line(span{green, "PASSED  "}, span{faint, joined("  ", RunName(r.Run), runDuration(r.Run), passSummary(r))})
		return s.flush(w)
	}
	s.runHeader(r.Run)
	if len(r.Failures) == 0 {
		s.hanging(nil, span{bold, r.Summary})
		s.history(r.History)
	}
	for i := range firstOf(r.Failures, failuresInFull) {
		s.failure(r, i)
	}
	s.otherFailures(r)
	for _, loop := range firstOf(decisiveLoops(r), loopsShown) {
		s.gap()
		s.loop(loop)
	}
	s.leads(r.History)
	s.footer(r)
	return s.flush(w)
}

func (s *screen) runHeader(run report.Run) {
	if RunName(run) == "" && run.Result != report.ResultRunning {
		return
	}
	result := span{yellow, strings.ToUpper(string(run.Result)) + "  "}
	switch {
	case run.Result.Failed():
		result.style = red
	case run.Result == report.ResultUnknown:
		result.text = ""
	}
	s.hanging([]span{result}, span{normal, RunName(run)}, span{faint, prefixed("after ", runDuration(run))})
	s.gap()
}

func (s *screen) failure(r *report.Report, index int) {
	f := r.Failures[index]
	if index > 0 {
		s.gap()
	}
	var number span
	if len(r.Failures) > 1 {
		number = span{red, fmt.Sprintf("Failure %d of %d:", index+1, len(r.Failures))}
	}
	s.hanging(nil, number, span{bold, headline(r, index)})
	for _, text := range []string{f.Symptom, strings.Join(f.Remarks, " ")} {
		if text != "" {
			s.hanging(nil, span{normal, text})
		}
	}
	s.hanging(nil, span{cyan, string(f.Category)}, span{faint, prefixed("· ", joined(" · ", confidence(f), prefixed("step: ", f.Step)))})
	if f.Issue != nil {
		s.gap()
		s.knownIssue([]span{label("Issue")}, f.Issue)
	}
	if index == 0 {
		s.history(r.History)
	}
	s.rule(f.Rule)
	s.chain(f)
	s.findings(f.Findings)
	s.evidence(f)
	s.tests(f)
	s.lookNext(pointers(f))
	s.considered(f.Considered)
	s.nearRules(f.NearRules)
}

func (s *screen) considered(losers []report.Considered) {
	if len(losers) > 0 {
		s.heading("Also considered")
	}
	for _, loser := range losers {
		s.hanging([]span{{yellow, "  lost on " + loser.LostOn + ": "}}, span{normal, loser.Reason})
		s.cite(4, loser.Evidence, 2)
	}
}

func (s *screen) nearRules(rules []report.NearRule) {
	if len(rules) > 0 {
		s.heading("Rules that nearly matched")
	}
	for _, rule := range rules {
		s.hanging([]span{{normal, "  "}}, span{yellow, rule.ID + ":"}, span{normal, rule.Reason})
	}
}

func (s *screen) history(h *report.History) {
	if h == nil {
		return
	}
	s.gap()
	s.hanging([]span{label("History")}, span{normal, h.Summary})
	for _, fact := range h.Facts {
		s.hanging([]span{label("")}, span{normal, fact})
	}
	if h.CompareURL != "" {
		s.line(label(""), span{faint, h.CompareURL})
	}
	s.changed(h)
}

// label is the first column of a row.
func label(text string) span { return span{bold, padded(text, len("Signature  "))} }

func (s *screen) rule(rule *report.RuleMatch) {
	if rule == nil || rule.Title+rule.Advice+rule.Issue == "" {
		return
	}
	s.gap()
	s.hanging([]span{label(ruleLabel(rule))}, span{normal, rule.Title}, span{faint, "(rule " + rule.ID + ")"})
	if rule.Advice != "" {
		s.hanging([]span{label("")}, span{normal, rule.Advice})
	}
	if rule.Issue != "" {
		s.line(label("Issue"), span{normal, rule.Issue})
	}
}

func (s *screen) chain(f report.Failure) {
	if len(f.Chain) > 0 {
		s.gap()
	}
	for i, link := range f.Chain {
		lead, lines := label("Seen"), 2
		if i > 0 {
			lead = label("because")
		}
		if i == len(f.Chain)-1 {
			lines = 4
		}
		said, where := span{normal, clause(f, link)}, span{faint, place(link.Evidence)}
		if room := s.room(len(lead.text)); said.text == "" && (room == 0 || len(where.text) <= room) {
			said, link.Evidence.Artifact, link.Evidence.Line = where, "", 0
		}
		s.hanging([]span{lead}, said)
		s.cite(len(lead.text), link.Evidence, lines)
	}
}

func (s *screen) cite(indent int, e report.Evidence, lines int) {
	s.path(indent, span{faint, place(e)})
	if e.Text != "" {
		s.quote(indent, e.Text, lines)
	}
}

func (s *screen) evidence(f report.Failure) {
	quotes, lines := briefEvidence(f), 4
	if len(quotes) == 0 {
		return
	}
	s.heading(evidenceHeading(f))
	for i, e := range quotes {
		if i > 0 && place(e) == place(quotes[i-1]) {
			e.Artifact, e.Line = "", 0
		}
		s.cite(2, e, lines)
		lines = 2
	}
}

func (s *screen) findings(findings []report.Finding) {
	if len(findings) == 0 {
		return
	}
	s.heading("When it gave up")
	styles := map[report.Role]style{report.Cause: red, report.Follows: yellow, report.NotKnown: faint}
	for _, f := range firstOf(findings, findingsShown) {
		role := span{styles[f.Role], "  " + padded(roleWord(f.Role), len("follows  "))}
		s.hanging([]span{role}, span{normal, findingSubjects(f) + ":"}, span{faint, findingState(f)})
	}
	s.more(len(findings) - findingsShown)
}

// more counts what a list left out.
func (s *screen) more(n int) {
	if n > 0 {
		s.line(span{faint, fmt.Sprintf("  and %d more", n)})
	}
}

func (s *screen) tests(f report.Failure) {
	if len(f.Tests) == 0 || symptomNamesTest(f) {
		return
	}
	s.heading(report.Count(failedTests(f), "failed test"))
	shown := firstOf(f.Tests, testsShown)
	for _, name := range shown {
		s.hanging([]span{{faint, "  - "}}, span{normal, name})
	}
	s.more(failedTests(f) - len(shown))
}

func (s *screen) lookNext(pointers []report.Pointer) {
	if len(pointers) == 0 {
		return
	}
	s.heading("Look next")
	for _, p := range pointers {
		why := inParentheses(p.Why)
		if room := s.room(2); room == 0 || len(p.Artifact) <= room {
			s.hanging([]span{{normal, "  "}}, span{normal, p.Artifact}, span{faint, why})
			continue
		}
		s.path(2, span{normal, p.Artifact})
		s.hanging([]span{{normal, "  "}}, span{faint, why})
	}
}

func (s *screen) otherFailures(r *report.Report) {
	if len(r.Failures) <= failuresInFull {
		return
	}
	s.heading(report.Count(len(r.Failures)-failuresInFull, "more failure") + " (in full with " + s.hint("-o html or ", "") + s.asJSON() + ")")
	for i, f := range r.Failures[failuresInFull:] {
		s.hanging([]span{{red, fmt.Sprintf("  %2d  ", failuresInFull+i+1)}}, span{cyan, string(f.Category)}, span{normal, f.Summary})
		if f.Symptom != "" {
			s.hanging([]span{{normal, "      "}}, span{faint, f.Symptom})
		}
		s.knownIssue([]span{{normal, "      "}}, f.Issue)
	}
}

// loop writes a loop's phases. Of very many, it keeps the first and the last.
func (s *screen) loop(loop *report.Loop) {
	s.loopTitle(loop, "")
	const head = 2
	skipped := len(loop.Phases) - phasesShown
	for i := range loop.Phases {
		switch {
		case skipped < 2 || i < head || i >= head+skipped:
			s.phase(loop, i, "  ")
		case i == head:
			s.line(span{faint, "  … " + report.Count(skipped, "more phase")})
		}
	}
}

func (s *screen) loopTitle(loop *report.Loop, remark string) {
	s.hanging(nil, span{bold, loop.Name + ":"}, span{normal, loopExtent(loop)}, span{faint, remark})
}

func (s *screen) phase(loop *report.Loop, index int, indent string) {
	phase := loop.Phases[index]
	ending := span{green, phaseEnding(loop, index)}
	if phase.End == report.Open {
		ending = span{red, strings.ToUpper(ending.text)}
	}
	ending.text = prefixed("— ", ending.text)
	rounds := padded("×"+strconv.Itoa(phase.Rounds), digits(loop.Rounds)+3)
	s.hanging([]span{{faint, indent + whenColumn(loop, phase.First)}, {normal, rounds}}, span{normal, phase.Summary}, ending)
}

// whenColumn pads a moment to the width of the loop's widest.
func whenColumn(loop *report.Loop, m report.Moment) string {
	return padded(whenIn(loop, m), len(whenIn(loop, loop.Last))) + "  "
}

func (s *screen) leads(h *report.History) {
	if h == nil || len(h.Leads) == 0 {
		return
	}
	s.heading("Leads: errors that the last passing run did not print")
	for _, lead := range firstOf(h.Leads, quotesShown) {
		s.line(span{faint, "  " + place(lead.Example) + times(lead.Count)})
		s.quote(2, lead.Example.Text, 2)
	}
	s.more(len(h.Leads) - quotesShown)
}

func (s *screen) footer(r *report.Report) {
	rows := &screen{Options: s.Options}
	row := func(name string, body ...span) {
		if body[0].text != "" {
			rows.hanging([]span{label(name)}, body...)
		}
	}
	row("Note", span{yellow, provisional(r.Run)})
	row("Note", span{yellow, string(r.IssuesNote)})
	for _, note := range firstOf(r.Notes, notesShown) {
		row("Note", span{yellow, noteText(note)})
	}
	if rest := len(r.Notes) - notesShown; rest > 0 {
		row("Note", span{yellow, "and " + report.Count(rest, "more note")})
	}
	rows.steps(r.Steps)
	row("Tests", span{normal, testsLine(r)})
	rows.noise(exemplified(r.Noise))
	for _, f := range firstOf(r.Failures, failuresInFull) {
		row("Signature", span{normal, f.Signature}, span{faint, f.SignatureKey})
	}
	if r.Run.URL != "" {
		rows.line(label("Run"), span{faint, r.Run.URL})
	}
	if rows.out.Len() > 0 {
		s.gap()
		s.out.WriteString(rows.out.String())
	}
}

func (s *screen) steps(all []report.Step) {
	styles := map[report.Outcome]style{report.Passed: green, report.Failed: red, report.Tolerated: yellow, report.Undecided: faint}
	shown, lead, outcomes, times := tellingSteps(all, stepsShown), label("Steps"), 0, 0
	for _, step := range shown {
		outcomes, times = max(outcomes, len(stepOutcome(step))), max(times, len(stepDuration(step)))
	}
	for _, step := range shown {
		columns := []span{lead, {styles[step.Outcome], column(stepOutcome(step), outcomes)}, {normal, column(stepDuration(step), times)}}
		s.hanging(columns, span{normal, step.Name})
		lead = label("")
	}
	if rest := len(all) - len(shown); rest > 0 && len(shown) > 0 {
		s.line(lead, span{faint, "and " + report.Count(rest, "shorter step")})
	}
}

// stepOutcome is empty where the log shows no ending.
func stepOutcome(step report.Step) string {
	if step.Outcome == report.Undecided {
		return ""
	}
	return string(step.Outcome)
}

// column takes no room if all its cells are empty.
func column(text string, width int) string {
	if width == 0 {
		return ""
	}
	return padded(text, width+2)
}

func (s *screen) noise(kinds []report.Noise) {
	lead := label("Noise")
	for _, kind := range firstOf(kinds, noiseShown) {
		s.hanging([]span{lead}, span{faint, kind.Summary + times(kind.Count) + ", as at " + place(kind.Example)})
		s.quote(len(lead.text), withoutMiddle(oneLine(kind.Example.Text), noiseWidth), 1)
		lead = label("")
	}
}
