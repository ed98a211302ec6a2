package fold

import (
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// maxGap is the most messages that may lie between two rounds of a loop that no reader knows.
	maxGap = 12
	// window is how far back a third occurrence must be able to reach the first.
	window = 32
	// maxMembers bounds the templates of one such loop.
	maxMembers = 200
)

// message is a line with the lines of any dump or stack trace below it.
type message struct {
	template          uint64
	firstSeq, lastSeq int
	line, part        int
	time              logline.Time
	text              unclipped
	// streak counts the template's occurrences so far that were close together.
	streak int
	// previous is how many messages back the one before lies, and next whether another follows.
	previous uint
	next     bool
	member   bool
}

// repeats finds loops in text that no reader knows. A template that occurs three
// times in short order is a member, and members that overlap make a loop if they wait or retry.
// Messages wait in a window until it is known whether they are members.
type repeats struct {
	builder *Builder
	names   names

	messages [window]message
	// templates mirrors messages, so that looking back touches little memory.
	templates  [window]uint64
	head, tail uint
	// latest has, for one byte of a template, one more than the number of the last message that had it.
	latest [256]uint

	// loop began at record firstSeq.
	loop     *Loop
	firstSeq int
	members  []member
	// idle counts the messages since the last member.
	idle int
	// round holds what is known of the round under way.
	round struct {
		line      int
		time      logline.Time
		size      int
		recurring bool
	}
	lastSize int
}

func (r *repeats) add(rec *logline.Record, template uint64) {
	if isDetail(rec) {
		if last := &r.messages[(r.head-1)%window]; r.head > r.tail && last.lastSeq == rec.Seq-1 && last.streak == 0 {
			last.lastSeq, last.template = rec.Seq, last.template*31+template
		}
		return
	}
	if template == 0 {
		return
	}
	r.link()
	if r.head-r.tail == window {
		r.settle()
	}
	m := &r.messages[r.head%window]
	m.template, m.firstSeq, m.lastSeq, m.line, m.part, m.time = template, rec.Seq, rec.Seq, rec.Line, rec.Part, rec.Time
	m.streak, m.previous, m.next, m.member = 0, 0, false, false
	m.text.set(rec.Msg, rec.Lent)
	r.head++
}

// isDetail reports whether rec is a line of a JSON, YAML or Go dump, or of a stack trace, which repeat within one message.
func isDetail(rec *logline.Record) bool {
	if len(rec.Msg) == 0 || rec.Level != logline.Plain {
		return false
	}
	switch rec.Msg[0] {
	case '}', ']', '{', '/', '>', '<', '|':
		return true
	case '"', '-':
		return rec.Indent > 0 || rec.Starts("- ")
	}
	if last := rec.Msg[len(rec.Msg)-1]; last == ',' || last == '{' {
		return true
	}
	word, rest := rec.Word, rec.Rest
	return rec.Indent > 0 && (len(rest) == 0 || word[len(word)-1] == ':' && string(word) != "INFO:" && word[max(len(word)-2, 0)]-'0' >= 10)
}

// link ties the latest message, now complete, to the last one like it.
func (r *repeats) link() {
	if r.head == r.tail {
		return
	}
	at := r.head - 1
	m := &r.messages[at%window]
	if m.streak > 0 {
		return
	}
	m.streak, r.templates[at%window] = 1, m.template
	latest := &r.latest[uint8(m.template>>8)]
	nearest := r.head - *latest
	*latest = r.head
	for back := nearest; back <= maxGap && back <= at-r.tail; back++ {
		if r.templates[(at-back)%window] != m.template {
			continue
		}
		before := &r.messages[(at-back)%window]
		m.streak, m.previous, before.next = before.streak+1, back, true
		if m.streak >= MinRounds {
			m.member, before.member = true, true
			if first := at - back - before.previous; first >= r.tail {
				r.messages[first%window].member = true
			}
		}
		return
	}
}

