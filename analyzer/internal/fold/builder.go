package fold

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// MaxFailed is how many failed tests are read in full; the rest are only counted.
	MaxFailed = 300
	maxStates = 500
)

// Builder takes what readers observe, record by record, and builds a Log.
type Builder struct {
	Log
	// OnError, if set, sees every error-looking record.
	OnError func(rec *logline.Record)

	step    *Step
	failing bool
	tail    tail
	errors  errorTable
	repeats repeats
	longest []*Loop
	spares  spares
	command int
	speaker candidate.Speaker
	// crash is the error whose stack trace is under way.
	crash *Error

	logline.Templater
	owners *owners
}

// NewBuilder starts the Log of an artifact.
func NewBuilder(artifact string, name Namer) *Builder {
	b := &Builder{Log: Log{Artifact: artifact}, errors: errorTable{artifact: artifact}}
	b.repeats = repeats{builder: b, names: names{name: name}}
	b.start("script", Script)
	return b
}

// Use says what is left to do with a record after a reader has seen it.
type Use uint8

// The uses of a record.
const (
	// Unread is for a record that no reader knows. It may be an error, and may repeat.
	Unread Use = iota
	// Logged is for a record that is like an Unread one, but that no later reader would know.
	Logged
	// Checked is for a record that a reader knows, and that may be an error.
	Checked
	// Erred is for a record that is an error, whatever its words.
	Erred
	// Spent is for a record that needs nothing more.
	Spent
	// Foreign is Unread, from a reader that would leave every line of this shape so, whatever its digits,
	// and learn nothing from it, unless the reader's own format were underway. It is not shown them again.
	Foreign
)

// continues reports whether rec was taken as a further line of the error before it.
func (b *Builder) continues(rec *logline.Record) bool {
	if !b.errors.continues(rec) {
		return false
	}
	b.inherit(rec.Seq)
	b.repeats.extend(rec.Seq)
	return true
}

// Observe takes every record, after the readers.
func (b *Builder) Observe(rec *logline.Record, use Use) {
	if b.crash != nil {
		if b.crash.Stack.Read(rec.Msg); b.crash.Stack.Done() {
			b.crash = nil
		}
	}
	continued, said := false, logline.Wording{}
	switch {
	case len(rec.Msg) == 0:
		b.inherit(rec.Seq)
	case use == Spent:
		b.errors.open = nil
	case use <= Logged && b.continues(rec):
		continued = true
	default:
		said = b.Wording(rec)
		b.inspect(rec, use, said)
	}
	if b.owners != nil {
		b.own(rec, use, said, continued)
	}
	if rec.Seq < logline.ShortText {
		b.noteWriter(rec)
	}
	b.Records = rec.Seq + 1
	if rec.Time.Known() {
		if b.Last = rec.Time; !b.step.Began.Known() {
			b.First, b.step.Began, b.step.BeganLate = cmp.Or(b.First, rec.Time), rec.Time, b.step.FirstLine != 0
		}
	}
	if step := b.step; len(rec.Msg) > 0 {
		if step.LastLine, step.LastSeq = rec.Line, rec.Seq; step.FirstLine == 0 {
			step.FirstLine = rec.Line
		}
	}
	if b.failing {
		b.step.Ending = rec.Keep(b.Artifact)
		b.endStep(report.Failed)
		b.start("aftermath", Aftermath)
	}
}

// own notes what a fold needs of a record. said is zero if the record has not been read.
func (b *Builder) own(rec *logline.Record, use Use, said logline.Wording, continued bool) {
	b.owners.extend()
	e := b.owners.at(rec.Seq)
	if b.owners.measure(e, rec); len(rec.Msg) == 0 {
		return
	}
	// Most lines of a long log are the rows of a loop that will stand for them, whatever their words.
	if use == Spent && e.grade == 0 && rec.Level < logline.Error && e.loop != nil && e.loop.isTold() && e.loop.keeps() > mentioned {
		b.owners.endRun()
		return
	}
	if said.Template == 0 {
		said = b.Wording(rec)
	}
	e.judge(rec, use, said, continued)
	b.owners.follow(rec, e, said.Template != 0)
}

func (b *Builder) noteWriter(rec *logline.Record) {
	const mostWriters = 40
	if writer := cmp.Or(string(rec.Unit), sourceFile(rec.Source)); writer != "" && len(b.Writers) < mostWriters && !slices.Contains(b.Writers, writer) {
		b.Writers = append(b.Writers, writer)
	}
}

