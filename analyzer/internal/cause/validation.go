package cause

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/order"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// stage is a place in the order in which a kops cluster comes up. Whatever is
// still failing at the earliest stage holds up everything after it.
type stage int

const (
	apiAnswers stage = iota
	controlPlaneMachines
	staticPods
	// A bootstrapper or a network agent that runs and fails is a cause, even on a node that is not Ready.
	bootstrapperRuns
	networkRuns
	// One that is only pending may be waiting for the control plane's nodes, so those are blamed first.
	networkStartsOnControlPlane
	controlPlaneReady
	bootstrapperStarts
	workersJoin
	networkStarts
	workersReady
	dnsRuns
	addonsRun
	addonsStart
	// CoreDNS is pending in nearly every failure, and is the cause only when nothing else is.
	dnsStarts
)

// suspect is a condition that was failing when validation gave up.
type suspect struct {
	*fold.Condition
	stage        stage
	controlPlane bool
	// passing means that it appeared only in the last moments of a long wait.
	passing bool
}

func (j Judge) validationCase(log *fold.Log, step *fold.Step, loop *fold.Loop) *Case {
	suspects := rankSuspects(log, loop)
	top := suspects[0]
	var peers []suspect
	for _, s := range suspects {
		switch {
		case s.stage == top.stage && fold.Group(s.Subject) == fold.Group(top.Subject):
			s.Role, peers = report.Cause, append(peers, s)
		case s.stage > top.stage:
			s.Role = report.Follows
		}
	}
	for _, condition := range loop.Conditions {
		if condition.End == report.Unseen && condition.Role == "" {
			condition.Role = report.NotKnown
		}
	}
	opening := "The cluster never came up"
	if strings.Contains(loop.Name, "rolling-update") {
		opening = "The rolling update stopped"
	} else if slices.ContainsFunc(log.Steps, func(s *fold.Step) bool { return s.Name == step.Name && s.Outcome == report.Passed }) {
		opening = "The cluster did not validate"
	}
	c := open(step.Name, opening, validationClue(loop, peers), top.category(), report.Medium)
	c.controlPlane, c.loop, c.remarks = top.controlPlane, loop, loopRemarks(loop)
	for _, s := range suspects[1:min(len(suspects), 2)] {
		c.also = append(c.also, s.Line(loop.Artifact).Quote())
	}
	c.Lead = &Lead{Family: Kops, Stage: c.category, ControlPlane: log.ControlPlane, GaveUp: loop.Ended}
	for _, s := range suspects {
		c.Lead.Suspects = append(c.Lead.Suspects, Suspect{Subject: s.Subject, Reason: s.Reason, ControlPlane: s.controlPlane})
	}
	return c
}

// rankSuspects orders what was still failing: lasting before passing, then by stage, then by how long it had failed.
func rankSuspects(log *fold.Log, loop *fold.Loop) []suspect {
	const lastingRounds, longLoop = 3, 12
	standing := func(end report.End) (suspects []suspect) {
		for _, c := range loop.Conditions {
			if c.End == end {
				suspects = append(suspects, suspect{Condition: c, passing: loop.Rounds >= longLoop && loop.Rounds-c.Since().Round < lastingRounds-1})
			}
		}
		return suspects
	}
	suspects := standing(report.Open)
	// One last round without an answer says less than the many before it.
	if len(suspects) == 0 || len(suspects) == 1 && suspects[0].passing && suspects[0].Subject == fold.APIServer {
		suspects = append(suspects, standing(report.Unseen)...)
	}
	if len(suspects) == 0 {
		suspects = standing(report.Cleared)
		latest := slices.MaxFunc(suspects, func(a, b suspect) int { return cmp.Compare(a.LastSeen().Round, b.LastSeen().Round) }).LastSeen().Round
		suspects = slices.DeleteFunc(suspects, func(s suspect) bool { return s.LastSeen().Round < latest })
	}
	unjoined, controlPlaneDown := 0, false
	for i := range suspects {
		s := &suspects[i]
		s.controlPlane = isControlPlane(log, s.Subject, s.Line("").Text)
		controlPlaneDown = controlPlaneDown || s.controlPlane && strings.HasPrefix(s.Subject, "Node/")
		if strings.HasPrefix(s.Subject, "Machine/") {
			unjoined++
		}
	}
	// A machine's id gives no role, but the control plane's missing nodes may account for all the missing machines.
	onlyControlPlaneMissing := len(log.ControlPlane) > 0 && unjoined <= log.ControlPlaneSize-len(log.ControlPlane) && loop.Partial == 0
	for i := range suspects {
		s := &suspects[i]
		s.controlPlane = s.controlPlane || onlyControlPlaneMissing && strings.HasPrefix(s.Subject, "Machine/")
		s.stage = stageOf(*s, controlPlaneDown)
	}
	slices.SortStableFunc(suspects, func(a, b suspect) int {
		return cmp.Or(order.TrueFirst(b.passing, a.passing), cmp.Compare(a.stage, b.stage), cmp.Compare(startOrder(a), startOrder(b)),
			cmp.Compare(a.Since().Round, b.Since().Round))
	})
	return suspects
}

