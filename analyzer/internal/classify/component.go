package classify

import (
	"strings"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// Part is a workload's place in bringing a cluster up.
type Part int

// The parts, in the order in which they start.
const (
	// StaticPod is etcd or one of the three Kubernetes servers.
	StaticPod Part = iota
	// Bootstrapper runs on the control plane's own network, and workers need it to join.
	Bootstrapper
	// PodNetwork must run before a node is Ready.
	PodNetwork
	// ClusterDNS needs a Ready worker.
	ClusterDNS
	Addon
)

// Longer names come before their prefixes.
var components = []struct {
	part  Part
	names []string
}{
	{Addon, []string{"aws-node-termination-handler"}},
	{StaticPod, []string{
		"etcd-manager-main", "etcd-manager-events", "etcd-manager-cilium", "etcd-manager", "etcd-server", "etcd", "kube-apiserver",
		"kube-controller-manager", "kube-scheduler", "controller-manager", "scheduler", "kube-vip",
	}},
	{Bootstrapper, []string{
		"kops-channels", "kops-controller", "dns-controller", "external-dns", "cloud-controller-manager", "aws-cloud-controller-manager",
		"openstack-cloud-provider", "openstack-cloud-controller-manager", "hcloud-cloud-controller-manager",
		"digitalocean-cloud-controller-manager", "vsphere-cloud-controller-manager", "cloud-node-manager",
	}},
	{PodNetwork, []string{
		"cilium-operator", "cilium", "calico-kube-controllers", "calico-typha", "calico-node", "calico", "tigera-operator", "canal", "aws-node",
		"kube-flannel", "flannel", "kindnet", "kube-router", "kube-proxy", "weave-net", "kopeio-networking", "antrea", "netd", "ovnkube",
		"kube-multus", "azure-cni", "azure-cns",
	}},
	{ClusterDNS, []string{"coredns-autoscaler", "coredns", "kube-dns-autoscaler", "kube-dns", "node-local-dns"}},
}

// Component returns the name that all pods of a workload share, and the workload's part.
func Component(name string) (string, Part) {
	for _, c := range components {
		for _, known := range c.names {
			rest, found := strings.CutPrefix(name, known)
			// Operators name their own Deployments "controller-manager" too.
			if found && (rest == "" || rest[0] == '-' && known != "controller-manager" && known != "scheduler") {
				return known, c.part
			}
		}
	}
	return withoutGeneratedSuffix(name), Addon
}

// CategoryOf is the category of a workload that fails for a reason of its own.
func CategoryOf(name string) report.Category {
	switch _, part := Component(name); part {
	case StaticPod:
		return report.ControlPlane
	case PodNetwork, ClusterDNS:
		return report.Networking
	default:
		return report.Workload
	}
}

// withoutGeneratedSuffix drops a ReplicaSet's hash and a pod's random ending.
// Kubernetes draws both from an alphabet without vowels.
func withoutGeneratedSuffix(name string) string {
	for {
		dash := strings.LastIndexByte(name, '-')
		suffix := name[dash+1:]
		if dash <= 0 || !strings.ContainsAny(suffix, "0123456789") && (len(suffix) < 5 || strings.ContainsAny(suffix, "aeiouy")) {
			return name
		}
		name = name[:dash]
	}
}

// IsControlPlane reports whether the name of a machine, a node or a group says that it is for the control plane.
func IsControlPlane(name string) bool {
	return strings.Contains(name, "control-plane") || strings.Contains(name, "controlplane") || strings.Contains(name, "master")
}
