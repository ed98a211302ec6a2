package gather

import (
	"path"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/order"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// killed matches "Out of memory: Killed process 4211 (kube-apiserver) total-vm:…".
var killed = pattern.New(`[Oo]ut of memory: Killed process \d+ \(([^)]+)\)`)

// kernelLogs takes the servers that the kernel kept killing for want of memory, which their own logs cannot say.
func kernelLogs(s *search) (found []candidate.Candidate) {
	const mostMachines = 2
	if s.isCleanUp() || s.floor == candidate.Unstaged || s.floor > candidate.ControlPlaneReady {
		return nil
	}
	logs := order.Narrow(withBase(s.clusterFiles(), "kern.log"), func(name string) bool {
		folder := path.Base(path.Dir(name))
		return candidate.NamedForControlPlane(folder) || slices.Contains(s.log.ControlPlane, folder)
	})
	s.turn += 2 // a machine's other logs tell more often
	for _, name := range first(logs, mostMachines) {
		log := s.sideLog(name)
		for _, e := range errorsOf(log) {
			victim := killed.FindStringSubmatch(e.Lines[0].Text)
			if victim == nil || candidate.Program(victim[1]).Role != candidate.ControlPlane {
				continue
			}
			pod := candidate.Object("Pod", "", victim[1])
			c := s.hearSide(e, pod, pod.Speaker(), reachesEnd(e, log))
			c.Mark, c.Depth, c.Reading.Says, c.Reading.Category = candidate.Fatal, inKubelet, candidate.Reason, ""
			if pod.Stage(true) == candidate.APIServerRuns {
				c.Reading.Category = report.APIServer
			}
			found = append(found, s.placePod(c))
		}
	}
	return found
}
