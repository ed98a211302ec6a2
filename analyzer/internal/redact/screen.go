package redact

import (
	"bytes"
	"io"
	"strings"
)

// standIn takes a value's place in a file that is yet to be parsed, where Mask's brackets would break YAML.
// It is a private-use character, which Text turns into Mask.
const standIn = "\U0010FFFD"

// screenBytes is how much is screened at once. The buffer is always filled, so how the storage delivers a file changes nothing.
const screenBytes = 64 << 10

// Screen returns a reader of r that tells learn of each secret that passes, and takes out the values that hide knows.
// Either may be nil, and they may be the same. Line breaks stay where they are.
func Screen(r io.Reader, learn, hide *Known) io.Reader {
	return &screen{source: r, hide: hide, lines: Lines{known: learn}}
}

type screen struct {
	source io.Reader
	err    error
	hide   *Known
	lines  Lines
	// traced is the line before, if that was a shell's trace of a command.
	traced string
	// held is read but not yet passed on, and ready is screened.
	held  []byte
	ready string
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
	for s.err == nil && len(s.held) < screenBytes {
		var n int
		n, s.err = s.source.Read(s.held[len(s.held):screenBytes])
		s.held = s.held[:len(s.held)+n]
	}
}

// pass screens whole lines. Of a longer one it reads all that is held, and keeps the end to read again with what follows.
func (s *screen) pass() {
	end := len(s.held)
	if whole := bytes.LastIndexByte(s.held, '\n') + 1; s.err == nil && whole > 0 {
		end = whole
	}
	text := string(s.held[:end])
	if s.err == nil && !strings.HasSuffix(text, "\n") {
		end -= 2 * maxKnown
		if gap := strings.LastIndexAny(text[:end], ",;{"); gap > end-maxKnown {
			end = gap + 1
		} else if gap := strings.LastIndexByte(text[:end], ' '); gap > end/2 {
			end = gap + 1
		}
	}
	for line := range strings.Lines(unescaped(text)) {
		s.study(strings.TrimRight(line, "\r\n"))
	}
	s.ready = s.hide.hide(text[:end])
	s.held = append(s.held[:0], s.held[end:]...)
}

// study spares most lines the full search.
func (s *screen) study(line string) {
	trimmed := line[blanks.skip(line, 0):]
	// In XML, the first line of a text follows its tags.
	for strings.HasPrefix(trimmed, "<") && !strings.HasSuffix(trimmed, "{") {
		_, trimmed, _ = strings.Cut(trimmed, ">")
	}
	s.studyPipeline(trimmed)
	// In UTF-16 every other byte of a key is zero.
	wide := len(line) > 1 && (line[0] == 0 || line[1] == 0)
	if !wide && !s.lines.Pending() && !mayIntroduce(trimmed) && !givesSecretAway(line) {
		return
	}
	s.lines.Text(line)
}

// xmlEscapes are those that JUnit's writers use.
var xmlEscapes = strings.NewReplacer("&#xA;", "\n", "&#10;", "\n", "&#x9;", "\t", "&#34;", `"`, "&quot;", `"`, "&#39;", "'", "&apos;", "'", "&lt;", "<", "&gt;", ">", "&amp;", "&")

func unescaped(text string) string {
	text = strings.ReplaceAll(text, "\u00a0", " ")
	if !strings.Contains(text, "&#") && !strings.Contains(text, "&quot;") && !strings.Contains(text, "&amp;") {
		return text
	}
	return xmlEscapes.Replace(text)
}

// studyPipeline puts "+ echo secret" and "+ docker login --password-stdin" together again. A shell traces them in either order.
func (s *screen) studyPipeline(line string) {
	previous := s.traced
	if s.traced = ""; !strings.HasPrefix(line, "+") {
		return
	}
	s.traced = upTo(strings.TrimLeft(line, "+ "), 0, commandReach)
	for _, pipeline := range [][2]string{{previous, s.traced}, {s.traced, previous}} {
		// What base64 is given here may be a region as well as a key.
		if writer, reader := pipeline[0], pipeline[1]; readsSecret(reader) && !strings.HasPrefix(reader, "base64") {
			clean(writer+" | "+reader, s.lines.known)
		}
	}
}