func isControlPlane(log *fold.Log, subject, row string) bool {
	kind, _, name := classify.SplitSubject(subject)
	if kind == "Pod" {
		return false
	}
	row = strings.ReplaceAll(row, `\"`, `"`)
	if strings.Contains(row, `role "node"`) {
		return false
	}
	return classify.IsControlPlane(name) || slices.Contains(log.ControlPlane, name) ||
		strings.Contains(row, `role "control-plane"`) || strings.Contains(row, `role "master"`) || strings.Contains(row, `master "`)
}

// startOrder breaks ties within a stage: etcd starts before the servers, and a network's agent matters more than its operator.
func startOrder(s suspect) int {
	group := fold.Group(s.Subject)
	switch {
	case strings.HasPrefix(group, "etcd"), strings.Contains(group, "cloud-"):
		return 0
	case group == "kube-apiserver", group == "kube-proxy":
		return 1
	case strings.HasSuffix(group, "-operator"), strings.HasSuffix(group, "-autoscaler"), strings.HasSuffix(group, "-controllers"):
		return 3
	}
	return 2
}

func stageOf(s suspect, controlPlaneDown bool) stage {
	kind, _, name := classify.SplitSubject(s.Subject)
	switch kind {
	case "":
		return apiAnswers
	case "ComponentStatus":
		return staticPods
	case "Machine", "InstanceGroup":
		return pick(s.controlPlane, controlPlaneMachines, workersJoin)
	case "Node":
		return pick(s.controlPlane, controlPlaneReady, workersReady)
	}
	runs := s.Reason != "pending"
	component, part := classify.Component(name)
	switch part {
	case classify.StaticPod:
		return staticPods
	case classify.Bootstrapper:
		return pick(runs, bootstrapperRuns, bootstrapperStarts)
	case classify.PodNetwork:
		if component == "calico-kube-controllers" || component == "cilium-operator" && !runs {
			return pick(runs, addonsRun, addonsStart) // they need nodes, and nodes do not need them
		}
		return pick(runs, networkRuns, pick(controlPlaneDown, networkStartsOnControlPlane, networkStarts))
	case classify.ClusterDNS:
		return pick(runs, dnsRuns, dnsStarts)
	default:
		return pick(runs, addonsRun, addonsStart)
	}
}

func pick[T ~int | ~string](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func (s suspect) category() report.Category {
	switch kind, _, name := classify.SplitSubject(s.Subject); kind {
	case "":
		return report.APIServer
	case "Pod":
		return classify.CategoryOf(name)
	case "ComponentStatus":
		return report.ControlPlane
	}
	return pick(s.controlPlane, report.ControlPlane, report.NodeJoin)
}

func validationClue(loop *fold.Loop, peers []suspect) Clue {
	top := peers[0]
	clue := Clue{Subject: top.Subject, Text: logline.Join(top.Line(loop.Artifact)), State: withoutContainers(top.Reason)}
	switch top.Subject {
	case fold.APIName:
		clue.Says = "the API's DNS name still points at the placeholder address"
		return clue
	case fold.APIServer:
		// The error may be the cloud's, or a refusal of the client's credentials.
		if clue.Class = classify.Of(clue.Text.Text); clue.Class.Stated {
			clue.State = ""
			return clue
		}
		clue.Says = fmt.Sprintf("the Kubernetes API did not answer (%s)", classify.Gist(clue.Text.Text, cmp.Or(clue.Class.At, len(clue.Text.Text))))
		return clue
	}
	kind, _, name := classify.SplitSubject(top.Subject)
	what := pick(top.controlPlane && !classify.IsControlPlane(name), "control-plane ", "") + kind + " " + name
	if len(peers) > 1 {
		what += fmt.Sprintf(" and %d more like it", len(peers)-1)
	}
	clue.Says = what + pick(top.Reason == "not joined", " never joined", " stayed "+top.Reason)
	if top.End == report.Cleared {
		clue.Says = what + " was " + top.Reason + " too late or too often for validation to pass enough times in a row"
	}
	return clue
}

func withoutContainers(reason string) string {
	state, _, _ := strings.Cut(reason, " (")
	return state
}
