package format

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// maxEvents bounds one list of events; a longer one is read as several.
const maxEvents = 400

// kubectlEvents reads "kubectl describe" and "kubectl get events". Neither lists events in time order:
//
//	Warning  FailedScheduling  52s (x4 over 14m)  default-scheduler  0/5 nodes are available: …
//	kube-system  52s  Warning  FailedScheduling  pod/coredns-7tkjk  0/5 nodes are available: …
type kubectlEvents struct {
	job *Job
	// described is the object that the text is about, since record describedSeq.
	described    string
	describedSeq int
	warnings     []warning
	// progress holds the latest events that show an object getting past earlier trouble.
	progress []fold.State
}

type warning struct {
	state fold.State
	seq   int
}

var (
	// The kubelet names a pod as name_namespace(uid); the scheduler as namespace/name.
	podInEvent = pattern.New(`in pod ([a-z0-9.-]+)_|Successfully assigned [a-z0-9-]+/([a-z0-9.-]+)`)
	// An event's source tells the kind of its object.
	eventController = pattern.New(` (\w*(?:machine|cluster|controlplane)\w*)-controller `)
	// kubectl describe pod -n shop web-1
	describeCommand = pattern.New(`kubectl\b.* describe (?:-n +\S+ +)?(po|pod|pods|deploy|deployment|node|nodes)[ /]+(?:-n +\S+ +)?([a-z0-9][a-z0-9.-]*)`)
)

func (e *kubectlEvents) underway() bool { return len(e.warnings) > 0 }

func (e *kubectlEvents) read(rec *logline.Record) fold.Use {
	if len(e.warnings) > 0 && (rec.Seq-e.warnings[len(e.warnings)-1].seq > tableGap || len(e.warnings) == maxEvents) {
		e.finish()
	}
	if rec.Level != logline.Plain {
		return fold.Foreign
	}
	switch rec.Msg[0] {
	case 'W', 'N':
		if name, found := rec.After("Name:"); found {
			if rec.Indent > 0 && e.described != "" {
				return fold.Unread
			}
			e.describe("Pod", firstField(bytes.TrimSpace(name)), rec)
			return fold.Spent
		}
		return e.describedEvent(rec)
	case '{':
		if last := len(e.warnings) - 1; last >= 0 && rec.Seq == e.warnings[last].seq+1 {
			e.warnings[last].state.Lines = append(e.warnings[last].state.Lines, rec.Keep(e.job.Artifact)) // the body of a cloud's answer
			return fold.Spent
		}
	case 'R':
		return e.containerReason(rec)
	case '$', '+', 'k':
		if has(rec.Msg, " describe ") {
			if match := describeCommand.FindSubmatch(rec.Msg); match != nil {
				e.describe(map[byte]string{'p': "Pod", 'd': "Deployment", 'n': "Node"}[match[1][0]], match[2], rec)
				return fold.Unread
			}
		}
	}
	return e.listedEvent(rec)
}

func (e *kubectlEvents) describe(kind string, name []byte, rec *logline.Record) {
	// The name that follows a command is of the kind that the command gave.
	if !ends([]byte(e.described), "/"+string(name)) {
		e.finish()
		e.described = kind + "/" + string(name)
	}
	e.describedSeq = rec.Seq
}

// subject is the object under description, if its name was not too long ago.
func (e *kubectlEvents) subject(rec *logline.Record) string {
	const longestDescription = 500
	if match := podInEvent.FindSubmatch(rec.Msg); match != nil {
		e.described, e.describedSeq = "Pod/"+string(match[1])+string(match[2]), rec.Seq
	}
	if rec.Seq-e.describedSeq > longestDescription {
		e.described = ""
	}
	if from := eventController.FindSubmatch(rec.Msg); from != nil && e.described == "" {
		return string(from[1])
	}
	return cmp.Or(e.described, "Pod")
}

func (e *kubectlEvents) containerReason(rec *logline.Record) fold.Use {
	said, found := rec.After("Reason:")
	if !found {
		return fold.Foreign
	}
	switch reason := firstField(bytes.TrimSpace(said)); string(reason) {
	case "OOMKilled", "CrashLoopBackOff", "ImagePullBackOff", "ErrImagePull", "CreateContainerConfigError", "Evicted", "RunContainerError":
		e.job.AddState(fold.State{Subject: e.subject(rec), Reason: string(reason), Lines: []logline.Line{rec.Keep(e.job.Artifact)}, Row: true})
		return fold.Spent
	}
	return fold.Foreign
}

func (e *kubectlEvents) describedEvent(rec *logline.Record) fold.Use {
	eventType := rec.Word
	reason, rest := logline.Field(rec.Rest)
	age, isAge := parseAge(firstField(rest))
	if !isAge || string(eventType) != "Warning" && string(eventType) != "Normal" {
		return fold.Foreign
	}
	return e.event(rec, eventType, fold.State{Subject: e.subject(rec), Reason: string(reason), Age: age})
}

