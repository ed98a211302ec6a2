package cause

import (
	"cmp"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// likelyCategory places an error that is in no vocabulary: by its mode if it is
// a program's last words, and otherwise by who said it. It returns nothing for a bare timeout.
func likelyCategory(log *fold.Log, step *fold.Step, last Candidate) report.Category {
	text := last.Clue.Text.Text
	if isBareTimeout(plainWords(classify.Gist(text, 0), signatureWords)) {
		return ""
	}
	if last.Level >= logline.Error || last.Count > 1 || step.Outcome == report.Failed {
		if likely := classify.Likely(text); likely.Known() && !classify.TimedOut(text) {
			return likely.Category
		}
	}
	return cmp.Or(categoryOfProgram(last.Unit), categoryOfProgram(log.Shown), categoryOfWork(step, last))
}

// categoryOfProgram is that of a service or a pod whose own log is being read.
func categoryOfProgram(name string) report.Category {
	switch name {
	case "":
		return ""
	case "kubelet", "containerd", "dockerd", "crio", "nodeup", "kubeadm":
		return report.NodeJoin
	}
	if category := classify.CategoryOf(name); category != report.Workload || strings.Contains(name, "-") {
		return category
	}
	return ""
}

func categoryOfWork(step *fold.Step, last Candidate) report.Category {
	text := last.Clue.Text.Text
	switch {
	case strings.Contains(text, "failed to drain node"):
		return report.Workload
	case last.Clue.Subject != "", strings.HasPrefix(step.Name, "terraform"):
		return report.CloudAPI // a task, which does nothing but drive the cloud
	case last.Level != logline.Fatal:
		return ""
	case strings.HasPrefix(step.Name, "kops "), strings.HasPrefix(step.Name, "clusterctl "):
		return report.Configuration // what is left when no counterpart failed
	case strings.Contains(step.Name, "kind"):
		return report.CIInfrastructure
	case strings.HasPrefix(text, "fatal: "):
		return report.Build // git
	}
	return ""
}
