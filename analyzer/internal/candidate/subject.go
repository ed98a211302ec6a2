package candidate

import (
	"slices"
	"strings"
)

// Subject is a thing that can be at fault: a Kubernetes object, a cloud resource, an image, a flag.
type Subject struct {
	Kind, Namespace, Name string
	// ControlPlane marks a machine, a node or a group of the control plane.
	ControlPlane bool
}

// Object returns the subject of an object, going by its name for its role.
func Object(kind, namespace, name string) Subject {
	s := Subject{Kind: kind, Namespace: namespace, Name: name}
	s.ControlPlane = strings.HasSuffix(kind, "ControlPlane") || s.IsMachine() && NamedForControlPlane(name)
	return s
}

// ParseSubject reads Kind/name or Kind/namespace/name. Any other text is a name with no kind.
func ParseSubject(key string) Subject {
	switch parts := strings.Split(key, "/"); {
	case len(parts) == 1:
		return Subject{Name: key}
	case len(parts) == 3:
		return Object(parts[0], parts[1], parts[2])
	default:
		return Object(parts[0], "", strings.Join(parts[1:], "/"))
	}
}

// String is the form that ParseSubject reads.
func (s Subject) String() string {
	return strings.Join(slices.DeleteFunc([]string{s.Kind, s.Namespace, s.Name}, func(part string) bool { return part == "" }), "/")
}

// NamedForControlPlane reports whether the name of a machine, a node or a group gives it that role.
func NamedForControlPlane(name string) bool {
	return strings.Contains(name, "control-plane") || strings.Contains(name, "controlplane") || strings.Contains(name, "master") ||
		strings.Contains(name, "-cp-")
}

// IsWorkload reports whether the subject is a pod, or what makes pods.
func (s Subject) IsWorkload() bool {
	return s.Kind == "Pod" || s.Kind == "Deployment" || s.Kind == "DaemonSet"
}

// IsMachine reports whether the subject is a machine, a part of one, or a group of them.
func (s Subject) IsMachine() bool {
	kind := strings.ToLower(s.Kind)
	return kind == "node" || kind == "instancegroup" || kind == "kubeadmconfig" || strings.Contains(kind, "machine") ||
		strings.HasSuffix(kind, "vm") || strings.HasSuffix(kind, "server") || kind == "baremetalhost"
}

// IsInfrastructure reports whether the subject is a Cluster API provider's own object, such as an AWSMachine or an AzureCluster.
func (s Subject) IsInfrastructure() bool {
	kind := strings.ToLower(s.Kind)
	return slices.ContainsFunc([]string{"machine", "cluster", "machinepool", "vm", "server", "managedcontrolplane", "host"}, func(suffix string) bool {
		return len(kind) > len(suffix) && strings.HasSuffix(kind, suffix)
	})
}

// Workload returns the name that all pods of the subject's workload share.
func (s Subject) Workload() string {
	if known := lookUp(s.Name); known.name != "" {
		return known.name
	}
	// Kubernetes draws a ReplicaSet's hash and a pod's ending from an alphabet without vowels.
	for name := s.Name; ; {
		dash := strings.LastIndexByte(name, '-')
		suffix := name[dash+1:]
		if dash <= 0 || !strings.ContainsAny(suffix, "0123456789") && (len(suffix) < 5 || strings.ContainsAny(suffix, "aeiouy")) {
			return name
		}
		name = name[:dash]
	}
}

type workload struct {
	name         string
	role         Role
	runs, starts Stage
}

var addon = workload{"", Workload, AddonsRun, AddonsStart}

// The workloads that a cluster needs, each before any whose name starts its own.
var workloads = slices.Concat(
	like(addon, "aws-node-termination-handler"),
	like(workload{"", ControlPlane, EtcdRuns, EtcdRuns}, "etcd-manager-main", "etcd-manager-events", "etcd-manager", "etcd"),
	like(workload{"", ControlPlane, APIServerRuns, APIServerRuns}, "kube-apiserver", "kube-vip"),
	like(workload{"", ControlPlane, StaticPodsRun, StaticPodsRun}, "kube-controller-manager", "kube-scheduler"),
	// These run on the control plane's own network, and workers need them in order to join.
	like(workload{"", Workload, BootstrapperRuns, BootstrapperStarts},
		"kops-channels", "kops-controller", "dns-controller", "external-dns", "cloud-controller-manager", "cloud-node-manager", "openstack-cloud-provider"),
	like(workload{"", Network, ProxyRuns, NetworkStarts}, "kube-proxy"),
	// These need nodes, and nodes do not need them in order to start.
	like(workload{"", Network, AddonsRun, AddonsStart}, "calico-kube-controllers"),
	like(workload{"", Network, NetworkRuns, AddonsStart}, "cilium-operator"),
	like(workload{"", Network, NetworkRuns, NetworkStarts},
		"cilium", "calico-typha", "calico-node", "calico", "tigera-operator", "canal", "aws-node", "kube-flannel", "flannel", "kindnet",
		"kube-router", "weave-net", "kopeio-networking", "antrea", "azure-cni", "azure-cns"),
	like(workload{"", Network, DNSRuns, DNSStarts}, "coredns-autoscaler", "coredns", "kube-dns-autoscaler", "kube-dns", "node-local-dns"),
)

func like(model workload, names ...string) (all []workload) {
	for _, model.name = range names {
		all = append(all, model)
	}
	return all
}

func lookUp(name string) workload {
	switch {
	case name == "scheduler" || name == "controller-manager": // as a ComponentStatus names them
		name = "kube-" + name
	case strings.Contains(name, "-cloud-controller-manager"):
		name = "cloud-controller-manager"
	}
	for _, known := range workloads {
		if rest, found := strings.CutPrefix(name, known.name); found && (rest == "" || rest[0] == '-') {
			return known
		}
	}
	return addon
}
