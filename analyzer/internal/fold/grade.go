package fold

import (
	"bytes"
	"hash/crc32"
	"math/bits"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/sieve"
	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

// maxRemembered bounds the errors that a fold knows it has shown. Past it, an error is shown each time.
const maxRemembered = 100_000

// grade is how surely a line is an error. The zero grade is for any other line.
type grade uint8

const (
	// mentioned is for error words in a line that a reader knows as something else.
	mentioned grade = iota + 1
	suspect
	// declared is for a line that calls itself an error.
	declared
)

// These come before the numbers that a template masks though they make another error: "exit status 137", "main.go:12".
var (
	numberedWords   = []string{"status", "code", "errno", "error", "signal", "line"}
	numberedSources = []string{".go", ".py", ".sh", ".c", ".rs", ".js", ".ts", ".java"}
)

// numberSets find the digits, and what stands before a number of its own.
var numberSets = simd.Sets{simd.SetOf(logline.IsDigit), simd.SetOf(func(c byte) bool { return c == ' ' || c == ':' || c == '=' })}

// withNumbers adds those numbers to a key.
func withNumbers(key uint32, msg []byte) uint32 {
	for base := 0; base < len(msg); base += simd.Width - 1 {
		digits, gaps, _, _ := numberSets.Masks(simd.View(msg[base:]))
		// A word or a source file's name comes before the gap, and neither ends in a digit.
		for starts := digits & (gaps << 1) &^ (digits << 2); starts != 0; starts &= starts - 1 {
			key = withNumber(key, msg, base+bits.TrailingZeros64(starts))
		}
	}
	return key
}

func withNumber(key uint32, msg []byte, start int) uint32 {
	const mostDigits = 5
	end := start
	for end < len(msg) && logline.IsDigit(msg[end]) {
		end++
	}
	lead := bytes.TrimRight(msg[:start], " =:")
	whole := end-start <= mostDigits && (end == len(msg) || !isWordByte(msg[end]))
	if whole && endsInAny(lead, numberedWords) || string(msg[len(lead):start]) == ":" && endsInAny(lead, numberedSources) {
		return crc32.Update(key, crc32.IEEETable, msg[len(lead):end])
	}
	return key
}

func endsInAny(text []byte, endings []string) bool {
	for _, ending := range endings {
		if len(text) >= len(ending) && text[len(text)-1]|0x20 == ending[len(ending)-1] && sieve.HasPrefix(simd.View(text[len(text)-len(ending):]), ending) {
			return true
		}
	}
	return false
}

// judge notes whether a record is an error, and which.
func (e *entry) judge(rec *logline.Record, use Use, said logline.Wording, continued bool) {
	switch {
	case said.Template == 0, rec.Pasted && rec.Starts(`{ "`): // a whole dump, of which some word is bound to look like an error
	case use == Erred || rec.Level >= logline.Error || use != Spent && rec.Severity() >= logline.Error:
		e.grade = declared
	case !said.LooksLikeError:
	case use == Spent:
		e.grade = max(e.grade, mentioned)
	default:
		e.grade = suspect
	}
	if continued {
		e.flags |= further
	}
	if e.key = uint32(said.Template >> 32); e.grade >= suspect {
		e.key = withNumbers(e.key, rec.Msg[:min(len(rec.Msg), maxMessage)])
	}
}

// Quotable notes that a record which is Spent holds an error, so that a fold keeps it.
func (b *Builder) Quotable(rec *logline.Record) {
	if b.owners != nil {
		b.owners.at(rec.Seq).grade = suspect
	}
}

// firstErrors lets each distinct error through once, with the lines that continue it.
type firstErrors struct {
	keeps grade
	// seen is what counts as a repeat, and shown what the whole fold has let through.
	seen, shown map[uint32]bool
	// inError means that the last line that continued no other was an error, and passing that it was let through.
	inError, passing bool
}

func (s *firstErrors) passes(e *entry) bool {
	if e.is(blank) {
		return false
	}
	isError := e.grade >= s.keeps
	if !e.is(further) {
		s.inError, s.passing = isError, isError && !s.seen[e.key]
	}
	passes := s.passing || (isError || s.inError && s.keeps < declared) && !s.seen[e.key]
	if passes && len(s.seen) < maxRemembered {
		s.seen[e.key] = true
	}
	if passes && len(s.shown) < maxRemembered {
		s.shown[e.key] = true
	}
	return passes
}
