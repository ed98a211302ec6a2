package fold

import (
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// tailLines is as much as people paste of what a program said last.
const tailLines = 48

// Said is a line that is kept for its position alone.
type Said struct {
	logline.Line
	Seq int
}

// tail holds a step's last lines that had no header and that no reader knew, in buffers that are reused.
type tail struct {
	lines [tailLines]struct {
		text              unclipped
		number, part, seq int
	}
	count int
}

func (t *tail) add(rec *logline.Record) {
	line := &t.lines[uint(t.count)%tailLines]
	line.text.set(rec.Msg, rec.Lent)
	line.number, line.part, line.seq = rec.Line, rec.Part, rec.Seq
	t.count++
}

// last returns at most n lines, in order.
func (t *tail) last(artifact string, n int) (said []Said) {
	said = slices.Grow(said, min(n, t.count))
	for i := max(t.count-n, 0); i < t.count; i++ {
		line := &t.lines[i%tailLines]
		said = append(said, Said{logline.Line{Artifact: artifact, Number: line.number, Part: line.part, Text: string(line.text.clipped())}, line.seq})
	}
	return said
}

// Last returns the step's last such line, or the zero Said.
func (s *Step) Last() Said {
	if len(s.Tail) == 0 {
		return Said{}
	}
	return s.Tail[len(s.Tail)-1]
}

// Tail returns the last such line of the step under way.
func (b *Builder) Tail() logline.Line { return (&Step{Tail: b.tail.last(b.Artifact, 1)}).Last().Line }
