package format

import (
	"bytes"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

// These spare every reader the conversion of its literals.

func has(text []byte, part string) bool { return strings.Contains(simd.View(text), part) }

func starts(text []byte, prefix string) bool { return logline.HasPrefix(text, prefix) }

func startsAny(text []byte, prefixes []string) bool {
	for _, prefix := range prefixes {
		if len(text) > 1 && text[1] == prefix[1] && starts(text, prefix) {
			return true
		}
	}
	return false
}

func ends(text []byte, suffix string) bool { return logline.HasSuffix(text, suffix) }

func cut(text []byte, separator string) (before, after []byte, found bool) {
	if at := strings.Index(simd.View(text), separator); at >= 0 {
		return text[:at], text[at+len(separator):], true
	}
	return text, nil, false
}

// between returns the text after the first opening and before the next closing, or nil.
func between(text []byte, opening, closing string) []byte {
	_, rest, _ := cut(text, opening)
	inside, _, found := cut(rest, closing)
	if !found {
		return nil
	}
	return inside
}

// quoted returns the first quoted word, whether or not its quotes are escaped.
func quoted(text []byte) []byte { return bytes.TrimSuffix(between(text, `"`, `"`), []byte(`\`)) }

func firstField(text []byte) []byte {
	field, _ := logline.Field(text)
	return field
}

func baseName(path []byte) []byte { return path[bytes.LastIndexByte(path, '/')+1:] }

// leadingNumber reads the digits that start text.
func leadingNumber(text []byte) (n int, rest []byte) {
	const longest = 9
	i := 0
	for ; i < len(text) && i < longest && logline.IsDigit(text[i]); i++ {
		n = n*10 + int(text[i]-'0')
	}
	return n, text[i:]
}

// sourcePosition reports how many numbers follow a file name in a word such as "pkg/a.go:12:3:".
func sourcePosition(word []byte) (numbers int) {
	_, rest, found := cut(word, ".go:")
	for found && len(rest) > 0 && logline.IsDigit(rest[0]) {
		numbers++
		_, rest, found = cut(rest, ":")
	}
	return numbers
}
