package explain

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/cause"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// Files that a dump holds beside its logs. They list settings and counters, in which words of trouble mean nothing.
var notLogs = []string{"iptables", "nftables", "ip-", "netstat", "sysctls", "modules", "etchosts", "metrics", "kern.log", "cloud-init.log", "audit", "systemd.log"}

// sweep spends what is left of the budget on the suspect's other logs, when those that usually tell did not.
// It takes only a stated cause or a program's last words that stood to the end, from the machine itself or from a pod that nodes need.
func (s *search) sweep(files []string, subject string) (cause.Clue, bool) {
	const mostLogs = 10
	files = where(files, func(file string) bool {
		base := path.Base(file)
		return !superseded(file, files) && !slices.Contains(s.opened, file) && (strings.HasSuffix(base, ".log") || strings.HasSuffix(base, ".txt")) &&
			!slices.ContainsFunc(notLogs, func(prefix string) bool { return strings.HasPrefix(base, prefix) }) && partOfLog(file) <= classify.PodNetwork
	})
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(partOfLog(a), partOfLog(b)) })
	b := s.batch()
	logs := b.logs(first(files, mostLogs), logFilter{})
	b.wait()
	whose := func(log *sideLog) string {
		if pod := podOfLog(log.name); pod != "" {
			return "Pod/" + pod
		}
		return subject
	}
	clue, found := bestReason(logs, whose, func(c cause.Candidate) bool { return (isStated(c) || c.Level == logline.Fatal) && !isAboutAddon(c) })
	clue.Loose = true
	return onMachine(clue, ""), found
}

// superseded reports whether a log is of a container that was started again, so that its last error may be over.
func superseded(file string, files []string) bool {
	restart, err := strconv.Atoi(strings.TrimSuffix(path.Base(file), ".log"))
	return strings.Contains(path.Base(file), "previous") || err == nil && slices.Contains(files, path.Join(path.Dir(file), strconv.Itoa(restart+1)+".log"))
}

// partOfLog ranks a machine's own logs with the static pods, before any other pod's.
func partOfLog(file string) classify.Part {
	pod := podOfLog(file)
	if pod == "" {
		return classify.StaticPod
	}
	_, part := classify.Component(pod)
	return part
}

// machineFolder matches the folders whose logs are no pod's: a kops machine's, a management cluster's, and those of Cluster API's machines.
var machineFolder = regexp.MustCompile(`(?:^artifacts|/clusters|/machines|/machine-pools/[^/]+|/instances/[^/]+)/[^/]+$|/infrastructure$`)

// podOfLog returns the pod that wrote a log, or nothing for a machine's own. The log is the kubelet's
// pods/<namespace>_<pod>_<uid>/<container>/0.log, a dump's <namespace>/<pod>/<container>.log, or a static pod's <component>.log.
func podOfLog(file string) string {
	folder := path.Dir(file)
	if parts := strings.Split(path.Base(path.Dir(folder)), "_"); len(parts) == 3 {
		return parts[1]
	}
	if !machineFolder.MatchString(folder) {
		return path.Base(folder)
	}
	name := strings.TrimSuffix(path.Base(file), ".log")
	if _, part := classify.Component(name); part != classify.Addon {
		return name
	}
	return ""
}

// systemPod explains the first pod, in the order in which they start, that nodes need and that is not healthy.
func (s *search) systemPod(dumps []*dump, files []string) []cause.Clue {
	const mostLogs = 3
	var stuck *workload
	earliest := classify.ClusterDNS
	for _, d := range dumps {
		for i := range d.objects {
			pod := &d.objects[i]
			_, part := classify.Component(pod.Name)
			if part >= earliest || pod.Event != nil || pod.Kind != "Pod" && pod.Kind != "" {
				continue
			}
			// A pod that cannot be scheduled is waiting for the nodes, not they for it.
			if status, found := d.podClue(pod); found && status.Class.Counterpart != classify.Scheduler {
				stuck, earliest = newWorkload("Pod/"+pod.Name), part
			}
		}
	}
	if stuck == nil {
		return nil
	}
	b := s.batch()
	stuck.dumps, stuck.logs = dumps, b.logs(stuck.logsAmong(files, mostLogs), logFilter{})
	b.wait()
	return stuck.explain()
}
