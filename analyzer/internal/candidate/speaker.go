package candidate

import (
	"path"
	"slices"
	"strings"
)

// Speaker is the program that made a statement, and where.
type Speaker struct {
	// Name may be empty where the role is known, and the reverse.
	Name  string
	Role  Role
	Place Place
}

// Role is what a program is for. It places an error whose words do not.
type Role int

// The roles.
const (
	Unknown Role = iota
	// Tool checks its input and then calls others, as kops, clusterctl and kubectl do.
	Tool
	// CloudDriver does nothing but call a cloud.
	CloudDriver
	Builder
	// Deleter is any program while it takes a cluster down.
	Deleter
	// Runner provides the job's own environment.
	Runner
	ControlPlane
	// NodeAgent turns a machine into a node.
	NodeAgent
	// Supervisor restarts others, and only passes on that they stopped.
	Supervisor
	Network
	Workload
	// Test has a cluster, and UnitTest has none.
	Test
	UnitTest
)

// Place is the kind of thing in which a statement stands.
type Place int

// The places.
const (
	InLog Place = iota
	// InAssertion is a test's own sentence, whose point comes first.
	InAssertion
	// InTable is a row, whose columns are no sentence.
	InTable
	InStatus
	// InSideLog is a log among the artifacts.
	InSideLog
)

var programs = []struct {
	role  Role
	names []string
}{
	{Tool, []string{"kops", "clusterctl", "clusterawsadm", "kubectl", "helm", "kustomize"}},
	{CloudDriver, []string{"terraform", "gcloud", "gsutil", "az", "aws"}},
	{Builder, []string{"go", "git", "bazel", "golangci-lint"}},
	{Runner, []string{"kind", "docker", "boskosctl"}},
	{NodeAgent, []string{"kubelet", "containerd", "dockerd", "crio", "ctr", "nodeup", "kops-configuration", "kubeadm", "cloud-init"}},
	{Supervisor, []string{"systemd"}},
	{ControlPlane, []string{"protokube"}},
}

// Program returns the speaker for a command, a service or a well-known pod.
func Program(command string) Speaker {
	name := path.Base(command)
	for _, p := range programs {
		if slices.Contains(p.names, name) {
			return Speaker{Name: name, Role: p.role}
		}
	}
	if known := lookUp(name); known.name != "" {
		return Speaker{Name: known.name, Role: known.role}
	}
	return Speaker{}
}

// Speaker returns whatever speaks for the subject: a pod's own program, a node's kubelet, or an object's controller.
func (s Subject) Speaker() Speaker {
	kind := strings.ToLower(s.Kind)
	switch {
	case s.IsWorkload(), s.Kind == "ComponentStatus":
		return Speaker{Name: s.Workload(), Role: lookUp(s.Name).role}
	case s.IsInfrastructure() && (strings.HasPrefix(kind, "docker") || strings.HasPrefix(kind, "dev") || strings.HasPrefix(kind, "inmemory")):
		if s.ControlPlane {
			return Speaker{Role: ControlPlane}
		}
		return Speaker{Role: Runner}
	case s.IsInfrastructure():
		return Speaker{Role: CloudDriver}
	case s.ControlPlane, strings.HasSuffix(kind, "controlplane"):
		return Speaker{Role: ControlPlane}
	case s.IsMachine():
		return Speaker{Role: NodeAgent}
	}
	return Speaker{}
}
