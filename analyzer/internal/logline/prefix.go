package logline

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/leadline-ci/leadline/analyzer/internal/redact"
)

// A prefix is what a log viewer, a pager or a mail program has put before every line. It is found by what
// the first lines have in common, one column at a time. A column with a sure mark needs nothing more. Any
// other counts only if cutting it, and those after it, uncovers what programs print at the start of a line.
type prefix struct {
	columns []column
	// margin is the indentation that all lines share behind the columns.
	margin int
}

type column struct {
	mark mark
	// labels are those that the first lines showed, and sure means that a new one is believed too.
	labels []string
	sure   bool
}

const (
	// sampledLines are enough to see what lines share, in at most sampledBytes.
	sampledLines, sampledBytes = 200, 32 << 10
	maxColumns                 = 6
	// fewestAlike lines show a column that has no sure mark.
	fewestAlike = 3
)

// findPrefix takes the start of a log, whose lines end in the given byte.
func findPrefix(sample []byte, lineEnd byte) prefix {
	found := prefixOf(sampleLines(sample, lineEnd))
	if len(found.columns) > 0 {
		return found
	}
	if late := firstLabelled(sample, lineEnd); late > 0 {
		// A tool prints lines of its own, or a whole build, before those that it labels.
		if labelled := prefixOf(sampleLines(sample[late:], lineEnd)); len(labelled.columns) > 0 {
			return labelled
		}
	}
	return found
}

func sampleLines(sample []byte, lineEnd byte) (lines [][]byte) {
	for line := range bytes.SplitSeq(cleanSample(sample), []byte{lineEnd}) {
		if line = bytes.TrimRight(line, "\r"); !HasPrefix(line, OwnLine) && !isBlank(line) && len(lines) < sampledLines {
			lines = append(lines, line)
		}
	}
	return lines
}

func cleanSample(sample []byte) []byte {
	return clean(bytes.Clone(sample[:min(len(sample), sampledBytes)]), true)
}

// firstLabelled returns where the first line starts whose label could be nothing else, as "web-1  | " and "[pod/web/app] " could not, or 0.
func firstLabelled(sample []byte, lineEnd byte) int {
	at := 0
	for line := range bytes.SplitSeq(sample, []byte{lineEnd}) {
		if start := line[:min(len(line), longestLabel)]; bytes.IndexByte(start, '|') > 0 || HasPrefix(start, "[") || HasPrefix(start, "\x1b") {
			start = cleanSample(start)
			label, _, _, isBarred := barred.cut(start)
			if _, _, sure, ok := bracketed.cut(start); ok && sure || isBarred && len(label) > 0 && IsDigit(label[len(label)-1]) {
				return at
			}
		}
		at += len(line) + 1
	}
	return 0
}

func prefixOf(lines [][]byte) prefix {
	found, known, doubtful := prefix{margin: margin(lines)}, countKnown(lines), false
	for tried := []column(nil); len(tried) < maxColumns; {
		next, rests, ok := sharedColumn(lines)
		// In text that lost its newlines, the words before a second time stamp are the first line itself.
		if !ok || next.mark == tabbed && slices.ContainsFunc(tried, func(c column) bool { return c.mark == tabbed || c.mark == stamped && len(lines) == 1 }) {
			break
		}
		tried, lines = append(tried, next), rests
		// A sure mark behind doubtful words is a shell's pipe, or the like.
		doubtful = doubtful || !next.sure && next.mark != stamped
		if uncovered := countKnown(lines); next.sure && !doubtful || next.mark != stamped && uncovered > known {
			found, known, doubtful = prefix{tried, margin(lines)}, uncovered, false
		}
	}
	return found
}

func (p *prefix) isEmpty() bool { return len(p.columns) == 0 && p.margin == 0 }

// quotes reports whether the log is quoted in someone's message.
func (p *prefix) quotes() bool { return len(p.columns) > 0 && p.columns[0].mark == quoted }

func isBlank(line []byte) bool { return len(trimLeft(line)) == 0 }

func margin(lines [][]byte) int {
	least := 0
	for i, line := range lines {
		if indent := len(line) - len(trimLeft(line)); i == 0 || indent < least {
			least = indent
		}
	}
	return least
}

