package prow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

type podInfo struct {
	Pod struct {
		Spec struct {
			Containers []struct {
				Name      string `json:"name"`
				Resources struct {
					Limits struct {
						Memory text `json:"memory"`
					} `json:"limits"`
				} `json:"resources"`
			} `json:"containers"`
		} `json:"spec"`
		Status struct {
			remark
			Phase          string      `json:"phase"`
			Conditions     []remark    `json:"conditions"`
			InitContainers []container `json:"initContainerStatuses"`
			Containers     []container `json:"containerStatuses"`
		} `json:"status"`
	} `json:"pod"`
	Events []remark `json:"events"`
}

// A remark is what a status, a condition, a container's state and an event have in common.
type remark struct {
	Type     string `json:"type"`
	Status   string `json:"status"`
	Reason   text   `json:"reason"`
	Message  text   `json:"message"`
	ExitCode int    `json:"exitCode"`
	// Only events have these.
	Count         int    `json:"count"`
	LastTimestamp string `json:"lastTimestamp"`
}

func (r remark) is(reasons ...string) bool { return slices.Contains(reasons, r.Reason.spelled) }

func (r remark) telling() text { return cmp.Or(r.Message, r.Reason) }

type container struct {
	Name  text `json:"name"`
	Image text `json:"image"`
	State struct {
		Waiting    remark    `json:"waiting"`
		Running    *struct{} `json:"running"`
		Terminated remark    `json:"terminated"`
	} `json:"state"`
}

func (c container) subject() string { return "Container/" + c.Name.String() }

func (p podInfo) containers() []container {
	return slices.Concat(p.Pod.Status.InitContainers, p.Pod.Status.Containers)
}

func (p podInfo) condition(kind, status string) (remark, bool) {
	for _, c := range p.Pod.Status.Conditions {
		if c.Type == kind && c.Status == status {
			return c, true
		}
	}
	return remark{}, false
}

// event returns the latest that is wanted, or of equals the most repeated. They are listed in no order.
func (p podInfo) event(wanted func(remark) bool) (latest remark, found bool) {
	for _, e := range p.Events {
		if wanted(e) && cmp.Or(cmp.Compare(e.LastTimestamp, latest.LastTimestamp), cmp.Compare(e.Count, latest.Count)) >= 0 {
			latest, found = e, true
		}
	}
	return latest, found
}

func (p podInfo) eventOf(reasons ...string) (remark, bool) {
	return p.event(func(e remark) bool { return e.is(reasons...) })
}

// podFault is a fault that the remark states.
func (r run) podFault(reason, clause string, stated remark) *Fault {
	return &Fault{
		Category: report.CIInfrastructure, Confidence: report.High, Subject: podSubject, Reason: reason,
		Message: stated.telling().String(), Summary: sentence(clause, stated.telling().String()), Evidence: r.pod.quote(stated.telling()),
	}
}

// stoppedPod finds a pod that the build cluster evicted, preempted, refused or lost.
func (r run) stoppedPod() *Fault {
	info := r.pod.content
	stop, found := info.Pod.Status.remark, !info.Pod.Status.Reason.empty()
	if !found && !r.endedByItself() {
		if stop, found = info.condition("DisruptionTarget", "True"); !found {
			stop, found = info.eventOf("Evicted", "Preempted")
		}
	}
	switch {
	case !found || stop.telling().empty():
		return nil
	case strings.HasPrefix(stop.Reason.spelled, "Evict"):
		return r.podFault("pod evicted", "The build cluster evicted the job's pod", stop)
	case strings.HasPrefix(stop.Reason.spelled, "Preempt"):
		return r.podFault("pod preempted", "The build cluster preempted the job's pod", stop)
	case stop.is("DeadlineExceeded"):
		fault := r.podFault("pod deadline", "The job's pod ran out of time", stop)
		fault.Category, fault.Confidence, fault.Interrupted = report.Timeout, report.Medium, true
		return fault
	}
	return r.podFault("pod stopped: "+stop.Reason.String(), "The build cluster stopped the job's pod", stop)
}

// endedByItself means that the sidecar saw the job's command fail, uninterrupted.
func (r run) endedByItself() bool { return r.finished.content.Result.spelled == "FAILURE" }

func (r run) killedContainer() *Fault {
	const killed = 128 + 9
	for _, c := range r.pod.content.containers() {
		end := c.State.Terminated
		if !end.is("OOMKilled") || end.ExitCode == 0 {
			continue
		}
		// The message is only the tail of the container's output.
		fault := r.podFault("out of memory", "", remark{Reason: end.Reason})
		fault.Subject = c.subject()
		fault.Summary = fmt.Sprintf("Container %s of Prow's pod was OOMKilled%s.", c.Name, r.pod.content.memoryLimit(c))
		if end.ExitCode != killed && r.verdict() == nil {
			fault.Confidence = report.Medium
			fault.Summary = fmt.Sprintf("A process in container %s of Prow's pod was OOMKilled%s.", c.Name, r.pod.content.memoryLimit(c))
		}
		return fault
	}
	return nil
}

