package logline

import (
	"bufio"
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
	input  *bufio.Reader
	err    error
	record Record
	// rest is what remains of the current line. It lies in joined if the line outgrew the input's buffer.
	rest, joined []byte
	inLine       bool
	// partial means that the current line goes on beyond rest.
	partial bool
	seq     int
	// unbroken is how much of rest is known to hold no carriage return.
	unbroken int
}

// NewScanner reads r, which holds UTF-8.
func NewScanner(r io.Reader) *Scanner {
	return &Scanner{input: bufio.NewReaderSize(r, 2*MaxRecord)}
}

// Next returns the next record, or nil at the end of the input or on an error.
func (s *Scanner) Next() *Record {
	if !s.inLine && !s.startLine() {
		return nil
	}
	s.record.Part++
	for s.partial && len(s.rest) < MaxRecord {
		s.joined = append(s.joined[:0], s.rest...)
		s.joined = append(s.joined, s.readChunk()...)
		s.rest, s.unbroken = clean(s.joined), 0
	}
	// A progress bar redraws itself after a bare carriage return.
	text := s.rest[:min(len(s.rest), MaxRecord)]
	if cr := bytes.IndexByte(text[s.unbroken:], '\r'); cr >= 0 {
		text = text[:s.unbroken+cr]
	}
	beyond := len(s.rest) - len(text)
	if s.record.Pasted {
		text = text[:pastedLineEnd(text)]
	}
	if s.rest = s.rest[len(text):]; hasPrefix(s.rest, "\r") {
		s.rest = s.rest[1:]
	}
	if s.record.Pasted {
		s.rest = trimLeft(s.rest)
		text = trimRight(text)
	}
	s.inLine, s.unbroken = s.partial || len(s.rest) > 0, max(len(s.rest)-beyond, 0)
	s.record.Seq = s.seq
	s.seq++
	s.record.parse(text)
	return &s.record
}

// Err returns the error that ended the input early, if any.
func (s *Scanner) Err() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}

func (s *Scanner) startLine() bool {
	if s.err != nil {
		return false
	}
	line := s.readChunk()
	if len(line) == 0 && s.err != nil {
		return false
	}
	s.record.Line, s.record.Part = s.record.Line+1, -1
	s.rest = clean(line)
	if s.record.Line == 1 && !s.partial {
		// Looking ahead reuses the buffer that holds the line.
		s.joined = append(s.joined[:0], s.rest...)
		s.rest = s.joined
		if s.atEnd() {
			s.record.Pasted = true
			return true
		}
	}
	s.record.Pasted = looksPasted(s.rest)
	return true
}

func (s *Scanner) atEnd() bool {
	if s.err != nil {
		return true
	}
	const blankTail = 8
	ahead, err := s.input.Peek(blankTail)
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = err
	}
	return err != nil && len(bytes.TrimSpace(ahead)) == 0
}

// readChunk returns the rest of the line without its ending, or as much as the buffer holds.
func (s *Scanner) readChunk() []byte {
	chunk, err := s.input.ReadSlice('\n')
	s.partial = err != nil && errors.Is(err, bufio.ErrBufferFull)
	if s.partial {
		return chunk
	}
	s.err = err
	for len(chunk) > 0 && (chunk[len(chunk)-1] == '\n' || chunk[len(chunk)-1] == '\r') {
		chunk = chunk[:len(chunk)-1]
	}
	return chunk
}

// Parse returns the record for a line that was cut from another file, such as JUnit XML.
func Parse(seq, line int, text string) *Record {
	record := &Record{Seq: seq, Line: line}
	// Go's XML writer turns the escape byte of a colour code into U+FFFD.
	record.parse(clean(bytes.ReplaceAll([]byte(text), []byte("\uFFFD["), []byte("\x1b["))))
	return record
}

// clean removes what falls inside the phrases that readers look for: colours,
// and the no-break spaces of text that was copied from a web page.
func clean(text []byte) []byte {
	const noBreakSpace = "\u00a0"
	if bytes.IndexByte(text, noBreakSpace[0]) >= 0 {
		text = bytes.ReplaceAll(text, []byte(noBreakSpace), []byte(" "))
	}
	// A pager spells the escape byte out.
	if bytes.IndexByte(text, '^') >= 0 && bytes.Contains(text, []byte("^[[")) {
		text = bytes.ReplaceAll(text, []byte("^[["), []byte("\x1b["))
	}
	return stripColours(text)
}

// stripColours removes terminal control sequences in place.
func stripColours(text []byte) []byte {
	const escape = 0x1b
	next := bytes.IndexByte(text, escape)
	if next < 0 {
		return text
	}
	kept := text[:0]
	for ; next >= 0; next = bytes.IndexByte(text, escape) {
		end := next + 2
		for end < len(text) && text[end] >= '0' && text[end] <= '?' {
			end++
		}
		if end >= len(text) || text[next+1] != '[' || text[end] < '@' || text[end] > '~' {
			kept, text = append(kept, text[:next+1]...), text[next+1:]
			continue
		}
		kept, text = append(kept, text[:next]...), text[end+1:]
	}
	return append(kept, text...)
}
