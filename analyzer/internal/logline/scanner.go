package logline

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxRecord is the longest record. A longer line is read in pieces of this size.
const MaxRecord = 128 << 10

// Decode returns r as UTF-8, if a byte order mark says that it is something else.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Scanner reads the records of a log, in constant memory.
type Scanner struct {
	input  lineReader
	record Record
	// rest is what remains of the current line. It lies in joined if the line outgrew the input's buffer.
	rest, joined []byte
	inLine       bool
	// partial means that the current line goes on beyond rest.
	partial bool
	seq     int
	// unbroken is how much of rest is known to hold no break.
	unbroken int
	// partEnd ends a part of a line: a progress bar redraws itself after a bare carriage return.
	// It changes places with the newline in a file whose lines end in carriage returns alone.
	partEnd byte
	prefix  prefix
	// recurrence is nil unless the prefix comes again within a line, and prefixed means that rest may start with it.
	recurrence *recurrence
	prefixed   bool
	// spelled means that a pager has spelled the colours out.
	spelled bool
	// bare means that the lines from the second on have no prefix, and end in newlines.
	bare bool
	cuts cuts
	// memos serve until record outgrown.
	memos    memos
	outgrown int
}

// NewScanner reads r, which holds UTF-8.
func NewScanner(r io.Reader) *Scanner {
	return &Scanner{input: lineReader{source: r}}
}

// Lend lets the caller hold each record's Msg until release is called. That spares it the copying of those that it soon forgets.
func (s *Scanner) Lend(release func()) { s.input.release, s.record.Lent = release, true }

func (s *Scanner) countLine() {
	s.record.Line, s.record.Part, s.record.Pasted = s.record.Line+1, 0, false
}

// startsPaste begins a usual line, and reports whether it is really many.
func (s *Scanner) startsPaste(line []byte) bool {
	if s.countLine(); !looksPasted(line) {
		return false
	}
	s.startLine(line, false)
	return true
}

// NextUnparsed is Next for a caller that needs only the record's place, its Prefix and its Text.
// It must not start a line that Next has found ahead, so a caller keeps to one of the two.
func (s *Scanner) NextUnparsed() *Record {
	if s.bare && !s.inLine {
		if text, _ := s.input.nextUsual(); text != nil {
			if s.startsPaste(text) {
				text = s.nextPart()
			}
			return s.emit(text)
		}
	}
	return s.nextOfAny()
}

// SkipLines is NextUnparsed n times over, for records that are each known to end a line.
func (s *Scanner) SkipLines(n int) {
	for range n {
		// A line that may be a paste must take its turn among the cuts.
		if !s.inLine && s.input.skip(shortestPaste) {
			s.countLine()
			s.seq++
		} else {
			s.NextUnparsed()
		}
	}
}

// nextOfAny makes no use of what most lines are like.
func (s *Scanner) nextOfAny() *Record {
	if !s.inLine {
		if s.partEnd == 0 {
			s.survey()
		}
		if s.input.done() {
			return nil
		}
		s.record.Line++
		s.startLine(s.input.next())
		s.bare = s.prefix.isEmpty() && !s.spelled && s.input.end == '\n'
	}
	return s.emit(s.nextPart())
}

func (s *Scanner) emit(text []byte) *Record {
	s.record.Seq, s.record.Text = s.seq, text
	s.seq++
	return &s.record
}

