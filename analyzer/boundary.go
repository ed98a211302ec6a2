package analyzer

import (
	"hash/maphash"
	"unicode/utf8"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// A boundary is applied to every text that leaves the analyzer. A field that is
// added to the report must be added here, or TestEveryTextCrossesTheBoundary fails.
type boundary func(string) string

func (b boundary) cross(texts ...*string) {
	for _, text := range texts {
		*text = b(*text)
	}
}

// crossWithin keeps to a limit in characters, since a mask may be longer than its secret. A text that was stored longer stays so.
func (b boundary) crossWithin(limit int, text *string) {
	within := utf8.RuneCountInString(*text) <= limit
	if *text = b(*text); within && len(*text) > limit {
		if runes := []rune(*text); len(runes) > limit {
			*text = string(runes[:limit-1]) + "…"
		}
	}
}

// remembering spares b the texts that have just crossed it, as a loop's times and reasons do again and again.
func (b boundary) remembering() boundary {
	var recent [512]struct{ text, crossed string }
	seed := maphash.MakeSeed()
	return func(text string) string {
		known := &recent[maphash.String(seed, text)%uint64(len(recent))]
		if known.text != text {
			known.text, known.crossed = text, b(text)
		}
		return known.crossed
	}
}

func each[T any](items []T, visit func(*T)) {
	for i := range items {
		visit(&items[i])
	}
}

func (b boundary) text(text *string) { b.cross(text) }

func (b boundary) report(r *report.Report) {
	b.run(&r.Run)
	b.crossWithin(report.MaxHeadline, &r.Summary)
	b.cross(&r.Log)
	each(r.Failures, b.failure)
	each(r.Bystanders, b.text)
	each(r.Steps, func(step *report.Step) { b.cross(&step.Name) })
	each(r.Loops, b.loop)
	each(r.Noise, func(noise *report.Noise) {
		b.cross(&noise.Summary)
		b.evidence(&noise.Example)
	})
	each(r.Notes, func(note *report.Note) { b.cross(&note.Artifact, &note.Message) })
}

func (b boundary) run(r *report.Run) {
	b.cross(&r.Job, &r.BuildID, &r.UUID, &r.Type, &r.Context, &r.Description, &r.Org, &r.Repo, &r.BaseRef, &r.BaseSHA, (*string)(&r.Location), &r.URL)
	b.cross(&r.Tab)
	each(r.Dashboards, b.text)
	each(r.Dimensions, func(d *report.Dimension) { b.cross(&d.Name, &d.Value) })
	each(r.Pulls, func(pull *report.Pull) { b.cross(&pull.SHA) })
}

func (b boundary) failure(f *report.Failure) {
	b.crossWithin(report.MaxHeadline, &f.Summary)
	b.cross(&f.Signature, &f.SignatureKey, &f.Subject, &f.Symptom, &f.Step)
	each(f.Evidence, b.evidence)
	each(f.Remarks, b.text)
	each(f.Chain, func(link *report.Link) {
		b.cross(&link.Summary)
		b.evidence(&link.Evidence)
	})
	each(f.Findings, func(finding *report.Finding) {
		b.cross(&finding.Kind, &finding.Reason, &finding.Since.Clock)
		each(finding.Names, b.text)
	})
	each(f.Tests, b.text)
	each(f.LookNext, func(pointer *report.Pointer) { b.cross(&pointer.Artifact, &pointer.Why) })
	if rule := f.Rule; rule != nil {
		b.cross(&rule.ID, &rule.Title, &rule.Advice, &rule.Issue)
	}
	each(f.NearRules, func(rule *report.NearRule) { b.cross(&rule.ID, &rule.Reason) })
	each(f.Considered, func(loser *report.Considered) {
		b.cross(&loser.LostOn, &loser.Reason)
		b.evidence(&loser.Evidence)
	})
}

func (b boundary) evidence(e *report.Evidence) {
	b.cross(&e.Artifact)
	b.crossWithin(report.MaxQuote, &e.Text)
}

func (b boundary) loop(l *report.Loop) {
	b.cross(&l.Name, &l.Artifact, &l.First.Clock, &l.Last.Clock)
	each(l.Phases, func(phase *report.Phase) { b.cross(&phase.Summary, &phase.First.Clock, &phase.Last.Clock) })
	each(l.Conditions, func(c *report.Condition) {
		b.cross(&c.Subject, &c.Reason, &c.Group)
		each(c.Spans, func(span *report.Span) { b.cross(&span.Reason, &span.Message, &span.First.Clock, &span.Last.Clock) })
	})
}

func (b boundary) fold(f *report.Fold) {
	if b.cross(&f.Summary); f.Loop != nil {
		b.loop(f.Loop)
	}
}

func (b boundary) errorLines(lines []report.ErrorLine) {
	each(lines, func(line *report.ErrorLine) {
		b.cross(&line.Key)
		b.evidence(&line.Example)
	})
}

func (b boundary) story(s *report.Story) {
	b.run(&s.Run)
	b.cross(&s.Subject, &s.State, &s.Node)
	each(s.Owners, b.object)
	each(s.Objects, b.object)
	each(s.Entries, func(e *report.Entry) {
		b.cross(&e.First, &e.Last, &e.About, &e.Summary)
		b.evidence(&e.Evidence)
	})
	each(s.Notes, func(note *report.Note) { b.cross(&note.Artifact, &note.Message) })
}

func (b boundary) object(o *report.Object) {
	b.cross(&o.Subject, &o.State)
	b.evidence(&o.Evidence)
}
