package redact

import (
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

// A learner reads a file, stretch by stretch, to learn its secrets.
type learner struct {
	lines    Lines
	ordinary ordinaryLines
	// traced is the line before, if that was a shell's trace of a command.
	traced string
}

func newLearner(learn *Known) *learner { return &learner{lines: Lines{known: learn}} }

// study searches a line unless one that differed only in its digits held nothing. Most lines of a log are such.
func (s *learner) study(text string) {
	if s.ordinary == nil {
		s.ordinary = newOrdinaryLines(len(text))
	}
	// Escapes stand for newlines too, and tell their meanings by their digits.
	text = unescaped(text)
	var batch [32]simd.Line
	start := 0
	for n := len(batch); n == len(batch); {
		n = simd.Lines(text, start, 0, batch[:], s.ordinary)
		for _, l := range batch[:n] {
			first, second := simd.First(s.ordinary, l.Shape), simd.Second(s.ordinary, l.Shape)
			if known := min(*first^l.Shape, *second^l.Shape) == 0; known && !s.lines.Pending() {
				s.traced = ""
			} else if !s.studyLine(text[start:l.End]) && !known {
				if simd.GivesWay(l.Shape, *first, *second) {
					first = second
				}
				*first = l.Shape
			}
			start = l.End + 1
		}
	}
	for line := range strings.Lines(text[start:]) {
		s.studyLine(line)
	}
}

var lineEnds = newCharset("\r\n")

// ordinaryLines remembers the shapes of some lines.
type ordinaryLines []uint64

// newOrdinaryLines goes by the length of a file's first stretch: a small file needs few slots.
func newOrdinaryLines(stretch int) ordinaryLines {
	if stretch < screenBytes/2 {
		return simd.NewTable[uint64](1 << 7)
	}
	return simd.NewTable[uint64](1 << 15)
}

// studyLine reports whether the line may matter: whether it holds a secret, or may lead to one.
func (s *learner) studyLine(line string) (matters bool) {
	line = strings.ReplaceAll(lineEnds.trimEnd(line), "\u00a0", " ")
	trimmed := line[afterStamp(line):]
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

// unescaped spares a text the replacer, which is slow, unless one of its ampersands may start an escape.
func unescaped(text string) string {
	for _, rest, found := strings.Cut(text, "&"); found; _, rest, found = strings.Cut(rest, "&") {
		if strings.Contains(upTo(rest, 0, len("quot;")), ";") {
			return xmlEscapes.Replace(text)
		}
	}
	return text
}

// studyPipeline puts "+ echo secret" and "+ docker login --password-stdin" together again. A shell traces them in either order.
func (s *learner) studyPipeline(command string) {
	previous := s.traced
	s.traced = command
	for _, pipeline := range [][2]string{{previous, s.traced}, {s.traced, previous}} {
		// What base64 is given here may be a region as well as a key.
		if writer, reader := pipeline[0], pipeline[1]; readsSecret(reader) && !strings.HasPrefix(reader, "base64") {
			clean(writer+" | "+reader, s.lines.known)
		}
	}
}
