package sieve

import "github.com/leadline-ci/leadline/analyzer/internal/simd"

// A Table is a Sieve that also tells which of its items may start at a place. The zero value is empty.
type Table[T comparable] struct {
	Sieve
	items [simd.Slots / slotsShared][]T
}

// slotsShared keeps the table small enough for a processor's cache.
const slotsShared = 1024

// Put adds an item that starts with a text of at least four bytes.
func (t *Table[T]) Put(item T, text string) {
	t.Add(text)
	if items := &t.items[simd.Slot(text)/slotsShared]; len(*items) == 0 || (*items)[len(*items)-1] != item {
		*items = append(*items, item)
	}
}

// At returns the items that may start s, which has at least four bytes, in the order in which they were put.
func (t *Table[T]) At(s string) []T { return t.items[simd.Slot(s)/slotsShared] }

// HasPrefix compares in either case of ASCII, as a sieve searches.
func HasPrefix(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	// What a sieve stops at in vain mostly differs at its end.
	for i := len(prefix) - 1; i >= 0; i-- {
		if a, b := s[i], prefix[i]; a != b && (a^b != 0x20 || (a|0x20)-'a' >= 26) {
			return false
		}
	}
	return true
}
