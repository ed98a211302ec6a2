package fold

import (
	"bytes"
	"strings"
	"time"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// onlyTimeDiffers reports whether two texts are the same but for their durations and times of day.
func onlyTimeDiffers(a, b []byte) bool {
	var roomA, roomB [64]byte
	for !bytes.Equal(a, b) {
		if len(a) == 0 || len(b) == 0 {
			return false
		}
		wordA, restA := logline.Field(a)
		wordB, restB := logline.Field(b)
		if !bytes.Equal(wordA, wordB) && !bytes.Equal(withoutTime(roomA[:0], wordA, restA), withoutTime(roomB[:0], wordB, restB)) {
			return false
		}
		a, b = restA, restB
	}
	return true
}

// withoutTime appends the rest of a word to kept. The first of the words after it may be a time's unit.
func withoutTime(kept, word, rest []byte) []byte {
	for i := 0; i < len(word); i++ {
		if logline.IsDigit(word[i]) {
			if n := timeAt(word, i, rest); n > 0 {
				i += n - 1
				continue
			}
		}
		kept = append(kept, word[i])
	}
	return kept
}

// timeAt returns the length of a time such as "10:15:02.4", "1m2.5s" or the number of "3 seconds" at the digit word[i], or 0.
func timeAt(word []byte, i int, rest []byte) int {
	if _, n := logline.ParseClock(word[i:]); n > 0 {
		return n
	}
	if i > 0 && logline.IsDigit(word[i-1]) || i > 1 && word[i-1] == '.' && logline.IsDigit(word[i-2]) {
		return 0
	}
	number := skipAny(word, i, "")
	if number == len(word) {
		if startsWithUnit(rest) {
			return number - i
		}
		return 0
	}
	end := skipAny(word, number, "nuµmsh")
	duration := bytes.TrimRight(word[i:end], ".")
	if end = i + len(duration); end <= number || i > 0 && isWordByte(word[i-1]) || end < len(word) && isWordByte(word[end]) {
		return 0
	}
	if _, err := time.ParseDuration(string(duration)); err != nil {
		return 0
	}
	return len(duration)
}

// skipAny passes digits, points and the given letters.
func skipAny(word []byte, i int, letters string) int {
	for i < len(word) && (logline.IsDigit(word[i]) || word[i] == '.' || strings.IndexByte(letters, word[i]) >= 0) {
		i++
	}
	return i
}

func startsWithUnit(text []byte) bool {
	end := 0
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	switch string(text[:end]) {
	case "ms", "millisecond", "milliseconds", "sec", "secs", "second", "seconds", "min", "mins", "minute", "minutes":
		return true
	}
	return false
}

func isWordByte(c byte) bool { return logline.IsDigit(c) || logline.IsLetter(c) || c == '_' }
