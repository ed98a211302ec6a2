package classify

import "slices"

// LogCollection is the noise of gathering logs, which a job starts only once its work is over.
const LogCollection = "log collection"

// Error-looking lines that healthy runs print too.
var noises = []struct {
	name    string
	phrases phrases
}{
	{LogCollection, phrases{
		"failed to get…logs for", "error starting logs stream", "streaming logs for pod", "error dumping ", "could not dump node",
		"dumping cluster logs at the start", "error listing nodes in cluster", "scp: ", "gcloud.compute.scp", "failed to collect", "cat: /proc/",
		"dumping node not registered",
	}},
	{"metadata look-up", phrases{"failed to get external ip from"}},
	{"no earlier cluster", phrases{"cluster.kops.k8s.io…not found", "cluster not found \""}},
	{"notices", phrases{
		"ca private key was not found", "no host aliases were added", "error checking control plane running version",
		"log.setlogger(...) was never called", "[warning] unable to load image", "but this clusterclass does not exist",
		"not found, installing", "has been deprecated, ", "ignoring daemonset-managed", "sudo: unable to resolve host", "unable to find image…locally",
	}},
	{"kubeadm's warnings", phrases{"[warning …]: ", "[init] warning: ", "[preflight] warning: "}},
	{"Docker shutting down", phrases{"refused to die"}},
	{"connection probes", phrases{"tls handshake error…: eof", "tls handshake error…connection reset"}},
}

// Noise names the kind of harmless line that text is, or returns nothing.
// It goes by the line's start, since a real error may quote a harmless one, or run into one in a paste.
func (v *Vocabulary) Noise(text string) string {
	const start = 400
	found := v.find(text[:min(len(text), start)])
	if i := slices.IndexFunc(found, func(m match) bool { return m.noise != "" }); i >= 0 {
		return found[i].noise
	}
	return ""
}
