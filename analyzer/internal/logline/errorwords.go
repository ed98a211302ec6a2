package logline

import (
	"github.com/leadline-ci/leadline/analyzer/internal/sieve"
	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

// errorWords are what makes a line worth keeping as a possible error.
var errorWords = []string{
	"error", "fail", "fatal", "panic", "unable to", "cannot ", "can't ", "could not", "couldn't", "denied", "refused", "timed out",
	"timeout", "forbidden", "unauthorized", "invalid", "not found", "no such ", "exceeded", "exhausted", "unknown flag",
	"unknown command", "no space left", "killed", "not set", "must be set", "unbound variable", "not defined", "undefined",
	"no rule to", "missing ", "not ready", "unhealthy", "not healthy", "back-off", "backoff", "conflict", "out of date",
	"not up to date", "not up-to-date", "unexpected", "unsupported", "not supported", "no longer supported", "too many",
	"insufficient", "curl: (", "giving up", "did not ", "does not exist", "does not have", "requires go", "please run",
	"go.mod needed", "inconsistent", "no required module", "unknown revision", "bad gateway", "service unavailable",
	"not authorized", "exception", "segmentation", "connection reset", "nodes are available", "rate limit", "mismatch",
	"not in gzip", " err: ", "no valid ", "no match for", "misconfiguration", "not enough", "corrupt", "doesn't match",
	"not permitted", "no active", "stopped posting", " is not ", " was not ", " are not ", " must ", "does not ", "doesn't ", "unknown ",
}

var errorFinder = func() *sieve.Table[string] {
	table := new(sieve.Table[string])
	for _, word := range errorWords {
		table.Put(word, word)
	}
	return table
}()

// LooksLikeError reports whether msg uses an error word as a word, rather than
// inside a flag, a path or a name such as github.com/pkg/errors.
func LooksLikeError(msg []byte) bool {
	looks, _ := looksLikeError(msg)
	return looks
}

// looksLikeError also reports whether other digits might change its answer, as in "0 failed".
func looksLikeError(msg []byte) (looks, byDigits bool) {
	text := simd.View(msg)
	if sieve.HasPrefix(text, "no ") {
		return true, false
	}
	for at := range errorFinder.Places(text) {
		for _, word := range errorFinder.At(text[at:]) {
			if !sieve.HasPrefix(text[at:], word) {
				continue
			}
			stands, count := standsAsWord(msg, at, at+len(word))
			if byDigits = byDigits || stands && count != 0; stands && count != '0' {
				return true, byDigits
			}
		}
	}
	return false, byDigits
}

// standsAsWord also returns the digit that counts the word, if a lone one does.
func standsAsWord(msg []byte, start, end int) (stands bool, count byte) {
	if last := msg[end-1]; last == ' ' || last == '(' {
		return true, 0
	}
	// A word may end a CamelCase code, as in VpcLimitExceeded or ImportError.
	if start > 0 && IsLetter(msg[start-1]) && msg[start] >= 'a' {
		return false, 0 // pipefail
	}
	const longestCode = 64
	for earliest := max(start-longestCode, 0); start > earliest && IsLetter(msg[start-1]); {
		start--
	}
	for end < len(msg) && msg[end] >= 'a' && msg[end] <= 'z' {
		end++
	}
	if start > 0 && (msg[start-1] == '-' || msg[start-1] == '/' || msg[start-1] == '_') {
		return msg[start] < 'a' && msg[start-1] == '_', 0 // QUOTA_EXCEEDED
	}
	if start > 1 && msg[start-1] == ' ' && IsDigit(msg[start-2]) && (start == 2 || msg[start-3] == ' ') {
		count = msg[start-2]
	}
	if end+1 >= len(msg) {
		return true, count
	}
	switch next := msg[end]; next {
	case '-', '/', '_':
		return false, count
	case '=':
		return msg[end+1] == '"' && end+2 < len(msg) && msg[end+2] != '"', count // error="…", but not failed=0
	case '.':
		return !IsLetter(msg[end+1]), count
	default:
		// failureThreshold is a field; FailedScheduling is a reason.
		return !IsLetter(next) || msg[start] < 'a', count
	}
}

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// Lower returns text in lower case with every byte in its place, which strings.ToLower does not promise.
func Lower(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if c-'A' < 26 {
			lower[i] = c | 0x20
		}
	}
	return string(lower)
}
