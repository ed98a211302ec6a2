package format

import (
	"bytes"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	tableLoop = "kubectl get"
	// tableGap is how many other lines may lie between two tables of one loop.
	tableGap = 12
)

// kubectlTable reads the pods and nodes of "kubectl get", printed once, polled or watched:
//
//	kube-system   coredns-7tkjk-f757s   0/1   CrashLoopBackOff   4 (20s ago)   4m2s
//	node-1        NotReady              <none>                   4m            v1.31.0
type kubectlTable struct {
	job     *Job
	lastSeq int
	subject []byte
	// rows holds the subjects of the round under way, healthy ones too.
	rows map[string]bool
	// told is the status last recorded for each unhealthy object.
	told map[string]string
}

func (t *kubectlTable) underway() bool { return t.job.polls(tableLoop) }

func (t *kubectlTable) read(rec *logline.Record) fold.Use {
	j := t.job
	if j.polls(tableLoop) && rec.Seq-t.lastSeq > tableGap {
		j.endLoop()
	}
	if rec.Level != logline.Plain {
		return fold.Foreign
	}
	isHeader := rec.Starts("NAME") && has(rec.Msg, "STATUS") && has(rec.Msg, "AGE")
	status, healthy := t.parse(rec)
	switch isOurs := isHeader || status != nil; {
	case !isOurs && !has(rec.Rest, "Ready"): // a node's row is told by the digits of its version
		return fold.Foreign
	case !isOurs, j.Step().Kind == fold.Suite && j.ginkgo.inSuite():
		return fold.Unread
	case isHeader:
		t.endRound()
		t.enter(rec)
		j.round = fold.Round{Time: rec.Time}
		return fold.Spent
	}
	if t.rows[string(t.subject)] {
		j.round.Keeps = true // a watch prints a row for each change
		t.endRound()
	}
	t.row(rec, status, healthy)
	return fold.Spent
}

func (t *kubectlTable) enter(rec *logline.Record) *fold.Loop {
	t.lastSeq = rec.Seq
	if t.rows == nil {
		t.rows, t.told = map[string]bool{}, map[string]string{}
	}
	return t.job.enter(tableLoop, fold.Listing, rec)
}

func (t *kubectlTable) endRound() {
	if t.job.polls(tableLoop) && t.job.loop.Underway() {
		t.job.endRound(t.job.round)
	}
	clear(t.rows)
}

func (t *kubectlTable) row(rec *logline.Record, status []byte, healthy bool) {
	const mostRows = 20_000
	j, loop, subject := t.job, t.enter(rec), string(t.subject)
	if len(t.rows) < mostRows {
		t.rows[subject] = true
	}
	j.outcome = report.Undecided
	if healthy {
		loop.Clear(t.subject)
		if _, was := t.told[subject]; was {
			delete(t.told, subject)
			j.ForgetStates(subject)
		}
		return
	}
	loop.See(t.subject, status, rec)
	if t.told[subject] != string(status) && len(t.told) < mostRows {
		t.told[subject] = string(status)
		j.AddState(fold.State{Subject: subject, Reason: string(status), Lines: []logline.Line{rec.Keep(j.Artifact)}, Row: true})
	}
}

// parse sets the subject and returns the status of a pod's or a node's row, or nil for any other line.
func (t *kubectlTable) parse(rec *logline.Record) (status []byte, healthy bool) {
	name := rec.Word
	if name[0] < 'a' && !logline.IsDigit(name[0]) {
		return nil, false
	}
	second, rest := logline.Field(rec.Rest)
	if starts(second, "NotReady") || starts(second, "Ready") {
		t.subject = append(append(t.subject[:0], "Node/"...), name...)
		if !has(rest, " v1.") && !has(rest, "\tv1.") {
			return nil, false
		}
		return second, starts(second, "Ready")
	}
	t.subject = append(t.subject[:0], "Pod/"...)
	if !isReadyCount(second) {
		if len(rest) == 0 || !logline.IsDigit(rest[0]) {
			return nil, false
		}
		t.subject, name = append(append(t.subject, name...), '/'), second
		second, rest = logline.Field(rest)
	}
	status, restarts := logline.Field(rest)
	if !isReadyCount(second) || len(restarts) == 0 || status[0] < 'A' || status[0] > 'Z' || !logline.IsDigit(restarts[0]) {
		return nil, false
	}
	t.subject = append(t.subject, bytes.TrimPrefix(name, []byte("pod/"))...)
	ready, total, _ := cut(second, "/")
	switch string(status) {
	case "Completed", "Terminating":
		return status, true
	case "Running":
		return []byte("not ready"), bytes.Equal(ready, total)
	}
	return status, false
}

func isReadyCount(field []byte) bool {
	return len(field) == len("0/1") && field[1] == '/' && logline.IsDigit(field[0]) && logline.IsDigit(field[2])
}
