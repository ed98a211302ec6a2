package logline

import (
	"bytes"
	"io"
	"unicode/utf8"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

// An oddity is what a line needs before it is a record. The later includes the earlier.
type oddity uint8

const (
	plain oddity = iota
	coloured
	// odd is for a byte that starts whatever else clean removes, or that ends a part of a line. Few lines hold any.
	odd
)

var (
	oddityOf   = [256]oddity{escape: coloured, '\r': odd, '\n': odd, '^': odd, 0xc2: odd, 0xef: odd}
	plainASCII = simd.SetOf(func(c byte) bool { return oddityOf[c] == plain })
)

// lineReader cuts its source into lines. Unlike bufio, it finds a line's odd bytes with its end, and keeps an error until its turn.
type lineReader struct {
	source io.Reader
	err    error
	// end is the byte that ends a line.
	end byte
	// buffer[from:] is yet to be returned.
	buffer []byte
	from   int
}

// ahead returns all that can be read ahead. It overwrites the lines that have been returned.
func (l *lineReader) ahead() []byte { return l.fill(2 * MaxRecord) }

// usualFill leaves room in a processor's cache for the tables that each line is looked up in.
const usualFill = 32 << 10

// fill reads until the buffer holds so many bytes.
func (l *lineReader) fill(size int) []byte {
	if l.buffer == nil {
		l.buffer = make([]byte, 0, 2*MaxRecord)
	}
	l.buffer, l.from = l.buffer[:copy(l.buffer, l.buffer[l.from:])], 0
	for l.err == nil && len(l.buffer) < size {
		var n int
		n, l.err = l.source.Read(l.buffer[len(l.buffer):size])
		l.buffer = l.buffer[:len(l.buffer)+n]
	}
	return l.buffer
}

// done reports whether all lines have been returned.
func (l *lineReader) done() bool {
	if l.from == len(l.buffer) && l.err == nil {
		l.fill(usualFill)
	}
	return l.from == len(l.buffer)
}

// nextUsual returns the next line without its ending and its colours, if it is in the buffer and is not odd.
func (l *lineReader) nextUsual() (line []byte, ok bool) {
	text, worst := View(l.buffer[l.from:]), plain
	end := plainASCII.Skip(text)
	for end < len(text) && oddityOf[text[end]] != odd {
		if worst, end = max(worst, oddityOf[text[end]]), end+1; end < len(text) && text[end] < utf8.RuneSelf {
			end += plainASCII.Skip(text[end:])
		}
	}
	line = l.buffer[l.from : l.from+end]
	if end+1 < len(text) && text[end] == '\r' {
		end++
	}
	if end == len(text) || text[end] != '\n' {
		return nil, false
	}
	if l.from += end + 1; worst == coloured {
		line = stripColours(line)
	}
	return line, true
}

// next returns the rest of the line without its ending or, if partial, as much as the buffer holds.
func (l *lineReader) next() (line []byte, partial bool) {
	length := bytes.IndexByte(l.buffer[l.from:], l.end)
	if length < 0 && l.err == nil {
		if length = bytes.IndexByte(l.fill(usualFill), l.end); length < 0 {
			length = bytes.IndexByte(l.ahead(), l.end)
		}
	}
	start, end := l.from, l.from+length
	if l.from = end + 1; length < 0 {
		end, l.from, partial = len(l.buffer), len(l.buffer), l.err == nil
	}
	for !partial && end > start && (l.buffer[end-1] == '\r' || l.buffer[end-1] == '\n') {
		end--
	}
	return l.buffer[start:end], partial
}

// Read gives the bytes that have not been returned as lines.
func (l *lineReader) Read(p []byte) (int, error) {
	switch {
	case l.from < len(l.buffer):
		n := copy(p, l.buffer[l.from:])
		l.from += n
		return n, nil
	case l.err != nil:
		return 0, l.err
	}
	return l.source.Read(p)
}
