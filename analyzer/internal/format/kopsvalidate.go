package format

import (
	"bytes"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const validateLoop = "kops validate cluster"

// kopsValidate reads the rounds of "kops validate cluster". A round is an error
// that hides everything, or three tables and a verdict; its time is on the line after.
type kopsValidate struct {
	job *Job
	row validationRow
	// lastRow is the subject of the round's latest row.
	lastRow []byte
	// gaps are the ranges of subjects that "... skipping N lines ..." hid in this round.
	// kops sorts its rows, so a subject outside them is really gone.
	gaps []gap
	// readySeq is the record that last said that the cluster is ready.
	readySeq int
	// unready are the rows of NODE STATUS that say False, until a table of errors says more. Old releases have none.
	unready []announcement
}

// gap lies between two subjects. An empty end is open.
type gap struct{ after, before string }

func (v *kopsValidate) underway() bool { return v.job.polls(validateLoop) }

func (v *kopsValidate) read(rec *logline.Record) fold.Use {
	switch rec.Msg[0] {
	case 'P', 'N', 'M', 'I', 'C':
		if v.readRow(rec) {
			return fold.Spent
		}
	case '(':
		if said, found := rec.After("(will retry): "); found {
			return v.retry(rec, said)
		}
	case 'E', 'V':
		if rec.Starts("Validation failed: ") || rec.Starts("Error: Validation failed: ") || rec.Starts("Error: validation failed: ") {
			return v.giveUp(rec)
		}
	}
	if v.frame(rec) || v.underway() && v.filler(rec) {
		return fold.Spent
	}
	// The last good round has no line after it, so only other output shows that it was the last.
	const interleaved = 3
	if v.underway() && v.job.outcome == report.Passed && (rec.Seq-v.readySeq > interleaved || rec.Level >= logline.Error || rec.Starts("+ ")) {
		v.job.endLoop()
	}
	return fold.Foreign
}

func (v *kopsValidate) enter(rec *logline.Record) *fold.Loop {
	j := v.job
	if v.underway() {
		j.Fold(rec, j.loop)
		return j.loop
	}
	if j.Step().Name != validateLoop {
		j.beginProgram("kops", validateLoop, fold.Work)
	}
	v.lastRow, v.gaps = v.lastRow[:0], nil
	loop := j.enter(validateLoop, fold.Validation, rec)
	j.endsStep = true
	return loop
}

// frame reads the lines that open and close a round.
func (v *kopsValidate) frame(rec *logline.Record) bool {
	j := v.job
	switch {
	case rec.Starts("Validating cluster "):
		j.beginProgram("kops", validateLoop, fold.Work)
	case rec.Starts("INSTANCE GROUPS"):
		if v.underway() && !j.round.Keeps {
			v.endRound(j.round) // a script's own loop of single validations prints nothing between them
		}
		v.enter(rec)
		j.ControlPlaneSize = 0
		v.noteRoles(rec.Msg)
	case rec.Starts("NODE STATUS"):
		v.enter(rec)
		j.ControlPlane, v.unready = j.ControlPlane[:0], v.unready[:0]
		v.noteRoles(rec.Msg)
	case rec.Starts("VALIDATION ERRORS"), rec.Starts("KIND") && ends(rec.Msg, "MESSAGE"):
		v.enter(rec)
		v.gaps, v.unready = nil, v.unready[:0]
	case rec.Starts("Validation Failed"), rec.Starts("Your cluster ") && has(rec.Msg, " is NOT ready"):
		v.seeUnlisted(v.enter(rec))
		j.round, j.outcome = fold.Round{Hides: v.hides()}, report.Undecided
	case rec.Starts("Your cluster ") && has(rec.Msg, " is ready"):
		v.enter(rec)
		j.round, j.outcome = fold.Round{Label: "passed"}, report.Passed
		j.Conclude(report.Passed, rec)
		v.readySeq = rec.Seq
	case rec.Starts("The ") && has(rec.Msg, "has not updated the Kubernetes cluster's API DNS entry"):
		if j.loop == nil || j.loop.Kind != fold.Validation {
			v.enter(rec)
		}
		j.Fold(rec, j.loop)
		j.loop.See([]byte(fold.APIName), []byte("still the placeholder address"), rec)
	default:
		return false
	}
	return true
}

func (v *kopsValidate) seeUnlisted(loop *fold.Loop) {
	for _, row := range v.unready {
		if len(v.gaps) == 0 {
			loop.See(append([]byte("Node/"), firstField(row.text)...), notReady, &logline.Record{Line: row.number, Part: row.part, Msg: row.text})
		}
	}
	v.unready = v.unready[:0]
}

// filler reads the lines of a round that say nothing of what is failing.
func (v *kopsValidate) filler(rec *logline.Record) bool {
	switch {
	case rec.Starts("... skipping "):
		if n := len(v.gaps); n == 0 || v.gaps[n-1].before != "" {
			v.gaps = append(v.gaps, gap{after: string(v.lastRow)})
		}
	case rec.Starts("Scanning zones: "), rec.Starts("dns") && ends(rec.Msg, "Validation Failed"):
	case rec.Level != logline.Plain || !v.noteRow(rec):
		return false
	}
	v.job.FoldRange(rec.Seq, rec.Seq, v.job.loop)
	return true
}

// noteRow reports whether rec is a row of the instance groups or of the nodes.
func (v *kopsValidate) noteRow(rec *logline.Record) bool {
	const mostUnready = 8
	if ends(rec.Msg, "False") && len(v.unready) < mostUnready && !rec.Pasted {
		v.unready = slices.Grow(v.unready, 1)[:len(v.unready)+1]
		v.unready[len(v.unready)-1].set(rec.Msg, rec)
	}
	if role := firstField(rec.Rest); string(role) == "node" || string(role) == "Node" || string(role) == "ROLE" {
		return true // most are, and have nothing to note
	}
	return v.noteRoles(rec.Msg)
}

// noteRoles reads rows of instance groups and of nodes, one or many, and reports whether there were any.
func (v *kopsValidate) noteRoles(rows []byte) (found bool) {
	const mostControlPlaneNodes = 15
	name, rest := logline.Field(rows)
	for len(rest) > 0 {
		var role []byte
		role, rest = logline.Field(rest)
		switch string(role) {
		case "ControlPlane", "Master":
			_, counts := logline.Field(rest)
			size, _ := leadingNumber(counts)
			v.job.ControlPlaneSize += size
			found = true
		case "control-plane", "master":
			if len(v.job.ControlPlane) < mostControlPlaneNodes && isReadiness(rest) {
				v.job.ControlPlane = append(v.job.ControlPlane, string(name))
			}
			found = found || isReadiness(rest)
		case "node", "apiserver":
			found = found || isReadiness(rest)
		case "ROLE", "Node", "Bastion", "APIServer":
			found = true
		}
		name = role
	}
	return found
}

func isReadiness(text []byte) bool {
	return starts(text, "True") || starts(text, "False") || starts(text, "Unknown")
}

// readRow reads: Pod  kube-system/coredns-5d4-mrggv  system-cluster-critical pod "coredns-5d4-mrggv" is pending
func (v *kopsValidate) readRow(rec *logline.Record) bool {
	switch string(rec.Word) {
	case "Pod", "Node", "Machine", "InstanceGroup", "ComponentStatus":
	default:
		return false
	}
	if j := v.job; v.underway() && len(v.gaps) == 0 {
		if c := j.loop.Expected(rec); c != nil {
			v.lastRow = append(v.lastRow[:0], c.Subject...)
			j.Fold(rec, j.loop)
			j.loop.SeeAgain(c, rec)
			return true
		}
	}
	name, message := logline.Field(rec.Rest)
	namespace := name[:max(bytes.IndexByte(name, '/'), 0)]
	if !v.row.parse(message, namespace) {
		return false
	}
	loop := v.enter(rec)
	if n := len(v.gaps); n > 0 && v.gaps[n-1].before == "" {
		if len(v.lastRow) > 0 && bytes.Compare(v.row.subject, v.lastRow) <= 0 {
			// The skipped lines held the end of one round and the start of the next.
			v.endRound(fold.Round{Hides: v.hides()})
			v.gaps = []gap{{}}
		}
		v.gaps[len(v.gaps)-1].before = string(v.row.subject)
	}
	v.lastRow = append(v.lastRow[:0], v.row.subject...)
	loop.See(v.row.subject, v.row.reason, rec)
	return true
}

func (v *kopsValidate) hides() func(string) bool {
	if len(v.gaps) == 0 {
		return nil
	}
	gaps := v.gaps
	return func(subject string) bool {
		return subject != fold.APIServer &&
			slices.ContainsFunc(gaps, func(g gap) bool { return subject > g.after && (g.before == "" || subject < g.before) })
	}
}

func (v *kopsValidate) endRound(round fold.Round) {
	v.job.endRound(round)
	v.lastRow, v.gaps = v.lastRow[:0], nil
}

func (v *kopsValidate) retry(rec *logline.Record, said []byte) fold.Use {
	j := v.job
	v.enter(rec)
	round := fold.Round{Hides: v.hides()}
	switch {
	case starts(said, "unexpected error during validation: "):
		round = j.blindRound(rec, said)
	case starts(said, "cluster passed validation"):
		round = fold.Round{Label: "passed"}
	}
	round.Time = rec.Time
	v.endRound(round)
	j.outcome, j.Verdict = report.Undecided, fold.Verdict{}
	return fold.Spent
}

func (v *kopsValidate) giveUp(rec *logline.Record) fold.Use {
	if _, cause, found := cut(rec.Msg, "unexpected error during validation: "); found {
		v.enter(rec)
		v.endRound(v.job.blindRound(rec, cause))
		v.job.FoldRange(rec.Seq, rec.Seq, nil)
	}
	v.job.fail()
	return fold.Erred
}

// blindRound is a round of validation that got no answer, and so says nothing of nodes and pods.
func (j *Job) blindRound(rec *logline.Record, cause []byte) fold.Round {
	brief := j.brief(cause)
	j.Quotable(rec)
	j.loop.See([]byte(fold.APIServer), brief, rec)
	label := "API unreachable"
	switch string(brief) {
	case "refused", "name not resolved", "TLS", "lost connection", "timeout", "no route":
	default:
		label = "validation could not run"
	}
	return fold.Round{Line: rec.Line, Time: rec.Time, Label: label, Detail: string(brief), Hides: func(string) bool { return true }}
}
