package junit

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
)

const (
	windowBytes = 64 << 10
	// lookahead is how much of the input can always be seen, and so the longest name.
	lookahead = 128
)

// A lexer cuts XML into pieces of bounded size. encoding/xml would hold a whole
// text in memory, and give up at the first byte that XML forbids.
type lexer struct {
	source *bufio.Reader
	// rest is the unread part of the source's buffer.
	rest []byte
	line int
	// err is why no more input will come; io.EOF at the end.
	err          error
	controlCodes bool
}

func newLexer(r io.Reader) *lexer {
	return &lexer{source: bufio.NewReaderSize(r, windowBytes), line: 1}
}

// window returns the unread input: at least lookahead bytes, unless it ends sooner.
func (l *lexer) window() []byte {
	if len(l.rest) < lookahead && l.err == nil {
		l.refill()
	}
	return l.rest
}

// &#x1b;, &#27; and the like, but not tab, line feed or carriage return.
var forbiddenReference = regexp.MustCompile(`^&#(x0*(1[0-9a-fA-F]|[0-8bBcCeEfF])|0*([0-8]|1[124-9]|2\d|3[01]));`)

func (l *lexer) refill() {
	_, _ = l.source.Discard(l.source.Buffered() - len(l.rest))
	l.rest, l.err = l.source.Peek(windowBytes)
	for _, c := range l.rest {
		if c < ' ' && !isSpace(c) {
			l.controlCodes = true
			break
		}
	}
}

func (l *lexer) noteReferences(text []byte) {
	for !l.controlCodes {
		at := bytes.Index(text, []byte("&#"))
		if at < 0 || len(text)-at < len("&#0;") {
			return
		}
		// Nearly all are Go's &#xA;, &#x9;, &#34; and &#39;, which need no regexp.
		if code := string(text[at+2 : at+4]); code != "xA" && code != "x9" && code != "34" && code != "39" {
			l.controlCodes = forbiddenReference.Match(text[at:min(len(text), at+len("&#x0000001b;"))])
		}
		text = text[at+2:]
	}
}

func (l *lexer) advance(n int) {
	l.line += bytes.Count(l.rest[:n], []byte("\n"))
	l.rest = l.rest[n:]
}

// take passes the prefix, which has no newline, if it comes next.
func (l *lexer) take(prefix string) bool {
	found := bytes.HasPrefix(l.window(), []byte(prefix))
	if found {
		l.rest = l.rest[len(prefix):]
	}
	return found
}

// until hands everything before the terminator to emit, and says whether it was found.
func (l *lexer) until(terminator string, emit func(piece []byte)) bool {
	for {
		window := l.window()
		n := bytes.Index(window, []byte(terminator))
		found := n >= 0
		if !found {
			n = len(window)
			if l.err == nil {
				n -= len(terminator) - 1
			}
		}
		if n > 0 {
			emit(window[:n])
			l.advance(n)
		}
		if found || len(window) == 0 {
			return found && l.take(terminator)
		}
	}
}

func discard([]byte) {}

// escaped reads text or an attribute's value into a clip, which may be nil.
func (l *lexer) escaped(terminator string, into *clip) bool {
	return l.until(terminator, func(piece []byte) {
		l.noteReferences(piece)
		into.write(piece, l.line)
	})
}

// cdata reads the rest of a CDATA section, escaping it like any other text.
func (l *lexer) cdata(into *clip) bool {
	return l.until("]]>", func(piece []byte) {
		if into != nil {
			into.write(bytes.ReplaceAll(piece, []byte("&"), []byte("&amp;")), l.line)
		}
	})
}

// name reads a name, without its namespace. It is valid until the next call.
func (l *lexer) name() []byte {
	window := l.window()
	start, end := 0, 0
	for ; end < len(window) && end < lookahead && isNameByte(window[end]); end++ {
		if window[end] == ':' {
			start = end + 1
		}
	}
	l.rest = window[end:]
	return window[start:end]
}

func (l *lexer) atName() bool {
	window := l.window()
	return len(window) > 0 && isNameByte(window[0]) && window[0] >= 'A'
}

func (l *lexer) skipSpace() {
	for window := l.window(); len(window) > 0 && isSpace(window[0]); window = l.window() {
		if window[0] == '\n' {
			l.line++
		}
		l.rest = window[1:]
	}
}

// attributes reads the rest of a start tag, each value into the clip chosen for its name.
func (l *lexer) attributes(choose func(name []byte) *clip) (selfClosing, complete bool) {
	var into *clip
	for l.skipSpace(); len(l.window()) > 0; l.skipSpace() {
		switch {
		case l.take(">"):
			return false, true
		case l.take("/>"):
			return true, true
		case l.atName():
			into = choose(l.name())
		case l.take(`"`):
			l.escaped(`"`, into)
		case l.take("'"):
			l.escaped("'", into)
		default:
			l.advance(1)
		}
	}
	return false, false
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func isNameByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '-' || c == '_' || c == '.' || c == ':' || c >= 0x80
}
