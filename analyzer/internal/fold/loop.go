package fold

import (
	"bytes"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// MinRounds is the fewest rounds that are worth folding.
	MinRounds = 3
	// maxTracked is above the machines, nodes and pods of a 5,000-node cluster.
	maxTracked = 20_000
	// maxSpans bounds a subject that flaps; past it, its middle history is merged.
	maxSpans = 24
	// maxMessage is enough of a row or an error to show and to classify.
	maxMessage = 1200
	// fewSubjects are found faster without a map, and most loops have no more.
	fewSubjects = 6
	// restAfter is how many rounds may pass a subject by before it is no longer visited in each.
	restAfter = 64
)

// LoopKind says which program polls, and so what the conditions mean.
type LoopKind int

// The kinds of loop.
const (
	Repeats LoopKind = iota
	// Validation is kops checking a cluster, alone or during a rolling update.
	Validation
	Retries
	Deletion
	// Listing is kubectl's tables and events, or Ginkgo's progress reports.
	Listing
	// Wait is a Gomega wait, which prints only its last round.
	Wait
)

// Words that readers write and a diagnosis looks for.
const (
	// APIServer is the subject of a round of validation that got no answer.
	APIServer = "API server"
	// APIName is the subject while the API's DNS record holds kops's placeholder.
	APIName = "API DNS name"
	// NotDeleted is the reason of a resource that is left, though nothing refused to delete it.
	NotDeleted = "not deleted"
	// HasDependencies is the reason of one that the cloud would not delete while something uses it.
	HasDependencies = "has dependencies"
	// Repeating is the reason of a message that is its own subject.
	Repeating = "repeats"
)

// Loop follows subjects through the rounds of one loop.
type Loop struct {
	Name     string
	Kind     LoopKind
	Artifact string
	Outcome  report.Outcome
	Rounds   int
	// Conditions are in order of first appearance.
	Conditions []*Condition
	// Partial counts the rounds of which some rows were skipped.
	Partial int
	// Ended is the time of the last round.
	Ended logline.Time
	// Quotes means that its lines quote source code or data, whose error words are no errors.
	Quotes bool

	bySubject map[string]*Condition
	// active are the subjects that have not cleared, less those at rest. A round that shows few of
	// many subjects then costs only what it shows. A resting subject's last span is brought up to date when it wakes.
	active, resting []*Condition
	// first is what the latest round showed first, and latest what the round under way showed last.
	first, latest *Condition
	spares        *spares
	// holders counts the lists and the test that have it, its reader until that closes it, and a fold until that has printed it.
	holders   int
	dropped   int
	stretches []stretch
	// firstLine is the first line of the round under way, or 0.
	firstLine, firstPart int
	closed               bool
	// waits means that repeating text is a wait or a retry, and leftBehind that its step went on after it.
	waits, leftBehind bool

	// These are only for a fold.
	lastSeq int
	opened  bool
	written *report.Loop
	cover   *Cover
}

// Round is what a reader knows when a round ends.
type Round struct {
	Line int
	Time logline.Time
	// Label, if set, says that the round was of one kind as a whole, such as "API
	// unreachable", and Detail which variety of it. Rounds with one label make one phase.
	Label, Detail string
	// Hides reports whether the round could not have shown a subject. Nil hides none.
	Hides func(subject string) bool
	// Keeps means that the round speaks only of the subjects that it shows, so the others stay as they were.
	Keeps bool
	// Selective means that the round may be about other things, so a subject that it neither shows nor clears is hidden.
	Selective bool
}

// See notes that the round under way shows subject failing, in the words of rec.
func (l *Loop) See(subject, reason []byte, rec *logline.Record) {
	l.Touch(rec.Line, rec.Part)
	c := l.find(subject)
	if c == nil {
		if c = l.add(string(subject)); c == nil {
			return
		}
	}
	if c.Reason == string(reason) {
		l.see(c, c.Reason, rec.Msg, rec.Line, rec.Part)
	} else {
		l.see(c, string(reason), rec.Msg, rec.Line, rec.Part)
	}
}

// Expected returns the condition that the round before showed next, if that was in the words of rec, or nil.
// Most rounds of a table repeat the last, and a row that is known by this need not be read.
func (l *Loop) Expected(rec *logline.Record) *Condition {
	if c := *l.expected(); c != nil && c.End != report.Cleared && c.whole && bytes.Equal(c.text, rec.Msg) {
		return c
	}
	return nil
}

func (l *Loop) expected() **Condition {
	if l.latest == nil {
		return &l.first
	}
	return &l.latest.next
}

// SeeAgain is See for what Expected has returned.
func (l *Loop) SeeAgain(c *Condition, rec *logline.Record) {
	l.Touch(rec.Line, rec.Part)
	l.wake(c)
	c.seen, c.lineNumber, c.part, l.latest = true, rec.Line, rec.Part, c
}

func (l *Loop) see(c *Condition, reason string, message []byte, line, part int) {
	if c.seen && len(message) < len(c.text) && bytes.HasPrefix(c.text, message) {
		return // the text was cut off in the middle of a row
	}
	l.wake(c)
	if c.End == report.Cleared {
		c.End, c.changed = report.Open, true
		l.active = append(l.active, c)
	}
	if c.Reason != reason {
		c.Reason, c.changed = reason, true
	}
	c.seen, c.lineNumber, c.part = true, line, part
	c.text, c.whole = append(c.text[:0], logline.Clip(message, maxMessage)...), len(message) <= maxMessage
	*l.expected(), l.latest = c, c
}

