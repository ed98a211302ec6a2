package format

import (
	"math/bits"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// reader reads one format. It sees the records that it was listed for, if the readers before it left them unread.
type reader interface {
	read(rec *logline.Record) fold.Use
}

// A multiline reader's format goes on for several lines, which may start in any way.
type multiline interface {
	// underway is asked after each record that it has seen. If true, it sees the next one too.
	// It must be true whenever the reader might want a line that it has called fold.Foreign.
	underway() bool
}

// An audience has a bit for each of those who read a log, and spares them most of its records.
type audience struct {
	// byFirst has those who want what starts with a byte, and awake those who want the next record.
	byFirst [256]uint32
	awake   uint32
	count   int
}

// anything stands for the first bytes of a reader that may want any record.
const anything = ""

// join adds one who wants the records that start with one of the given bytes, and returns its number.
func (a *audience) join(firstBytes string) int {
	for first := range a.byFirst {
		if firstBytes == anything || strings.IndexByte(firstBytes, byte(first)) >= 0 {
			a.byFirst[first] |= 1 << a.count
		}
	}
	a.count++
	return a.count - 1
}

func (a *audience) keepAwake(i int, awake bool) {
	if a.awake &^= 1 << i; awake {
		a.awake |= 1 << i
	}
}

// readers are those of a job.
type readers struct {
	audience
	list      [32]reader
	multiline [32]multiline
}

// use adds a reader for the records that start with one of the given bytes.
func (r *readers) use(added reader, firstBytes string) {
	i := r.join(firstBytes)
	m, is := added.(multiline)
	r.list[i], r.multiline[i] = added, m
	r.keepAwake(i, is)
}

// offer shows a record, which has words, to the readers that want it until one knows it.
func (r *readers) offer(rec *logline.Record) fold.Use {
	wanted := r.byFirst[rec.Msg[0]]
	// Readers accept more near the start of a text, which may be an excerpt, so what they say there is not remembered.
	late := rec.Seq > logline.ShortText
	if late {
		wanted &^= rec.Foreign()
	}
	for wanted |= r.awake; wanted != 0; wanted &= wanted - 1 {
		i := bits.TrailingZeros32(wanted) & (len(r.list) - 1)
		use, bit := r.list[i].read(rec), uint32(1)<<i
		if use == fold.Foreign {
			if use = fold.Unread; late && r.awake&bit == 0 {
				rec.MarkForeign(bit)
			}
		}
		if m := r.multiline[i]; m != nil {
			r.keepAwake(i, m.underway())
		}
		if use != fold.Unread {
			return use
		}
	}
	return fold.Unread
}
