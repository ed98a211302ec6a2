package redact

import (
	"math/bits"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

// A charset is a set of bytes.
type charset [256]bool

const (
	lowerLetters = "abcdefghijklmnopqrstuvwxyz"
	upperLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digitChars   = "0123456789"
	alnumChars   = lowerLetters + upperLetters + digitChars
)

var (
	letters      = newCharset(lowerLetters + upperLetters)
	smallLetters = newCharset(lowerLetters)
	digits       = newCharset(digitChars)
	alnum        = newCharset(alnumChars)
	lowerAlnum   = newCharset(lowerLetters + digitChars)
	upperAlnum   = newCharset(upperLetters + digitChars)
	base64Chars  = newCharset(alnumChars + "+/=")
	urlSafe      = newCharset(alnumChars + "_-")
	dotted       = newCharset(alnumChars + "_-.")
	blanks       = newCharset(" \t")
)

func newCharset(members string) *charset {
	var set charset
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

// skip returns the place of the first byte, at or after i, that is not in the set.
func (set *charset) skip(s string, i int) int {
	for i < len(s) && set[s[i]] {
		i++
	}
	return i
}

// skipBack returns where the run of members that ends before i starts.
func (set *charset) skipBack(s string, i int) int {
	for i > 0 && set[s[i-1]] {
		i--
	}
	return i
}

func (set *charset) trimEnd(s string) string { return s[:set.skipBack(s, len(s))] }

func (set *charset) all(s string) bool { return set.skip(s, 0) == len(s) }

// at says whether s has a member at i, which may lie outside s.
func (set *charset) at(s string, i int) bool { return i >= 0 && i < len(s) && set[s[i]] }

// before returns at most n bytes that end at i.
func before(s string, i, n int) string { return s[max(0, i-n):i] }

// upTo cuts s off n bytes after i, keeping its indexes.
func upTo(s string, i, n int) string { return s[:min(len(s), i+n)] }

func hasSuffixFold(s, suffix string) bool {
	return strings.EqualFold(before(s, len(s), len(suffix)), suffix)
}

var (
	blankSet = simd.Sets{simd.SetOf(func(c byte) bool { return blanks[c] })}
	colonSet = simd.Sets{simd.SetOf(func(c byte) bool { return c == ':' })}
)

// lastIn returns the place of the last byte that is in the first of the sets, or -1.
func lastIn(s string, sets *simd.Sets) int {
	for end := len(s); end > 0; end -= simd.Width {
		start := max(end-simd.Width, 0)
		if found, _, _, _ := sets.Masks(s[start:end]); found != 0 {
			return start + bits.Len64(found) - 1
		}
	}
	return -1
}
