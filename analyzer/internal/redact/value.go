package redact

import "strings"

type value struct {
	span
	quoted bool
}

var backslashes = newCharset(`\`)

// readValue reads the quoted text or the bare word at i. A structure has no
// value of its own: its members are judged one by one.
func readValue(s string, i int) value {
	if strings.HasPrefix(s[i:], "[") && !strings.HasPrefix(s[i:], Mask) {
		i++ // Go prints a header as Name:[value].
	}
	if strings.HasPrefix(s[i:], "$'") {
		i++ // A shell's trace quotes so.
	}
	open := backslashes.skip(s, i)
	switch {
	case open == len(s) || strings.IndexByte("{[&", s[i]) >= 0:
		return value{span: span{i, i}}
	case s[open] != '"' && s[open] != '\'':
		return value{span: span{i, bareEnd(s, i)}}
	case open+1 == len(s) || strings.IndexByte(" ,)}]", s[open+1]) >= 0:
		// The quote closes a text that ended in the key.
		return value{span: span{i, i}}
	}
	return value{span{open + 1, quotedEnd(s, open+1, s[open], open-i)}, true}
}

// blockOnOneLine reads a block scalar whose header ends at i, and whose line breaks are escaped or lost.
func blockOnOneLine(s string, i int) value {
	const lineBreak = `\n`
	if !strings.HasPrefix(s[i:], lineBreak+" ") {
		return readValue(s, blanks.skip(s, i))
	}
	start := blanks.skip(s, i+len(lineBreak))
	end := start
	for indent := s[i:start]; end < len(s) && s[end] != '"'; end++ {
		if strings.HasPrefix(s[end:], lineBreak) && !strings.HasPrefix(s[end:], indent) {
			break
		}
		if s[end] == '\\' && end+1 < len(s) {
			end++
		}
	}
	return value{span: span{start, end}}
}

// cookiesEnd passes the further cookies of a header whose first ends at i.
func cookiesEnd(s string, i int) int {
	for strings.HasPrefix(s[i:], "; ") {
		name := dotted.skip(s, i+len("; "))
		if !strings.HasPrefix(s[name:], "=") {
			break
		}
		i = bareEnd(s, name)
	}
	return i
}

// quotedEnd finds the quote that matches one opened behind so many backslashes:
// none in JSON, one in JSON within a string, three a level further in.
func quotedEnd(s string, i int, quote byte, escapes int) int {
	for run := 0; i < len(s); i++ {
		if s[i] == quote && run%(2*escapes+2) == escapes {
			return i - escapes
		}
		run++
		if s[i] != '\\' {
			run = 0
		}
	}
	return len(s)
}

func bareEnd(s string, start int) int {
	end := start
	for end < len(s) && !endsBareValue(s, end) {
		end++
	}
	end = start + len(strings.TrimRight(s[start:end], ",;)]}"))
	if strings.HasSuffix(upTo(s, end, 1)[start:], Mask) {
		end++ // That bracket was the mask's own.
	}
	return end
}

func endsBareValue(s string, i int) bool {
	switch s[i] {
	case ' ', '\t', '"', '\'', '`':
		return true
	case '\\':
		return i+1 == len(s) || strings.IndexByte(`nrtu"'\`, s[i+1]) >= 0
	case ',', ';', '&':
		// Passwords hold these too, so they end a value only before another key.
		next := dotted.skip(s, i+1)
		return strings.HasPrefix(s[i:], ",}") || next > i+1 && next < len(s) && (s[next] == '=' || s[next] == ':' || s[i:next] == "&amp")
	}
	return false
}

var (
	variableChars = newCharset(upperLetters + digitChars + "_")
	nameChars     = newCharset(lowerLetters + digitChars + "-./")
	wordChars     = newCharset(lowerLetters + upperLetters + "-_.(/")
)

// isPlaceholder recognises what stands in for a value: nothing, $NAME, <nil>, ****, or the start of a YAML block.
func isPlaceholder(v string) bool {
	return strings.Trim(v, "*Xx.|>-=") == "" || v == Mask || v == standIn || isBlockHeader(v) ||
		strings.HasPrefix(v, "${") || strings.HasPrefix(v, "$(") || strings.HasPrefix(v, "{{") || strings.HasPrefix(v, "(*") ||
		(v[0] == '$' && variableChars.all(v[1:])) || (v[0] == '<' && wordChars.all(strings.TrimSuffix(v[1:], ">")))
}

// isPath recognises a file or URL, as opposed to base64 that starts with a slash.
func isPath(v string) bool {
	for _, prefix := range []string{"./", "../", "~/", "http://", "https://"} {
		if strings.HasPrefix(v, prefix) {
			return true
		}
	}
	return strings.HasPrefix(v, "/") && (strings.ContainsAny(v, "._-") || !strings.ContainsAny(v, upperLetters))
}

// isObjectName recognises a Kubernetes name of several parts, but not a UUID.
func isObjectName(v string) bool {
	return nameChars.all(v) && strings.ContainsAny(v, "-/") && strings.Trim(v, "0123456789abcdef-") != ""
}

func mixesCasesAndDigits(v string) bool {
	const minLength = 8
	return len(v) >= minLength && !strings.ContainsAny(strings.TrimRight(v, "="), ".=") &&
		strings.ContainsAny(v, lowerLetters) && strings.ContainsAny(v, upperLetters) && strings.ContainsAny(v, digitChars)
}

// isWordy recognises how an error starts: a word, a code in CamelCase, a status, or anything before a colon.
func isWordy(v string) bool {
	const maxStatus, maxWord, maxCode = 3, 20, 48
	if (strings.HasSuffix(v, ":") && len(v) <= maxCode) || (len(v) <= maxStatus && alnum.all(v)) {
		return true
	}
	if !wordChars.all(v) || len(v) > maxCode {
		return false
	}
	// Random letters change case about every other time; words seldom do.
	humps := 0
	for i := 1; i < len(v); i++ {
		if upperAlnum[v[i]] && lowerAlnum[v[i-1]] {
			humps++
		}
	}
	return humps*5 < len(v) && (len(v) <= maxWord || humps > 0 || !letters.all(v))
}
