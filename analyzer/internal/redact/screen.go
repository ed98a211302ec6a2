package redact

import (
	"bytes"
	"io"
	"strings"
	"unsafe"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

// standIn takes a value's place in a file that is yet to be parsed, where Mask's brackets would break YAML.
// It is a private-use character, which Text turns into Mask.
const standIn = "\U0010FFFD"

// screenBytes is how much is screened at once. The buffer is always filled, so how the storage delivers a file changes nothing.
const screenBytes = 64 << 10

// Screen returns a reader of r that tells learn of each secret that passes, and takes out the values that hide knows.
// Either may be nil, and they may be the same. Line breaks stay where they are.
func Screen(r io.Reader, learn, hide *Known) io.Reader {
	s := &screen{source: r, hide: hide, lines: Lines{known: learn}}
	s.examine = s.study
	return s
}

type screen struct {
	source io.Reader
	err    error
	hide   *Known
	// examine sees each stretch of text before its values are hidden.
	examine  func(text string)
	lines    Lines
	ordinary ordinaryLines
	// traced is the line before, if that was a shell's trace of a command.
	traced string
	// held is read but not yet passed on, and ready is screened.
	held  []byte
	ready string
	// passed is how much of held has been made ready.
	passed int
}

func (s *screen) Read(p []byte) (int, error) {
	for s.ready == "" {
		if s.err != nil {
			return 0, s.err
		}
		s.fill()
		s.pass()
	}
	n := copy(p, s.ready)
	s.ready = s.ready[n:]
	return n, nil
}

func (s *screen) fill() {
	if s.held == nil {
		s.held = make([]byte, 0, screenBytes)
	}
	s.held = append(s.held[:0], s.held[s.passed:]...)
	for s.err == nil && len(s.held) < screenBytes {
		var n int
		n, s.err = s.source.Read(s.held[len(s.held):screenBytes])
		s.held = s.held[:len(s.held)+n]
	}
}

// pass screens whole lines. Of a longer one it reads all that is held, and keeps the end to read again with what follows.
func (s *screen) pass() {
	end := len(s.held)
	// A search from the start is far quicker over text that has no newline.
	if s.err == nil && bytes.IndexByte(s.held, '\n') >= 0 {
		end = bytes.LastIndexByte(s.held, '\n') + 1
	}
	// The text is read in place, so whatever outlives this buffer must be a copy.
	text := unsafe.String(unsafe.SliceData(s.held), end)
	if s.err == nil && !strings.HasSuffix(text, "\n") {
		end -= 2 * maxKnown
		if gap := strings.LastIndexAny(text[end-maxKnown+1:end], ",;{"); gap >= 0 {
			end += gap + 2 - maxKnown
		} else if gap := strings.LastIndexByte(text[:end], ' '); gap > end/2 {
			end = gap + 1
		}
	}
	s.examine(text)
	s.ready, s.passed = s.hide.hide(text[:end]), end
}

// study searches a line unless one that differed only in its digits held nothing. Most lines of a log are such.
func (s *screen) study(text string) {
	if s.ordinary == nil {
		s.ordinary = newOrdinaryLines(len(text))
	}
	type line struct {
		text string
		hash uint64
		met  uint64
	}
	for text = unescaped(text); text != ""; {
		// Lines are looked up many at a time, so that the processor waits for memory only once.
		var batch [32]line
		n := 0
		for ; n < len(batch) && text != ""; n++ {
			length, hash := simd.Line(text)
			batch[n].text, batch[n].hash, text = text[:length], hash, text[min(length+1, len(text)):]
		}
		for i := range batch[:n] {
			batch[i].met = *s.ordinary.slot(batch[i].hash)
		}
		for _, l := range batch[:n] {
			if l.hash != 0 && (l.met == l.hash || *s.ordinary.slot(l.hash) == l.hash) && !s.lines.Pending() {
				s.traced = ""
			} else if !s.studyLine(returns.trimEnd(l.text)) {
				*s.ordinary.slot(l.hash) = l.hash
			}
		}
	}
}

var returns = newCharset("\r")

// ordinaryLines remembers the hashes of some lines. A slot holds the latest that fell in it.
type ordinaryLines []uint64

// newOrdinaryLines is given the first stretch of a file, since one that is all in it needs few slots.
func newOrdinaryLines(stretch int) ordinaryLines {
	if stretch < screenBytes/2 {
		return make(ordinaryLines, 1<<7)
	}
	return make(ordinaryLines, 1<<15)
}

func (o ordinaryLines) slot(hash uint64) *uint64 { return &o[hash&uint64(len(o)-1)] }

// studyLine reports whether the line may matter: whether it holds a secret, or may lead to one.
func (s *screen) studyLine(line string) (matters bool) {
	trimmed := line[blanks.skip(line, 0):]
	// In XML, the first line of a text follows its tags.
	for strings.HasPrefix(trimmed, "<") && !strings.HasSuffix(trimmed, "{") {
		_, trimmed, _ = strings.Cut(trimmed, ">")
	}
	if strings.HasPrefix(trimmed, "+") {
		s.studyPipeline(strings.Clone(upTo(strings.TrimLeft(trimmed, "+ "), 0, commandReach)))
	} else {
		s.traced = ""
	}
	// In UTF-16 every other byte of a key is zero.
	switch wide := len(line) > 1 && (line[0] == 0 || line[1] == 0); {
	case wide || s.lines.Pending() || anchorsSecret(line) || nextConnectionPassword(line, 0).found():
		s.lines.Text(strings.Clone(line))
	case mayIntroduce(trimmed):
		s.lines.skim(line)
	default:
		return strings.HasPrefix(trimmed, "+")
	}
	return true
}

// xmlEscapes are those that JUnit's writers use.
var xmlEscapes = strings.NewReplacer("&#xA;", "\n", "&#10;", "\n", "&#x9;", "\t", "&#34;", `"`, "&quot;", `"`, "&#39;", "'", "&apos;", "'", "&lt;", "<", "&gt;", ">", "&amp;", "&")

func unescaped(text string) string {
	text = strings.ReplaceAll(text, "\u00a0", " ")
	if !strings.Contains(text, "&") || !strings.Contains(text, "&#") && !strings.Contains(text, "&quot;") && !strings.Contains(text, "&amp;") {
		return text
	}
	return xmlEscapes.Replace(text)
}

// studyPipeline puts "+ echo secret" and "+ docker login --password-stdin" together again. A shell traces them in either order.
func (s *screen) studyPipeline(command string) {
	previous := s.traced
	s.traced = command
	for _, pipeline := range [][2]string{{previous, s.traced}, {s.traced, previous}} {
		// What base64 is given here may be a region as well as a key.
		if writer, reader := pipeline[0], pipeline[1]; readsSecret(reader) && !strings.HasPrefix(reader, "base64") {
			clean(writer+" | "+reader, s.lines.known)
		}
	}
}
