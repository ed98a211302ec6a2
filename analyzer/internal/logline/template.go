package logline

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"
)

const (
	letterByte = 1 << iota
	digitByte
	// linkByte joins the parts of a time, a duration, an address or an id.
	linkByte
	spaceByte
)

var byteClass = func() (class [256]uint8) {
	for c := range class {
		switch lower := c | 0x20; {
		case lower >= 'a' && lower <= 'z', c >= 0x80:
			class[c] = letterByte
		case isDigit(byte(c)):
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
type Templater struct{ masked []byte }

// Template hashes a message without what differs between its repeats: counts,
// times, durations, addresses, ids and spacing. Names, exit codes, HTTP error codes and dialled ports stay.
// It returns 0 for a message with no words, and otherwise an odd number.
func (t *Templater) Template(msg []byte) uint64 {
	// Eight bytes are copied at a time, whether or not all are kept.
	t.masked = slices.Grow(t.masked[:0], len(msg)+8)
	masked, n := t.masked[:cap(t.masked)], 0
	for i := 0; i < len(msg); {
		if i+8 <= len(msg) {
			eight := binary.LittleEndian.Uint64(msg[i:])
			binary.LittleEndian.PutUint64(masked[n:], eight)
			special := specialBytes(eight)
			if special == 0 {
				i, n = i+7, n+7 // the eighth may be the first of two spaces
				continue
			}
			plain := bits.TrailingZeros64(special) / 8
			i, n = i+plain, n+plain
		}
		switch byteClass[msg[i]] {
		case digitByte:
			i, n = maskWord(msg, i, masked, n)
		case spaceByte:
			i = len(msg) - len(trimLeft(msg[i:]))
			if n > 0 && masked[n-1] != ' ' && i < len(msg) {
				masked[n] = ' '
				n++
			}
		default:
			masked[n] = msg[i]
			i, n = i+1, n+1
		}
	}
	if !slices.ContainsFunc(masked[:n], func(c byte) bool { return byteClass[c] == letterByte }) {
		return 0
	}
	return xxhash.Sum64(trimRight(masked[:n])) | 1
}

// specialBytes sets the high bit of each byte that is a digit, a tab, or the first of two spaces.
func specialBytes(eight uint64) uint64 {
	const ones, highs, lows = 0x0101010101010101, 0x8080808080808080, 0x7f7f7f7f7f7f7f7f
	// A byte is below n if adding 0x80-n leaves its high bit clear.
	seven := eight & lows
	blank, control, digit := ^(seven + (0x80-'!')*ones), ^(seven + (0x80-' ')*ones), ^((seven ^ '0'*ones) + (0x80-10)*ones)
	blank &^= eight
	return (digit | control | blank&(blank>>8)) &^ eight & highs
}

// maskWord takes the word that has a digit at msg[i], and whose letters so far end masked[:n].
func maskWord(msg []byte, i int, masked []byte, n int) (nextI, nextN int) {
	start, end := i, i
	for start > 0 && byteClass[msg[start-1]] == letterByte {
		start--
	}
	for end < len(msg) && byteClass[msg[end]]&(letterByte|digitByte) != 0 {
		end++
	}
	if !varies(msg, start, end) {
		return end, n + copy(masked[n:], msg[i:end])
	}
	for end < len(msg) && byteClass[msg[end]]&(letterByte|digitByte|linkByte) != 0 {
		end++
	}
	n -= i - start
	masked[n] = '0'
	// The port that was dialled tells which service it is.
	if bytes.HasSuffix(msg[:start], []byte("dial tcp ")) {
		address := bytes.TrimSuffix(msg[start:end], []byte(":"))
		if colon := bytes.LastIndexByte(address, ':'); colon > 0 {
			n += copy(masked[n+1:], address[colon:])
		}
	}
	return end, n + 1
}

// varies reports whether msg[start:end], a word with a digit in it, is a measurement or an id.
func varies(msg []byte, start, end int) bool {
	const shortestID = 8
	switch length := end - start; {
	case length >= shortestID:
		return true
	case start > 1 && msg[start-1] == '-' && byteClass[msg[start-2]]&(letterByte|digitByte) != 0:
		return false // node-2, cilium-x7k2p
	case !isDigit(msg[start]):
		return false // x509, ec2
	case length <= len("255") && (bytes.HasSuffix(msg[:start], []byte("code ")) || bytes.HasSuffix(msg[:start], []byte("exit status "))):
		return false
	default:
		return !isErrorStatus(msg, start, end)
	}
}

func isErrorStatus(msg []byte, start, end int) bool {
	alone := start > 0 && (msg[start-1] == ' ' || msg[start-1] == '=') && (end+1 >= len(msg) || !isDigit(msg[end+1]) || isSpace(msg[end]))
	return alone && end-start == 3 && (msg[start] == '4' || msg[start] == '5') && msg[start+1] <= '2' && isDigit(msg[start+2])
}
