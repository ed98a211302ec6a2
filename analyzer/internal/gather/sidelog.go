package gather

import (
	"bytes"
	"cmp"
	"io"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/format"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// maxLogBytes is above a controller's log after a day of tests.
	maxLogBytes = 128 << 20
	// longestBackOff is how long the kubelet may wait before it restarts a container, in seconds.
	longestBackOff = 330
)

// sideLog is a log among the artifacts. One that all specs share is read once for each spec's scope.
type sideLog struct {
	views map[scope]*view
}

// view is what a log says within one scope.
type view struct {
	scope
	job *format.Job
	log *fold.Log
	// progress holds the last record that gave other news of an object, by the object's name.
	progress map[string]int
	// foreign means that the message under way is another spec's, and late that it came after the wait gave up.
	foreign, late, timed bool
}

// sideLog returns a log that is all about the suspect. It is empty until it has been read.
func (s *search) sideLog(name string) *fold.Log {
	return s.viewOf(name, []scope{{}}, scope{}).log
}

func (s *search) viewOf(name string, scopes []scope, own scope) *view {
	side := ask(s, s.files.logs, name, maxLogBytes, func(side *sideLog, r io.Reader) error { return side.read(name, r, scopes) })
	return cmp.Or(side.views[own], &view{log: &fold.Log{}})
}

func (l *sideLog) read(name string, r io.Reader, scopes []scope) error {
	views := make([]*view, len(scopes))
	for i, scope := range scopes {
		views[i] = &view{scope: scope, job: format.NewComponent(name), progress: map[string]int{}}
	}
	scanner := logline.NewScanner(logline.Decode(r))
	for rec := scanner.Next(); rec != nil; rec = scanner.Next() {
		for _, v := range views {
			if v.takes(rec) {
				v.job.Read(rec)
			}
		}
	}
	l.views = map[scope]*view{}
	for i, v := range views {
		v.log, v.job, l.views[scopes[i]] = v.job.Finish(), nil, v
	}
	return scanner.Err()
}

func (v *view) takes(rec *logline.Record) bool {
	// The dump itself takes a while, and a crashing program's last words may fall in it.
	const grace = 20
	if rec.Time.Known() && v.until.Known() {
		if v.late = rec.Time.Since(v.until) > grace; v.late && !v.timed {
			v.until, v.late = 0, false // a log that starts after the wait is on another clock
		}
		v.timed = true
	}
	if rec.Level != logline.Plain && !v.late && v.namespace+v.cluster != "" {
		ours := (v.namespace != "" && bytes.Contains(rec.Msg, []byte(v.namespace)) || v.cluster != "" && bytes.Contains(rec.Msg, []byte(v.cluster))) &&
			v.covers(string(rec.Msg))
		// A multi-line error names its object only on its last line, so it is sorted out later.
		if v.foreign = !ours && namesNamespace(rec.Msg); ours {
			v.noteProgress(rec)
		}
	}
	return !v.late && !v.foreign
}

func (sc scope) covers(text string) bool {
	return format.Mentions(text, sc.namespace) || format.Mentions(text, sc.cluster)
}

func namesNamespace(text []byte) bool {
	return bytes.Contains(text, []byte(`namespace="`)) || bytes.Contains(text, []byte(`namespace"="`)) || bytes.Contains(text, []byte(`"namespace":"`))
}

// reachesEnd reports whether an error goes on to the end of its log. Healthy starts print most errors for a minute or two.
func reachesEnd(e *fold.Error, log *fold.Log) bool {
	const lastRecords, untimedRecords = 6, 30
	after := log.Records - e.Seq
	if !e.Last.Known() {
		// A panic's stack trace has no end of lines, but no later time either.
		return after <= untimedRecords || e.Level == logline.Fatal && e.Preceding == log.Last
	}
	quiet := log.Last.Since(e.Last)
	return after <= lastRecords && quiet <= 60 || quiet <= min(longestBackOff, log.Last.Since(log.First)/4) ||
		e.Count > 1 && quiet <= min(longestBackOff, e.Last.Since(e.First))
}

func errorsOf(log *fold.Log) (errors []*fold.Error) {
	for _, step := range log.Steps {
		errors = append(errors, step.Errors...)
	}
	return errors
}

// echo matches what any program says while its cluster is not up: the kubelet before it is configured or known, and controllers that wait.
var echo = pattern.New(`system:anonymous|config\.yaml: no such file|the object has been modified|Connect failed|dataSecretName is nil|` +
	`connection to the workload cluster is down|cluster accessor|-kubeconfig" not found`)

// hearSide makes a candidate of an error in a side log. unresolved says whether it had not stopped.
func (s *search) hearSide(e *fold.Error, subject candidate.Subject, speaker candidate.Speaker, unresolved bool) candidate.Candidate {
	speaker.Place = candidate.InSideLog
	c := s.hearError(e, subject, speaker)
	switch {
	case c.Fate == candidate.Harmless:
	case !unresolved:
		c.Fate = candidate.Recovered
	case c.Mark == candidate.Fatal:
		c.Fate = candidate.Ended
	}
	switch category := c.Reading.Category; {
	case category == report.APIServer, echo.MatchString(c.Text.Text), c.Reading.Says == candidate.Silence:
		c.Reading.Says = candidate.Nothing
	case category == report.Networking && c.Reading.Says == candidate.Stuck:
		c.Stage = candidate.NetworkStarts
	case category == report.Scheduling:
		c.Mark = candidate.Erred // the scheduler logs it as information
	case c.Reading.Says == candidate.Stuck && category == "":
		c.Reading.Says = candidate.Attempt
	}
	return c
}

// hearLog takes the errors of one program's own log: those that stood to its end, and the last few others.
func (s *search) hearLog(name string, subject candidate.Subject, speaker candidate.Speaker, depth int) (found []candidate.Candidate) {
	log, stopped := s.sideLog(name), 0
	for _, e := range slices.Backward(errorsOf(log)) {
		unresolved := reachesEnd(e, log)
		if !unresolved {
			if stopped++; stopped > 2 {
				continue
			}
		}
		c := s.hearSide(e, subject, cmp.Or(e.Speaker, speaker), unresolved)
		c.Depth = depth
		found = append(found, c)
	}
	if log.Records > 0 && !slices.Contains(s.Logs, name) {
		s.Logs = append(s.Logs, name)
	}
	return found
}
