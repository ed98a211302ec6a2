package redact

import "strings"

const (
	pemDashes = "-----"
	pemBegin  = pemDashes + "BEGIN "
	pemEnd    = pemDashes + "END "
	// minKeyLine is shorter than a full line of PEM, and longer than a word.
	minKeyLine = 32
)

// keyBody returns where the key starts, if the label at i is a private key's.
func keyBody(s string, i int) (int, bool) {
	const maxLabel = 40
	label, _, closed := strings.Cut(upTo(s, i, maxLabel)[i:], pemDashes)
	return i + len(label) + len(pemDashes), closed && strings.Contains(label, "PRIVATE KEY")
}

// privateKey finds a PEM key that lies on one line, whole or cut off.
func privateKey(s string, anchor span) span {
	start, isKey := keyBody(s, anchor.end)
	if !isKey {
		return span{}
	}
	body, _, _ := strings.Cut(s[start:], pemDashes)
	if strings.HasPrefix(s[start+len(body):], pemEnd) && body != Mask {
		return span{start, start + len(body)}
	}
	end := 0
	for run := nextKeyLine(body, 0); run.end > 0; run = nextKeyLine(body, end) {
		end = run.end
	}
	return span{start, start + end}
}

func nextKeyLine(s string, from int) span {
	for start := from; start < len(s); start++ {
		end := base64Chars.skip(s, start)
		if end-start >= minKeyLine {
			return span{start, end}
		}
		start = end
	}
	return span{}
}
