package explain

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/cause"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// bootLogs are the logs of what brings a machine up, in the order in which it runs.
var bootLogs = []string{
	"cloud-init-output.log", "cloud-final.log", "startupscript.log", "kops-configuration.log", "kubeadm-service.log",
	"kubelet.log", "containerd.log", "docker.log",
}

// wholeLogs hold everything that the others do, and are read only where those are missing.
var wholeLogs = []string{"journal.log", "boot.log", "console.log", "serial-port.log", "instance.log"}

func bootLogsAmong(files []string) []string {
	logs := named(files, bootLogs...)
	if len(named(files, "kubelet.log")) == 0 || len(logs) == 1 {
		logs = append(logs, first(named(files, wholeLogs...), 2)...)
	}
	return logs
}

// bootReason says why a machine did not come up. Its logs also hold the errors of pods that have nothing to do with that.
func bootReason(logs []*sideLog, subject string) (cause.Clue, bool) {
	clue, found := bestReason(logs, about(subject), func(c cause.Candidate) bool {
		return c.Clue.Class.Counterpart != classify.Network && !isAboutAddon(c)
	})
	return onMachine(clue, ""), found
}

// isAboutAddon reports whether an error concerns a pod that waits for the nodes, rather than one that they wait for.
func isAboutAddon(c cause.Candidate) bool {
	pod := podInLine(c.Clue.Text.Text)
	_, part := classify.Component(pod)
	if c.Clue.Class.Counterpart == classify.Scheduler {
		return part != classify.Bootstrapper
	}
	return pod != "" && part > classify.PodNetwork && c.Clue.Class.Counterpart != classify.Webhook
}

// onMachine corrects a class for a line from a cluster's own machine, which is not the job's runner.
// A program that dies there is the given category's fault, or its own workload's.
func onMachine(clue cause.Clue, category report.Category) cause.Clue {
	switch {
	case clue.Class.Counterpart == classify.Runner && !isRunnerLimit(clue), clue.Class.Counterpart == classify.Compiler:
		clue.Class, clue.Final, clue.Category = classify.Class{At: clue.Class.At}, true, category
	case clue.Class.Counterpart == classify.Process && !strings.HasPrefix(clue.Subject, "Pod/") && !strings.HasPrefix(clue.Subject, "Deployment/"):
		clue.Class, clue.Final, clue.Category = classify.Class{At: clue.Class.At}, true, category
	}
	return clue
}

// isRunnerLimit reports whether a machine ran into a limit of the kernel or the disk that it shares with
// the runner. That is so for Cluster API's Docker provider, whose dumps are under "clusters".
func isRunnerLimit(clue cause.Clue) bool {
	return clue.Class.Mode == classify.Exhausted && strings.Contains(clue.Text.Quote(0).Artifact, "clusters/")
}

// The kubelet writes pod="kube-system/kube-proxy-6qwv9", or in a crash loop's message pod=kube-proxy-6qwv9_kube-system(…).
var podField = regexp.MustCompile(`pod="[a-z0-9-]+/([a-z0-9.-]+)"|pod=([a-z0-9.-]+)_`)

func podInLine(text string) string {
	if match := podField.FindStringSubmatch(text); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// crashLooping returns the kubelet's line about the pod that it keeps restarting, if that pod is one that a node needs.
// Of several, it is the one that starts first.
func crashLooping(logs []*sideLog) (best cause.Clue, found bool) {
	earliest := classify.ClusterDNS
	for _, log := range logs {
		for _, c := range log.standing {
			pod := podInLine(c.Clue.Text.Text)
			component, part := classify.Component(pod)
			if c.Clue.Class.Mode != classify.Crashed || pod == "" || part > earliest || part == earliest && component != "etcd" && component != "kube-proxy" {
				continue
			}
			best, earliest, found = c.Clue, part, true
			best.Subject, best.Says, best.State = "Pod/"+pod, "Pod "+pod+" keeps crashing", "CrashLoopBackOff"
		}
	}
	return best, found
}

// machineFolders returns the folders that hold the given files, in order.
func machineFolders(files []string, parent string) (folders []string) {
	for _, file := range files {
		if _, below, found := strings.Cut(file, "/"+parent+"/"); found && strings.Contains(below, "/") {
			folder := strings.TrimSuffix(file, below) + below[:strings.IndexByte(below, '/')]
			if !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

func inFolder(files []string, folder string) []string {
	return where(files, func(file string) bool { return path.Dir(file) == folder })
}