func (e *kubectlEvents) listedEvent(rec *logline.Record) fold.Use {
	first, rest := rec.Word, rec.Rest
	var namespace []byte
	if !logline.IsDigit(first[0]) {
		if len(rest) == 0 || !logline.IsDigit(rest[0]) {
			return fold.Foreign
		}
		namespace = first
		first, rest = logline.Field(rest)
	}
	if starts(rest, "(x") {
		_, rest, _ = cut(rest, ") ")
		rest = bytes.TrimSpace(rest)
	}
	eventType, rest := logline.Field(rest)
	age, isAge := parseAge(first)
	if !isAge || string(eventType) != "Warning" && string(eventType) != "Normal" {
		return fold.Foreign
	}
	reason, rest := logline.Field(rest)
	kind, name, found := cut(firstField(rest), "/")
	if !found || len(kind) == 0 {
		return fold.Foreign
	}
	subject := string(bytes.ToUpper(kind[:1])) + string(kind[1:]) + "/"
	if namespace != nil {
		subject += string(namespace) + "/"
	}
	return e.event(rec, eventType, fold.State{Subject: subject + string(name), Reason: string(reason), Age: age})
}

func (e *kubectlEvents) event(rec *logline.Record, eventType []byte, state fold.State) fold.Use {
	if string(eventType) == "Warning" {
		state.Lines = []logline.Line{rec.Keep(e.job.Artifact)}
		e.warnings = append(e.warnings, warning{state, rec.Seq})
	} else if (state.Reason == "Scheduled" || state.Reason == "Started") && len(e.progress) < maxEvents {
		e.progress = append(e.progress, state)
	}
	return fold.Spent
}

// overtaken reports whether a later event shows that a warning is over: the pod was scheduled after all, or its container started.
func (e *kubectlEvents) overtaken(w fold.State) bool {
	return slices.ContainsFunc(e.progress, func(p fold.State) bool {
		return p.Subject == w.Subject && p.Age <= w.Age &&
			(w.Reason == "FailedScheduling" || p.Reason == "Started" && p.Age < w.Age && w.Reason != "BackOff" && w.Reason != "Unhealthy")
	})
}

// finish plays the warnings back from the oldest, as the rounds of a loop.
func (e *kubectlEvents) finish() {
	if len(e.warnings) == 0 {
		return
	}
	slices.SortStableFunc(e.warnings, func(a, b warning) int { return cmp.Compare(b.state.Age, a.state.Age) })
	loop, outcome := e.job.NewLoop("warning events", fold.Listing), report.Passed
	for _, w := range e.warnings {
		line, reason := w.state.Lines[0], eventReason(w.state)
		loop.See([]byte(w.state.Subject), []byte(reason), &logline.Record{Line: line.Number, Part: line.Part, Msg: []byte(line.Text)})
		loop.EndRound(fold.Round{Keeps: true, Label: reason})
		e.job.FoldRange(w.seq, w.seq, loop)
		if !e.overtaken(w.state) {
			e.job.AddState(w.state)
			outcome = report.Undecided
		}
	}
	e.job.CloseLoop(loop, outcome)
	e.warnings, e.progress = e.warnings[:0], e.progress[:0]
}

// unfitReason finds each of the scheduler's reasons in "0/3 nodes are available: 1 node(s) had …, 2 Insufficient cpu."
var unfitReason = pattern.New(`taint|affinity|free ports|Insufficient \w+|unbound|topology spread|unschedulable|Too many pods`)

func eventReason(state fold.State) string {
	text, _, _ := cut([]byte(state.Lines[0].Text), "preemption:")
	if unfit := unfitReason.FindAll(text, 4); state.Reason == "FailedScheduling" && unfit != nil {
		return state.Reason + " (" + string(bytes.Join(slices.CompactFunc(unfit, bytes.Equal), []byte(", "))) + ")"
	}
	return state.Reason
}

// parseAge reads kubectl's "5m13s" and "2d4h" as seconds.
func parseAge(field []byte) (seconds int, ok bool) {
	if string(field) == "<unknown>" || string(field) == "<invalid>" {
		return 0, true
	}
	for len(field) > 0 {
		n, rest := leadingNumber(field)
		if len(rest) == len(field) || len(rest) == 0 {
			return 0, false
		}
		unit := bytes.IndexByte([]byte("smhd"), rest[0])
		if unit < 0 {
			return 0, false
		}
		seconds, field, ok = seconds+n*[]int{1, 60, 3600, 86400}[unit], rest[1:], true
	}
	return seconds, ok
}
