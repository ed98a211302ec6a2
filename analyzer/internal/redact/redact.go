// Package redact makes a job's text fit to store and show: valid UTF-8, on one
// line, with no control codes and no secrets.
package redact

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Mask stands in for a secret.
const Mask = "[REDACTED]"

// maxPasses bounds the work on text made so that each removal uncovers another.
const maxPasses = 8

// Go's XML writer turns ESC into U+FFFD and leaves the rest of a colour code.
var mangledColour = regexp.MustCompile(`\x{FFFD}\[[0-9;]*[mK]`)

// Text removes control codes, repairs UTF-8 and masks secrets. Tabs are kept,
// and a line break within s becomes a space. Clean text costs no allocation.
func Text(s string) string {
	if strings.Contains(s, "\n") {
		s = Multiline(s)
	}
	return clean(s, nil)
}

func clean(s string, known *Known) string {
	for range maxPasses {
		next := maskSecrets(printable(s), known)
		if next == s {
			break
		}
		s = next
	}
	return s
}

// Holds says whether there is a secret in s, which may be any part of a line.
func Holds(s string) bool { return maskSecrets(s, nil) != s }

// Multiline is Text for each line of s, read in order. It keeps the line breaks.
func Multiline(s string) string {
	var secrets Lines
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = secrets.Text(line)
	}
	return strings.Join(lines, "\n")
}

// Quote is Text, trimmed and cut to report.MaxQuote characters. It cuts last,
// since half a secret is not recognised.
func Quote(s string) string {
	s = strings.TrimSpace(Text(s))
	characters := 0
	for i := range s {
		if characters == report.MaxQuote {
			// The copy lets go of a line that may be megabytes long.
			return strings.Clone(strings.TrimSpace(s[:i]))
		}
		characters++
	}
	return s
}

func printable(s string) string {
	if isPrintable(s) {
		return s
	}
	s = strings.ToValidUTF8(strings.TrimRight(s, "\r\n"), string(utf8.RuneError))
	if strings.Contains(s, "\x1b") {
		s = ansi.Strip(s)
	}
	s = strings.ReplaceAll(strings.Map(printableRune, s), standIn, Mask)
	if strings.Contains(s, "\uFFFD[") {
		s = mangledColour.ReplaceAllLiteralString(s, "")
	}
	return s
}

var plainASCII = simd.SetOf(func(c byte) bool { return c >= ' ' && c <= '~' || c == '\t' })

func isPlainASCII(s string) bool { return plainASCII.Skip(s) == len(s) }

func isPrintable(s string) bool {
	for i := plainASCII.Skip(s); i < len(s); i += plainASCII.Skip(s[i:]) {
		r, size := utf8.DecodeRuneInString(s[i:])
		if r == utf8.RuneError || printableRune(r) != r || s[i:i+size] == standIn {
			return false
		}
		i += size
	}
	return true
}

func printableRune(r rune) rune {
	switch r {
	case '\t':
		return r
	case '\n', '\r', '\u2028', '\u2029':
		return ' '
	case '\u200b', '\u2060', '\ufeff':
		return -1 // Invisible, and able to split a secret in two.
	}
	if unicode.IsControl(r) || (r >= utf8.RuneSelf && unicode.Is(unicode.Bidi_Control, r)) {
		return -1
	}
	return r
}
