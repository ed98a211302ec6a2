package redact

import (
	"iter"
	"math/bits"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

var denseSets = simd.Sets{
	simd.SetOf(func(c byte) bool { return blobChars[c] }),
	simd.SetOf(func(c byte) bool { return alnum[c] || c == '+' }),
	simd.SetOf(func(c byte) bool { return c-'A' < 26 }),
	simd.SetOf(func(c byte) bool { return c == '=' }),
}

// nextDense returns a part of the first run of blobChars, from i on, that is dense enough to hold a blob or a bootstrap token.
// That takes 16 bytes without a separator, or a capital among 16, or among 6 before padding.
func nextDense(s string, i int) span {
	const sixteen = minEncodedText
	for ; i < len(s); i += simd.Width - sixteen {
		run, unbroken, capitals, padding := denseSets.Masks(s[i:])
		// Adding a bit to a run of bits carries it to just past that run.
		afterCapital := (run + capitals) &^ run
		long := sixteenInARow(run)
		six := run & (run >> 1) & (run >> 2)
		six &= six >> 3
		// A run that reaches the block's end has no bit past it.
		if tail := bits.LeadingZeros64(^run); tail >= sixteen && capitals>>(simd.Width-tail) != 0 {
			unbroken |= 0xffff << (simd.Width - sixteen)
		}
		if dense := sixteenInARow(unbroken) | afterCapital&(long<<sixteen|six<<6&padding)>>1; dense != 0 {
			at := bits.TrailingZeros64(dense)
			return span{i + bits.Len64(^run&(1<<at-1)), i + at + bits.TrailingZeros64(^(run >> at))}
		}
		if len(s)-i <= simd.Width {
			break
		}
	}
	return span{}
}

// sixteenInARow keeps the bits at which sixteen start.
func sixteenInARow(mask uint64) uint64 {
	mask &= mask >> 1
	mask &= mask >> 2
	mask &= mask >> 4
	return mask & (mask >> 8)
}

// denseRuns yields each such run, from a place on.
func denseRuns(s string, from int) iter.Seq[span] {
	return func(yield func(span) bool) {
		for run := nextDense(s, from); run.found(); run = nextDense(s, run.end) {
			if run = (span{from + blobChars.skipBack(s[from:], run.start-from), blobChars.skip(s, run.end)}); !yield(run) {
				return
			}
		}
	}
}

// holdsOpaque is false of a line that has no blob, no bootstrap token and no line of a key.
func holdsOpaque(s string) bool {
	for run := range denseRuns(s, 0) {
		if before(s, run.start, 1) == "." || blobIn(s, run, blobAlphabets).found() {
			return true
		}
	}
	return loneKeyLine(s, 0).found()
}
