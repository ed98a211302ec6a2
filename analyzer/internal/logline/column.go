package logline

import "bytes"

// A mark is what sets a column off from the text after it.
type mark uint8

// The marks, in the order in which they are tried.
const (
	quoted    mark = iota // "> "
	counted               // "    17\t", "17:"
	barred                // "runner-1  | "
	bracketed             // "[pod/web/app] "
	stamped               // "09:14:52 ", which counts only before another column
	tabbed                // "e2e\tRun tests\t", which ends at a time stamp
	colon                 // "build-log.txt:", "host: "
	spaced                // "web-5d9c "
	marks
)

// longestLabel holds a pod's name with its container's, or a job's with its step's.
const longestLabel = 200

// cut takes a column from the start of text. sure means that the mark sets it off on a line alone,
// where the others could be the program's own words.
func (m mark) cut(text []byte) (label, rest []byte, sure, ok bool) {
	start := trimLeft(text)
	if len(start) == 0 {
		return nil, nil, false, false
	}
	switch word, after := Field(start); m {
	case quoted:
		return nil, afterGap(start[1:]), true, start[0] == '>' && len(text)-len(start) < len("    ")
	case counted:
		end := skipDigits(start, 0)
		if rest = start[end:]; end == 0 || end > len("15000000") || fits(start, "00:00:00") && !fits(start, "00:00:00:00") {
			break
		}
		sure = HasPrefix(rest, "\t") || len(text)-len(start) > 1 && len(text)-len(rest) >= len("     1")
		return start[:end], rest[min(len(rest), 1):], sure, len(rest) == 0 || isSpace(rest[0]) || rest[0] == ':'
	case barred:
		if bar := barAt(start); bar > 0 {
			return nil, afterGap(start[bar:]), false, true
		}
		bar := barAt(after)
		return word, afterGap(after[bar:]), true, bar > 0 && len(word) > 1 && isLabel(word)
	case bracketed:
		label = bytes.TrimSuffix(word[1:], []byte("]"))
		return label, afterGap(start[len(word):]), bytes.Count(label, []byte("/")) > 1, word[0] == '[' && len(label) == len(word)-2 && isLabel(label)
	case stamped:
		n := stampColumn(start)
		return nil, afterGap(start[n:]), false, n > 0
	case tabbed:
		return cutAtStamp(start)
	case colon:
		label, rest, ok = bytes.Cut(word, []byte(":"))
		return label, afterGap(start[min(len(label)+1, len(start)):]), false, ok && isLabel(label) && !HasPrefix(rest, "//")
	case spaced:
		return word, afterGap(start[len(word):]), false, isLabel(word)
	}
	return nil, nil, false, false
}

func afterGap(text []byte) []byte {
	if len(text) > 0 && isSpace(text[0]) {
		return text[1:]
	}
	return text
}

// barAt returns the length of the bar that is text's first field, or 0.
func barAt(text []byte) int {
	if word, _ := Field(text); string(word) == "|" || string(word) == "│" {
		return len(word)
	}
	return 0
}

// isLabel reports whether a word could name a pod, a host, a service or a file.
func isLabel(word []byte) bool {
	for _, c := range word {
		if byteClass[c]&(letterByte|digitByte|linkByte) == 0 && c != '/' && c != '_' {
			return false
		}
	}
	return len(word) > 0 && len(word) <= longestLabel && word[len(word)-1] != ':' && bytes.ContainsFunc(word, func(r rune) bool { return r < 0x80 && IsLetter(byte(r)) })
}

func stampColumn(text []byte) int {
	if _, n := stamp(text); n > 0 && (n == len(text) || isSpace(text[n])) {
		return n
	}
	if _, n := stamp(text[1:]); text[0] == '[' && n > 0 && HasPrefix(text[1+n:], "]") {
		return n + len("[]")
	}
	if len(text) < len("Jan 2 15:04:05") || text[3] != ' ' {
		return 0
	}
	_, n := syslogStamp(text)
	return n
}

// cutAtStamp takes the words before a time stamp with a date. Their tabs may have become spaces, so the first word is the label if there is none.
func cutAtStamp(text []byte) (label, rest []byte, sure, ok bool) {
	var word []byte
	for rest = text; len(rest) > 0 && len(text)-len(rest) < longestLabel; word, rest = Field(rest) {
		if stampColumn(rest) > 0 || startsHeader(rest) {
			break
		}
	}
	if word == nil || !fits(rest, "0000-00-00T") || stampColumn(rest) == 0 {
		return nil, nil, false, false
	}
	words := text[:len(text)-len(rest)]
	label, _, sure = bytes.Cut(words, []byte("\t"))
	if !sure {
		label, _ = Field(words)
	}
	return label, rest, sure || !leadsToTime(word) && isLabel(label) && !bytes.ContainsAny(words, `:"=`), true
}
