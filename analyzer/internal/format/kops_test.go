package format_test

import (
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const skipping = "... skipping 4 lines ..."

func rounds(n int, rows ...string) string {
	return runtest.Repeat(n, func(i int) string { return runtest.ValidationRound(i, rows...) })
}

func TestKopsValidate(t *testing.T) {
	const node, machine, agent, dns = "Node/control-plane-a-x1", "Machine/i-0a1", "Pod/kube-system/cilium-x7k2p", "Pod/kube-system/coredns-b9q4z"
	nodeRow, machineRow := runtest.NodeRow("control-plane-a-x1", "control-plane"), runtest.MachineRow("i-0a1")
	agentRow, dnsRow := runtest.PodRow("cilium-x7k2p", "pending"), runtest.PodRow("coredns-b9q4z", "pending")
	blind := runtest.Klog('W', 0, `(will retry): unexpected error during validation: error listing nodes: Get "https://10.0.0.1/api/v1/nodes": dial tcp 10.0.0.1:443: connect: connection refused`)
	passed := runtest.Lines("INSTANCE GROUPS", "NODE STATUS", "Your cluster demo.k8s.local is ready")
	crashed := rounds(1, runtest.PodRow("kube-scheduler-cp", "not ready (kube-scheduler)"))
	recovered := passed + runtest.Klog('I', 0, "(will retry): cluster passed validation 1 consecutive times")
	cases := []loopCase{{
		name: "a skip hides only the rows that sort into it", log: rounds(1, machineRow, nodeRow, agentRow, dnsRow) + rounds(6, skipping, nodeRow, dnsRow) + runtest.ValidationGivesUp,
		rounds: 7, ends: ends{machine: report.Unseen, node: report.Open, agent: report.Cleared, dns: report.Open},
		category: report.ControlPlane, subject: node, kept: "wait time exceeded",
	}, {
		name: "a skip at the end", log: rounds(1, machineRow, nodeRow, dnsRow) + rounds(3, nodeRow, skipping) + runtest.ValidationGivesUp,
		rounds: 4, ends: ends{machine: report.Cleared, node: report.Open, dns: report.Unseen}, subject: node,
	}, {
		name: "the API comes up", log: strings.Repeat(blind, 4) + rounds(8, machineRow) + runtest.ValidationGivesUp,
		rounds: 12, phases: []int{4, 8}, ends: ends{fold.APIServer: report.Cleared, machine: report.Open}, category: report.NodeJoin, subject: machine,
	}, {
		name: "an API error says nothing of pods", log: rounds(2, dnsRow) + strings.Repeat(blind, 9) + runtest.ValidationGivesUp,
		rounds: 11, phases: []int{2, 9}, ends: ends{fold.APIServer: report.Open, dns: report.Unseen}, category: report.APIServer,
	}, {
		name: "it passes", log: strings.Repeat(blind, 2) + rounds(2, machineRow, dnsRow) + passed,
		rounds: 5, ends: ends{fold.APIServer: report.Cleared, machine: report.Cleared, dns: report.Cleared}, category: report.None,
	}, {
		name: "a pod that flaps", log: strings.Repeat(crashed+recovered, 4) + crashed + runtest.ValidationGivesUp,
		rounds: 9, ends: ends{"Pod/kube-system/kube-scheduler-cp": report.Open}, category: report.ControlPlane, subject: "Pod/kube-system/kube-scheduler-cp",
	}}
	oldWording := strings.NewReplacer(` of role "control-plane"`, "", `	node "`, `	master "`, "system-cluster-critical", "kube-system", "ControlPlane", "Master",
		"\tcontrol-plane\t", "\tmaster\t", "Error: validation failed", "Validation failed")
	for name, form := range map[string]func(string) string{
		"today":  func(log string) string { return log },
		"old":    oldWording.Replace,
		"pasted": func(log string) string { return strings.Join(strings.Fields(log), " ") },
	} {
		t.Run(name, func(t *testing.T) {
			var reworded []loopCase
			for _, c := range cases {
				c.log = form(runtest.ValidationBegins + c.log)
				reworded = append(reworded, c)
			}
			checkLoops(t, reworded)
		})
	}
}

func TestKopsRollingUpdate(t *testing.T) {
	const machine, pod = `machine "i-0a1" has not yet joined cluster`, `system-node-critical pod "calico-node-x7k2p" is not ready (calico-node)`
	retry := func(n int, failures string) string {
		return strings.Repeat(runtest.Klog('I', 0, `Cluster did not pass validation, will retry in "30s": `+failures+"."), n)
	}
	drain := repeat(4, "evicting pod shop/till-0", `error when evicting pods/"till-0" -n "shop" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.`)
	checkLoops(t, []loopCase{{
		name: "stuck", log: retry(2, machine+", "+pod) + retry(6, pod) + "Error: error validating cluster after terminating instance: cluster did not validate within a duration of \"15m0s\"\n",
		rounds: 8, phases: []int{2, 6}, ends: ends{"Machine/i-0a1": report.Cleared, "Pod/kube-system/calico-node-x7k2p": report.Open}, category: report.Networking,
	}, {
		name: "recovers", log: retry(3, machine) + runtest.Klog('I', 0, "Cluster validated.") + runtest.Klog('I', 0, `Rolling update completed for cluster "demo"!`),
		rounds: 4, ends: ends{"Machine/i-0a1": report.Cleared}, category: report.None,
	}, {
		name: "a drain is blocked", log: drain + "Error: failed to drain node \"i-0a1\": global timeout reached: 15m0s\n",
		rounds: 4, ends: ends{"Pod/shop/till-0": report.Open}, kept: "failed to drain node",
	}})
}

func TestKopsTasks(t *testing.T) {
	const limit = "api error WidgetLimitExceeded: No more."
	pass := func(failures ...string) string {
		return runtest.Klog('I', 0, "Tasks: 4 done / 9 total; 2 can run") + runtest.Repeat(len(failures), func(i int) string {
			task, cause, _ := strings.Cut(failures[i], " ")
			return runtest.Klog('W', 0, `error running task "`+task+`" (9m58s remaining to succeed): `+cause)
		})
	}
	early := pass("Role/nodes api error AccessDenied: Not yet.", "Widget/a "+limit) + strings.Repeat(pass("Widget/a "+limit), 3)
	checkLoops(t, []loopCase{{
		name: "one task never succeeds", log: early + "Error: error running tasks: deadline exceeded executing task Widget/a. Example error: " + limit + "\n",
		rounds: 4, ends: ends{"Role/nodes": report.Cleared, "Widget/a": report.Open}, category: report.CloudCapacity, kept: "deadline exceeded executing task",
	}, {
		name: "retried errors are no cause", log: early + runtest.Klog('I', 0, "Tasks: 9 done / 9 total; 0 can run") + "Error: unknown flag: --widgets\n",
		rounds: 5, ends: ends{"Role/nodes": report.Cleared, "Widget/a": report.Cleared}, category: report.Configuration,
	}})
}

func TestKopsDelete(t *testing.T) {
	const waiting = "Not all resources deleted; waiting before reattempting deletion"
	passes := runtest.Lines("instance:i-0a1\tok", "volume:vol-1\tstill has dependencies, will retry", waiting, "\tvolume:vol-1", "\tsubnet:s-1", "\tvpc:v-1", "volume:vol-1\tok") +
		repeat(4, "subnet:s-1\tstill has dependencies, will retry", waiting, "\tsubnet:s-1", "\tvpc:v-1")
	checkLoops(t, []loopCase{{
		name: "stuck", log: passes + "Error: not making progress deleting resources; giving up\n",
		rounds: 5, ends: ends{"volume/vol-1": report.Cleared, "subnet/s-1": report.Open, "vpc/v-1": report.Open}, category: report.Teardown, subject: "subnet/s-1", kept: "giving up",
	}, {
		name: "done", log: passes + runtest.Lines("subnet:s-1\tok", "vpc:v-1\tok", `Deleted cluster: "demo"`),
		rounds: 6, ends: ends{"volume/vol-1": report.Cleared, "subnet/s-1": report.Cleared, "vpc/v-1": report.Cleared}, category: report.None, kept: "Deleted cluster",
	}})
}
