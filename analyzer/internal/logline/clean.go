package logline

import "bytes"

// clean removes what falls inside the phrases that readers look for: colours,
// and the no-break spaces of text that was copied from a web page.
// spelled also removes the colours that less spells with "ESC", which costs too much to look for in every log.
func clean(text []byte, spelled bool) []byte {
	const noBreakSpace = "\u00a0"
	if bytes.Contains(text, []byte(noBreakSpace)) {
		text = bytes.ReplaceAll(text, []byte(noBreakSpace), []byte(" "))
	}
	// GitHub Actions starts each step's log with a byte order mark.
	const byteOrderMark = "\ufeff"
	if bytes.Contains(text, []byte(byteOrderMark)) {
		text = bytes.ReplaceAll(text, []byte(byteOrderMark), nil)
	}
	// A pager spells the escape byte out.
	if bytes.IndexByte(text, '^') >= 0 && bytes.Contains(text, []byte("^[[")) {
		text = bytes.ReplaceAll(text, []byte("^[["), []byte("\x1b["))
	}
	if spelled {
		text = bytes.ReplaceAll(text, []byte("ESC["), []byte("\x1b["))
	}
	return stripColours(text)
}

const escape = 0x1b

// stripColours removes terminal control sequences in place.
func stripColours(text []byte) []byte {
	kept := bytes.IndexByte(text, escape)
	if kept < 0 {
		return text
	}
	for rest := text[kept:]; len(rest) > 0; {
		if n := sequenceLength(rest); n > 0 {
			rest = rest[n:]
			continue
		}
		plain := 1 + bytes.IndexByte(rest[1:], escape)
		if plain == 0 {
			plain = len(rest)
		}
		kept, rest = kept+copy(text[kept:], rest[:plain]), rest[plain:]
	}
	return text[:kept]
}

// sequenceLength returns the length of the control sequence that starts text, or 0.
func sequenceLength(text []byte) int {
	if HasPrefix(text, "\x1b[") {
		for i := len("\x1b["); i < len(text) && text[i] >= '0' && text[i] <= '~'; i++ {
			if text[i] >= '@' {
				return i + 1
			}
		}
	}
	return 0
}
