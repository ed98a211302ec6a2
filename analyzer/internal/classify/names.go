package classify

import (
	"bytes"
	"path"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

type naming struct {
	kind    string
	pattern *pattern.Pattern
}

func names(kind, source string) naming { return naming{kind, pattern.New(source)} }

// How programs name the thing that they fail on, the most particular first.
var namings = []naming{
	names("Webhook", `calling (?:admission )?webhook .*?https://([\w-]+)\.[\w-]+\.svc`),
	names("Webhook", `calling (?:admission )?webhook "([^"]+)"`),
	names("Image", `(?i)(?:pull(?:ing)?|unpack|sandbox) image:? "?([\w./:@-]*\w)`),
	names("Image", `(?:manifest|metadata|denied) for ([\w./:@-]*[/:][\w./:@-]*\w)`),
	names("Flag", `flag(?: provided but not defined)?: (--?[\w.-]*\w)`),
	names("Action", `authorized to perform: (\w+:\w+)`),
	names("Field", `\b(spec\.[\w.]*\w)\S*: (?:Forbidden|\w+ value)`),
	names("Quota", `Quota '(\w+)'`),
	names("Module", `^go: ([\w./-]+)@`),
	names("File", `^(?:vet: )?([\w./-]+\.\w+):\d+:\d+: `),
	names("Command", `([\w.:-]+): (?i:command) not found`),
	names("URL", `(?i)(?:download|fetch|hash)\w* .{0,40}?((?:https?|gs)://[^\s"'?]*[\w/])`),
}

// Named returns the image, flag, file or the like that an error names, or the zero Subject.
func Named(text string) candidate.Subject {
	for _, n := range namings {
		if match := n.pattern.FindStringSubmatch(text); match != nil {
			return candidate.Subject{Kind: n.kind, Name: match[1]}
		}
	}
	return candidate.Subject{}
}

var (
	// controller-runtime's keys, as klog, klogr and JSON write them.
	reconciledKind = pattern.New(`(?:controllerKind|reconciler kind)"?[=:] ?"(\w+)"`)
	controllerName = pattern.New(`controller"?[=:] ?"(\w+)|controllers?[/.](\w+)[ :]|\b(\w+)_controller\.go`)
	reconciledName = pattern.New(`[ ,{]"?name"?[=:] ?"([^"]+)"`)
	relatedObject  = pattern.New(` ([A-Z]\w+)="[\w-]+/([^"]+)"`)

	// The kubelet writes pod="kube-system/kube-proxy-6qwv9", or in a crash loop's message pod=kube-proxy-6qwv9_kube-system(…).
	podField  = pattern.New(`pod="[a-z0-9-]+/([a-z0-9.-]+)"|pod[= ]"?([a-z0-9.-]+)_[a-z0-9-]+\(`)
	testEntry = pattern.New(`^\w+_test\.go:\d+:`)
	// kops's tasks and the resources that it deletes.
	taskName    = pattern.New(`(?:running task "|executing task )(\w+)/([^ "]*[^ ".,])|^([\w-]+):(\S+) error deleting`)
	namedObject = pattern.New(`(?i)\b(cluster|deployment|daemonset|machine ?deployment|machinepool|kubeadmcontrolplane)s?(?:\.apps)?(?: object)?` +
		`(?: "?([a-z0-9-]+)/|/| ")([a-z0-9][a-z0-9.-]*[a-z0-9])`)
)

// Reconciled returns the object that a controller's log line is about, or the zero Subject.
func Reconciled(text string) candidate.Subject {
	var kind, name string
	if match := relatedObject.FindStringSubmatch(text); match != nil {
		kind, name = match[1], match[2]
	}
	if match := reconciledName.FindAllStringSubmatch(text, -1); match != nil {
		name = match[len(match)-1][1]
	}
	if match := reconciledKind.FindStringSubmatch(text); match != nil {
		kind = match[1]
	} else if match := controllerName.FindStringSubmatch(text); match != nil && !strings.EqualFold(kind, match[1]) {
		kind = match[1] + match[2] + match[3]
	}
	if kind == "" {
		return candidate.Subject{}
	}
	return candidate.Object(kind, "", name)
}

// machineTasks are nodeup's, which change a machine and not the cloud.
var machineTasks = []string{"Package", "File", "Service", "Archive", "LoadImageTask", "PullImageTask", "BootstrapClientTask"}

var kindNames = strings.NewReplacer("machine deployment", "MachineDeployment", "machinedeployment", "MachineDeployment", "machinepool", "MachinePool",
	"kubeadmcontrolplane", "KubeadmControlPlane", "deployment", "Deployment", "daemonset", "DaemonSet", "cluster", "Cluster")

// About returns the object that a line is about and, if the line's form shows it, who speaks.
func About(text string) (candidate.Subject, candidate.Speaker) {
	if task := taskName.FindStringSubmatch(text); task != nil {
		subject := candidate.Subject{Kind: task[1] + task[3], Name: task[2] + task[4]}
		for _, kind := range machineTasks {
			if strings.EqualFold(kind, subject.Kind) {
				return subject, candidate.Program("nodeup")
			}
		}
		return subject, candidate.Speaker{Name: "kops", Role: candidate.CloudDriver}
	}
	if strings.Contains(text, "error running nodeup") {
		return candidate.Subject{}, candidate.Program("nodeup")
	}
	if testEntry.MatchString(text) {
		return candidate.Subject{}, candidate.Speaker{Role: candidate.UnitTest}
	}
	if word, _, found := strings.Cut(text, ": "); found && !strings.Contains(word, " ") && candidate.Program(word).Name == path.Base(word) {
		return candidate.Subject{}, candidate.Program(word)
	}
	if pod := podField.FindStringSubmatch(text); pod != nil {
		return candidate.Object("Pod", "", pod[1]+pod[2]), candidate.Speaker{}
	}
	if object := Reconciled(text); object.Kind != "" {
		return object, object.Speaker()
	}
	return candidate.Subject{}, candidate.Speaker{}
}

// Awaited returns the object that a wait's description names, or the zero Subject.
func Awaited(text string) candidate.Subject {
	named := namedObject.FindStringSubmatch(text)
	if named == nil {
		return candidate.Subject{}
	}
	return candidate.Object(kindNames.Replace(strings.ToLower(named[1])), named[2], named[3])
}

// The source files in klog's headers that only one program has.
var sources = []struct {
	program string
	file    *pattern.Pattern
}{
	{"kubelet", pattern.New(`^(?:kubelet_\w+|kuberuntime_\w+|pod_workers|remote_runtime|eviction_manager|cni)\.go`)},
	{"etcd-manager", pattern.New(`^(?:etcd\w+|peers|newcluster)\.go`)},
	{"kube-apiserver", pattern.New(`^(?:storage_\w+|authentication|instance)\.go`)},
	{"protokube", pattern.New(`^(?:kube_boot|channels|labeler)\.go`)},
	{"kubeadm", pattern.New(`^(?:token|checks|join)\.go`)},
	{"kube-proxy", pattern.New(`^(?:proxier|conntrack)\.go`)},
}

// Writer returns the program that has the given source file, if only one does.
func Writer(file string) candidate.Speaker {
	for _, s := range sources {
		if s.file.MatchString(file) {
			return candidate.Program(s.program)
		}
	}
	if kind, found := strings.CutSuffix(file, "_controller.go"); found {
		return candidate.Object(kind, "", "").Speaker()
	}
	return candidate.Speaker{}
}

// ReconciledName is the quick way to the name alone, for a line that is no error.
func ReconciledName(msg []byte) string {
	for _, key := range []string{` name="`, ` "name"="`, `"name":"`} {
		if at := bytes.LastIndex(msg, []byte(key)); at >= 0 {
			name, _, _ := bytes.Cut(msg[at+len(key):], []byte(`"`))
			return string(name)
		}
	}
	return ""
}
