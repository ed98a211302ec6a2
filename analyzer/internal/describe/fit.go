package describe

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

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
		if i < reading.Root && isValue.MatchString(c.Text.Text[max(link.From-20, 0):link.From+min(1, link.To-link.From)]) {
			continue
		}
		if text := link.Of(c.Text.Text); i == reading.Root || reading.Says == candidate.Nothing || !classify.IsPlumbing(text) || i > reading.Root && strings.HasPrefix(text, "exit ") {
			links[i] = tidy(text)
		}
	}
	wanted := []int{reading.Root}
	if action := slices.IndexFunc(links, deniedAction.MatchString); action > reading.Root {
		links[action] = deniedAction.FindString(links[action])
		wanted = append(wanted, action)
	}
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
	return shorten(prefix+balanced(strings.Join(slices.DeleteFunc(kept, func(link string) bool { return link == "" }), ": ")), report.MaxHeadline)
}

var (
	address = pattern.New(`"?(?:https?|s3|gs)://([^/\s"]+)([^\s"?\]]*)[^\s"\]]*"?`)
	// isValue matches up to the first character of a link that is an id, or a piece of a dumped value.
	isValue       = pattern.New(`(?:RequestID: .|Invalid value: .|,)$`)
	deniedAction  = pattern.New(`^[a-z0-9]+:[A-Z][a-z]\w+`)
	bracketedCode = pattern.New(`^(\w+)\) `)
	longPath      = pattern.New(`(?:[\w.@:-]*/){4,}([\w.@:-]+)`)
	clutter       = pattern.New(`^STEP: | \(request "[^"]*"\)| ?\(?"?\b(?:sha256:)?[0-9a-f]{8}[0-9a-f-]{24,}"?\)?| \((?:will retry[^)]*|-?\w+ remaining to succeed)\)| - \S+\.go:\d+| @ \d+/\d+/\d+.*|` +
		`Expected HTTP response code \[[^\]]*\] when accessing `)
)

// tidy drops ids and the middle of addresses and paths.
func tidy(link string) string {
	const longestAddress = 50
	link = address.ReplaceAllStringFunc(bracketedCode.ReplaceAllString(link, "$1: "), func(url string) string {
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
	return link
}

// balanced mends the brackets of links that were cut out of a longer text.
func balanced(link string) string {
	const openers, closers = "([{", ")]}"
	var kept, owed []rune
	for _, r := range link {
		if i := strings.IndexRune(openers, r); i >= 0 {
			owed = append(owed, rune(closers[i]))
		} else if strings.ContainsRune(closers, r) {
			if len(owed) == 0 {
				continue
			}
			owed = owed[:len(owed)-1]
		}
		kept = append(kept, r)
	}
	slices.Reverse(owed)
	return string(kept) + string(owed)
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