func (s *Scanner) nextPart() []byte {
	s.record.Part++
	for s.partial && len(s.rest) < MaxRecord {
		var more []byte
		s.input.reclaim()
		s.joined = append(s.joined[:0], s.rest...)
		more, s.partial = s.input.next()
		s.joined = append(s.joined, more...)
		s.rest, s.unbroken = clean(s.joined, s.spelled), 0
	}
	if s.record.Prefix = nil; s.prefixed {
		s.takePrefix()
	}
	text := s.rest[:min(len(s.rest), MaxRecord)]
	if end := bytes.IndexByte(text[s.unbroken:], s.partEnd); end >= 0 {
		text = text[:s.unbroken+end]
	}
	beyond := len(s.rest) - len(text)
	joined := s.record.Pasted
	if s.recurrence != nil {
		joined = looksPasted(text)
		s.record.Pasted = joined || !s.recurrence.indented
	}
	if joined {
		text = text[:s.cuts.next(text)]
	}
	if s.rest = s.rest[len(text):]; joined {
		s.rest, text = trimLeft(s.rest), trimRight(text)
	}
	if s.prefixed = len(s.rest) > 0 && s.rest[0] == s.partEnd; s.prefixed {
		if s.rest = s.rest[1:]; joined {
			s.rest = trimLeft(s.rest)
		}
	}
	s.inLine, s.unbroken = s.partial || len(s.rest) > 0, max(len(s.rest)-beyond, 0)
	return text
}

func (s *Scanner) takePrefix() {
	if s.prefix.isEmpty() {
		return
	}
	text, source, whole := s.prefix.cut(s.rest)
	length := len(s.rest) - len(text)
	s.record.Unquoted = s.prefix.quotes() && length == 0 && s.record.Part == 0 && len(text) > 0 && !isSpace(text[0]) && countKnown([][]byte{text}) == 0
	if whole && s.recurrence != nil {
		// After an empty line, the prefix's own last space is the one before the next.
		from := len(trimRight(s.rest[:length]))
		if end := s.recurrence.next(s.rest[from:min(len(s.rest), MaxRecord)]); end >= 0 {
			s.rest[from+end], length = s.partEnd, min(length, from+end)
		}
	}
	s.record.Prefix, s.rest, s.unbroken = s.rest[:length], s.rest[length:], 0
	if source != nil {
		s.record.Label = append(s.record.Label[:0], source...)
	}
}

// survey looks at the start of the input for what all its lines have in common.
func (s *Scanner) survey() {
	sample := bytes.TrimRight(s.input.ahead(), "\r\n ")
	s.input.end, s.partEnd = '\n', '\r'
	s.spelled = bytes.Contains(sample, []byte("ESC[")) || bytes.Contains(sample, []byte("^[["))
	const longestAverage = 1 << 10
	if bytes.IndexByte(sample, '\n') < 0 && bytes.Count(sample, []byte("\r")) > len(sample)/longestAverage {
		s.input.end, s.partEnd = '\r', '\n'
	}
	if s.prefix = findPrefix(sample, s.input.end); bytes.IndexByte(sample, s.input.end) < 0 {
		s.recurrence = findRecurrence(&s.prefix, cleanSample(sample))
	}
}

// Prefixed reports whether the lines have a prefix, or end in bare carriage returns. If not, Rest gives the input as it is.
func (s *Scanner) Prefixed() bool {
	if s.partEnd == 0 {
		s.survey()
	}
	return len(s.prefix.columns) > 0 || s.partEnd != '\r' || s.spelled
}

// Rest returns what no record has been read from.
func (s *Scanner) Rest() io.Reader { return &s.input }

// Err returns the error that ended the input early, if any.
func (s *Scanner) Err() error {
	if errors.Is(s.input.err, io.EOF) {
		return nil
	}
	return s.input.err
}

func (s *Scanner) startLine(line []byte, partial bool) {
	s.record.Part, s.partial = -1, partial
	s.rest, s.prefixed = clean(line, s.spelled), true
	text, _, _ := s.prefix.cut(s.rest)
	s.record.Pasted = looksPasted(text) || s.record.Line == 1 && s.input.err != nil && len(bytes.TrimSpace(s.input.buffer[s.input.from:])) == 0
}

// Parse returns the record for a line that was cut from another file, such as JUnit XML.
func Parse(seq, line int, text string) *Record {
	record := &Record{Seq: seq, Line: line}
	// Go's XML writer turns the escape byte of a colour code into U+FFFD.
	record.parse(clean(bytes.ReplaceAll([]byte(text), []byte("\uFFFD["), []byte("\x1b[")), false))
	return record
}

// With returns a copy of the record that has another text.
func (r *Record) With(text string) *Record {
	other := *r
	other.parse([]byte(text))
	return &other
}
