package classify

import (
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// topic is what an error is about, going by its nouns alone. It stands in for a subject where a line names none.
type topic struct {
	category report.Category
	phrases  phrases
}

// Of several in one text, the first here counts.
var topics = []topic{
	{report.Webhook, phrases{"webhook"}},
	{report.Permissions, phrases{"credential", "sso", "rbac", "assume role"}},
	{report.CloudAPI, phrases{
		"vpc", "subnet", "security group", "load balancer", "loadbalancer", "autoscaling", "auto scaling", "launch template", "instance", "bucket", "iam",
		"hosted zone", "ec2", "ami", "gateway", "floating ip", "resource group", "virtual machine", "vm", "datastore", "vcenter", "openstack", "azure", "aws",
		"region", "flavor", "cloud",
	}},
	{report.Download, phrases{"download", "gpg", "curl", "mirror"}},
	{report.Networking, phrases{"cni", "cilium", "calico", "flannel", "weave", "coredns", "kube-dns", "kube-proxy", "iptables", "bpf", "pod cidr"}},
	{report.ControlPlane, phrases{"etcd", "control plane", "control-plane", "kube-apiserver", "kube-scheduler", "master"}},
	{report.ImagePull, phrases{"image"}},
	{report.NodeJoin, phrases{"kubelet", "node", "container runtime", "containerd", "cloud-init", "machine"}},
	{report.Build, phrases{"go.mod", "compile", "lint", "golangci-lint", "git", "cloning", "bazel", "build", "verify", "gofmt", "boilerplate", "vendor"}},
	{report.CIInfrastructure, phrases{"docker", "prow"}},
	{report.Workload, phrases{"pod", "job \"…\"", "deployment", "container"}},
	{report.Configuration, phrases{"configuration", "config", "flag", "template", "manifest", "variable"}},
}

// topic is that of the rightmost link that has one.
func (e *reading) topic() report.Category {
	if deleting.MatchString(e.text) {
		return report.Teardown
	}
	for _, link := range slices.Backward(e.Links) {
		for i := range topics {
			about := func(m match) bool {
				return m.topic == &topics[i] && m.from >= link.From && m.to <= link.To && standsAlone(e.text, m)
			}
			// A wait that ran out is seldom the fault of the cloud or of the runner.
			if slices.ContainsFunc(e.found, about) && (e.Says != candidate.Timeout || topics[i].category != report.CloudAPI && topics[i].category != report.CIInfrastructure) {
				return topics[i].category
			}
		}
	}
	return ""
}

// standsAlone reports whether a noun is a word, or starts a name. Inside a name, as of a cluster, or as a key, it tells nothing.
func standsAlone(text string, m match) bool {
	before, rest := text[max(m.from-1, 0):m.from], strings.TrimPrefix(text[m.to:], "s")
	inName := strings.ContainsAny(before, "-./_:") || before == `"` && strings.HasPrefix(rest, `" `) || rest != "" && logline.IsLetter(rest[0])
	isKey := strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, `":`) || strings.HasPrefix(rest, "://")
	return !inName && !isKey
}
