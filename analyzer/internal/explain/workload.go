package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/cause"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/format/kube"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/order"
)

// workload is what was dumped of the pods of one Deployment, DaemonSet or static pod.
type workload struct {
	subject, name, component string
	// dumps may hold its pods and their events, among others.
	dumps []*dump
	logs  []*sideLog
	// crashing means that the kubelet was seen restarting it.
	crashing bool
}

func newWorkload(subject string) *workload {
	name := objectName(subject)
	component, _ := classify.Component(name)
	return &workload{subject: subject, name: name, component: component}
}

func (w *workload) owns(pod string) bool {
	component, _ := classify.Component(pod)
	return component == w.component
}

// podOf returns the pod that wrote a log, if it is one of the workload's.
func (w *workload) podOf(file string) string {
	if pod := podOfLog(file); w.owns(pod) {
		return pod
	}
	return ""
}

// logsAmong picks the workload's logs: those of the very pod first, and a crashed container's before its successor's.
func (w *workload) logsAmong(files []string, limit int) []string {
	logs := where(files, func(file string) bool {
		return w.podOf(file) != "" && !strings.HasSuffix(file, ".yaml") && !strings.Contains(file, "/metrics") && !strings.Contains(file, "kube-rbac-proxy")
	})
	rank := func(file string) int {
		return order.Rank(w.podOf(file) == w.name && strings.Contains(file, "previous"), w.podOf(file) == w.name, strings.Contains(file, "previous"))
	}
	// The kubelet numbers a container's logs by its restarts.
	slices.SortStableFunc(logs, func(a, b string) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(b, a)) })
	return first(logs, limit)
}

// explain returns the clues that say why the workload does not run, the deepest last.
func (w *workload) explain() []cause.Clue {
	var clues []cause.Clue
	pod, status, found := w.status()
	if found {
		clues = append(clues, status)
	}
	if status.Class.Stated {
		return clues
	}
	subject := cmp.Or(status.Subject, w.subject)
	crashed, stopped := bestReason(w.logs, func(l *sideLog) string { return w.subjectIn(l, subject) }, nil)
	if !stopped {
		crashed, stopped = w.lastWords(subject, w.crashing || status.Class.Mode == classify.Crashed)
	}
	if stopped && (crashed.Class.Stated || w.crashing || status.Class.Mode == classify.Crashed) {
		return append(clues, onMachine(crashed, ""))
	}
	for _, d := range w.dumps {
		if event, found := d.eventClue(subject, cmp.Or(pod, w.name)); found && (event.Class.Stated || !stopped && !status.Class.Known()) {
			return append(clues, event)
		}
	}
	if described, found := w.described(subject); found {
		return append(clues, described)
	}
	if stopped {
		return append(clues, crashed)
	}
	return append(clues, w.complaint(subject)...)
}

func (w *workload) subjectIn(log *sideLog, otherwise string) string {
	if pod := w.podOf(log.name); pod != "" && pod != objectName(otherwise) {
		return "Pod/" + pod
	}
	return otherwise
}

// lastWords returns the error with which the log of a container that exited ends, whatever its level.
func (w *workload) lastWords(subject string, crashing bool) (cause.Clue, bool) {
	const lastLines = 3
	for _, log := range w.logs {
		n := len(log.standing)
		if n > 0 && (crashing || strings.Contains(log.name, "previous")) && log.records-log.standing[n-1].Seq <= lastLines {
			text := log.standing[n-1].Clue.Text
			return cause.Clue{Subject: w.subjectIn(log, subject), Text: text, Final: true}, true
		}
	}
	return cause.Clue{}, false
}

// complaint is the error that a running container keeps printing, when nothing says more.
func (w *workload) complaint(subject string) []cause.Clue {
	for _, log := range w.logs {
		for _, c := range slices.Backward(log.standing) {
			if c.Level >= logline.Error && c.Count > 1 {
				return []cause.Clue{{Subject: w.subjectIn(log, subject), Text: c.Clue.Text, Class: classify.Class{At: c.Clue.Class.At}}}
			}
		}
	}
	return nil
}

// described reads the output of "kubectl describe" that some providers save beside a pod's logs.
func (w *workload) described(subject string) (cause.Clue, bool) {
	for _, log := range w.logs {
		if clue, found := cause.LatestState(log.states, func(string) bool { return true }); found && clue.Class.Stated {
			clue.Subject = w.subjectIn(log, subject)
			return clue, true
		}
	}
	return cause.Clue{}, false
}

// status returns what the status of the workload's unhealthiest pod says.
func (w *workload) status() (pod string, best cause.Clue, found bool) {
	for _, d := range w.dumps {
		for i := range d.objects {
			object := &d.objects[i]
			if object.Event != nil || object.Kind != "Pod" && object.Kind != "" || !w.owns(object.Name) {
				continue
			}
			clue, ok := d.podClue(object)
			if ok && (!found || clue.Class.Stated && !best.Class.Stated || object.Name == w.name && clue.Class.Stated == best.Class.Stated) {
				pod, best, found = object.Name, clue, true
			}
		}
	}
	return pod, best, found
}

func (d *dump) podClue(pod *kube.Object) (best cause.Clue, found bool) {
	pod.Kind = "Pod" // the items of a typed list have none
	subject := subjectOf(pod)
	for _, c := range pod.Conditions {
		if c.Unhealthy() && (c.Type == "PodScheduled" || c.Type == kube.Failure) {
			return d.statement(subject, c.Reason, c.Line, c.Message), true
		}
	}
	for _, container := range pod.Containers {
		for _, state := range []*kube.State{container.Waiting, container.Terminated, container.LastTerminated} {
			if container.Ready || state == nil || slices.Contains([]string{"PodInitializing", "ContainerCreating", "Completed"}, state.Reason) {
				continue
			}
			clue := d.statement(subject, state.Reason, state.Line, state.Message)
			if clue.Class.Stated {
				return clue, true
			}
			if !found && clue.Class.Known() {
				best, found = clue, true
				if state.Reason == "CrashLoopBackOff" {
					best.Says, best.State = "container "+container.Name+" of Pod "+pod.Name+" keeps crashing", state.Reason
				}
			}
		}
	}
	return best, found
}
