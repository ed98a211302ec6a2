package logline

import (
	"bytes"
	"slices"
	"strconv"
)

// recurrence finds a prefix again in text that has lost its newlines, where it shows exactly where each line began.
type recurrence struct {
	*prefix
	// number is the last line's, if lines are counted.
	number int
	// words are those before the last line's time stamp, if lines have such a column.
	words []byte
	// indented means that the lines kept their indentation, and so are as good as those of a clean log.
	indented bool
}

// next returns the place of the space before the next prefix in text, which starts behind one, or -1.
func (r *recurrence) next(text []byte) int {
	for _, word := Field(text); len(word) > 0; _, word = Field(word) {
		if r.starts(word) {
			return len(text) - len(word) - 1
		}
	}
	return -1
}

// starts asks more than prefix.cut does, since any word may be tried.
func (r *recurrence) starts(text []byte) bool {
	number, words := r.number, r.words
	for _, c := range r.columns {
		if c.mark == tabbed && !bytes.Equal(firstWord(text), firstWord([]byte(c.labels[0]))) || c.mark == quoted && string(firstWord(text)) != ">" {
			return false
		}
		label, rest, ok := c.cut(text)
		switch {
		case !ok:
			return false
		case c.mark == counted:
			if number++; string(label) != strconv.Itoa(number) {
				return false
			}
		case c.mark == tabbed:
			// The label may also be the last line's own word, just before the real prefix.
			if words = text[:len(text)-len(rest)]; len(r.words) > 0 && len(words) > len(r.words) && bytes.HasSuffix(words, r.words) {
				return false
			}
		case c.mark == barred && !slices.ContainsFunc(c.labels, func(known string) bool { return alike(label, known) }):
			return false // a shell's pipe
		}
		text = rest
	}
	r.number, r.words = number, bytes.Clone(words)
	return true
}

func firstWord(text []byte) []byte {
	word, _ := Field(trimLeft(text))
	return word
}

// alike reports whether two labels are equal, or numbered in the same way, as web-1 and db-1 are.
func alike(label []byte, known string) bool {
	tail := bytes.LastIndexAny(label, "-_")
	return string(label) == known || tail > 0 && IsDigit(label[len(label)-1]) && bytes.HasSuffix([]byte(known), label[tail:])
}

// findRecurrence returns nil unless the prefix of a text's one line comes again.
func findRecurrence(p *prefix, line []byte) *recurrence {
	if len(p.columns) == 0 {
		return nil
	}
	start, labelled, rest := recurrence{prefix: p}, false, line
	for _, c := range p.columns {
		label, after, _ := c.cut(rest)
		if rest = after; c.mark == counted {
			start.number, _ = strconv.Atoi(string(label))
		} else {
			labelled = labelled || len(label) > 0
		}
	}
	// One more ">" or number may be the text's own, and so may a few in a long text.
	const longestLine = 2 << 10
	wanted := 1 + len(line)/longestLine
	if !labelled {
		wanted++
	}
	for trial := start; wanted > 0; wanted-- {
		at := trial.next(rest)
		if at < 0 {
			return nil
		}
		rest, _, _ = p.cut(rest[at+1:])
	}
	start.indented = bytes.Contains(line, []byte("  "))
	return &start
}

// countsOn reports whether a line that starts with a number has the next few numbers in it, as words.
func countsOn(line []byte) bool {
	return findRecurrence(&prefix{columns: []column{{mark: counted}}}, line) != nil
}