// Touch notes that a line belongs to the round under way.
func (l *Loop) Touch(line, part int) {
	if l.firstLine == 0 {
		l.firstLine, l.firstPart = line, part
	}
}

// Underway reports whether a round has begun and not ended.
func (l *Loop) Underway() bool { return l.firstLine != 0 }

// Shows reports whether the round under way has shown subject.
func (l *Loop) Shows(subject []byte) bool {
	c := l.find(subject)
	return c != nil && c.seen
}

// Clear notes that the round under way shows subject to be healthy. Only a round that Keeps needs it.
func (l *Loop) Clear(subject []byte) {
	if c := l.find(subject); c != nil && c.End != report.Cleared && !c.seen {
		l.wake(c)
		c.changed = true
	}
}

func (l *Loop) wake(c *Condition) {
	if c.passedBy > restAfter {
		c.spans[len(c.spans)-1].last = l.stretches[len(l.stretches)-1].last
		c.passedBy, l.active = restAfter, append(l.active, c)
	}
}

func (l *Loop) wakeAll() {
	for _, c := range l.resting {
		l.wake(c)
	}
	l.resting = l.resting[:0]
}

func (l *Loop) find(subject []byte) *Condition {
	if l.bySubject != nil {
		return l.bySubject[string(subject)]
	}
	for _, c := range l.Conditions {
		if c.Subject == string(subject) {
			return c
		}
	}
	return nil
}

// add makes room by forgetting what has cleared, so that a full table keeps what is still failing.
func (l *Loop) add(subject string) *Condition {
	if l.bySubject == nil && len(l.Conditions) == fewSubjects {
		l.bySubject = make(map[string]*Condition, 8*fewSubjects)
		for _, c := range l.Conditions {
			l.bySubject[c.Subject] = c
		}
	}
	if len(l.Conditions) >= maxTracked && len(l.active)+len(l.resting) < maxTracked*3/4 {
		l.Conditions = slices.DeleteFunc(l.Conditions, func(c *Condition) bool {
			if c.End == report.Cleared {
				delete(l.bySubject, c.Subject)
				l.dropped++
			}
			return c.End == report.Cleared
		})
	}
	if len(l.Conditions) >= maxTracked {
		l.dropped++
		return nil
	}
	c := l.spares.condition(subject)
	if l.bySubject != nil {
		l.bySubject[subject] = c
	}
	l.Conditions = append(l.Conditions, c)
	return c
}

// EndRound settles every subject: shown, hidden, or absent and therefore cleared.
func (l *Loop) EndRound(round Round) {
	l.Touch(round.Line, 0)
	// A round with skipped lines may settle a resting subject too, but need not be the very next to do so.
	if !round.Keeps && !round.Selective && (round.Hides == nil || round.Label == "" && l.Partial%restAfter == 0) || len(l.resting) > 2*maxTracked {
		l.wakeAll()
	}
	now := l.advance(round)
	changed, active := false, l.active[:0]
	for _, c := range l.active {
		changed = changed || c.changed
		switch {
		case c.seen:
			c.show(now)
		case round.Keeps && !c.changed:
			c.spans[len(c.spans)-1].last = now
		case round.Selective && !c.changed, round.Hides != nil && round.Hides(c.Subject):
			c.hide(now)
		default:
			c.End, changed = report.Cleared, true
		}
		if c.passedBy++; c.seen || c.End == report.Cleared {
			c.passedBy = 0
		} else if c.passedBy > restAfter {
			l.resting = append(l.resting, c)
		}
		if c.seen, c.changed = false, false; c.End != report.Cleared && c.passedBy <= restAfter {
			active = append(active, c)
		}
	}
	l.active = active
	if round.Hides != nil && round.Label == "" {
		l.Partial++
	}
	l.extendStretches(round, now, changed)
	l.firstLine, l.latest = 0, nil
}

// advance counts the round and returns its moment.
func (l *Loop) advance(round Round) moment {
	l.Rounds++
	now := moment{round: int32(l.Rounds), line: int32(l.firstLine), part: int32(l.firstPart), time: l.Ended}
	if len(l.stretches) > 0 {
		now.seconds = l.stretches[len(l.stretches)-1].last.seconds
	}
	if round.Time.Known() {
		if l.Ended.Known() {
			now.seconds += int32(max(round.Time.Since(l.Ended), 0))
		}
		now.time, l.Ended = round.Time, round.Time
	}
	return now
}

// close settles the loop. One that passed has nothing left failing, seen or not.
func (l *Loop) close(outcome report.Outcome) {
	l.wakeAll()
	l.Outcome, l.closed = outcome, true
	l.Conditions = slices.DeleteFunc(l.Conditions, func(c *Condition) bool { return len(c.spans) == 0 })
	if outcome == report.Passed {
		for _, c := range l.active {
			c.End = report.Cleared
		}
	}
	if l.Kind == Listing {
		l.Outcome = report.Undecided // it only shows things, and neither passes nor fails
	}
	l.bySubject, l.active, l.spares = nil, l.active[:0], nil
}

// Worthwhile reports whether the loop is a wait or a retry that stands for more than it takes to tell.
func (l *Loop) Worthwhile() bool {
	switch l.Kind {
	case Wait:
		return l.Rounds > 0
	case Repeats:
		return l.Rounds >= MinRounds && l.waits
	case Retries, Listing:
		return l.Rounds >= MinRounds && len(l.Conditions) > 0
	default:
		return l.Rounds >= MinRounds
	}
}
