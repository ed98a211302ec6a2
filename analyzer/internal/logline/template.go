package logline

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

// Template hashes a message without what differs between its repeats: counts,
// times, durations, addresses, ids and spacing. Names and HTTP error codes stay.
// It returns 0 for a message with no words.
func Template(msg []byte) uint64 {
	const prime = 0x9e3779b97f4a7c15
	var hash uint64
	var seen uint8
	for i := 0; i < len(msg); {
		class := byteClass[msg[i]]
		if class&(letterByte|digitByte) == 0 {
			if class != spaceByte {
				hash = hash*31 + uint64(msg[i])
			}
			i++
			continue
		}
		start, word := i, uint64(0)
		var classes uint8
		for ; i < len(msg); i++ {
			c := msg[i]
			if byteClass[c]&(letterByte|digitByte) == 0 {
				break
			}
			classes |= byteClass[c]
			word = word<<5 - word + uint64(c)
		}
		if classes&digitByte != 0 && varies(msg, start, i) {
			for i < len(msg) && byteClass[msg[i]]&(letterByte|digitByte|linkByte) != 0 {
				i++
			}
			word, classes = 1, 0
		}
		seen |= classes
		hash = (hash ^ word) * prime
	}
	if seen&letterByte == 0 {
		return 0
	}
	return hash | 1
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
	default:
		return !isErrorStatus(msg, start, end)
	}
}

func isErrorStatus(msg []byte, start, end int) bool {
	alone := start > 0 && (msg[start-1] == ' ' || msg[start-1] == '=') && (end+1 >= len(msg) || !isDigit(msg[end+1]) || isSpace(msg[end]))
	return alone && end-start == 3 && (msg[start] == '4' || msg[start] == '5') && msg[start+1] <= '2' && isDigit(msg[start+2])
}
