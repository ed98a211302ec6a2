package redact

import (
	"slices"
	"strings"
)

var (
	encodedDataKeys = []string{"data", "binaryData", "binary_data"}
	plainDataKeys   = []string{"stringData", "string_data"}
	// siblingKeys follow the data in YAML that has lost its line breaks.
	siblingKeys = []string{"apiVersion", "kind", "metadata", "type", "immutable"}
	// goMapTypes stand between a field and its members when Go prints a map.
	goMapTypes = []string{"map[string][]byte", "map[string][]uint8", "map[string]string", "map[string]interface {}", "map[string]any"}
	// separators may stand between two members.
	separators = newCharset(" \t,")
	kindGlue   = newCharset(`\"':= `)
)

// escapedBreak is a line break within a quoted string.
const escapedBreak = `\n`

// dataMembers walks the values of a Secret's data where that lies on one line: in JSON, in YAML, or as Go or Python prints it.
// The kind may come later or not at all, as in a patch, so base64 is masked in any object's data.
type dataMembers struct {
	// at is where the next member starts, or zero outside the data.
	at int
	// searched is how much of the line has been searched for data.
	searched int
	// plain means that every value is secret, and braced that a bracket ends them.
	plain, braced bool
	// indent is that of the first member, in YAML whose line breaks are escaped.
	indent int
	// ofSecret says whether the line speaks of a Secret, once that has been asked.
	asked, ofSecret bool
}

func (m *dataMembers) next(s string, _ int) span {
	for m.at > 0 || m.open(s) {
		v, isMember := m.member(s)
		if m.searched = max(m.searched, m.at); !isMember {
			m.at = 0
		} else if text := v.of(s); !isPlaceholder(text) && (m.plain || isEncoded(text) || isByteList(text)) {
			return v
		}
	}
	return span{}
}

func (m *dataMembers) open(s string) bool {
	for {
		found := strings.Index(s[m.searched:], "ata")
		if found < 0 {
			return false
		}
		m.searched += found + len("ata")
		i := quoteChars.skip(s, m.searched)
		if rest := s[i:]; !strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, " = ") {
			continue
		}
		key := keyBefore(s, m.searched)
		if m.plain = containsFold(plainDataKeys, key); !m.plain && !containsFold(encodedDataKeys, key) {
			continue
		}
		i = blanks.skip(s, blanks.skip(s, i)+1)
		for _, name := range goMapTypes {
			if strings.HasPrefix(s[i:], name) {
				i, m.plain = i+len(name), m.plain || strings.Contains(name, "[]")
			}
		}
		switch m.braced, m.indent = true, 0; {
		case strings.HasPrefix(s[i:], "{"):
			i++
		case strings.HasPrefix(s[i:], "map["):
			i += len("map[")
		default:
			m.braced = false
		}
		if !m.asked {
			m.asked, m.ofSecret = true, printsSecret(s)
		}
		// Without a bracket, "invalid data: reason: words" is more likely an error.
		m.at, m.plain = i, m.plain || m.ofSecret && (m.braced || strings.HasPrefix(s[i:], escapedBreak))
		return true
	}
}

// member reads one key and its value, and moves on.
func (m *dataMembers) member(s string) (v span, isMember bool) {
	i, broken := separators.skip(s, m.at), false
	for backslashes.at(s, i) && strings.HasPrefix(s[backslashes.skip(s, i):], "n") {
		margin := backslashes.skip(s, i) + 1
		i, broken = blanks.skip(s, margin), true
		if m.indent == 0 {
			m.indent = i - margin
		}
		if !m.braced && (i == margin || i-margin < m.indent) {
			return span{}, false
		}
	}
	keyStart := quoteChars.skip(s, i)
	key := s[keyStart:dotted.skip(upTo(s, keyStart, maxKey), keyStart)]
	i = blanks.skip(s, quoteChars.skip(s, keyStart+len(key)))
	if key == "" || i == len(s) || s[i] != ':' && s[i] != '=' || !m.braced && !broken && slices.Contains(siblingKeys, key) {
		return span{}, false
	}
	i = blanks.skip(s, i+1)
	if strings.HasPrefix(s[i:], "[") && !strings.HasPrefix(s[i:], Mask) {
		m.at = byteListEnd(s, i)
		return span{i, m.at}, true
	}
	read := readValue(s, i)
	switch {
	case read.quoted:
		m.at = read.end + min(read.start-i, len(s)-read.end)
		return read.span, true
	case isBlockHeader(read.of(s)):
		read = blockOnOneLine(s, read.end)
	case broken && !m.braced:
		line, _, _ := strings.Cut(s[i:], `\`)
		line, _, _ = strings.Cut(line, `"`)
		read.end = i + len(line)
	case !strings.HasPrefix(s[i:], Mask):
		if end := strings.IndexAny(read.of(s), "]}"); end >= 0 {
			read.end = read.start + end
		}
	}
	m.at = max(read.end, i)
	if !read.found() {
		m.at = quoteChars.skip(s, i)
	}
	return read.span, true
}

var byteListChars = newCharset(digitChars + "abcdefx, ")

// byteListEnd passes [112 97] and []byte{0x70, 0x61}, whole or cut off.
func byteListEnd(s string, i int) int {
	start := i + 1
	for _, opener := range []string{"[]byte{", "[]uint8{"} {
		if strings.HasPrefix(s[i:], opener) {
			start = i + len(opener)
		}
	}
	end := byteListChars.skip(s, start)
	if strings.HasPrefix(s[end:], "]") || strings.HasPrefix(s[end:], "}") {
		end++
	}
	return end
}

func isByteList(v string) bool {
	const fewBytes = len("[112 97 115 115]")
	return strings.HasPrefix(v, "[") && len(v) >= fewBytes
}

// printsSecret recognises a line that holds a Secret object, or a patch for one.
func printsSecret(s string) bool {
	for i := 0; ; {
		found := strings.Index(s[i:], "Secret")
		if found < 0 {
			return strings.Contains(s, "patch secret")
		}
		lead := s[:i+found]
		i += found + len("Secret")
		if !letters.at(s, i) && (strings.HasSuffix(lead, "v1.") || strings.HasSuffix(lead, "&") || hasSuffixFold(lead[:kindGlue.skipBack(lead, len(lead))], "kind")) {
			return true
		}
	}
}

// patchedData finds the secret in {"op":"add","path":"/data/cloud","value":"secret"}.
func patchedData(s string, anchor span) span {
	plain := strings.HasSuffix(s[:anchor.start], "/string")
	keyEnd := dotted.skip(upTo(s, anchor.end, maxKey), anchor.end)
	if !plain && !strings.HasSuffix(s[:anchor.start], "/") || !quoteChars.at(s, keyEnd) {
		return span{}
	}
	start, _, found := skipSeparator(s, keyEnd, false)
	if !found {
		return span{}
	}
	if v := readValue(s, start); isEncoded(v.of(s)) || plain && !isPlaceholder(v.of(s)) {
		return v.span
	}
	return span{}
}
