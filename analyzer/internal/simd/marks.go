package simd

// Marks has up to two bits of one byte for the hash of any four bytes. It is small enough for a processor's nearest cache.
type Marks [Slots / 64]uint8

// Slots is how many values Slot has.
const Slots = 1 << 20

// Slot hashes the first four bytes of s, without the bit that tells a letter's cases apart, and the one that ASCII lacks.
func Slot(s string) uint32 {
	_ = s[3]
	return (uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24) & 0x5f5f5f5f * 0x9e3779b1 / (1 << 32 / Slots)
}

// pairs has the bits for the end of a slot.
var pairs = func() (bits [64]uint8) {
	for i := range bits {
		bits[i] = 1<<(i/8) | 1<<(i%8)
	}
	return bits
}()

// Mark marks a slot.
func (m *Marks) Mark(slot uint32) { m[slot/64] |= pairs[slot%64] }

// Has reports whether a slot is marked. It may seem so by the marks of others.
func (m *Marks) Has(slot uint32) bool { return pairs[slot%64]&^m[slot/64] == 0 }

// Marked returns a bit for each of the first Width even places of s at which four bytes start whose slot is marked.
func (m *Marks) Marked(s string) uint64 {
	places := min((len(s)-2)/2, Width)
	if places <= 0 {
		return 0
	}
	if !available || len(s) < 2*Width+2 && !readable(s, block) {
		return m.plainMarked(s, places)
	}
	return marked(m, s, places) & (1<<places - 1)
}

func (m *Marks) plainMarked(s string, places int) (found uint64) {
	for i := range places {
		if m.Has(Slot(s[2*i:])) {
			found |= 1 << i
		}
	}
	return found
}
