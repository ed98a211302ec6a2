package redact

import (
	"strings"
	"unicode/utf8"

	"github.com/leadline-ci/leadline/analyzer/internal/sieve"
)

// A span is the part s[start:end] of a line. An empty one means no secret.
type span struct{ start, end int }

func (p span) found() bool { return p.end > p.start }

func (p span) of(s string) string { return s[p.start:p.end] }

// A detector looks for a secret near one of its anchors. So that a line takes
// linear time, it may look only a bounded way past what it then masks.
type detector struct {
	// anchor has at least three bytes, and matches in either case.
	anchor string
	// followers are the bytes that may come after it. Nil allows any.
	followers *charset
	// find is given the place of the anchor in s.
	find func(s string, anchor span) span
}

func detectors() []detector {
	all := []detector{
		{"://", authorityChars, urlPassword},
		{"_url=", nil, schemelessPassword},
		{`port ":`, nil, passwordAsPort},
		{"bearer ", nil, bearerToken},
		{pemBegin, nil, privateKey},
		{"data/", nil, patchedData},
		{"from-literal", nil, literalValue},
		{"echo ", nil, echoedValue},
		{"printf ", nil, echoedValue},
		{"[[ ", nil, testedValue},
		{"[ -", nil, testedValue},
		{"'[' ", nil, testedValue},
		{"test -", nil, testedValue},
		{"<<<", nil, hereString},
		{"sed -", nil, substitutedValue}, {"sed s", nil, substitutedValue}, {"sed '", nil, substitutedValue}, {`sed "`, nil, substitutedValue},
		{"sqlplus", argumentGaps, oracleLogin},
		{"identified ", nil, sqlPassword},
	}
	for _, shape := range tokenShapes {
		all = append(all, detector{shape.prefix, shape.body, shape.find})
	}
	for _, tool := range tools {
		all = append(all, detector{tool.name, afterProgram, tool.find})
	}
	for _, word := range keyEndings {
		all = append(all, detector{word, afterKey, assignedValue})
	}
	return all
}

// heads returns the texts for which the sieve stops, and how far into the anchor they start. They are chosen to be rare:
// the end of an anchor such as "test -", and a short anchor together with each byte that may follow it.
func (d detector) heads() (offset int, heads []string) {
	if end := len(d.anchor); end > sieve.Shortest {
		if !urlSafe[d.anchor[end-1]] || !urlSafe[d.anchor[end-2]] || d.anchor[end-1] == '_' {
			offset = end - sieve.Shortest - 1
		}
		return offset, []string{d.anchor[offset:]}
	}
	for next := range byte(utf8.RuneSelf) {
		if d.followers == nil || d.followers[next] {
			heads = append(heads, d.anchor+string(next))
		}
	}
	return 0, heads
}

// A placed detector's anchor starts offset bytes before the place at which the sieve stops for it.
type placed struct {
	detector
	offset int
}

var anchors = indexDetectors()

func indexDetectors() *sieve.Table[*placed] {
	table := new(sieve.Table[*placed])
	for _, d := range detectors() {
		offset, heads := d.heads()
		item := &placed{d, offset}
		for _, head := range heads {
			table.Put(item, head)
		}
	}
	// Stopping at a key that ends in "data" saves a second search for those.
	_, heads := detector{anchor: "data", followers: afterKey}.heads()
	for _, head := range heads {
		table.Add(head)
	}
	return table
}

// maskSecrets tells known, which may be nil, of the secrets that their place gives away. The others show by their looks.
func maskSecrets(s string, known *Known) string {
	if anchorsSecret(s) {
		s = maskAll(s, nextAnchored, known)
		s = maskAll(s, new(dataMembers).next, known)
	}
	s = maskAll(s, nextConnectionPassword, known)
	if !holdsOpaque(s) {
		return s
	}
	s = maskAll(s, nextBootstrapToken, nil)
	s = maskAll(s, loneKeyLine, nil)
	return maskAll(s, nextBlob, nil)
}

// anchorsSecret says whether an anchor gives a secret away.
func anchorsSecret(s string) bool {
	hasData := false
	for i := range anchors.Places(s) {
		if detectAt(s, i).found() {
			return true
		}
		hasData = hasData || strings.HasPrefix(s[i+1:], "ata")
	}
	return hasData && new(dataMembers).next(s, 0).found()
}

// maskAll masks each span that next finds, at or after the end of the one before.
func maskAll(s string, next func(s string, from int) span, known *Known) string {
	var masked strings.Builder
	done := 0
	for secret := next(s, 0); secret.found(); secret = next(s, done) {
		known.learn(s, secret)
		masked.WriteString(s[done:secret.start])
		masked.WriteString(Mask)
		done = secret.end
	}
	if done == 0 {
		return s
	}
	masked.WriteString(s[done:])
	return masked.String()
}

func nextAnchored(s string, from int) span {
	for i := range anchors.Places(s[from:]) {
		if secret := detectAt(s, from+i); secret.found() && secret.start >= from {
			return secret
		}
	}
	return span{}
}

// detectAt takes a place at which the sieve has stopped.
func detectAt(s string, i int) span {
	for _, d := range anchors.At(s[i:]) {
		start := i - d.offset
		end := start + len(d.anchor)
		if start < 0 || end >= len(s) || d.followers != nil && !d.followers[s[end]] || !sieve.HasPrefix(s[start:], d.anchor) {
			continue
		}
		if secret := d.find(s, span{start, end}); secret.found() {
			return secret
		}
	}
	return span{}
}
