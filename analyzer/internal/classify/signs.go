package classify

import "github.com/leadline-ci/leadline/analyzer/report"

// An error wraps others, so it often names several counterparts: a webhook call
// fails inside a call to the Kubernetes API, an image pull inside a cloud's VM
// extension. The signs are therefore tried from the innermost kind outwards.

// apiWords show that the other end of a connection was the Kubernetes API.
var apiWords = phrases{
	"/api/v1/", "/apis/", "/api?", "/apis?", "/version?", "/healthz", "/readyz", "/livez", "/openapi/", ":6443", "to the server",
	"server api group", "management cluster", "kubernetes cluster api", "kubernetes cluster unreachable", "error from server",
	"api server", "apiserver", "error listing nodes", "workload cluster", "client rate limiter", "in api group", "system:",
}

var signsBeforeCloud = []sign{
	// The admission chain of kube-apiserver.
	{counterpart: Input, category: report.Configuration, mode: Invalid, phrases: phrases{"admission webhook…denied the request"}},
	{counterpart: Webhook, category: report.Webhook, phrases: phrases{
		"failed calling webhook", "failed calling admission webhook", "conversion webhook for…failed", "failed to call webhook",
		"failed to call extension",
	}},
	// The machine that runs the job, and the services that it leases from.
	{counterpart: Runner, category: report.CIInfrastructure, mode: Exhausted, phrases: phrases{
		"no space left on device", "too many open files", "failed to create inotify", "cannot allocate memory",
		"fork: resource temporarily unavailable", "fork: retry", "disk quota exceeded", "runtime: out of memory",
	}},
	{counterpart: Runner, category: report.CIInfrastructure, phrases: phrases{
		"from boskos", "to boskos", "[boskos]", "boskos project", "boskos resource", "boskos account", "boskos lease", "boskosctl",
		"boskos.py", "boskos.test-pods", "boskos: ", "host='boskos", "failed to acquire lease for", "failed to acquire a resource",
		"external ip cannot be retrieved",
	}},
	{counterpart: Runner, category: report.CIInfrastructure, mode: Unreachable, phrases: phrases{
		"cannot connect to the docker daemon", "is the docker daemon running", "failed to start docker", "docker failed to start",
		"failed to start daemon", "failed to connect to the docker api",
	}},
	// containerd, CRI-O, Docker, the kubelet and registry clients.
	{counterpart: Registry, category: report.ImagePull, phrases: phrases{
		"failed to pull and unpack image", "failed to pull image", "failure pulling container image", "error pulling image",
		"failed to get sandbox image", "pullimage…failed", "pull access denied", "manifest unknown", "manifest for…not found",
		"no matching manifest", "no match for platform in manifest", "failed to resolve reference", "failed to resolve source metadata",
		"pull rate limit", "error pulling container image", "unable to pull image", "failed pulling image",
		"failed to copy: httpreadseeker", "error response from daemon: get…/v2/", "error response from daemon: head…/v2/",
		"invalid reference format", "manifest_unknown", "reading manifest", "failed to pull…image",
	}},
	{counterpart: Registry, category: report.ImagePull, mode: Unready, state: true, phrases: phrases{
		"errimagepull", "imagepullbackoff", "back-off pulling image", "errimageneverpull", "invalidimagename",
	}},
	// kube-scheduler's FitError.
	{counterpart: Scheduler, category: report.Scheduling, mode: Exhausted, phrases: phrases{
		"didn't have free ports", "insufficient cpu", "insufficient memory", "insufficient ephemeral-storage", "too many pods",
		"unbound immediate persistentvolumeclaims", "volume node affinity conflict", "pod topology spread constraints",
		"didn't match pod anti-affinity", "didn't match pod affinity", "didn't match pod's node affinity", "didn't match node selector",
		"untolerated taint", "that the pod didn't tolerate", "were unschedulable", "no nodes available to schedule",
		"nodes are available:",
	}, needs: phrases{"nodes are available", "no nodes available", "node(s)", "failedscheduling", "unschedulable"}},
	// Credentials that a cloud's SDK could not find or exchange.
	{counterpart: Cloud, category: report.Permissions, mode: Denied, phrases: phrases{
		"nocredentialproviders", "no valid providers in chain", "failed to refresh cached credentials", "unable to locate credentials",
		"could not find default credentials", "oauth2: cannot fetch token", "invalid_grant", "aadsts", "defaultazurecredential",
		"credential authentication failed", "do not currently have an active account", "please run 'az login'",
		"failed to retrieve credentials", "incorrect user name or password", "permission to perform this operation was denied",
	}},
	// Package managers and the Go command name their hosts' errors in ways that look like a cloud's.
	{counterpart: Host, category: report.Download, phrases: phrases{
		"rate limit for github api", "api rate limit exceeded", "failed to get github release", "failed to download",
		"error downloading", "all downloads failed", "could not download", "unable to download", "download failed",
		"cannot determine hash for", "error doing http fetch", "error adding asset", "hash did not match expected",
		"verifying…checksum mismatch", "failed to fetch http", "not a valid chart repository", "unable to fetch some archives",
		"unable to locate package", "could not resolve host", "fatal: unable to access", "error: rpc failed",
		"fatal: could not read from remote", "curl: (22)", "curl: (6)", "curl: (18)", "curl: (35)", "curl: (92)",
		"unable to fetch hash", "unknown revision", "go: …reading http", "go: …dial tcp", "go: …get \"http", "go: …stream error",
		"go: …unexpected eof", "reading https://…/@v/", "https://…/@v/", "/sumdb/", "no matching distribution found",
		"could not install packages", "npm err! network", "failed to get latest release", "failed to get repository versions",
		"failed to read…from provider's repository", "failed to install provider", "failed to query available provider packages",
		"errors during downloading metadata", "error installing package", "no match for argument", "unable to find a match",
		"unable to read url", "not in gzip format", "computed checksum did not match", "commandexception: no urls matched",
		"error reading version marker", "error reading channel", "failed to get release marker", "<error><code>nosuchkey",
		"does not have a release file", "corrupted, hash", "hash sum mismatch", "could not find a version that satisfies",
		"resolutionimpossible", "failed to verify against checksum",
	}},
	// wget, whose wording googleapi shares.
	{counterpart: Host, category: report.Download, phrases: phrases{"error 404: not found", "error 403: forbidden", "error 503: service unavailable"},
		unless: phrases{"googleapi"}},
}

