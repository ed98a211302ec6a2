package web

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// maxLineBytes cuts a line that is really a dump, at a screenful.
	maxLineBytes = 4000
	// contextBytes is how much of such a line is kept at its start, and on each side of a quote.
	contextBytes = 200
)

// piece is a part of a line. A Cut one is leadline's own word that something was left out.
type piece struct {
	Text        string
	Marked, Cut bool
}

// stretch is the bytes of a line from start up to end.
type stretch struct{ start, end int }

// marked parts a line at the quotes in it. Of a very long line it keeps what surrounds them, or else its start.
func marked(line string, quotes []string) []piece {
	found, long := findQuotes(line, quotes), len(line) > maxLineBytes
	if len(found) == 0 && long {
		return []piece{{Text: strings.Clone(line[:runeStart(line, maxLineBytes)])}, {Text: " … (line cut short)", Cut: true}}
	}
	var pieces []piece
	plain := func(text string) {
		if !long || len(text) <= 3*contextBytes {
			pieces = append(pieces, piece{Text: text})
			return
		}
		head, tail := text[:runeStart(text, contextBytes)], text[runeStart(text, len(text)-contextBytes):]
		pieces = append(pieces, piece{Text: head}, piece{Text: " … (part of the line left out) … ", Cut: true}, piece{Text: tail})
	}
	at := 0
	for _, quote := range found {
		if quote.end > at {
			start := max(quote.start, at)
			plain(line[at:start])
			pieces, at = append(pieces, piece{Text: line[start:quote.end], Marked: true}), quote.end
		}
	}
	plain(line[at:])
	return pieces
}

func runeStart(text string, at int) int {
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

func findQuotes(line string, quotes []string) (found []stretch) {
	for _, quote := range quotes {
		if quote = strings.Trim(quote, "… "); quote == "" {
			continue
		}
		if at := strings.Index(line, quote); at >= 0 {
			found = append(found, stretch{at, at + len(quote)})
		} else if at := spelledLoosely(quote).FindStringIndex(line); at != nil {
			found = append(found, stretch{at[0], at[1]})
		}
	}
	slices.SortFunc(found, func(a, b stretch) int { return cmp.Compare(a.start, b.start) })
	return found
}

// spelledLoosely matches a quote as a file may spell it: spaced otherwise, or escaped as XML.
func spelledLoosely(quote string) *regexp.Regexp {
	const entity = `&#?\w+;`
	words := strings.Fields(quote)
	for i, word := range words {
		var pattern strings.Builder
		for _, r := range word {
			if strings.ContainsRune(`"'<>&`, r) {
				pattern.WriteString("(?:" + entity + "|" + string(r) + ")")
			} else {
				pattern.WriteString(regexp.QuoteMeta(string(r)))
			}
		}
		words[i] = pattern.String()
	}
	return regexp.MustCompile(strings.Join(words, `(?:\s|`+entity+`)+`))
}