// fallsBack recognises a program's word that it has another way than the one which just failed.
func fallsBack(msg []byte) bool {
	return bytes.Contains(msg, []byte("alling back to ")) || bytes.Contains(msg, []byte("from scratch"))
}

func (b *Builder) inspect(rec *logline.Record, use Use, said logline.Wording) {
	template := said.Template
	b.errors.open = nil
	if n := len(b.errors.entries); n > 0 && b.errors.entries[n-1].Seq == rec.Seq-1 && fallsBack(rec.Msg[:min(len(rec.Msg), 80)]) {
		b.Recovered(rec.Seq - 1)
		return
	}
	if template != 0 && (use == Erred || rec.Level >= logline.Error || said.LooksLikeError) {
		entry := b.errors.add(rec, template)
		entry.Command, entry.Preceding, entry.Speaker = b.command, b.Last, b.speaker
		if rec.Unit != nil {
			entry.Speaker = candidate.Program(string(rec.Unit))
		}
		if logline.Crashed(rec.Msg) && !entry.Stack.Done() {
			b.crash = entry
			entry.Stack.Read(rec.Msg)
		}
		if b.OnError != nil {
			b.OnError(rec)
		}
	}
	if use > Logged {
		return
	}
	b.repeats.add(rec, template)
	if template != 0 && rec.Level == logline.Plain {
		b.tail.add(rec)
		if rec.Seq < logline.ShortText && logline.Personal(string(rec.Msg)) {
			b.Talk = rec.Seq + 1
		}
	}
}

// Command notes that the script went on to the command that rec traces.
func (b *Builder) Command(rec *logline.Record) {
	b.command++
	b.tail.add(rec)
}

// Announce notes a line in which a program says what it does next.
func (b *Builder) Announce(rec *logline.Record) { b.tail.add(rec) }

// Hear notes whose output follows.
func (b *Builder) Hear(speaker candidate.Speaker) { b.speaker = speaker }

// Ignore notes that the script ignored the errors of its last command.
func (b *Builder) Ignore() {
	for _, entry := range b.errors.entries {
		entry.Ignored = entry.Ignored || entry.Command == b.command
	}
}

// Recovered notes that what was being retried from record seq on has succeeded, so its errors are no cause.
func (b *Builder) Recovered(seq int) {
	b.errors.entries = slices.DeleteFunc(b.errors.entries, func(entry *Error) bool {
		if entry.Seq < seq {
			return false
		}
		if len(b.step.Retried) < keptOfPassed {
			b.step.Retried = append(b.step.Retried, entry)
		}
		delete(b.errors.byTemplate, entry.Template)
		return true
	})
}

// ErrorsSince returns the step's errors from record seq on, as they are now.
func (b *Builder) ErrorsSince(seq int) []*Error { return b.errors.since(seq, keptOfPassed) }

// Boundary ends any repeating text, as the end of a test does.
func (b *Builder) Boundary() { b.repeats.flush(false) }

// Conclude records a program's own word on how it ended.
func (b *Builder) Conclude(outcome report.Outcome, rec *logline.Record) {
	b.Verdict = Verdict{Outcome: outcome, Line: rec.Keep(b.Artifact), Seq: rec.Seq}
}

// AddFailed records a failed test.
func (b *Builder) AddFailed(test *Test) {
	if len(b.Failed) < MaxFailed {
		b.Failed = append(b.Failed, test)
	}
}

// AddState records what kubectl said of an object, forgetting the oldest statements past a limit.
func (b *Builder) AddState(state State) {
	if len(b.States) == maxStates {
		b.States = slices.Delete(b.States, 0, maxStates/2)
	}
	b.States = append(b.States, state)
}

// ForgetStates notes that an object has become healthy.
func (b *Builder) ForgetStates(subject string) {
	b.States = slices.DeleteFunc(b.States, func(s State) bool { return s.Subject == subject })
}

// Finish ends the last step and returns the Log.
func (b *Builder) Finish() *Log {
	b.endStep(report.Undecided)
	if b.owners != nil {
		b.owners.endRun()
	}
	log := b.Log
	log.Loops = slices.Concat(b.longest, b.Loops)
	return &log
}
