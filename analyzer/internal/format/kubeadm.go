package format

import (
	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// kubeadm reads the phases of kubeadm, which tell whether a control plane or a worker is being set up:
//
//	[wait-control-plane] Waiting for the kubelet to boot up the control plane
//		[ERROR Port-6443]: Port 6443 is in use
type kubeadm struct {
	job          *Job
	controlPlane bool
}

var (
	controlPlanePhases = []string{"[init]", "[certs]", "[control-plane", "[wait-control-plane]", "[api-check]", "[apiclient]", "[etcd]", "[check-etcd]", "[upgrade", "[addons]"}
	nodePhases         = []string{"[preflight]", "[discovery]", "[kubelet", "[join]"}
	// kubeadm gives this advice after any failure.
	kubeadmAdvice = []string{
		"This error is likely caused by", "- The kubelet is ", "If you are on a systemd", "Additionally, a control plane component",
		"Once you have found the failing", "To see the stack trace", "[preflight] If you know what", "[preflight] Some fatal errors",
		"Unfortunately, an error has occurred", "- There is no internet connection", "- Either there is no internet",
	}
)

func (k *kubeadm) read(rec *logline.Record) fold.Use {
	if has(rec.Msg[:min(len(rec.Msg), 80)], "[preflight] Some fatal errors") {
		k.job.Hear(candidate.Speaker{Name: "kubeadm", Role: candidate.Tool})
		return fold.Spent // the checks that failed follow
	}
	if startsAny(rec.Msg, kubeadmAdvice) && (!rec.Pasted || !has(rec.Msg, "error execution")) {
		return fold.Spent
	}
	if rec.Starts("Your Kubernetes control-plane has initialized") || rec.Starts("This node has joined the cluster") {
		k.job.Recovered(0)
		return fold.Spent
	}
	if rec.Starts("[reset]") || rec.Starts("[ERROR ") || rec.Starts("preflight check errors") {
		// A check that fails before anything is done finds fault with the machine's set-up.
		speaker := candidate.Speaker{Name: "kubeadm", Role: candidate.Tool}
		if rec.Starts("[reset]") {
			speaker.Role = candidate.Deleter
		}
		k.job.Hear(speaker)
		return fold.Unread
	}
	ofControlPlane := startsAny(rec.Msg, controlPlanePhases)
	if !ofControlPlane && !startsAny(rec.Msg, nodePhases) && !rec.Starts("error execution phase ") {
		return fold.Foreign
	}
	k.controlPlane = k.controlPlane && !rec.Starts("[join]") && !rec.Starts("[discovery]") || ofControlPlane
	speaker := candidate.Program("kubeadm")
	if k.controlPlane || rec.Msg[0] == 'e' && has(rec.Msg[:min(len(rec.Msg), 60)], "control-plane") {
		speaker.Role = candidate.ControlPlane
	}
	k.job.Hear(speaker)
	return fold.Unread
}
