package cause

import (
	"regexp"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// wait is something that a test of a cluster waits for. The tests poll silently
// and print only this, so it says which stage stalled and never why.
type wait struct {
	category report.Category
	// kind is the subject's, if the words name none.
	kind    string
	outcome string
	pattern *regexp.Regexp
}

func waitFor(category report.Category, kind, outcome, pattern string) wait {
	return wait{category, kind, outcome, regexp.MustCompile("(?i)" + pattern)}
}

// The wordings are those of Cluster API's test framework and its providers. More particular waits come first.
var waits = []wait{
	waitFor(report.Teardown, "Cluster", "was never deleted", `cluster deletion timed out|cluster\b.* to be deleted|^STEP: Deleting (?:all clusters|cluster )`),
	waitFor(report.Workload, "Deployment", "never became available",
		`(?:^|[^e] )deployment \S+ (?:failed|to be (?:available|ready)|should be ready)|daemonset \S+ (?:failed|pods|to be)|for [\w/-]+ deployment to be`),
	waitFor(report.ControlPlane, "KubeadmControlPlane", "never got its first node",
		`no control plane machines came|one control plane node to exist|first control plane machine|was not initialized in time|control plane\b.* to be initialized`),
	waitFor(report.APIServer, "Cluster", "has an API that never answered", `api server was not reachable`),
	waitFor(report.ControlPlane, "KubeadmControlPlane", "never finished its upgrade", `control-plane machines.* upgraded`),
	waitFor(report.ControlPlane, "KubeadmControlPlane", "never got all its nodes", `control plane (?:machines|nodes) to exist|remaining control plane machines`),
	waitFor(report.ControlPlane, "KubeadmControlPlane", "never became ready", `control plane\b.* to be ready|\* (?:ControlPlaneAvailable|Etcd\w+|\w+PodHealthy)`),
	waitFor(report.NodeJoin, "MachinePool", "never got its nodes", `for machinepool|machine pool(?: workload nodes|s to be provisioned| instances)`),
	waitFor(report.NodeJoin, "MachineDeployment", "never got its nodes",
		`nodes to be created for|workload nodes to exist|for machine ?deployment|machine ?deployments?\b.* (?:provisioned|upgraded)|correct number of replicas|\* WorkersAvailable`),
	waitFor(report.NodeJoin, "Cluster", "has machines that never became ready", `all machines to exist|verify machines ready|until nodes are ready`),
	waitFor(report.Unknown, "Cluster", "never got its infrastructure", `enter the provisioned phase|for cluster \S+ to provision|cluster infrastructure.* to be provisioned`),
	waitFor(report.Unknown, "Cluster", "never became available", `verify cluster available`),
}

var namedObject = regexp.MustCompile(`(?i)\b(cluster|deployment|daemonset|machine ?deployment|machinepool|kubeadmcontrolplane)(?: object)? "?((?:[a-z0-9-]+/)[a-z0-9.-]*[a-z0-9])`)

var kindNames = strings.NewReplacer("machine deployment", "MachineDeployment", "machinedeployment", "MachineDeployment", "machinepool", "MachinePool",
	"kubeadmcontrolplane", "KubeadmControlPlane", "deployment", "Deployment", "daemonset", "DaemonSet", "cluster", "Cluster")

// findWait recognises a wait in text. It returns the place of the words, and the subject if they name one.
func findWait(text string) (w wait, at int, subject string, found bool) {
	const longestDescription = 2000
	text = text[:min(len(text), longestDescription)]
	for _, w := range waits {
		match := w.pattern.FindStringIndex(text)
		if match == nil {
			continue
		}
		if named := namedObject.FindStringSubmatch(text); named != nil {
			subject = kindNames.Replace(strings.ToLower(named[1])) + "/" + named[2]
		}
		if w.kind == "Deployment" {
			_, _, name := classify.SplitSubject(subject)
			w.category = classify.CategoryOf(name)
		}
		// The pattern may have begun on the line before.
		return w, match[0] + strings.IndexByte(text[match[0]:min(match[0]+2, len(text))], ' ') + 1, subject, true
	}
	return wait{}, 0, "", false
}
