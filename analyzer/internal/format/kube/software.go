package kube

import (
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

// Software is what an object says that it runs, or runs on. Its text has been through redact.
type Software struct {
	// Containers are the images of its containers, or of those that it makes.
	Containers []Text
	// MachineImage and MachineType are what a machine is, or is to be, made from.
	MachineImage, MachineType Text
	// Kubernetes is the version that a cluster or a machine asks for.
	Kubernetes Text
	// System, Kernel, Runtime and Kubelet are what a node reports.
	System, Kernel, Runtime, Kubelet Text
}

// softwareBulk keeps the containers, which a diagnosis has no use for.
var softwareBulk = map[string]map[string]bool{
	"metadata:": bulk["metadata:"],
	"spec:":     {"volumes:": true, "tolerations:": true, "affinity:": true},
	"status:":   {"images:": true, "conditions:": true, "containerStatuses:": true, "initContainerStatuses:": true},
}

// ReadSoftware is Read for each object's Software.
func ReadSoftware(r io.Reader) (found []Software, damage string, err error) {
	_, damage, err = read(r, collector{bulk: softwareBulk, extract: func(n node) Object {
		found = append(found, n.software())
		return Object{}
	}})
	return found, damage, err
}

func (n node) software() Software {
	spec, info := n.at("spec"), n.at("status", "nodeInfo")
	if template := spec.at("template", "spec"); template.Node != nil {
		spec = template
	}
	s := Software{
		System: info.at("osImage").text(), Kernel: info.at("kernelVersion").text(),
		Runtime: info.at("containerRuntimeVersion").text(), Kubelet: info.at("kubeletVersion").text(),
		Kubernetes: spec.at("kubernetesVersion").text(),
	}
	for _, key := range []string{"initContainers", "containers"} {
		for container := range spec.at(key).items {
			s.Containers = append(s.Containers, container.at("image").text())
		}
	}
	kind := n.at("kind").scalar()
	if kind == "Machine" {
		s.Kubernetes = spec.at("version").text()
	}
	if IsMachineKind(kind) {
		s.MachineImage, s.MachineType = spec.member(imageKey, maxMemberDepth), spec.member(typeKey, 1)
	}
	return s
}

// IsMachineKind is true of what stands for a machine, or for a group of them, in kops and in Cluster API's providers.
var IsMachineKind = pattern.New(`Machine$|MachinePool$|VM$|^InstanceGroup$`).MatchString

// Each provider has its own word: ami, image, customImage, imageLookupBaseOS, and vSphere's template.
var (
	imageKey = pattern.New(`^(ami|image|customImage|imageName|imageID|imageFamily|imageLookupBaseOS|template)$`)
	typeKey  = pattern.New(`^(machineType|instanceType|vmSize|flavor)$`)
)

// maxMemberDepth reaches a DevMachine's backend.docker.customImage, and the parts of an Azure image.
const maxMemberDepth = 3

// member finds the first member of a mapping with such a key and a value, looking a few levels down.
func (n node) member(key *pattern.Pattern, depth int) Text {
	if !n.is(yaml.MappingNode) || depth == 0 {
		return Text{}
	}
	for pair := range slices.Chunk(n.Content, 2) {
		value := node{pair[len(pair)-1], n.piece}
		var found Text
		if key.MatchString(pair[0].Value) && (pair[0].Value != "template" || value.is(yaml.ScalarNode)) {
			found = Text{Value: strings.Join(value.scalars(maxMemberDepth), "/"), Line: value.line()}
		} else {
			found = value.member(key, depth-1)
		}
		if found.Value != "" {
			return found
		}
	}
	return Text{}
}

// scalars lists the values of a mapping, or the one that n is. Switches name nothing, and are left out.
func (n node) scalars(depth int) (values []string) {
	if value := n.str(); value != "" && n.Tag != "!!bool" {
		return []string{value}
	}
	for i := 1; n.is(yaml.MappingNode) && depth > 0 && i < len(n.Content); i += 2 {
		values = append(values, node{n.Content[i], n.piece}.scalars(depth-1)...)
	}
	return values
}
