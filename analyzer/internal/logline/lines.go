package logline

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

var (
	// odd are the bytes that start whatever clean removes, but for colours, or that end a part of a line. Few lines hold any.
	odd        = [256]bool{'\r': true, '\n': true, '^': true, 0xc2: true, 0xef: true}
	plainASCII = simd.SetOf(func(c byte) bool { return !odd[c] && c != escape })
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
	// release, if not nil, is called before lines that have been returned are overwritten.
	release func()
	// shaped[taken:count] are lines of the buffer that were found ahead.
	shaped       [32]simd.Line
	taken, count uint
}

// ahead returns all that can be read ahead. It overwrites the lines that have been returned.
func (l *lineReader) ahead() []byte { return l.fill(2 * MaxRecord) }

// usualFill leaves room in a processor's cache for the tables that each line is looked up in.
const usualFill = 64 << 10

// fill reads until the buffer holds so many bytes.
func (l *lineReader) fill(size int) []byte {
	if l.buffer == nil {
		l.buffer = make([]byte, 0, 2*MaxRecord)
	}
	l.reclaim()
	l.buffer, l.from = l.buffer[:copy(l.buffer, l.buffer[l.from:])], 0
	l.taken, l.count = 0, 0
	for l.err == nil && len(l.buffer) < size {
		var n int
		n, l.err = l.source.Read(l.buffer[len(l.buffer):size])
		l.buffer = l.buffer[:len(l.buffer)+n]
	}
	return l.buffer
}

func (l *lineReader) reclaim() {
	if l.release != nil {
		l.release()
	}
}

// done reports whether all lines have been returned.
func (l *lineReader) done() bool {
	if l.from == len(l.buffer) && l.err == nil {
		l.fill(usualFill)
	}
	return l.from == len(l.buffer)
}

// shapeAhead finds the next lines that end well within the buffer, and reports whether there are any.
func (l *lineReader) shapeAhead(table memos) bool {
	l.taken, l.count = 0, uint(simd.Lines(simd.View(l.buffer), l.from, memoSeed, l.shaped[:], table))
	return l.count > 0
}

// nextUsual returns the next line without its ending and its colours, or nil if it is odd or does not end in the buffer.
func (l *lineReader) nextUsual() (line []byte, hadColours bool) {
	text := simd.View(l.buffer[l.from:])
	end := plainASCII.Skip(text)
	if end < len(text) && text[end] == '\n' {
		line, l.from = l.buffer[l.from:l.from+end], l.from+end+1
		return line, false
	}
	for end < len(text) && (!odd[text[end]] || strings.HasPrefix(text[end:], "µ")) {
		if hadColours, end = hadColours || text[end] == escape, end+1; end < len(text) && text[end] < utf8.RuneSelf {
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
	if l.from += end + 1; hadColours {
		line = stripColours(line)
	}
	return line, hadColours
}

// skip passes the next line, unless it has limit bytes or more, or does not end in the buffer.
func (l *lineReader) skip(limit int) bool {
	length := bytes.IndexByte(l.buffer[l.from:min(l.from+limit, len(l.buffer))], l.end)
	l.from += length + 1
	return length >= 0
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
