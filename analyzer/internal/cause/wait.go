package cause

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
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
	// Before the waits had descriptions, only the file that failed told them apart.
	waitFor(report.ControlPlane, "KubeadmControlPlane", "never came up", `framework/control_?plane(?:_helpers)?\.go`),
	waitFor(report.NodeJoin, "MachineDeployment", "never got its nodes", `framework/machinedeployment(?:_helpers)?\.go`),
	waitFor(report.NodeJoin, "MachinePool", "never got its nodes", `framework/machinepool_helpers\.go`),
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

// waitCase recognises a wait for part of a cluster: by the failure's description, or else by the step that it was in, or else by its place.
func waitCase(test *fold.Test, claim string, stalled bool) *Case {
	w, at, subject, found := findWait(claim)
	var also []report.Evidence
	if !found && stalled && test.Runner == fold.Ginkgo {
		if test.Namespace != "" || test.Cluster != "" || test.Name == "" || isSuiteNode(test) || strings.Contains(test.Place, "cluster-api") {
			w, _, subject, found = findWait(test.Doing.Text)
		}
		if found {
			also = append(also, test.Doing.Quote())
		} else {
			w, _, _, found = findWait(test.Place)
		}
	}
	if !found {
		return nil
	}
	clue := Clue{Subject: cmp.Or(subject, awaited(w, test)), Text: test.Message, Class: classify.Class{At: at}, State: w.outcome}
	clue.Says = waitClause(w, clue.Subject, test)
	c := open(testStep, testOpening(test), clue, w.category, pick(w.category == report.Unknown, report.Low, report.Medium))
	c.also, c.generic = also, !isWorkload(w.kind)
	c.stalled = pick(isWorkload(w.kind), display(clue.Subject), nounOf(w.kind)) + " " + w.outcome
	for _, state := range test.States {
		if dumped := ClueOf(state.Subject, logline.Join(state.Lines...)); dumped.Class.Stated {
			c.follow(dumped)
		} else if strings.Contains(state.Reason, "=") {
			c.also = append(c.also, state.Lines[0].Quote())
		}
	}
	if test.Wait != nil {
		c.loop, test.Wait.Conditions[0].Role = test.Wait, report.Cause
	}
	c.Lead = specLead(test, c)
	return c
}

// awaited names the object of a wait whose own words do not.
func awaited(w wait, test *fold.Test) string {
	switch {
	case len(test.States) > 0:
		return strings.Replace(test.States[0].Subject, "Object/", w.kind+"/", 1)
	case w.kind == "KubeadmControlPlane" && test.ControlPlane != "":
		return w.kind + "/" + test.Namespace + "/" + test.ControlPlane
	case test.Cluster != "":
		return strings.ReplaceAll("Cluster/"+test.Namespace+"/"+test.Cluster, "//", "/")
	}
	return ""
}

func nounOf(kind string) string {
	return map[string]string{"KubeadmControlPlane": "the control plane", "Cluster": "the cluster", "MachinePool": "a MachinePool",
		"MachineDeployment": "a MachineDeployment", "Deployment": "a Deployment"}[kind]
}

// inlineReason is the message of a condition that newer waits print.
var inlineReason = regexp.MustCompile(`message: (\S.*)`)

func waitClause(w wait, subject string, test *fold.Test) string {
	who, outcome := display(subject), w.outcome
	if kind, _, _ := classify.SplitSubject(subject); kind != w.kind && !isWorkload(kind) {
		who = strings.TrimSuffix(nounOf(w.kind)+" of "+who, " of ")
	}
	if len(test.States) > 0 && strings.Contains(test.States[0].Reason, "replicas") {
		outcome = "had " + test.States[0].Reason
	}
	says := who + " " + outcome
	if test.Waited > 0 {
		says += fmt.Sprintf(" %s %d s", pick(outcome == w.outcome, "in", "for"), test.Waited)
	}
	if reason := inlineReason.FindStringSubmatch(test.Message.Text[:test.Claim]); reason != nil {
		says += " (" + classify.Opening(reason[1]) + ")"
	}
	return says
}
