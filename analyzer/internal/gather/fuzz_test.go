package gather_test

import (
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
)

// FuzzArtifacts has runtest check that whatever a source finds is quoted at its file and line.
func FuzzArtifacts(f *testing.F) {
	f.Add(machine("ours-a1", limit), runtest.Klog('E', 0, "allocating addresses: "+limit))
	f.Add(machine("ours-a1", "Waiting for\n      the instance"), "panic: nil map\n\ngoroutine 1 [running]:\n")
	f.Add(runtest.Lines("kind: Pod", "metadata: {name: cilium-x7k2p}", "status:", "  containerStatuses:", "  - name: agent", "    state:", "      waiting: {reason: CrashLoopBackOff}"),
		runtest.Klog('E', 0, `"Error syncing pod" err="back-off restarting failed container" pod="kube-system/cilium-x7k2p"`))
	f.Add(`{"kind":"Event","type":"Warning","reason":"Failed","message":"failed to pull image \"a\"","involvedObject":{"kind":"Pod","name":"cilium-x7k2p"}}`, "")
	f.Add(strings.Replace(machine("ours-a1", ""), "InstanceNotReady", "''", 1), "")
	f.Fuzz(func(t *testing.T, dump, log string) {
		runtest.Analyze(t, stuckAgent().With(podsDump, dump).With(agentLog, log))
		runtest.Analyze(t, runtest.FailedRun(stalledSpec("ours-a1")).With(machineDump("ours-a1"), dump).With(controllerLog, log).
			With("artifacts/clusters/ours-a1-c/machines/ours-a1-c-control-plane-x7k2p/kubelet.log", log))
	})
}
