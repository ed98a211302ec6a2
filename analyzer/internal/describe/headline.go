package describe

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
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
		ending := " timed out after " + duration(symptom.Waited) + prefixed(" at ", strings.TrimPrefix(path.Base(symptom.Place), "."))
		return shorten(redact.Text(what), report.MaxHeadline-len(ending)) + ending
	}
	return statement(w, symptom)
}

var comparesValues = regexp.MustCompile(`(?i)expected (?:<[^b]|[^<])`)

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

// fit writes an error's chain after prefix. It keeps the root and the link that names the counterpart, then as many wrappers as there is room for.
func fit(prefix string, c *candidate.Candidate) string {
	prefix = redact.Text(prefix)
	reading, room := c.Reading, report.MaxHeadline-utf8.RuneCountInString(prefix)
	spans := reading.Links
	deciding := slices.Index(spans, reading.Deciding)
	if deciding < 0 {
		deciding, spans = len(spans), append(slices.Clip(spans), reading.Deciding)
	}
	links := make([]string, len(spans))
	for i, link := range spans {
		if strings.HasSuffix(c.Text.Text[:link.From], "RequestID: ") && i < reading.Root {
			continue
		}
		if text := link.Of(c.Text.Text); i == reading.Root || !classify.IsPlumbing(text) || i > reading.Root && strings.HasPrefix(text, "exit ") {
			links[i] = tidy(text)
		}
	}
	wanted := []int{reading.Root}
	if reading.Root+1 < len(reading.Links) {
		wanted = append(wanted, reading.Root+1)
	}
	wanted = append(wanted, deciding)
	for i := reading.Root + 2; i < len(links); i++ {
		wanted = append(wanted, i)
	}
	for i := reading.Root - 1; i >= 0; i-- {
		wanted = append(wanted, i)
	}
	kept := make([]string, len(links))
	for place, i := range wanted {
		const leastWorthCutting = 40
		link := links[i]
		if link == "" || slices.ContainsFunc(kept, func(known string) bool {
			return strings.Contains(known, link) || len(known) > 20 && strings.Contains(link, known)
		}) {
			continue
		}
		if length := utf8.RuneCountInString(link); length > room && (place == 0 || (i > reading.Root || i == deciding) && room >= leastWorthCutting) {
			link = shorten(link, room)
		} else if length > room {
			continue
		}
		kept[i], room = link, room-utf8.RuneCountInString(link)-len(": ")
	}
	return prefix + strings.Join(slices.DeleteFunc(kept, func(link string) bool { return link == "" }), ": ")
}

var (
	address  = regexp.MustCompile(`"?(?:https?|s3|gs)://([^/\s"]+)([^\s"?\]]*)[^\s"\]]*"?`)
	longPath = regexp.MustCompile(`(?:[\w.@:-]*/){4,}([\w.@:-]+)`)
	clutter  = regexp.MustCompile(`^STEP: | ?\(?"?\b(?:sha256:)?[0-9a-f]{8}[0-9a-f-]{24,}"?\)?| \((?:will retry[^)]*|-?\w+ remaining to succeed)\)| - \S+\.go:\d+| @ \d+/\d+/\d+.*|` +
		`Expected HTTP response code \[[^\]]*\] when accessing `)
)

// tidy drops ids and the middle of addresses and paths.
func tidy(link string) string {
	const longestAddress = 50
	link = address.ReplaceAllStringFunc(link, func(url string) string {
		parts := address.FindStringSubmatch(url)
		if len(parts[1]+parts[2]) <= longestAddress || parts[2] == "" {
			return parts[1] + parts[2]
		}
		if len(parts[1]) > longestAddress-15 && len(parts[2]) < longestAddress {
			return parts[2]
		}
		return parts[1] + "/…/" + path.Base(parts[2])
	})
	link = clutter.ReplaceAllString(longPath.ReplaceAllStringFunc(link, func(whole string) string {
		if len(whole) <= longestAddress {
			return whole
		}
		return "…/" + path.Base(whole)
	}), "")
	if link = strings.ReplaceAll(link, "''", "'"); strings.Count(link, `"`)%2 == 1 && strings.HasPrefix(link[strings.LastIndexByte(link, ' ')+1:], `"`) && !strings.HasSuffix(link, `"`) {
		return link + `"`
	} else if strings.Count(link, `"`)%2 == 1 {
		link = strings.Trim(link, `"`)
	}
	if strings.Count(link, "]") > strings.Count(link, "[") || strings.Count(link, ")") > strings.Count(link, "(") {
		link = strings.TrimRight(link, "])")
	}
	return link
}

// shorten cuts text, which must be redacted already, between words.
func shorten(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	head := string(runes[:max(limit-1, 0)])
	if space := strings.LastIndexByte(head, ' '); space > len(head)/2 {
		head = head[:space]
	}
	return strings.TrimRight(head, " .,:;") + "…"
}

var stepFrame = regexp.MustCompile(`^(?:STEP: |INFO: |At \[By Step\] )| - \S+\.go:\d+.*| @ \d+/\d+/\d+.*| \(Step Runtime.*|^(?:---|===) .*|^\S+/\w+\.|\((?:\{?0x|\.\.\.).*`)

func doing(symptom *candidate.Symptom) string {
	return stepFrame.ReplaceAllString(redact.Text(symptom.Doing.Text), "")
}

// symptom is the line below the headline: what was seen to fail.
func (d *diagnosis) symptom() string {
	s := &d.Symptom
	var seen string
	switch {
	case len(d.tests) > 1:
		seen = fmt.Sprintf("%d tests failed", len(d.tests))
	case s.Kind == candidate.Aborted:
		seen = "The job was aborted"
	case s.Kind == candidate.OutOfTime:
		seen = "Time ran out" + prefixed(" in ", cmp.Or(s.Test, stepName(s)))
	case s.Kind == candidate.FailedSetUp:
		seen = "The suite's set-up failed"
	case s.Kind == candidate.FailedCleanUp && s.Test != "":
		seen = "The clean-up failed after " + s.Test
	case s.Test != "":
		seen = "Failed: " + s.Test
	case s.Kind == candidate.FailedTest:
		seen = "A test failed"
	case s.Kind == candidate.Unfinished && d.Loop != nil:
		seen = "The text ends in " + d.Loop.Name + ", with no verdict"
	case s.Kind == candidate.Unfinished:
		seen = "The text gives no verdict; this was still failing at its end"
	case d.Loop != nil:
		seen = cmp.Or(stepName(s), d.Loop.Name) + " gave up after " + loopLength(d.Loop)
	default:
		seen = cmp.Or(stepName(s), "The job") + " failed"
	}
	const longest = 240
	return shorten(redact.Text(seen), longest)
}

func stepName(s *candidate.Symptom) string {
	if s.InScript {
		return ""
	}
	return s.Step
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

func duration(seconds int) string {
	switch {
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds%60 == 0:
		return fmt.Sprintf("%dm", seconds/60)
	}
	return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
}
