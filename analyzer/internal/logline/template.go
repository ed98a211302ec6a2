package logline

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

const (
	letterByte = 1 << iota
	digitByte
	// linkByte joins the parts of a time, a duration, an address or an id.
	linkByte
	spaceByte
	wordByte = letterByte | digitByte
)

var byteClass = func() (class [256]uint8) {
	for c := range class {
		switch lower := c | 0x20; {
		case lower >= 'a' && lower <= 'z', c >= 0x80:
			class[c] = letterByte
		case IsDigit(byte(c)):
			class[c] = digitByte
		case c == '.', c == ':', c == '-':
			class[c] = linkByte
		case isSpace(byte(c)):
			class[c] = spaceByte
		}
	}
	return class
}()

// Templater hashes messages. It keeps a buffer, so one must not be shared.
type Templater struct {
	masked []byte
	// kept spans the digits on which the last template depends.
	kept struct{ from, to int }
}

func (t *Templater) keep(from, to int) {
	t.kept.from, t.kept.to = min(t.kept.from, from), max(t.kept.to, to)
}

// templateSets find the digits and tabs, the spaces and tabs, what ends a word, and what ends a run of linked words.
var templateSets = simd.Sets{
	simd.SetOf(func(c byte) bool { return IsDigit(c) || c == '\t' }),
	simd.SetOf(isSpace),
	simd.SetOf(func(c byte) bool { return byteClass[c]&wordByte == 0 }),
	simd.SetOf(func(c byte) bool { return byteClass[c]&(wordByte|linkByte) == 0 }),
}

// Template hashes a message without what differs between its repeats: counts,
// times, durations, addresses, ids and spacing. Names, exit codes, HTTP error codes and dialled ports stay.
// It returns 0 for a message with no words, and otherwise an odd number.
func (t *Templater) Template(msg []byte) uint64 {
	msg = trimRight(trimLeft(msg))
	t.kept.from, t.kept.to = len(msg), 0
	// msg[:copied] is in masked, with the changes.
	masked, copied := t.masked[:0], 0
	for base, next := 0, 0; base < len(msg); base = next {
		// The last byte of one block is the first of the next, since it may be the first of two spaces.
		next = base + simd.Width - 1
		special, spaces, wordEnds, runEnds := templateSets.Masks(simd.View(msg[base:]))
		beyond := uint64(math.MaxUint64) << uint(len(msg)-base)
		wordEnds, runEnds = wordEnds|beyond, runEnds|beyond
		for special |= spaces & (spaces >> 1); special != 0; {
			at := uint(bits.TrailingZeros64(special)) % simd.Width
			start, end := base+int(at), 0
			if spaces>>at&1 != 0 {
				end = skipSpace(simd.View(msg), start)
				masked, copied = append(append(masked, msg[copied:start]...), ' '), end
			} else {
				end = runEnd(msg, start, &wordASCII, wordEnds>>at)
				start -= min(bits.LeadingZeros64(wordEnds<<(simd.Width-at)), int(at))
				for start > 0 && byteClass[msg[start-1]] == letterByte {
					start--
				}
				if !t.varies(msg, start, end) {
					t.keep(start, end)
				} else {
					end = runEnd(msg, base+int(at), &linkedASCII, runEnds>>at)
					masked, copied = append(append(masked, msg[copied:start]...), '0'), end
					if start >= len(dialling) && msg[start-2] == 'p' && string(msg[start-len(dialling):start]) == dialling {
						masked = append(masked, port(msg[start:end])...)
						t.keep(start, end)
					}
				}
			}
			special, next = special&(math.MaxUint64<<uint(end-base)), max(next, end)
		}
	}
	if copied > 0 {
		masked = append(masked, msg[copied:]...)
		msg, t.masked = masked, masked
	}
	if !slices.ContainsFunc(msg, func(c byte) bool { return byteClass[c] == letterByte }) {
		return 0
	}
	return xxhash.Sum64(msg) | 1
}

var (
	wordASCII   = simd.SetOf(func(c byte) bool { return byteClass[c]&wordByte != 0 })
	linkedASCII = simd.SetOf(func(c byte) bool { return byteClass[c]&(wordByte|linkByte) != 0 })
)

// runEnd is skip, given a bit for each byte that is known to stop it, the lowest for msg[i].
func runEnd(msg []byte, i int, set *simd.Set, ends uint64) int {
	if ends != 0 {
		return i + bits.TrailingZeros64(ends)
	}
	return skip(msg, i, set)
}

// skip passes the bytes from msg[i] on that are in a set, or that are not ASCII.
func skip(msg []byte, i int, set *simd.Set) int {
	for i += set.Skip(simd.View(msg[i:])); i < len(msg) && msg[i] >= utf8.RuneSelf; {
		i += 1 + set.Skip(simd.View(msg[i+1:]))
	}
	return i
}

// The port that was dialled tells which service it is.
const dialling = "dial tcp "

func port(address []byte) []byte {
	address = bytes.TrimSuffix(address, []byte(":"))
	if colon := bytes.LastIndexByte(address, ':'); colon > 0 {
		return address[colon:]
	}
	return nil
}

// varies reports whether msg[start:end], a word with a digit in it, is a measurement or an id.
func (t *Templater) varies(msg []byte, start, end int) bool {
	const shortestID = 8
	switch length := end - start; {
	case length >= shortestID:
		return true
	case start > 1 && msg[start-1] == '-' && byteClass[msg[start-2]]&(letterByte|digitByte) != 0:
		return false // node-2, cilium-x7k2p
	case !IsDigit(msg[start]):
		return false // x509, ec2
	case length <= len("255") && (HasSuffix(msg[:start], "code ") || HasSuffix(msg[:start], "exit status ")):
		return false
	case length != len("404") || !standsAlone(msg, start, end):
		return true
	}
	t.keep(start, end)
	isErrorStatus := (msg[start] == '4' || msg[start] == '5') && msg[start+1] <= '2' && IsDigit(msg[start+2])
	return !isErrorStatus
}

func standsAlone(msg []byte, start, end int) bool {
	return start > 0 && (msg[start-1] == ' ' || msg[start-1] == '=') && (end+1 >= len(msg) || !IsDigit(msg[end+1]) || isSpace(msg[end]))
}
