package classify

import (
	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// sign is one way in which a counterpart shows in an error. Of several, the rightmost counts.
type sign struct {
	// category is empty where the failure belongs to whoever speaks, as a crash does.
	category report.Category
	says     candidate.Says
	// when, if set, lists the modes in which the phrases mean this counterpart.
	when []mode
	// loose phrases count only where no other sign does.
	loose   bool
	phrases phrases
}

const (
	cause   = candidate.Cause
	silence = candidate.Silence
	stuck   = candidate.Stuck
)

var (
	noAnswer    = []mode{unreachable, faulty}
	notProvided = []mode{unreachable, faulty, missing, denied, exhausted, expired, invalid}
)

var signs = []sign{
	// How each cloud's SDK and command line frame an error. Its mode then gives the category.
	{category: report.CloudAPI, says: cause, phrases: phrases{
		"api error ", "operation error …: ", "status code: …request id", "an error occurred (…when calling", "requesterror: ", "\"errorcode\"",
		"googleapi: ", "(gcloud.", "accessdeniedexception", "quota '…exceeded", "rpc error: …googleapis.com",
		"error code: …---", "management.azure.com", "code=\"…message=\"", "autorest", "error: (…code: ", "\"statusmessage\"",
		"expected http response code", "bad request with: [", "request forbidden: [", "resource not found: [", "neutronerror", "no valid host", "quota exceeded for",
		"api.digitalocean.com", "hcloud: ", "api.hetzner.cloud", "serverfaultcode",
		"could not find image", "found no amis", "failed to find ami", "unable to find template",
	}},
	{category: report.CloudAPI, says: cause, when: noAnswer, loose: true, phrases: phrases{"https://…amazonaws.com/", "https://compute.googleapis.com", "169.254.169.254"}},
	// Credentials that could not be found or exchanged, and the Kubernetes API's refusals.
	{category: report.Permissions, says: cause, phrases: phrases{
		"nocredentialproviders", "failed to refresh cached credentials", "unable to locate credentials",
		"could not find default credentials", "oauth2: cannot fetch token", "aadsts", "defaultazurecredential", "managedidentitycredential", "az login", "do not currently have an active account", "auth login",
		"incorrect user name or password", "user \"…\" cannot ", "attempting to grant rbac", "you must be logged in", "to provide credentials",
		"not authorized to perform", "unable to authenticate the request", "permission denied (publickey",
	}},
	{category: report.Permissions, says: cause, loose: true, phrases: phrases{": unauthorized", "(forbidden)", "access denied", "does not have…access", "does not have…permission"}},
	// The admission chain of kube-apiserver.
	{category: report.Webhook, says: cause, phrases: phrases{"failed calling…webhook", "conversion webhook for", "conversion-webhook \"", "failed to call extension", "webhook-server/serving-certs", "tls handshake error…bad certificate"}},
	// Flag parsers, decoders, clusterctl's templates, and validation in kops, kubeadm and the API server.
	{category: report.Configuration, says: cause, phrases: phrases{
		"admission webhook…denied the request", "unknown flag", "unknown shorthand flag", "flag provided but not defined", "unrecognized feature gate",
		"unknown command \"", "required flag", "invalid argument \"…for \"-", "value for variables", "unbound variable", "unknown field",
		"duplicate value: ", "required value", "unsupported value: ", "invalid value: ", "spec.…: forbidden: ", "\" is invalid: ", "error validating data",
		"yaml: line", "error converting yaml", "no matches for kind", "no kind \"…is registered", "invalid configuration", "failed to load kubelet config", "field is immutable",
	}},
	{category: report.Configuration, says: cause, loose: true, phrases: phrases{"cannot unmarshal", "with the --…flag", "template does not exist", "templates do not exist", ".tf line "}},
	// The machine that runs the job, and the services that it leases from.
	{category: report.CIInfrastructure, says: cause, phrases: phrases{
		"no space left on device", "too many open files", "cannot allocate memory", "resource temporarily unavailable",
		"failed to acquire…lease for", "external ip cannot be retrieved", "cannot connect to the docker daemon", "docker.sock: connect", "command not found",
		"executable file not found in", "fork/exec …no such file", "could not start the process", "could not find a log line that matches",
		"pod got deleted unexpectedly", "pod pending timeout", "pod scheduling timeout", "node was low on resource",
	}},
	{category: report.CIInfrastructure, says: cause, loose: true, phrases: phrases{
		"boskos", "error response from daemon", "docker daemon", "no module named", "signal: killed", "exit status 137",
	}},
	{category: report.CIInfrastructure, says: candidate.Attempt, loose: true, phrases: phrases{"failed to create kind cluster", "command \"docker "}},
	// containerd, CRI-O, Docker, the kubelet and registry clients.
	{category: report.ImagePull, says: cause, phrases: phrases{
		"failed to pull ", "failed to copy image", "httpreadseeker", "pulling…image…: ", "failed to get sandbox image", "pull access denied", "manifest unknown", "/v2/…/manifests/", "/v2/…/tags/list", "manifest for…not found",
		"no matching manifest", "failed to resolve reference", "failed to resolve source metadata", "pull rate limit", "invalid reference format",
		"error response from daemon: …/v2/",
	}},
	{category: report.ImagePull, says: stuck, loose: true, phrases: phrases{"errimagepull", "imagepullbackoff", "back-off pulling image", "invalidimagename"}},
	{category: report.Scheduling, says: cause, phrases: phrases{"nodes are available", "no nodes available to schedule", "unbound immediate persistentvolumeclaims"}},
	// Package managers, git, the Go command, and the downloads of kops and clusterctl.
	{category: report.Download, says: cause, phrases: phrases{
		"rate limit for github api", "api rate limit exceeded", "github release", "github repository client", "all downloads failed", "failed to download http", "cannot determine hash for",
		"hash did not match", "checksum mismatch", "sha…does not match", "failed to fetch http", "not a valid chart repository", "unable to locate package", "no match for argument", "unable to find a match", "no installation candidate",
		"could not resolve host", "fatal: unable to access", "unknown revision", "/@v/", "no matching distribution found", "version that satisfies the requirement", "not in gzip format",
		"no urls matched", "does not have a release file",
	}},
	{category: report.Download, says: cause, when: notProvided, loose: true, phrases: phrases{"download", "http fetch", "fetch…url", "from provider's repository", "error installing package", "error adding asset"}},
	{category: report.Download, says: cause, when: notProvided[:3], loose: true, phrases: phrases{"https://"}},
	{category: report.Download, says: cause, loose: true, phrases: phrases{"curl: (", "wget: ", "404 not found", "404: not found"}},
	// git, make, compilers, linters and verify scripts.
	{category: report.Build, says: cause, phrases: phrases{
		"automatic merge failed", "conflict (", "no rule to make target", ": undefined: ", "missing go.sum entry", "updates to go.mod needed", "requires go >=",
		"inconsistent vendoring", "no required module provides", "cannot find package", "files…out of date", "please run…hack/", "couldn't find remote ref",
	}},
	{category: report.Build, says: cause, loose: true, phrases: phrases{"out of date, ", "out of date. "}},
	{category: report.Build, says: candidate.Attempt, loose: true, phrases: phrases{"[build failed]", "failed to compile", "did not complete successfully"}},
	{category: report.TestFailure, says: cause, phrases: phrases{"measurement call…error", "found unexpected goroutines", "race detected", "warning: data race"}},
	{category: report.Timeout, says: stuck, phrases: phrases{"process did not finish before", "test timed out after", "suite timeout"}},
	// The checks with which a job fails itself for what it left behind.
	{category: report.Teardown, says: cause, phrases: phrases{"unexpected running containers", "leaked resources"}},
	// The kubelet, CNI plugins, and look-ups of a Service.
	{category: report.Networking, says: cause, phrases: phrases{
		"failed to setup network for sandbox", "failed to set up…network", "plugin type=…failed", "failed to assign an ip address", "bird is not ready",
		"plugin/errors: ", "nslookup: ", "find…: nxdomain", "no servers could be reached", "service is not reachable", "lookup ….svc…:53",
	}},
	{category: report.Networking, says: stuck, phrases: phrases{"cni plugin not initialized", "networkpluginnotready", "cni config uninitialized", "no networks found in", "network not ready", "network is not ready", "noroutecreated"}},
	// etcd's own errors and ports, and the health checks of a control plane.
	{category: report.ControlPlane, says: cause, phrases: phrases{"etcdserver: ", "etcd member…alarm", "cluster id mismatch", "etcd cluster is not healthy"}},
	{category: report.ControlPlane, says: cause, when: noAnswer, phrases: phrases{":2379", ":2380", ":4001", ":4002"}},
	{category: report.ControlPlane, says: stuck, when: []mode{unreachable, expired, unready}, loose: true, phrases: phrases{"etcd"}},
	// The kubelet's own ports. Whose node it is, only the speaker tells.
	{says: silence, when: noAnswer, phrases: phrases{":10248", ":10250", ":10255"}},
	{category: report.NodeJoin, says: silence, when: noAnswer, phrases: phrases{":3988/bootstrap"}},
	{category: report.APIServer, says: silence, when: noAnswer, phrases: phrases{
		"/api/v1", "api group resources", "/apis/", "/api?", "/version", "/openapi/", ":6443", "to the server", "server api group", "management cluster", "kubernetes cluster api",
	}},
	{category: report.APIServer, says: silence, when: noAnswer, loose: true, phrases: phrases{"/healthz", "api server", "apiserver", "https://api.", "error listing nodes"}},
	{category: report.APIServer, says: silence, loose: true, phrases: phrases{
		"remote connection probe failed", "unable to connect to the server", "the server is currently unable to handle", "in the time allotted",
		"an error on the server", "cluster is not reachable", "api server is not healthy",
	}},
	// An aggregated API is served by a workload.
	{category: report.Workload, says: silence, phrases: phrases{"resource list for…currently unable", "list of server apis…currently unable"}},
	// Go's runtime, the loader and the kernel.
	{says: cause, loose: true, phrases: phrases{"panic: ", "fatal error: ", "observed a panic", "oomkilled", "exec format error", "segmentation fault", "error while loading shared"}},
	{category: report.Workload, says: cause, phrases: phrases{"violate the pod's disruption budget", "mountvolume.…failed", "attachvolume.…failed", "panics occurred in", "process caused"}},
	{category: report.Workload, says: stuck, loose: true, phrases: phrases{"crashloopbackoff", "restarting failed container", "failed to drain node", "drain failed"}},
	{category: report.Workload, says: stuck, phrases: phrases{"liveness probe failed", "readiness probe failed", "startup probe failed"}},
	{category: report.NodeJoin, says: stuck, loose: true, phrases: phrases{"is still provisioning the node", "has not yet joined cluster", "node failed to report startup", "pleg is not healthy", "node.kubernetes.io/not-ready", "node \"…\" not found", "node with matching providerid"}},
}
