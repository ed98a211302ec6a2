package diff

import (
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

// A value is a setting's text, cut into the parts that can vary apart.
type value struct {
	parts []string
	// shape is what lies between them.
	shape string
}

var (
	// A word runs to the next mark of a path, a list or a host name. An address, a time or a version is not cut at its own marks.
	word = pattern.New(`(?:[0-9a-f]{0,4}:){3,}[0-9a-f]*|(?:\d+(?:[.:]\d+)+|[^\s/,:=@;|."'()])+`)
	// release is a version such as v1.34.3 or 24.04. An address has four numbers.
	release   = pattern.New(`^v?\d+(?:\.\d+){1,2}$`)
	wordPiece = pattern.New(`[^-_+]+`)
)

// cut keeps a drawn name in one part, since its pieces repeat by chance. But a release within a word is a part of its own.
func cut(text string) value {
	var v value
	var shape strings.Builder
	done := 0
	take := func(start, end int) {
		if end > start {
			v.parts = append(v.parts, text[start:end])
			shape.WriteString(text[done:start] + "\x00")
			done = end
		}
	}
	for _, w := range word.FindAllStringIndex(text, -1) {
		start := w[0]
		for _, piece := range wordPiece.FindAllStringIndex(text[w[0]:w[1]], -1) {
			if from, to := w[0]+piece[0], w[0]+piece[1]; release.MatchString(text[from:to]) {
				take(start, from-1)
				take(from, to)
				start = to + 1
			}
		}
		take(start, w[1])
	}
	v.shape = shape.String() + text[done:]
	return v
}

// nearest returns the text that is most like one, of which there is at least one.
func nearest(texts []string, one string) string {
	best, most := texts[0], -1
	for _, text := range texts {
		if text == one {
			return text
		}
		start, end := sharedEnds([]byte(text), []byte(one))
		if start+end > most {
			best, most = text, start+end
		}
	}
	return best
}

// sharedEnds counts the items with which a and b both start, and the further ones with which both end.
func sharedEnds[T comparable](a, b []T) (start, end int) {
	shortest := min(len(a), len(b))
	for start < shortest && a[start] == b[start] {
		start++
	}
	for start+end < shortest && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start, end
}

// An edit is the words that a change took out, and those that it put in.
type edit struct{ out, in string }

var token = pattern.New(`(?:\d+(?:\.\d+)+|[\pL\pN])+`)

// editOf is the same for v1.34.2 → v1.34.3 as for kube-proxy:v1.34.2 → kube-proxy:v1.34.3.
func editOf(before, after string) edit {
	out, in := tokens(before), tokens(after)
	start, end := sharedEnds(out, in)
	return edit{strings.Join(out[start:len(out)-end], " "), strings.Join(in[start:len(in)-end], " ")}
}

func tokens(text string) []string {
	found := token.FindAllString(text, -1)
	for i, t := range found {
		if release.MatchString(t) {
			found[i] = strings.TrimPrefix(t, "v")
		}
	}
	return found
}

// telling is false of an edit that unrelated settings could share, such as 1 → 2.
func (e edit) telling() bool {
	const shortest = 3
	common := func(words string) bool {
		return len(words) < shortest || slices.Contains([]string{"true", "false", "set", "yes"}, strings.ToLower(words))
	}
	return !common(e.out) && !common(e.in)
}