// settle takes the oldest message out of the window.
func (r *repeats) settle() {
	m := &r.messages[r.tail%window]
	r.tail++
	if !m.member {
		if r.idle++; r.loop != nil && r.idle > maxGap {
			r.closeLoop(false)
		}
		return
	}
	known := len(r.members) - 1
	for known >= 0 && r.members[known].template != m.template {
		known--
	}
	// A new template after other text, when nothing of the old recurs, is another loop and no transition.
	if r.loop != nil && (known < 0 && (r.idle > 0 && !r.round.recurring || len(r.members) == maxMembers) ||
		r.builder.owners != nil && m.firstSeq-r.firstSeq > longestRepeat) {
		r.closeLoop(false)
		known = -1
	}
	r.idle = 0
	r.feed(m, known)
}

// feed adds a message to the loop. i is the index of its member, or negative if it has none yet.
func (r *repeats) feed(m *message, i int) {
	if r.loop == nil {
		r.loop, r.firstSeq = r.builder.NewLoop("", Repeats), m.firstSeq
	}
	text, replaces := m.text.clipped(), i < 0 && !r.round.recurring && r.round.size >= r.lastSize
	if i < 0 {
		i = r.addMember(m.template, text)
	}
	known := &r.members[i]
	if r.round.size > 0 && (replaces || known.condition.seen) {
		r.endRound()
	}
	r.loop.Touch(m.line, m.part)
	r.loop.see(known.condition, known.reason, text, m.line, m.part)
	r.builder.FoldRange(m.firstSeq, m.lastSeq, r.loop)
	known.occurs(m.time)
	r.builder.countMember(known, m)
	r.round.line, r.round.time = m.line, m.time
	r.round.size++
	r.round.recurring = r.round.recurring || m.next
}

func (r *repeats) addMember(template uint64, text []byte) (index int) {
	named := r.names.of(template, text)
	added := member{template: template, naming: named, condition: r.loop.find([]byte(named.subject))}
	if added.condition == nil {
		added.condition = r.loop.add(named.subject)
	}
	r.members = append(r.members, added)
	return len(r.members) - 1
}

func (r *repeats) endRound() {
	r.loop.EndRound(Round{Line: r.round.line, Time: r.round.time})
	r.lastSize, r.round.size, r.round.recurring = r.round.size, 0, false
}

// closeLoop ends the loop without an outcome: text that stops repeating has merely stopped.
func (r *repeats) closeLoop(withStep bool) {
	r.endRound()
	waiting, namesake := 0, &r.members[0]
	for i := range r.members {
		if known := &r.members[i]; known.waits() {
			if waiting == 0 {
				namesake = known
			}
			waiting += known.count
		}
	}
	if r.loop.Name = namesake.condition.Subject; namesake.reason == Repeating {
		r.loop.Name = `lines like "` + r.loop.Name + `"`
	}
	r.loop.waits, r.loop.leftBehind = 2*waiting >= r.loop.Rounds, !withStep
	for i := range r.members {
		r.members[i].settleCount(r.loop.Worthwhile())
	}
	r.builder.CloseLoop(r.loop, report.Undecided)
	r.loop, r.lastSize, r.members = nil, 0, r.members[:0]
}

// flush settles every message, since no loop reaches past the end of a step or a test.
func (r *repeats) flush(withStep bool) {
	r.link()
	for r.tail < r.head {
		r.settle()
	}
	if r.loop != nil {
		r.closeLoop(withStep)
	}
}

// unsettled returns the first record that may yet turn out to be in a loop.
func (r *repeats) unsettled(next int) int {
	if r.tail < r.head {
		return r.messages[r.tail%window].firstSeq
	}
	return next
}

// extend makes record seq a further line of the latest message, if it follows that directly.
func (r *repeats) extend(seq int) {
	if r.head > r.tail {
		if last := &r.messages[(r.head-1)%window]; last.lastSeq == seq-1 {
			last.lastSeq = seq
		}
	}
}
