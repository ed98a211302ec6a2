package junit

import (
	"bytes"
	"html"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/redact"
)

const (
	// maxCaseText holds a Ginkgo spec's whole timeline, as a rule.
	maxCaseText = 256 << 10
	// textBudget is for a whole file. As it runs low each case gets less, down to minCaseText.
	textBudget  = 6 << 20
	minCaseText = 4 << 10
	// maxName is for names and other short attributes.
	maxName = 2 << 10
	// lineCost is what a Line takes up beside its text.
	lineCost = 32
)

// A clip collects escaped text. Past maxCaseText it gives up the middle, as a
// cause tends to stand at the start or the end.
type clip struct {
	text []byte
	// The text stands on these lines of the file.
	firstLine, lastLine int
	// If gapAt is not zero, text was cut there, and gapLines newlines with it.
	gapAt, gapLines int
}

func (c *clip) reset() { *c = clip{text: c.text[:0]} }

// write adds a piece that starts on the given line. A nil clip drops it.
func (c *clip) write(piece []byte, line int) {
	if c == nil {
		return
	}
	if len(c.text) == 0 {
		c.firstLine, c.lastLine = line, line
	}
	// Markup between two pieces has left lines out.
	for ; c.lastLine < line; c.lastLine++ {
		c.add([]byte("\n"))
	}
	c.lastLine += bytes.Count(piece, []byte("\n"))
	c.add(piece)
}

func (c *clip) add(piece []byte) {
	c.text = append(c.text, piece...)
	if len(c.text) > 2*maxCaseText {
		c.squeeze(maxCaseText)
	}
}

// onNewLine keeps the text of a second element from running on from the first's.
func (c *clip) onNewLine() *clip {
	if len(c.text) > 0 {
		c.add([]byte("&#xA;"))
	}
	return c
}

func (c *clip) squeeze(size int) {
	if half := size / 2; len(c.text) > 2*half+1 {
		end := len(c.text) - half
		c.gapAt = half
		c.gapLines += bytes.Count(c.text[half:end], []byte("\n"))
		c.text = slices.Delete(c.text, half, end)
	}
}

// value returns a short attribute.
func (c *clip) value() string {
	if len(c.text) == 0 {
		return ""
	}
	c.squeeze(maxName)
	if c.gapAt == 0 {
		return redact.Text(unescape(string(c.text)))
	}
	head, tail := c.halves()
	if head == "" && tail == "" {
		return "…"
	}
	return redact.Text(unescape(head + tail))
}

// halves returns the text before and after the gap. The cut may fall within a word, an escape or a secret, so those at its edges go too.
func (c *clip) halves() (head, tail string) {
	head = strings.TrimRightFunc(string(c.text[:c.gapAt]), withinWord)
	return head, strings.TrimPrefix(strings.TrimLeftFunc(string(c.text[c.gapAt:]), withinWord), ";")
}

// lines decodes about size bytes of the text.
func (c *clip) lines(size int) []Line {
	c.squeeze(size)
	var lines []Line
	if c.gapAt == 0 {
		lines = splitLines(string(c.text), c.firstLine)
	} else {
		head, tail := c.halves()
		tailLine := c.firstLine + strings.Count(head, "\n") + c.gapLines
		lines = append(splitLines(head, c.firstLine), splitLines(tail, tailLine)...)
	}
	if half := size / lineCost; len(lines) > 2*half {
		return slices.Concat(lines[:half], lines[len(lines)-half:])
	}
	return lines
}

// unescape also replaces the two characters that XML forbids and redact keeps.
func unescape(text string) string {
	text = strings.ReplaceAll(html.UnescapeString(text), "\uFFFE", "\uFFFD")
	return strings.ReplaceAll(text, "\uFFFF", "\uFFFD")
}

func withinWord(r rune) bool { return r > ' ' && r != ';' }

// splitLines keeps one blank line of several, and none at either end.
func splitLines(text string, number int) []Line {
	var (
		lines   []Line
		cleaner redact.Lines
	)
	afterBlank := true
	for physical := range strings.SplitSeq(text, "\n") {
		for line := range strings.SplitSeq(unescape(physical), "\n") {
			line = cleaner.Text(line)
			blank := strings.TrimSpace(line) == ""
			if !blank || !afterBlank {
				lines = append(lines, Line{number, line})
			}
			afterBlank = blank
		}
		number++
	}
	if afterBlank && len(lines) > 0 {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// A budget shares out a file's allowance of text.
type budget struct{ spent int }

// decode gives each text an equal share of the case's allowance, and what a short one leaves to the others.
func (b *budget) decode(texts ...*clip) [][]Line {
	const casesAhead = 16
	allowance := min(max((textBudget-b.spent)/casesAhead, minCaseText), maxCaseText)
	shortestFirst := slices.SortedStableFunc(slices.Values(texts), func(x, y *clip) int { return len(x.text) - len(y.text) })
	decoded := make([][]Line, len(texts))
	for done, text := range shortestFirst {
		lines := text.lines(allowance / (len(texts) - done))
		decoded[slices.Index(texts, text)] = lines
		allowance -= len(text.text)
		b.spent += len(text.text) + len(lines)*lineCost
	}
	return decoded
}
