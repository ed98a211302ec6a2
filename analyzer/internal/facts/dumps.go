package facts

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/format/kube"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// MaxDumps is how many files of objects are read. kops leaves about ten that tell; Cluster API has a file for each object, and most are alike.
const MaxDumps = 100

var (
	// kops and kubectl cluster-info dump write a list for each kind.
	list = pattern.New(`^(nodes|pods|(apps\.)?(daemonsets|deployments)|instancegroups|cluster)\.yaml$`)
	// Kubernetes' tests make namespaces such as "dns-4821", and may leave them behind.
	testNamespace = pattern.New(`^default$|-\d+$`)
)

// PickDumps chooses among the names of a run's YAML files. It takes one of each sort before a second of any.
func PickDumps(names []string) []string {
	type pick struct {
		name string
		rank int
	}
	var picks []pick
	folders, sorts := map[string]bool{}, map[string]int{}
	for _, name := range names {
		if sort := sortOf(name); sort != "" && !folders[path.Dir(name)+" "+sort] {
			folders[path.Dir(name)+" "+sort] = true
			picks = append(picks, pick{name, sorts[sort]})
			sorts[sort]++
		}
	}
	slices.SortStableFunc(picks, func(a, b pick) int { return cmp.Compare(a.rank, b.rank) })
	var picked []string
	for _, p := range picks[:min(len(picks), MaxDumps)] {
		picked = append(picked, p.name)
	}
	return picked
}

// sortOf is the same for the files that are likely to say the same, and empty for one that says nothing of software.
func sortOf(name string) string {
	folder, file := path.Base(path.Dir(name)), path.Base(name)
	subject := candidate.Object(folder, "", strings.TrimSuffix(file, ".yaml"))
	switch {
	case list.MatchString(file) && !testNamespace.MatchString(folder):
		return folder + "/" + file
	case subject.IsWorkload() && !testNamespace.MatchString(path.Base(path.Dir(path.Dir(name)))):
		return subject.Workload()
	case folder == "Node" || kube.IsMachineKind(folder):
		if subject.ControlPlane {
			return "control plane " + folder
		}
		return folder
	}
	return ""
}

// Dump takes the software of a file's objects.
func (s *Sources) Dump(name string, objects []kube.Software) {
	add := func(kind report.ChangeKind, source, setting string, text kube.Text) {
		if text.Value != "" {
			s.add(s.source(kind, source), report.Setting{Name: setting, Value: text.Value, Artifact: name, Line: text.Line})
		}
	}
	for _, software := range objects {
		add(report.Version, versionsSource, "Kubernetes", software.Kubernetes)
		add(report.Machine, machinesSource, "machine image", software.MachineImage)
		add(report.Machine, machinesSource, "machine type", software.MachineType)
		add(report.Machine, machinesSource, "operating system", software.System)
		add(report.Machine, machinesSource, "kernel", software.Kernel)
		add(report.Machine, machinesSource, "container runtime", software.Runtime)
		add(report.Machine, machinesSource, "kubelet", software.Kubelet)
		for _, image := range software.Containers {
			add(report.Image, "pods", imageName(image.Value)+" image", image)
		}
	}
}

// imageName is the same for every tag of an image, in whichever registry.
func imageName(image string) string {
	name, _, _ := strings.Cut(image, "@")
	project := path.Base(path.Dir(name))
	if name, _, _ = strings.Cut(path.Base(name), ":"); slices.Contains(roles, name) && !strings.ContainsAny(project, ".:") {
		return project + "/" + name
	}
	return name
}

// roles name nothing without their project: calico/node is no machine's image, and cilium/operator is not tigera/operator.
var roles = []string{"agent", "apiserver", "cni", "controller", "csi", "manager", "node", "operator", "server", "webhook"}
