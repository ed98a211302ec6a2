// Package order ranks things by plain comparisons, which a report can put into words as a weighted sum cannot.
package order

import "slices"

// Rank is the place of the first test that holds, or one past the last if none does. Lower comes first.
func Rank(tests ...bool) int {
	if first := slices.Index(tests, true); first >= 0 {
		return first
	}
	return len(tests)
}

// TrueFirst compares two things by whether a test holds of each.
func TrueFirst(a, b bool) int { return Rank(a) - Rank(b) }
