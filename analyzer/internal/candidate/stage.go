package candidate

// Stage is a place in the order in which a cluster comes up. Whatever is still
// failing at the earliest stage holds up everything after it.
type Stage int

// The stages. A pod that runs and fails is a cause sooner than one that is only pending, which may be waiting for a node.
const (
	Unstaged Stage = iota
	Infrastructure
	ControlPlaneMachines
	EtcdRuns
	APIServerRuns
	StaticPodsRun
	BootstrapperRuns
	ProxyRuns
	NetworkRuns
	// NetworkStartsOnControlPlane is for a pending network agent while the control plane's own nodes are not Ready.
	NetworkStartsOnControlPlane
	ControlPlaneReady
	BootstrapperStarts
	WorkersJoin
	NetworkStarts
	WorkersReady
	DNSRuns
	AddonsRun
	AddonsStart
	// DNSStarts is last: CoreDNS is pending in nearly every failure.
	DNSStarts
)

// Stage places a subject. runs says, of a pod, that its containers have started.
func (s Subject) Stage(runs bool) Stage {
	switch {
	case s.IsWorkload(), s.Kind == "ComponentStatus":
		known := lookUp(s.Name)
		if runs {
			return known.runs
		}
		return known.starts
	case s.Kind == "Node" && s.ControlPlane:
		return ControlPlaneReady
	case s.Kind == "Node":
		return WorkersReady
	case s.ControlPlane:
		return ControlPlaneMachines
	case s.IsMachine():
		return WorkersJoin
	}
	return Unstaged
}
