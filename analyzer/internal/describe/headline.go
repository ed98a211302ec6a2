package describe

import (
	"cmp"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// headline is the cause: the subject, then the root in the program's own words.
func (d *diagnosis) headline() string {
	w, symptom := d.winner, &d.Symptom
	switch doing := doing(symptom); {
	case w.Text.Text == "":
		return "The run failed, and left nothing that says why"
	case !w.Fate.Live(), w.Tie == candidate.Untied, w.Mark == candidate.Unmarked && w.Reading.Category == "" && w.Reading.Says > candidate.Nothing:
		return fit("No reason given; the last output was: ", w)
	case symptom.Kind.Stopped() && w.Fate == candidate.Ended && doing != "":
		return shorten(fit("", w)+", while "+lowerFirst(doing), report.MaxHeadline)
	case symptom.Waited > 0 && w.Fate == candidate.Ended && w.Reading.Says == candidate.Timeout && w.Speaker.Place == candidate.InAssertion && !comparesValues.MatchString(w.Text.Text):
		what := cmp.Or(doing, symptom.Test, "A wait")
		if symptom.Kind == candidate.FailedCleanUp {
			what = cmp.Or(doing, "Clean-up")
		}
		ending := " timed out after " + report.Elapsed(symptom.Waited) + prefixed(" at ", strings.TrimPrefix(path.Base(symptom.Place), "."))
		return shorten(redact.Text(what), report.MaxHeadline-len(ending)) + ending
	}
	// A message may be nothing but punctuation.
	return cmp.Or(statement(w, symptom), shorten(d.symptom(), report.MaxHeadline))
}

var (
	comparesValues = pattern.New(`(?i)expected (?:<[^b]|[^<])`)
	sourceLine     = pattern.New(`[\w.@-]+:\d+`)
)

// statement puts a candidate into one line.
func statement(c *candidate.Candidate, symptom *candidate.Symptom) string {
	who := speaker(c, symptom)
	switch {
	case c.Speaker.Place == candidate.InTable && c.State != "":
		return shorten(redact.Text(suffixed(who, ": ")+c.State), report.MaxHeadline)
	case c.Frame.Function != "":
		crashed := " panicked in "
		if strings.Contains(c.Text.Text, "DATA RACE") {
			crashed = " raced in "
		}
		return fit(cmp.Or(who, program(c))+crashed+c.Frame.Function+prefixed(" (", suffixed(c.Frame.Place, ")"))+": ", c)
	case c.State != "" && c.Speaker.Place == candidate.InStatus && !strings.Contains(c.Reading.Links[c.Reading.Root].Of(c.Text.Text), c.State):
		return fit(suffixed(who, ": ")+c.State+": ", c)
	}
	words := fit("", c)
	if name := who[strings.LastIndexByte(who, ' ')+1:]; strings.Contains(words, name) {
		return words
	}
	return fit(who+": ", c)
}

// speaker is what a headline starts with: a workload, a kind of object, a test or a program.
func speaker(c *candidate.Candidate, symptom *candidate.Symptom) string {
	const longestName = 50
	switch subject := c.Subject; {
	case classify.IsDiagnostic(c.Text.Text):
		return sourceLine.FindString(c.Text.Text)
	case c.Reading.Category == report.APIServer && c.Speaker.Name == "" && !strings.Contains(c.Text.Text, "server") && c.Speaker.Place != candidate.InTable:
		return "API server"
	case subject.IsWorkload() && subject.Name != "":
		return subject.Workload()
	case c.Row != "" && c.Speaker.Place != candidate.InTable:
		return "" // a loop's row names its own subject
	case c.Speaker.Place == candidate.InSideLog && subject.Kind == "Machine" && c.Speaker.Name != "":
		if c.Speaker.Role == candidate.Builder {
			return ""
		}
		return c.Speaker.Name
	case c.Speaker.Place == candidate.InTable:
		return shorten(redact.Text(strings.TrimSpace(subject.Kind+" "+subject.Name)), longestName)
	case subject.Kind != "" && subject.Kind != "Object" && (c.Fate != candidate.Ended || symptom.Kind == candidate.FailedStep) && c.Stage != candidate.Unstaged || subject.IsInfrastructure():
		return subject.Kind
	case c.Speaker.Role == candidate.UnitTest && len(symptom.Test) <= longestName:
		return symptom.Test
	case c.Speaker.Role == candidate.UnitTest:
		parent, _, _ := strings.Cut(symptom.Test, "/")
		return shorten(parent, longestName)
	}
	return c.Speaker.Name
}

// program names a crashed program by its module, as in k8s.io/kops/pkg/model.
func program(c *candidate.Candidate) string {
	parts := strings.Split(c.Frame.Package, "/")
	if parts[0] == "github.com" && len(parts) > 2 {
		return parts[2]
	}
	return parts[min(1, len(parts)-1)]
}

var stepFrame = pattern.New(`^(?:STEP: |INFO: |At \[By Step\] )| - \S+\.go:\d+.*| @ \d+/\d+/\d+.*| \(Step Runtime.*|^(?:---|===) .*|^\S+/\w+\.|\((?:\{?0x|\.\.\.).*`)

func doing(symptom *candidate.Symptom) string {
	return stepFrame.ReplaceAllString(redact.Text(symptom.Doing.Text), "")
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func suffixed(text, suffix string) string {
	if text == "" {
		return ""
	}
	return text + suffix
}

func lowerFirst(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToLower(text[:size]) + text[size:]
}
