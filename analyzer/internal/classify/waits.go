package classify

import (
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Wait is a part of a cluster that is waited for. Tests poll silently and print only
// this, so it says which stage stalled and never why.
type Wait struct {
	// Category is empty where the stage says nothing of who is at fault.
	Category report.Category
	Stage    candidate.Stage
	phrases  phrases
}

// Of several in one text, the first here counts. File names tell the waits apart that have no description.
var waits = []Wait{
	{report.Teardown, candidate.AddonsStart, phrases{"cluster deletion", "to be deleted", "step: deleting"}},
	{report.APIServer, candidate.ControlPlaneReady, phrases{"api server was not reachable"}},
	{report.ControlPlane, candidate.ControlPlaneReady, phrases{
		"control plane", "control-plane machines", "controlplane", "control_plane", "wait-control-plane", "* etcd", "* apiserverpod",
	}},
	{report.NodeJoin, candidate.WorkersReady, phrases{
		"machinedeployment", "machine deployment", "machinepool", "machine pool", "workload nodes", "machines to exist", "machines ready", "nodes are ready",
		"number of replicas", "workersavailable", "on nodes/", "a node with spec.providerid",
	}},
	{report.Workload, candidate.AddonsRun, phrases{"deployment", "daemonset", "cert-manager to be available", "minimum availability", "caches to sync"}},
	{"", candidate.Infrastructure, phrases{"provisioned phase", "cluster…to provision", "cluster infrastructure"}},
}

// Wait returns what a wait's description, step or source file says was waited for.
func (v *Vocabulary) Wait(text string) (Wait, bool) {
	found, known := firstWait(v.find(text))
	if !known {
		return Wait{}, false
	}
	return *found.wait, true
}

func firstWait(found []match) (match, bool) {
	for i := range waits {
		if at := slices.IndexFunc(found, func(m match) bool { return m.wait == &waits[i] }); at >= 0 {
			return found[at], true
		}
	}
	return match{}, false
}
