package gather

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// shownStates takes what the log shows of unhealthy objects: kubectl's tables and events, clusterctl's tree, and dumped conditions.
func shownStates(s *search) (found []candidate.Candidate) {
	if s.test != nil {
		for _, c := range s.hearStates(s.test.States) {
			if c.Reading.Says < candidate.Cause {
				c.Reading.Says = candidate.Timeout // it restates the wait
			}
			c.Stage = candidate.Unstaged
			found = append(found, c)
		}
	}
	// In a job, which prints much else, they count only for the objects that are known to be stuck, or where nothing else is known.
	alone := !s.whole || s.test == nil && !slices.ContainsFunc(s.Candidates, func(c candidate.Candidate) bool {
		return c.Fate.Live() && c.Reading.Says > candidate.Timeout && !c.Minor()
	})
	for _, c := range s.hearStates(s.log.States) {
		related := slices.ContainsFunc(s.Candidates, func(known candidate.Candidate) bool {
			return known.Fate.Live() && known.Subject.IsWorkload() && c.Subject.IsWorkload() && (c.Subject.Name == "" || known.Subject.Workload() == c.Subject.Workload())
		})
		if related || c.Subject.Namespace != "" && c.Subject.Namespace == s.scope.namespace && s.Symptom.Category != "" {
			c.Tie = candidate.Needed
		} else if !alone {
			c.Tie = candidate.Untied
		}
		// Only where nothing else is stuck do they say what the earliest stage is.
		if related || s.test != nil && len(s.Candidates) > 0 && c.Stage <= s.Candidates[len(s.Candidates)-1].Stage {
			c.Stage = candidate.Unstaged
		}
		if s.Symptom.Kind.Stopped() && !c.Explains() {
			c.Fate = max(c.Fate, candidate.Fleeting)
		}
		found = append(found, c)
	}
	return found
}

func (s *search) hearStates(states []fold.State) (found []candidate.Candidate) {
	// An event from this long before the latest is history.
	const current = 20 * 60
	newest := 0
	for _, state := range states {
		if state.Age > 0 && (newest == 0 || state.Age < newest) {
			newest = state.Age
		}
	}
	for i, state := range states {
		subject := candidate.ParseSubject(state.Subject)
		if subject.Kind == "" {
			subject = candidate.Subject{Kind: subject.Name}
		}
		c := s.hearStatus(logline.Join(state.Lines...), subject, state.Reason, state.Severe)
		if c.Seq = i - state.Age*len(states); state.Row {
			c.Speaker.Place, c.Reading.Says, c.Depth = candidate.InTable, max(c.Reading.Says, candidate.Stuck), 0
		}
		if subject.IsWorkload() && subject.Name != "" {
			c.Stage = subject.Stage(!slices.Contains([]string{"Pending", "ContainerCreating", "FailedScheduling", "FailedCreatePodSandBox"}, state.Reason))
		}
		if state.Age-newest > current {
			c.Fate = candidate.Recovered
		}
		found = append(found, c)
	}
	return found
}

// mereWait matches the status of an object that only waits for something else, or sums up others.
var mereWait = pattern.New(`Waiting ?[fF]or|Scaling (?:up|down)|Minimum availability|\d of \d+ completed|available replicas, at least|not yet|is false$| \* |\d[smhd]$|connection not established`)

// hearStatus makes a candidate of what an object's status or an event says. severe means that the status itself calls it a failure.
func (s *search) hearStatus(text logline.Passage, subject candidate.Subject, reason string, severe bool) candidate.Candidate {
	speaker := cmp.Or(subject.Speaker(), s.usualSpeaker())
	speaker.Place = candidate.InStatus
	c := s.hear(text, subject, speaker)
	c.Mark, c.State, c.Depth, c.Stage = candidate.Erred, reason, depthOf(subject), stageOf(subject)
	if byReason := s.in.Vocabulary.Read(reason, speaker); c.Reading.Category == "" && byReason.Says >= candidate.Stuck {
		c.Reading.Category, c.Reading.Says = byReason.Category, max(c.Reading.Says, byReason.Says)
	}
	switch {
	case c.Reading.Says == candidate.Cause:
		c.State = ""
	case severe && (strings.HasSuffix(text.Text, reason) || mereWait.MatchString(text.Text)):
		c.Reading.Says = candidate.Stuck // it says that something failed, and not why
	case mereWait.MatchString(text.Text) && c.Reading.Says != candidate.Silence, mereWait.MatchString(reason):
		if c.Reading.Says = candidate.Timeout; c.Reading.Category == report.Configuration {
			c.Reading.Category = "" // what a wait requires is no verdict on a spec
		}
	case severe && c.Reading.Says < candidate.Stuck:
		c.Mark, c.Reading.Says, c.State = candidate.Fatal, candidate.Reason, ""
		if subject.Kind == "Cluster" && c.Reading.Category == "" {
			c.Reading.Category = report.Configuration // a Cluster fails by itself only on its topology
		}
	default:
		c.Reading.Says = candidate.Stuck
	}
	return c
}

// The depths below a symptom. Cluster API's objects come first, by ownership; then a machine's programs, each below those that need it.
//
//	Cluster -> InfraCluster
//	        -> KubeadmControlPlane, MachineDeployment or MachinePool -> Machine -> InfraMachine, KubeadmConfig
const (
	ofCluster = iota + 1
	ofMachineGroup
	ofMachine
	ofProvider
	ofPod
	inContainer
	inEtcd
	inKubelet
	inBootstrap
	inBootstrapper
)

func depthOf(subject candidate.Subject) int {
	switch subject.Kind {
	case "Cluster", "Object":
		return ofCluster
	case "KubeadmControlPlane", "MachineDeployment", "MachinePool", "MachineSet", "Deployment", "DaemonSet":
		return ofMachineGroup
	case "Machine", "Node":
		return ofMachine
	case "Pod":
		return ofPod
	}
	return ofProvider
}

func stageOf(subject candidate.Subject) candidate.Stage {
	if subject.IsInfrastructure() && !subject.IsMachine() && !subject.ControlPlane {
		return candidate.Infrastructure
	}
	if subject.Name == "" {
		return candidate.Unstaged
	}
	return subject.Stage(true)
}
