package fold

import (
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Condition is one subject's course through a loop.
type Condition struct {
	Subject string
	// Reason and Line are from the last round that showed the subject.
	Reason string
	End    report.End
	spans  []span

	// text is the last line that showed it, and whole means that this was not clipped.
	text  []byte
	whole bool
	// next is what the same round showed after it.
	next       *Condition
	lineNumber int
	part       int
	seen       bool
	changed    bool
	knownGroup string
	// passedBy counts the rounds since one showed the subject.
	passedBy int
}

// span is a report.Span whose times are not yet written out.
type span struct {
	first, last moment
	hidden      bool
	reason      string
	message     []byte
}

type moment struct {
	round, line, part, seconds int32
	time                       logline.Time
}

func (m moment) report() report.Moment {
	return report.Moment{Round: int(m.round), Line: int(m.line), Part: int(m.part), Seconds: int(m.seconds), Clock: m.time.String()}
}

func (c *Condition) show(now moment) {
	now.line, now.part, c.End = int32(c.lineNumber), int32(c.part), report.Open
	if n := len(c.spans); n > 0 && !c.changed && !c.spans[n-1].hidden {
		c.spans[n-1].last = now
		return
	}
	// A condition that is reused has the buffers of its former spans.
	var buffer []byte
	if n := len(c.spans); n < cap(c.spans) {
		buffer = c.spans[:n+1][n].message[:0]
	}
	c.push(span{first: now, last: now, reason: c.Reason, message: append(buffer, c.text...)})
}

func (c *Condition) hide(now moment) {
	c.End = report.Unseen
	if last := &c.spans[len(c.spans)-1]; last.hidden {
		last.last = now
		return
	}
	c.push(span{first: now, last: now, hidden: true})
}

func (c *Condition) push(next span) {
	if len(c.spans) == maxSpans {
		const middle = maxSpans / 2
		kept := c.spans[middle]
		if kept.hidden {
			kept = c.spans[middle+1]
		}
		line, part := kept.first.line, kept.first.part // those of its message
		kept.first, kept.last = c.spans[middle].first, c.spans[middle+1].last
		kept.first.line, kept.first.part = line, part
		c.spans = slices.Replace(c.spans, middle, middle+2, kept)
	}
	c.spans = append(c.spans, next)
}

// Line returns the last line that showed the subject.
func (c *Condition) Line(artifact string) logline.Line {
	return logline.Line{Artifact: artifact, Number: c.lineNumber, Part: c.part, Text: string(c.text)}
}

// Since returns when the subject's unbroken run of failing began.
func (c *Condition) Since() report.Moment {
	i := len(c.spans) - 1
	for i > 0 && c.spans[i-1].last.round+1 == c.spans[i].first.round {
		i--
	}
	return c.spans[i].first.report()
}

// LastSeen returns the last round that showed the subject.
func (c *Condition) LastSeen() report.Moment {
	last := c.spans[len(c.spans)-1]
	if last.hidden {
		last = c.spans[len(c.spans)-2]
	}
	return last.last.report()
}

// Row is a stretch of rounds that showed a subject in one state.
type Row struct {
	Line        logline.Line
	Reason      string
	Rounds      int
	First, Last logline.Time
}

// Rows returns the subject's states in order. Rounds that could not have shown it do not part them.
func (c *Condition) Rows(artifact string) (rows []Row) {
	for _, s := range c.spans {
		if s.hidden {
			continue
		}
		if n := len(rows); n == 0 || rows[n-1].Reason != s.reason {
			line := logline.Line{Artifact: artifact, Number: int(s.first.line), Part: int(s.first.part), Text: string(s.message)}
			rows = append(rows, Row{Line: line, Reason: s.reason, First: s.first.time})
		}
		row := &rows[len(rows)-1]
		row.Rounds, row.Last = row.Rounds+int(s.last.round-s.first.round)+1, s.last.time
	}
	return rows
}