func countKnown(lines [][]byte) (count int) {
	for _, line := range lines {
		var header Record
		line = trimLeft(line)
		if f := openingForm(line); len(header.takeHeaders(line)) < len(line) || f != nil && f.pieces[0] != (piece{wildcard: '*'}) {
			count++
		}
	}
	return count
}

// openingForm returns the form of a line's start with which text starts, or nil.
func openingForm(text []byte) *form {
	const longestForm = 1 << 10
	for f := range pasteForms.all(text[:min(len(text), longestForm)]) {
		if f.kind == opensLine && f.start == 0 {
			return f.form
		}
	}
	return nil
}

// sharedColumn returns the column that starts nearly all lines, and what is left of those lines.
func sharedColumn(lines [][]byte) (column, [][]byte, bool) {
	for m := range marks {
		shared, rests, sure, steps, last := column{mark: m}, [][]byte(nil), 0, 0, 0
		for _, line := range lines {
			label, rest, isSure, ok := m.cut(line)
			if !ok || !isSure && m != stamped && m != counted && isProgramsOwn(trimLeft(line), label) {
				continue
			}
			if !isSure && redact.Holds(string(line)) && !redact.Holds(string(rest)) {
				return column{}, nil, false // it would part a secret from what gives it away
			}
			if rests = append(rests, rest); isSure {
				sure++
			}
			if m == counted {
				number, _ := strconv.Atoi(string(label))
				steps, last = steps+min(max(number-last, 0), 1), number
			} else if !slices.Contains(shared.labels, string(label)) {
				shared.labels = append(shared.labels, string(label))
			}
		}
		most := func(count int) bool { return count > 0 && 3*count >= 2*len(lines) }
		nearlyAll := len(rests) >= fewestAlike && 10*len(rests) >= 9*len(lines)
		switch {
		case m == counted && 10*steps < 9*len(rests):
			continue
		case most(sure), m == quoted && quotesBlock(lines), m == counted && nearlyAll && last < 2*len(rests), m == counted && len(lines) == 1 && countsOn(lines[0]):
			shared.sure = true
		case m == stamped && most(len(rests)), nearlyAll && len(shared.labels) <= max(len(rests)/fewestAlike, 1):
		default:
			continue
		}
		return shared, slices.DeleteFunc(rests, isBlank), true
	}
	return column{}, nil, false
}

// quotesBlock reports whether several lines in a row are quoted, and those around them could be a person's.
func quotesBlock(lines [][]byte) bool {
	isQuoted := func(line []byte) bool { return HasPrefix(line, ">") }
	from := max(slices.IndexFunc(lines, isQuoted), 0)
	to := from
	for to < len(lines) && isQuoted(lines[to]) {
		to++
	}
	return to-from > 1 && !slices.ContainsFunc(lines[to:], isQuoted) && countKnown(lines[:from])+countKnown(lines[to:]) == 0
}

// isProgramsOwn reports whether what looks like a label is how a program starts its line.
func isProgramsOwn(line, label []byte) bool {
	var header Record
	return header.takeHeader(line) > 0 || openingForm(line) != nil || len(label) > 0 && LooksLikeError(label)
}

// cut returns line without the prefix, and the label that says whose line it is. A line that lacks a column keeps the rest.
func (p *prefix) cut(line []byte) (text, source []byte, whole bool) {
	for _, c := range p.columns {
		label, rest, ok := c.cut(line)
		if !ok {
			return line, source, false
		}
		if line = rest; c.mark != counted && len(label) > 0 && (source == nil || len(c.labels) > 1) {
			source = label
		}
	}
	for i := 0; i < p.margin && len(line) > 0 && isSpace(line[0]); i++ {
		line = line[1:]
	}
	return line, source, true
}

func (c *column) cut(text []byte) (label, rest []byte, ok bool) {
	label, rest, sure, ok := c.mark.cut(text)
	return label, rest, ok && (c.mark == counted || c.sure && sure || slices.ContainsFunc(c.labels, func(known string) bool { return known == string(label) }))
}
