package classify

import (
	"regexp"
	"slices"
	"strings"
)

// subjectPattern finds the thing at fault in the words of the program that reports it.
type subjectPattern struct {
	kind    string
	pattern *regexp.Regexp
}

func naming(kind, pattern string) subjectPattern {
	return subjectPattern{kind, regexp.MustCompile(pattern)}
}

var subjectPatterns = map[Counterpart][]subjectPattern{
	Webhook: {naming("Webhook", `https://([\w-]+)\.[\w-]+\.svc`), naming("Webhook", `webhook "([^"]+)"`)},
	Registry: {
		naming("Image", `(?i)(?:image|reference):? "([^" ]+)"`), naming("Image", `(?:manifest|metadata|denied) for ([\w./:@-]*\w)`),
		naming("Image", `image ([\w.:-]+/[\w./:@-]*\w)`),
	},
	Host: {
		naming("Module", `go: ([\w./-]+@[\w.+-]*\w)`), naming("URL", `((?:https?|gs)://[^\s"'?]*[\w/])`),
		naming("Host", `resolve host: ([\w.-]+)`), naming("Package", `(?:locate package|installing package|a match:|for argument:) "?([\w.+-]+)`),
	},
	Input: {
		naming("Flag", `flag(?: provided but not defined)?: (--?[\w.-]*\w)`), naming("Variable", `variables \[([^\]]+)\]`),
		naming("Variable", `(\w+): unbound variable`), naming("FeatureGate", `feature gate:? (\w+)`),
		naming("Field", `unknown field "([^"]+)"`), naming("Field", `\b(spec\.[\w.\[\]-]+): [A-Z]`),
		naming("Variable", `\b([A-Z]+(?:_[A-Z0-9]+)+)\b.{0,30}(?:not set|must be set|required|not defined)`),
	},
	Compiler: {
		naming("Target", "make target [`']([^']+)'"), naming("Script", `(verify-[\w.-]*\w)`), naming("File", `([\w./-]+\.\w+):\d+`),
		naming("File", `conflict in (\S+)`),
	},
	Runner: {
		naming("Command", `([\w.-]+): (?i:command) not found`), naming("Command", `exec: "([^"]+)"`),
		naming("Lease", `(?:lease for|to get a) "([^"]+)"`), naming("Host", `retrieved: https?://([\w.-]+)`),
	},
	Cloud:   {naming("Quota", `Quota '(\w+)'`), naming("Image", `find Image for "([^"]+)"`)},
	Network: {naming("DaemonSet", `plugin type="([\w-]+?)(?:-cni)?"`)},
	Kubernetes: {
		naming("User", `User "([^"]+)"`), naming("Host", `lookup ([\w.-]*\w)`),
	},
	Process: {
		naming("Deployment", `(?i)deployments?(?:\.apps)?[ /]"?((?:[a-z0-9-]+/)?[a-z0-9]+-[a-z0-9.-]*[a-z0-9]|coredns)`),
		naming("DaemonSet", `(?i)daemonsets?(?:\.apps)?[ /]"?((?:[a-z0-9-]+/)?[a-z0-9]+-[a-z0-9.-]*[a-z0-9]|cilium)`),
		naming("Pod", `(?:in [Pp]od |pod="?|on pods/)((?:[a-z0-9-]+/)?[a-z0-9][a-z0-9.-]*)`),
	},
	Machine: {naming("Machine", `(\S+) is still provisioning`), naming("Machine", `machine "([^"]+)"`), naming("Node", `on nodes/(\S+)`)},
}

func subjectOf(class Class, text string) string {
	for _, s := range subjectPatterns[class.Counterpart] {
		if match := s.pattern.FindStringSubmatch(text); match != nil {
			return s.kind + "/" + match[1]
		}
	}
	return ""
}

// SplitSubject parts "Pod/kube-system/coredns-1" into its kind, namespace and name.
// Only Kubernetes workloads and Cluster API objects have namespaces; the slashes of a URL or a file belong to its name.
func SplitSubject(subject string) (kind, namespace, name string) {
	kind, name, found := strings.Cut(subject, "/")
	if !found {
		return "", "", subject
	}
	switch kind {
	case "URL", "Image", "Module", "File", "Test", "Package", "Target":
		return kind, "", name
	}
	if first, rest, found := strings.Cut(name, "/"); found && first != "" && !strings.ContainsAny(rest, "/") {
		return kind, first, rest
	}
	return kind, "", name
}

// controller-runtime's keys, as klog, klogr and JSON write them.
var (
	reconciledKind = regexp.MustCompile(`(?:controllerKind|reconciler kind)"?[=:]"(\w+)"`)
	controllerName = regexp.MustCompile(`controller"?[=:]"(\w+)"|controller/(\w+)[ :]`)
	reconciledName = regexp.MustCompile(`(?:[ ,]"?name"?[=:]"| [A-Z]\w+="[\w-]+/)([^"]+)"`)
)

// Reconciled returns the object that a controller's log line is about, as Kind/name, or nothing.
func Reconciled(text string) string {
	names := reconciledName.FindAllStringSubmatch(text, -1)
	if names == nil {
		return ""
	}
	// Related objects are given by their kind too, but only the one being reconciled by "name".
	name := names[max(slices.IndexFunc(names, func(match []string) bool {
		return strings.Contains(match[0], `name`) && !strings.Contains(match[0], "/")
	}), 0)][1]
	if kind := reconciledKind.FindStringSubmatch(text); kind != nil {
		return kind[1] + "/" + name
	}
	if kind := controllerName.FindStringSubmatch(text); kind != nil {
		return kind[1] + kind[2] + "/" + name
	}
	return "Object/" + name
}
