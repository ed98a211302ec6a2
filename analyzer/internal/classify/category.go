package classify

import (
	"cmp"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Category names the cause that a candidate gives for a symptom: by its words, or else by who said them about what.
func Category(c *candidate.Candidate, symptom *candidate.Symptom) report.Category {
	words := c.Reading.Category
	switch {
	case symptom.Kind == candidate.FailedCleanUp && words != report.Permissions:
		return report.Teardown
	case !c.Fate.Live(), c.Tie == candidate.Untied, symptom.Kind.Stopped() && c.Reading.Says == candidate.Timeout:
		return cmp.Or(symptom.Category, report.Unknown)
	case words == report.Workload && c.Subject.IsWorkload():
		return categoryOf(c.Subject.Speaker().Role)
	case words == report.NodeJoin && c.Subject.ControlPlane:
		return report.ControlPlane
	case words == report.CIInfrastructure && onCluster(c):
		return ofSpeaker(c)
	case words != "":
		return words
	case c.Reading.Says == candidate.Nothing, c.Minor() && symptom.Kind != candidate.Unfinished, c.Mark == candidate.Unmarked:
		return cmp.Or(symptom.Category, report.Unknown)
	case c.Depth > 0 && !c.Explains() && symptom.Category != "":
		return symptom.Category
	}
	// A tool's errors are about whatever it calls, and a line that its format does not call an error may be about anything.
	topic := c.Reading.Topic
	if c.Mark < candidate.Erred && symptom.Kind != candidate.Unfinished || c.Reading.Says == candidate.Cause {
		topic = ""
	}
	if c.Speaker.Role == candidate.Tool && (topic == report.CloudAPI || topic == report.Teardown || topic == report.Permissions || topic == report.Download || c.Reading.Says != candidate.Reason) {
		return cmp.Or(topic, ofSpeaker(c))
	}
	return cmp.Or(ofSpeaker(c), symptom.Category, topic, ofLastWords(c))
}

// onCluster reports whether a pod or a cluster's machine speaks, whose disk and programs are not the runner's.
func onCluster(c *candidate.Candidate) bool {
	role := c.Speaker.Role
	return c.Speaker.Name == "kubeadm" || c.Speaker.Place != candidate.InLog && (role == candidate.NodeAgent || role == candidate.Network || role == candidate.Workload)
}

func ofSpeaker(c *candidate.Candidate) report.Category {
	role := c.Speaker.Role
	if role == candidate.Unknown {
		role = cmp.Or(c.Subject.Speaker().Role, crashedRole(c.Frame))
	}
	switch {
	case c.Speaker.Name == "kubelet" && c.Mark == candidate.Fatal && c.Reading.Says <= candidate.Reason:
		return report.Configuration // it checks its settings as it starts, and outlasts all else
	case role == candidate.NodeAgent && c.Subject.ControlPlane:
		return report.ControlPlane
	case crashed(c) && (role == candidate.CloudDriver || role == candidate.Runner || c.Speaker.Name == "" && strings.HasSuffix(c.Subject.Kind, "ControlPlane")):
		return report.Workload // the controller crashed, and not what it controls
	case role == candidate.Tool && (c.Reading.Says == candidate.Timeout || c.Reading.Says > candidate.Reason && c.Reading.Category == "" || c.Mark == candidate.Remark):
		return report.Unknown // a wait or a crash is no verdict on its input
	}
	return categoryOf(role)
}

// crashed reports whether the words state a cause that is their own speaker's.
func crashed(c *candidate.Candidate) bool {
	return c.Reading.Says == candidate.Cause && c.Reading.Category == ""
}

// crashedRole tells a program by the package in which it crashed.
func crashedRole(frame logline.Frame) candidate.Role {
	switch {
	case frame.Package == "":
		return candidate.Unknown
	case frame.InTest:
		return candidate.UnitTest
	case strings.Contains(frame.Package, "/nodeup"):
		return candidate.NodeAgent
	case strings.HasPrefix(frame.Package, "k8s.io/kops/"), strings.Contains(frame.Package, "/cmd/clusterctl"):
		return candidate.Tool
	}
	return candidate.Workload
}

func categoryOf(role candidate.Role) report.Category {
	switch role {
	case candidate.Tool:
		return report.Configuration // what is left when no counterpart failed
	case candidate.CloudDriver:
		return report.CloudAPI
	case candidate.Builder:
		return report.Build
	case candidate.Deleter:
		return report.Teardown
	case candidate.Runner:
		return report.CIInfrastructure
	case candidate.ControlPlane:
		return report.ControlPlane
	case candidate.NodeAgent, candidate.Supervisor:
		return report.NodeJoin
	case candidate.Network:
		return report.Networking
	case candidate.Workload:
		return report.Workload
	case candidate.Test, candidate.UnitTest:
		return report.TestFailure
	default:
		return ""
	}
}

// ofLastWords places what a program of no known role stopped on.
func ofLastWords(c *candidate.Candidate) report.Category {
	switch {
	case crashed(c):
		return report.Workload
	case c.Reading.Says == candidate.Silence:
		return report.NodeJoin // its kubelet does not answer
	case c.Reading.Says == candidate.Reason && c.Mark == candidate.Fatal:
		return report.Configuration
	}
	return report.Unknown
}
