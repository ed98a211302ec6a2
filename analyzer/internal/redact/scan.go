package redact

import "strings"

// A span is the part s[start:end] of a line. An empty one means no secret.
type span struct{ start, end int }

// A detector looks for a secret near one of its anchors. So that a line takes
// linear time, it may look only a bounded way past what it then masks.
type detector struct {
	// anchor has at least three bytes, and matches in either case.
	anchor string
	// find is given the place of the anchor in s.
	find func(s string, anchor span) span
}

func detectors() []detector {
	all := []detector{
		{"://", urlPassword},
		{"_url=", schemelessPassword},
		{"bearer ", bearerToken},
		{pemBegin, privateKey},
		{" -p ", loginPassword},
		{" -u ", curlPassword},
		{"--user ", curlPassword},
	}
	for _, shape := range tokenShapes {
		all = append(all, detector{shape.prefix, shape.find})
	}
	for _, word := range keyEndings {
		all = append(all, detector{word, assignedValue})
	}
	return all
}

// The scanner keeps the low five bits of the last three bytes, which are the
// same for both cases of a letter, and looks them up in one table. Most lines
// never get further than that.
const trigramMask = 1<<15 - 1

func roll(trigram uint, c byte) uint { return (trigram<<5 | uint(c&31)) & trigramMask }

// groupOf maps the trigram that ends an anchor to an index into groups, or to zero.
var groupOf, groups = indexDetectors()

func indexDetectors() (*[trigramMask + 1]uint8, [][]detector) {
	index, grouped := new([trigramMask + 1]uint8), [][]detector{nil}
	for _, d := range detectors() {
		var trigram uint
		for i := range len(d.anchor) {
			trigram = roll(trigram, d.anchor[i])
		}
		if index[trigram] == 0 {
			index[trigram] = uint8(len(grouped) & 0xff)
			grouped = append(grouped, nil)
		}
		grouped[index[trigram]] = append(grouped[index[trigram]], d)
	}
	return index, grouped
}

func maskSecrets(s string) string {
	return maskAll(maskAll(maskAll(s, nextAnchored), nextBootstrapToken), loneKeyLine)
}

// maskAll masks each span that next finds, at or after the end of the one before.
func maskAll(s string, next func(s string, from int) span) string {
	var masked strings.Builder
	done := 0
	for secret := next(s, 0); secret.end > secret.start; secret = next(s, done) {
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
	var trigram uint
	index := groupOf
	for i := from; i < len(s); i++ {
		trigram = roll(trigram, s[i])
		if group := index[trigram]; group != 0 {
			if secret := detect(groups[group], s, from, i+1); secret.end > secret.start {
				return secret
			}
		}
	}
	return span{}
}

func detect(group []detector, s string, from, end int) span {
	for _, d := range group {
		start := end - len(d.anchor)
		if start < from || !strings.EqualFold(s[start:end], d.anchor) {
			continue
		}
		if secret := d.find(s, span{start, end}); secret.end > secret.start {
			return secret
		}
	}
	return span{}
}

// A charset is a set of bytes.
type charset [256]bool

const (
	lowerLetters = "abcdefghijklmnopqrstuvwxyz"
	upperLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digitChars   = "0123456789"
	alnumChars   = lowerLetters + upperLetters + digitChars
)

var (
	letters     = newCharset(lowerLetters + upperLetters)
	digits      = newCharset(digitChars)
	alnum       = newCharset(alnumChars)
	lowerAlnum  = newCharset(lowerLetters + digitChars)
	upperAlnum  = newCharset(upperLetters + digitChars)
	base64Chars = newCharset(alnumChars + "+/=")
	urlSafe     = newCharset(alnumChars + "_-")
	dotted      = newCharset(alnumChars + "_-.")
	blanks      = newCharset(" \t")
)

func newCharset(members string) *charset {
	var set charset
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

// skip returns the place of the first byte, at or after i, that is not in the set.
func (set *charset) skip(s string, i int) int {
	for i < len(s) && set[s[i]] {
		i++
	}
	return i
}

// skipBack returns where the run of members that ends before i starts.
func (set *charset) skipBack(s string, i int) int {
	for i > 0 && set[s[i-1]] {
		i--
	}
	return i
}

func (set *charset) all(s string) bool { return set.skip(s, 0) == len(s) }

// at says whether s has a member at i, which may lie outside s.
func (set *charset) at(s string, i int) bool { return i >= 0 && i < len(s) && set[s[i]] }

// before returns at most n bytes that end at i.
func before(s string, i, n int) string { return s[max(0, i-n):i] }

// upTo cuts s off n bytes after i, keeping its indexes.
func upTo(s string, i, n int) string { return s[:min(len(s), i+n)] }

func hasPrefixFold(s, prefix string) bool { return strings.EqualFold(upTo(s, 0, len(prefix)), prefix) }