func (p podInfo) memoryLimit(c container) string {
	for _, spec := range p.Pod.Spec.Containers {
		if limit := spec.Resources.Limits.Memory; spec.Name == c.Name.spelled && !limit.empty() {
			return fmt.Sprintf(" (limit %s)", limit)
		}
	}
	return ""
}

func (r run) unscheduled() *Fault {
	refusal, found := r.pod.content.condition("PodScheduled", "False")
	if !found && strings.Contains(r.job.content.Status.Description.spelled, "scheduling timeout") {
		refusal, found = r.pod.content.eventOf("FailedScheduling")
	}
	if !found || refusal.telling().empty() {
		return nil
	}
	return r.podFault("pod not scheduled", "Prow's pod was not scheduled", refusal)
}

func (r run) stuckContainer() *Fault {
	for i, c := range r.pod.content.containers() {
		var fault *Fault
		waiting, end := c.State.Waiting, c.State.Terminated
		switch {
		case strings.Contains(waiting.Reason.spelled, "Image"):
			return r.unpulledImage(c)
		case strings.HasSuffix(waiting.Reason.spelled, "Error"):
			fault = r.podFault("container not started", fmt.Sprintf("Container %s of the job's pod could not start", c.Name), waiting)
		case end.is("StartError", "ContainerCannotRun"):
			fault = r.podFault("container not started", fmt.Sprintf("Container %s of the job's pod could not start", c.Name), end)
		case end.is("Error") && i < len(r.pod.content.Pod.Status.InitContainers):
			fault = r.failedInit(c)
		default:
			continue
		}
		fault.Subject = cmp.Or(missingObject(fault.Message), c.subject())
		return fault
	}
	return nil
}

func (r run) unpulledImage(c container) *Fault {
	const reason, clause = "image not pulled", "The job never ran, as an image of its pod could not be pulled"
	fault := r.podFault(reason, clause, c.State.Waiting)
	// While it backs off, only an event still has the registry's answer.
	answer, found := r.pod.content.event(func(e remark) bool { return strings.HasPrefix(e.Message.spelled, "Failed to pull image") })
	if found {
		backOff := fault.Evidence
		fault = r.podFault(reason, clause, answer)
		fault.Evidence = slices.Compact(append(fault.Evidence, backOff...))
	}
	fault.Category, fault.Subject = report.ImagePull, "Image/"+c.Image.String()
	return fault
}

func (r run) failedInit(c container) *Fault {
	end := c.State.Terminated
	clause := fmt.Sprintf("The job never ran, as Prow's %s container failed", c.Name)
	fault := r.podFault("init container failed", clause, end)
	fault.Confidence = report.Medium
	if lines := end.Message.lines(); len(lines) > 0 {
		last := lines[len(lines)-1]
		fault.Message, fault.Evidence = last.String(), r.pod.quoteLine(end.Message, last)
		fault.Summary = sentence(clause, fault.Message)
	}
	// initupload reports the failure of clonerefs, which itself exits 0.
	if strings.Contains(fault.Message, "cloning the appropriate refs failed") {
		fault.Category, fault.Reason = report.Build, "clone failed"
		fault.Summary = "The job never ran: Prow could not clone the source."
	}
	return fault
}

// stuckPod explains a pod that never left Pending, though no container reports an error.
func (r run) stuckPod() *Fault {
	info := r.pod.content
	if info.Pod.Status.Phase != "Pending" {
		return nil
	}
	// Once a container has started, earlier fault with volumes or the network is over.
	for _, c := range info.Pod.Status.InitContainers {
		if verdict := r.verdict(); c.State.Running != nil && verdict != nil && verdict.Reason == podPending {
			verdict.Subject, verdict.Evidence = c.subject(), nil
			verdict.Summary = fmt.Sprintf("The job never ran: Prow's %s container was still running when the time to start ran out.", c.Name)
			return verdict
		}
		if c.State.Running != nil || !c.State.Terminated.Reason.empty() {
			return nil
		}
	}
	// The kubelet also repeats a general "Unable to attach or mount volumes", which names no cause.
	mount, found := info.event(func(e remark) bool {
		return e.is("FailedAttachVolume") || (e.is("FailedMount") && strings.HasPrefix(e.Message.spelled, "MountVolume"))
	})
	if !found {
		mount, found = info.eventOf("FailedMount")
	}
	if found {
		fault := r.podFault("volume not mounted", "The job never ran, as a volume of its pod could not be mounted", mount)
		fault.Subject = cmp.Or(missingObject(fault.Message), podSubject)
		return fault
	}
	if sandbox, found := info.eventOf("FailedCreatePodSandBox", "NetworkNotReady"); found {
		return r.podFault("pod sandbox not created", "The job never ran, as its node could not set up the pod", sandbox)
	}
	return nil
}

// secret "publisher" not found
var notFound = pattern.New(`(secret|configmap) "([^"]+)" not found`)

func missingObject(message string) string {
	match := notFound.FindStringSubmatch(message)
	if match == nil {
		return ""
	}
	return map[string]string{"secret": "Secret/", "configmap": "ConfigMap/"}[match[1]] + match[2]
}
