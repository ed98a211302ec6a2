package explain

import (
	"bytes"
	"cmp"
	"io"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/cause"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/format"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// maxLogBytes is above a controller's log after a day of tests.
const maxLogBytes = 128 << 20

// sideLog is a log among the artifacts. Until it has been read, and if it is missing, it has no errors.
type sideLog struct {
	name string
	// standing are the errors that had not stopped, in order of last occurrence.
	standing []cause.Candidate
	states   []fold.State
	// records counts what was read.
	records int
}

// logFilter says which part of a log is evidence.
type logFilter struct {
	// until, if known, is when the wait gave up. What follows is clean-up.
	until logline.Time
	// shared marks a controller's log, in which each object's errors start and stop on their own.
	shared bool
}

func (b *batch) log(name string, filter logFilter) *sideLog {
	side := &sideLog{name: name}
	if !filter.shared {
		b.s.logs = append(b.s.logs, side)
	}
	b.open(name, maxLogBytes, func(r io.Reader) error { return side.read(r, filter, b.s) })
	return side
}

func (b *batch) logs(names []string, filter logFilter) []*sideLog {
	logs := make([]*sideLog, len(names))
	for i, name := range names {
		logs[i] = b.log(name, filter)
	}
	return logs
}

func (l *sideLog) read(r io.Reader, filter logFilter, s *search) error {
	// The dump itself takes a while, and a crashing program's last words may fall in it.
	const grace = 20
	job := format.NewComponent(l.name)
	scanner := logline.NewScanner(logline.Decode(r))
	ties := s.ties(filter)
	skipping, timed := false, false
	for rec := scanner.Next(); rec != nil; rec = scanner.Next() {
		if rec.Time.Known() && filter.until.Known() {
			late := rec.Time.Since(filter.until) > grace
			if late && !timed {
				filter.until = 0 // a log that starts after the wait is on another clock
			}
			skipping, timed = late && timed, true
		}
		if !skipping {
			ties.read(rec, job)
		}
	}
	log := job.Finish()
	l.states, l.records = log.States, log.Records
	for _, step := range log.Steps {
		standing := slices.DeleteFunc(step.Errors, func(e *fold.Error) bool { return !ties.standing(e, log, filter) })
		l.standing = append(l.standing, s.judge.Candidates(standing)...)
	}
	return scanner.Err()
}

// ties picks one spec's lines out of a log that all specs share, and notes when each of its objects was last mentioned.
type ties struct {
	words     [][]byte
	mentioned map[string]int
	// foreign means that the message under way is another spec's.
	foreign bool
}

func (s *search) ties(filter logFilter) *ties {
	if !filter.shared {
		return nil
	}
	t := &ties{mentioned: map[string]int{}}
	for _, word := range []string{s.lead.Namespace, s.lead.Cluster} {
		if word != "" {
			t.words = append(t.words, []byte(word))
		}
	}
	return t
}

func (t *ties) read(rec *logline.Record, job *format.Job) {
	const mostObjects = 1000
	if t != nil && rec.Level != logline.Plain {
		ours := t.mention(rec.Msg)
		// A multi-line error names its object only on its last line, so it is sorted out later.
		t.foreign = !ours && len(t.words) > 0 && namesNamespace(rec.Msg)
		if ours && rec.Level == logline.Info && len(t.mentioned) < mostObjects && !bytes.Contains(rec.Msg, []byte("Reconciling")) {
			t.mentioned[objectName(classify.Reconciled(string(rec.Msg)))] = rec.Seq
		}
	}
	if t == nil || !t.foreign {
		job.Read(rec)
	}
}

// mention does not take "e2e-12" for "e2e-1", though it takes "e2e-1-md-0".
func (t *ties) mention(text []byte) bool {
	for _, word := range t.words {
		for _, rest, found := bytes.Cut(text, word); found; _, rest, found = bytes.Cut(rest, word) {
			if len(rest) == 0 || rest[0]-'a' >= 26 && rest[0]-'0' >= 10 {
				return true
			}
		}
	}
	return false
}

func namesNamespace(text []byte) bool {
	return bytes.Contains(text, []byte(`namespace="`)) || bytes.Contains(text, []byte(`namespace"="`)) || bytes.Contains(text, []byte(`"namespace":"`))
}

func objectName(subject string) string {
	_, _, name := classify.SplitSubject(subject)
	return name
}

// standing reports whether an error was still true at the end of the log, or when the wait gave up.
func (t *ties) standing(e *fold.Error, log *fold.Log, filter logFilter) bool {
	if t == nil {
		return reachesEnd(e, log)
	}
	var text []byte
	for _, line := range e.Lines {
		text = append(append(text, line.Text...), ' ')
	}
	if len(t.words) > 0 && !t.mention(text) {
		// A crash stops every spec's work. An old controller names no object, and is believed while it goes on.
		return !namesNamespace(text) && reachesEnd(e, log) && (e.Level == logline.Fatal || e.Count > 1)
	}
	// A controller retries at doubling intervals, up to 1,000 s, so an error stands until its next retry is overdue.
	const slack, longestRetry = 90, 1000
	end := cmp.Or(filter.until, log.Last)
	if e.Last.Known() && end.Since(e.Last) <= min(2*e.Last.Since(e.First), longestRetry)+slack {
		return true
	}
	return t.mentioned[objectName(classify.Reconciled(string(text)))] < e.Seq && (e.Count > 1 || reachesEnd(e, log))
}

// reachesEnd reports whether an error goes on to the end of its log. Healthy starts print most errors for a minute or two.
func reachesEnd(e *fold.Error, log *fold.Log) bool {
	// The kubelet waits up to five minutes before it restarts a container.
	const lastRecords, untimedRecords, longestBackOff = 6, 30, 330
	after := log.Records - e.Seq
	if !e.Last.Known() {
		// A panic's stack trace has no end of lines, but no later time either.
		return after <= untimedRecords || e.Level == logline.Fatal && e.Preceding == log.Last
	}
	quiet := log.Last.Since(e.Last)
	return after <= lastRecords && quiet <= 60 || quiet <= min(longestBackOff, log.Last.Since(log.First)/4) ||
		e.Count > 1 && quiet <= min(longestBackOff, e.Last.Since(e.First))
}
