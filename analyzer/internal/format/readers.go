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

// A follower is a reader whose format goes on for several lines, which may start in any way.
type follower interface {
	// following is asked after each record that it has seen. If true, it sees the next one too.
	following() bool
}

// readers shows each record to few of a job's readers, chosen by its first two bytes. Each mask has a bit for each reader.
type readers struct {
	list      [32]reader
	followers [32]follower
	count     int
	// byFirst want what starts with a byte. Those in byPair want it only if they are in bySecond too.
	byFirst, byPair, bySecond [256]uint32
	// always want every record, and awake the next one.
	always, awake uint32
}

// anything stands for the openings of a reader that may want any record.
const anything = ""

// use adds a reader for the records that start with one of some openings, of which only two bytes count.
func (r *readers) use(added reader, openings string) {
	bit := uint32(1) << r.count
	if openings == anything {
		r.always |= bit
	}
	for opening := range strings.FieldsSeq(openings) {
		if len(opening) == 1 {
			r.byFirst[opening[0]] |= bit
		} else {
			r.byPair[opening[0]] |= bit
			r.bySecond[opening[1]] |= bit
		}
	}
	if f, follows := added.(follower); follows {
		r.followers[r.count], r.awake = f, r.awake|bit
	}
	r.list[r.count] = added
	r.count++
}

// offer shows a record, which has words, to the readers that want it until one knows it.
func (r *readers) offer(rec *logline.Record) fold.Use {
	first, second := rec.Msg[0], rec.Msg[min(1, len(rec.Msg)-1)]
	for wanted := r.always | r.awake | r.byFirst[first] | r.byPair[first]&r.bySecond[second]; wanted != 0; wanted &= wanted - 1 {
		i := bits.TrailingZeros32(wanted) & (len(r.list) - 1)
		use := r.list[i].read(rec)
		if f := r.followers[i]; f != nil {
			if r.awake &^= 1 << i; f.following() {
				r.awake |= 1 << i
			}
		}
		if use != fold.Unread {
			return use
		}
	}
	return fold.Unread
}
