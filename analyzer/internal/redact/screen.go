package redact

import (
	"bytes"
	"io"
	"strings"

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
	return &screen{source: r, hide: hide, examine: newLearner(learn).study}
}

type screen struct {
	source io.Reader
	err    error
	hide   *Known
	// examine sees each stretch of text before its values are hidden.
	examine func(text string)
	// held is read but not yet passed on, and ready is screened.
	held  []byte
	ready string
	// passed is how much of held has been made ready, and ahead how much more has been examined.
	passed, ahead int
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
	text := simd.View(s.held[:end])
	s.examine(text[s.ahead:])
	s.ahead = 0
	switch {
	case s.err != nil:
	case strings.HasSuffix(text, "\n"):
		// The last line waits for the next, which may name its value.
		if last := strings.LastIndexByte(text[:end-1], '\n') + 1; last > 0 {
			s.ahead, end = end-last, last
		}
	default:
		end -= 2 * maxKnown
		if gap := strings.LastIndexAny(text[end-maxKnown+1:end], ",;{"); gap >= 0 {
			end += gap + 2 - maxKnown
		} else if gap := strings.LastIndexByte(text[:end], ' '); gap > end/2 {
			end = gap + 1
		}
	}
	s.ready, s.passed = s.hide.hide(text[:end]), end
}
