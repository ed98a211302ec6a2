package lenses

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// This file shapes plain text, and knows nothing of reports.

// plainPrefix counts the bytes from space to tilde that start text. It takes eight at a time, as a whole log passes through it.
func plainPrefix(text []byte) int {
	const ones = 0x0101010101010101
	n := 0
	for ; n <= len(text)-8; n += 8 {
		// A byte below the space sets its top bit in the difference, and one above the tilde in either.
		if word := binary.LittleEndian.Uint64(text[n : n+8]); ((word-ones*' ')|(word+ones))&(ones*0x80) != 0 {
			break
		}
	}
	for uint(n) < uint(len(text)) && text[n]-' ' <= '~'-' ' {
		n++
	}
	return n
}

func isPlain(text string) bool { return plainPrefix([]byte(text)) == len(text) }

// printable drops what could move a cursor or reorder text. It keeps tabs.
func printable(text string) string {
	if isPrintable([]byte(text)) {
		return text
	}
	return strings.Map(printableRune, text)
}

func isPrintable(text []byte) bool {
	for text = text[plainPrefix(text):]; len(text) > 0; text = text[plainPrefix(text):] {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError || printableRune(r) != r {
			return false
		}
		text = text[size:]
	}
	return true
}

func printableRune(r rune) rune {
	switch {
	case r == '\t':
		return r
	case r == '\n' || r == '\r':
		return ' '
	case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
		return -1
	}
	return r
}

// oneLine is printable text with single spaces between its words.
func oneLine(text string) string {
	if isPlain(text) && !strings.Contains(text, "  ") {
		return strings.TrimSpace(text)
	}
	return strings.Join(strings.Fields(printable(text)), " ")
}

// joined joins the parts that are not empty.
func joined(separator string, parts ...string) string {
	filled := make([]string, 0, 4)
	for _, part := range parts {
		if part != "" {
			filled = append(filled, part)
		}
	}
	return strings.Join(filled, separator)
}

// lazyRegexp compiles its pattern on first use, so that a command pays only for the views that it shows.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func firstOf[T any](items []T, limit int) []T {
	return items[:min(len(items), limit)]
}

// someOf names the first few items, and counts the rest.
func someOf(items []string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
}

func digits(n int) int {
	count := 1
	for ; n >= 10; n /= 10 {
		count++
	}
	return count
}

func times(n int) string {
	if n < 2 {
		return ""
	}
	return fmt.Sprintf(" (×%d)", n)
}

// prefixed is prefix + text, or nothing if there is no text.
func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// inParentheses is nothing if there is no text.
func inParentheses(text string) string {
	if text == "" {
		return ""
	}
	return "(" + text + ")"
}

func each[T any](items []T, word func(T) string) []string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return words
}
