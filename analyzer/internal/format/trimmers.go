package format

import (
	"math/bits"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// trimmer finds output that a fold can sum up in a line. It has no part in a diagnosis.
type trimmer interface {
	read(rec *logline.Record)
	finish()
}

// trimmers shows each the records that may open its output, and all from there on until that ends.
type trimmers struct {
	audience
	list []trimming
}

type trimming struct {
	trimmer
	// first is the record from which it sees all, or negative.
	first *int
}

// trim adds a trimmer for output that opens with one of the given bytes. No record from *first on is printed, so that it can still be covered.
func (j *Job) trim(added trimmer, firstBytes string, first *int) {
	*first = -1
	j.trimmers.add(added, firstBytes, first)
	j.Hold(first)
}

func (t *trimmers) add(added trimmer, firstBytes string, first *int) {
	t.keepAwake(t.join(firstBytes), *first >= 0)
	t.list = append(t.list, trimming{added, first})
}

func (t *trimmers) offer(rec *logline.Record) {
	wanted := t.awake
	if len(rec.Msg) > 0 {
		wanted |= t.byFirst[rec.Msg[0]]
	}
	for ; wanted != 0; wanted &= wanted - 1 {
		i := bits.TrailingZeros32(wanted)
		t.list[i].read(rec)
		t.keepAwake(i, *t.list[i].first >= 0)
	}
}
