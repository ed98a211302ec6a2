package logline

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/internal/simd"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// maxKept is the most that is kept of one line. Errors say their piece well within it.
const maxKept = 8 << 10

// Line is a message that is kept beyond its record. It still holds its secrets.
type Line struct {
	Artifact string
	Number   int
	Part     int
	Text     string
}

// Keep copies the record's message.
func (r *Record) Keep(artifact string) Line {
	return Line{Artifact: artifact, Number: r.Line, Part: r.Part, Text: string(Clip(r.Msg, maxKept))}
}

// Clip cuts text to at most limit bytes, between words if it can. A secret near the cut
// is masked first, since what gives it away may come after it, as the @ of a URL does.
func Clip(text []byte, limit int) []byte {
	if len(text) <= limit {
		return text
	}
	return clipLong(text, limit)
}

func clipLong(text []byte, limit int) []byte {
	const reach = 512
	if redact.Holds(simd.View(text[max(limit-reach, 0):min(limit+reach, len(text))])) {
		if text = []byte(redact.Text(string(text))); len(text) <= limit {
			return text
		}
	}
	return text[:CutAt(simd.View(text), limit)]
}

// CutAt returns where to cut a text that is longer than limit: between words if it can.
func CutAt(text string, limit int) int {
	if space := strings.LastIndexByte(text[:limit], ' '); space > limit/2 {
		return space
	}
	return limit
}

// Quote returns the line as evidence.
func (l Line) Quote() report.Evidence {
	return report.Evidence{Artifact: l.Artifact, Line: l.Number, Part: l.Part, Text: redact.Quote(l.Text)}
}

// Passage is a message of one or more lines, with its secrets removed. Its Text
// is the same however the lines were broken, spaced or escaped, and each place
// in it can be traced to the line that holds it.
type Passage struct {
	Text   string
	lines  []Line
	starts []int
}

var unescaper = strings.NewReplacer(`\\\"`, `"`, `\"`, `"`, `\“`, `"`, `\”`, `"`, "“", `"`, "”", `"`, `\r\n`, " ", `\\n`, " ", `\n`, " ", `\t`, " ", `\u0026`, "&", `\u003c`, "<", `\u003e`, ">")

// Join makes a passage of consecutive lines.
func Join(lines ...Line) Passage {
	var passage Passage
	var text strings.Builder
	var secrets redact.Lines
	for _, line := range lines {
		line.Text = secrets.Text(line.Text)
		passage.add(&text, line, Squeeze(unescaper.Replace(line.Text)))
	}
	passage.Text = text.String()
	return passage
}

func (p *Passage) add(text *strings.Builder, line Line, words string) {
	if words == "" {
		return
	}
	if text.Len() > 0 {
		text.WriteByte(' ')
	}
	p.lines, p.starts = append(p.lines, line), append(p.starts, text.Len())
	text.WriteString(words)
}

// Squeeze reduces each run of space in text to one space.
func Squeeze(text string) string {
	if visibleOrSpace.Skip(text) < len(text) {
		return strings.Join(strings.Fields(text), " ")
	}
	for text = strings.TrimSpace(text); strings.Contains(text, "  "); {
		text = strings.ReplaceAll(text, "  ", " ")
	}
	return text
}

var visibleOrSpace = simd.SetOf(func(c byte) bool { return c >= ' ' })

// Without returns the passage with Text[from:to] left out.
func (p Passage) Without(from, to int) Passage {
	var rest Passage
	var text strings.Builder
	for i, line := range p.lines {
		start, end := p.starts[i], p.end(i)
		words := p.Text[start:end]
		if start < to && end > from {
			words = strings.TrimSpace(p.Text[start:max(from, start)] + p.Text[min(to, end):end])
		}
		rest.add(&text, line, words)
	}
	rest.Text = text.String()
	return rest
}

// Slice returns the part of the passage that is Text[from:to].
func (p Passage) Slice(from, to int) Passage { return p.Without(to, len(p.Text)).Without(0, from) }

func (p Passage) end(i int) int {
	if i+1 < len(p.starts) {
		return p.starts[i+1] - 1
	}
	return len(p.Text)
}

func (p Passage) lineAt(at int) int {
	i, exact := slices.BinarySearch(p.starts, at)
	if !exact {
		i--
	}
	return max(i, 0)
}

// Lines returns the lines that have words in the passage.
func (p Passage) Lines() []Line { return p.lines }

// Quote returns the line that holds Text[at], or the part around it if the line is long.
func (p Passage) Quote(at int) report.Evidence {
	if len(p.lines) == 0 {
		return report.Evidence{}
	}
	i := p.lineAt(at)
	line := p.lines[i]
	if len(line.Text) > report.MaxQuote && at < len(p.Text) {
		word, _, _ := strings.Cut(p.Text[at:], " ")
		offset := min(max(at-p.starts[i], 0), len(line.Text))
		offset += max(strings.Index(line.Text[offset:], word), 0)
		start := min(max(offset-report.MaxQuote/2, 0), len(line.Text)-report.MaxQuote)
		if space := strings.IndexByte(line.Text[start:max(offset, start)], ' '); start > 0 && space >= 0 {
			start += space + 1
		}
		for start < len(line.Text) && !utf8.RuneStart(line.Text[start]) {
			start++
		}
		line.Text = line.Text[start:]
	}
	return line.Quote()
}

// Quotes returns up to limit lines: the one that holds Text[at], then the others that say most.
func (p Passage) Quotes(at, limit int) []report.Evidence {
	if len(p.lines) == 0 {
		return nil
	}
	first := p.lineAt(at)
	others := make([]int, 0, len(p.lines))
	for i := range p.lines {
		if i != first && saysEnough(p.Text[p.starts[i]:p.end(i)]) {
			others = append(others, i)
		}
	}
	// The opening line says what was attempted; after it, nearness to the telling line decides.
	distance := func(i int) int {
		if i == 0 {
			return 0
		}
		return max(i-first, first-i)
	}
	slices.SortStableFunc(others, func(a, b int) int { return distance(a) - distance(b) })
	quotes := []report.Evidence{p.Quote(at)}
	for _, i := range others[:min(len(others), limit-1)] {
		quotes = append(quotes, p.Quote(p.starts[i]))
	}
	return quotes
}

// saysEnough leaves out lines such as "to be true" and "<bool>: false".
func saysEnough(words string) bool { return strings.Count(words, " ") >= 3 || len(words) >= 40 }

// Excerpt returns the lines that hold Text[from:to], or just that part if one line holds it as it stands.
func (p Passage) Excerpt(from, to int) []Line {
	lines := slices.Clone(p.lines[p.lineAt(from) : p.lineAt(to-1)+1])
	if len(lines) == 1 && strings.Contains(lines[0].Text, p.Text[from:to]) {
		lines[0].Text = p.Text[from:to]
	}
	return lines
}