var signsAfterCloud = []sign{
	// Flag parsers, clusterctl's templates, and validation in kops, kubeadm and the API server.
	{counterpart: Input, category: report.Configuration, mode: Invalid, phrases: phrases{
		"unknown flag", "unknown shorthand flag", "flag provided but not defined", "unrecognized feature gate", "unknown command \"",
		"flag needs an argument", "required flag", "invalid argument \"…for \"-", "cannot set feature gate", "unrecognized arguments",
		"value for variables", "unbound variable", "invalid provider metadata", "strict decoding error", "unknown field",
		"duplicate value", "required value", "unsupported value", "invalid value", "is invalid: ", "error validating data",
		"error converting yaml to json", "yaml: line", "cannot unmarshal", "no matches for kind", "invalid configuration",
		"invalid test suite argument", "failed to check up flags", "failed to check kops flags", "failed to check build flags",
		"field is immutable", "failed to load kubelet config", "failed to validate kubelet", "your configuration file uses",
		"unhandled field", "forbidden: …spec.", "spec.…: forbidden: ", "version…not supported", "version…no longer supported",
		"unsupported…version", "kubeadm only supports", "variable…must be set", "variable…not set", "variable…is required",
		"variable…not defined", "variable…is empty", "null or not set", "failed to get configuration for the", "couldn't find key",
		"error parsing…yaml", "unknown networking mode", "unknown zone", "unsupported argument", "unsupported block",
		"unsupported attribute", "missing required argument", "misconfiguration", "field …not found in", "failed to generate patch",
		"unknown option", "unrecognized option", "invalid option", "is not a valid", "must be specified", "must specify",
		"is not recognized", "mutually exclusive", "not a known version",
	}, unless: phrases{"could not find image", "kubelet config…no such file", ".go:…: unknown field"}},
	// kops looks images up itself, so the cloud's silence has no code.
	{counterpart: Cloud, category: report.CloudAPI, mode: Missing, phrases: phrases{
		"could not find image", "found no amis", "failed to find ami", "no image found", "no images were found",
		"unable to find template",
	}},
	// git, make, the Go toolchain, linters and verify scripts.
	{counterpart: Compiler, category: report.Build, mode: Invalid, phrases: phrases{
		"automatic merge failed", "conflict (", "no rule to make target", ".go:…: undefined: ", "declared and not used",
		"declared but not used", "imported and not used", ".go:…cannot use", ".go:…syntax error", ".go:…arguments in call",
		"has no field or method", "missing go.sum entry", "updates to go.mod needed", "go.mod requires go", "requires go >=",
		"invalid go version", "errors parsing go.mod", "inconsistent vendoring", "no required module provides",
		"import cycle not allowed", "cannot find package", "is not in std", "is not in goroot", "undefined reference to",
		"is out of date", "are out of date", "not up to date", "not up-to-date", "failed verify-", "verify-…failed", "please run…make ",
		"please run…hack/", "run…hack/update-", "needs to be regenerated", "couldn't find remote ref", "reference is not a tree",
		"not something we can merge", "is not gofmt", "not properly formatted", "boilerplate header",
	}},
	{counterpart: Compiler, category: report.Build, mode: Invalid, state: true, phrases: phrases{
		"[build failed]", "[setup failed]", "failed to compile", "compilation failed", "did not complete successfully",
	}},
	{counterpart: Runner, category: report.CIInfrastructure, mode: Missing, phrases: phrases{
		"command not found", "executable file not found in", "could not start the process", "env: …no such file or directory",
	}, unless: phrases{"oci runtime"}},
	// kind, whose nodes are containers on the runner.
	{counterpart: Runner, category: report.CIInfrastructure, mode: Faulty, phrases: phrases{
		"failed to create kind cluster", "failed to create cluster: failed to", "failed to create cluster: could not find a log line",
		"failed to create cluster: command \"docker", "failed to create cluster: node(s) already exist",
		"could not find a log line that matches", "command \"docker…failed with error", "error response from daemon",
	}, unless: phrases{"no such container", "is not running", "oci runtime create failed"}},
	// Authentication and RBAC in kube-apiserver.
	{counterpart: Kubernetes, category: report.Permissions, mode: Denied, phrases: phrases{
		"is forbidden: user", "forbidden: user", "attempting to grant rbac permissions", "you must be logged in",
		"asked for the client to provide credentials", ": unauthorized", "(unauthorized)", "(forbidden)", "with no user authentication",
	}},
	// Any other service that turns its caller away. A file's "permission denied" is not meant.
	{counterpart: Cloud, category: report.Permissions, mode: Denied, phrases: phrases{
		"permission \"…\" denied", "permission '…' denied", "permission_denied", "access denied", "accessdenied",
		"access to the resource is denied", "not authorized to perform", "unauthorized: authentication required",
		"requires authentication", "does not have permission",
	}},
	// ClusterLoader2, goleak, and the assertions of other languages' runners.
	{counterpart: Test, category: report.TestFailure, mode: Invalid, phrases: phrases{"measurement call…error", "found unexpected goroutines", "assertionerror"}},
	// The kubelet and CNI plugins, and look-ups that go to the cluster's own DNS service.
	{counterpart: Network, category: report.Networking, mode: Faulty, phrases: phrases{
		"failed to setup network for sandbox", "failed to set up sandbox container", "failed to set up pod…network",
		"failed to create pod network sandbox", "plugin type=…failed", "error adding container to network",
		"failed to assign an ip address", "no ip addresses available in range", "bird is not ready", "bgp not established",
		"felix is not ready", "lookup…on 100.64.0.10:53", "lookup…on 10.96.0.10:53", "loop…detected for zone", "no remaining cidrs",
		"plugin/errors: ", "failed to execute iptables-restore", "could not create route",
	}, unless: phrases{"cluster api url", "error listing nodes"}},
	{counterpart: Network, category: report.Networking, mode: Unready, state: true, phrases: phrases{
		"cni plugin not initialized", "networkpluginnotready", "cni config uninitialized", "network plugin is not ready",
		"no networks found in", "noroutecreated",
	}},
	// Go's runtime, and the kernel through the kubelet.
	{counterpart: Process, category: report.Workload, mode: Crashed, phrases: phrases{
		"panic: ", "fatal error: ", "observed a panic", "panics occurred in", "oomkilled", "exec format error", "segmentation fault",
		"oci runtime create failed", "glibc_…not found", "error while loading shared libraries",
	}, unless: phrases{"panic: context deadline exceeded"}},
	// etcd's own errors, and the health checks of Cluster API's control plane.
	{counterpart: Etcd, category: report.ControlPlane, mode: Faulty, phrases: phrases{
		"etcdserver: ", "failed to create etcd client", "failed to get etcdstatus", "etcd cluster is not healthy",
		"etcd member…not healthy", "etcd member…unhealthy", "etcd member…alarm", "etcd cluster reconciliation loop",
		"cluster id mismatch", "etcd cluster is unavailable", "etcd member…does not have a corresponding",
	}},
	{counterpart: Process, category: report.Workload, mode: Conflict, phrases: phrases{"violate the pod's disruption budget"}},
	// clusterctl adds a connection error to this when its deadline passes; the Deployment is what failed.
	{counterpart: Process, category: report.Workload, mode: Unready, state: true, phrases: phrases{"deployment \"…is not ready after"}},
	{counterpart: Kubernetes, category: report.APIServer, state: true, needs: apiWords, phrases: unreachableWords,
		unless: phrases{"probe failed", "dial tcp 127.0.0.1:2379", "dial tcp 127.0.0.1:4001"}},
	{counterpart: Kubernetes, category: report.APIServer, mode: Unreachable, state: true, phrases: phrases{
		"remote connection probe failed", "unable to connect to the server", "the server is currently unable to handle the request",
		"unable to return a response in the time allotted", "an error on the server", "api server was not reachable",
		"cluster is not reachable", "unable to reach the kubernetes api", "apiserver is shutting down", "api-server is not healthy",
		"api server is not healthy",
	}},
	// Any other web address that did not deliver.
	{counterpart: Host, category: report.Download, needs: phrases{"https://", "http://", "gs://"}, phrases: phrases{
		"404 not found", "returned 404", "returned 403", "returned 50", "error 404", "status code 404", "status 404", "failed to fetch",
		"unexpected response code", "bad gateway", "service unavailable", "unexpected status", "github.com/…i/o timeout",
		"github.com/…connection reset", "githubusercontent.com/…: ",
	}, unless: phrases{"http://10.", "http://100.", "http://127.", "http://localhost", ".svc"}},
	{counterpart: Host, category: report.Download, state: true, phrases: phrases{"curl: ("}},
	{counterpart: Runner, category: report.CIInfrastructure, mode: Crashed, phrases: phrases{"signal: killed", "] killed", "killed …line", ": line…killed "}},
	{counterpart: Process, category: report.Workload, mode: Crashed, state: true, phrases: phrases{
		"crashloopbackoff", "back-off restarting failed container", "restarting failed container", "runcontainererror",
	}},
	{counterpart: Process, category: report.Workload, mode: Missing, phrases: phrases{
		"mountvolume.setup failed", "mountvolume.mountdevice failed", "attachvolume.attach failed", "multi-attach error",
	}},
	{counterpart: Process, category: report.Workload, mode: Unready, state: true, phrases: phrases{
		"waiting for cert-manager to be available", "exceeded its progress deadline", "failed to get status.available",
		"does not have minimum availability", "minimumreplicasunavailable", "waiting for the condition on deployment",
		"waiting for the condition on pod", "deployment…should be ready", "deployment…not ready", "daemonset…not ready",
		"readiness probe failed", "liveness probe failed", "startup probe failed", "unable to attach or mount volumes",
		"createcontainerconfigerror",
	}},
	{counterpart: Machine, category: report.NodeJoin, mode: Unready, state: true, phrases: phrases{
		"is still provisioning the node", "has not yet joined cluster", "node failed to report startup",
		"waiting for the condition on nodes/", "pleg is not healthy", "kubelet stopped posting node status",
		"container runtime is down",
	}},
	{counterpart: Test, category: report.TestFailure, mode: Invalid, state: true, phrases: phrases{"tests have failed"}},
}
