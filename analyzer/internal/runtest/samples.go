package runtest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// Klog returns a line with a klog header, the given seconds after 10:00:00.
func Klog(level rune, seconds int, message string) string {
	return fmt.Sprintf("%c0203 %s.000000    4711 main.go:42] %s\n", level, Clock(seconds), message)
}

// Clock returns the time of day that lies the given seconds after 10:00:00.
func Clock(seconds int) string {
	return time.Date(2026, time.February, 3, 10, 0, seconds, 0, time.UTC).Format(time.TimeOnly)
}

// What "kops validate cluster" prints first and last.
const (
	ValidationBegins  = "Validating cluster demo.k8s.local\n\n"
	ValidationGivesUp = "Error: validation failed: wait time exceeded during validation\n"
)

// ValidationRound returns the i-th round of "kops validate cluster", which fails with the given rows.
func ValidationRound(i int, rows ...string) string {
	return Lines(
		"INSTANCE GROUPS", "NAME\tROLE\tMACHINETYPE\tMIN\tMAX\tSUBNETS", "control-plane-a\tControlPlane\tm5.large\t1\t1\tzone-a", "",
		"NODE STATUS", "NAME\tROLE\tREADY", "control-plane-a-x1\tcontrol-plane\tTrue", "",
		"VALIDATION ERRORS", "KIND\tNAME\tMESSAGE", strings.Join(rows, "\n"), "", "Validation Failed",
	) + Klog('W', 10*i, "(will retry): cluster not yet healthy")
}

// StuckValidation returns a validation that gives up after five rounds with the same rows.
func StuckValidation(rows ...string) string {
	return ValidationBegins + Repeat(5, func(i int) string { return ValidationRound(i, rows...) }) + ValidationGivesUp
}

// MachineRow is the row of a machine that has not joined.
func MachineRow(name string) string {
	return fmt.Sprintf("Machine\t%s\tmachine %q has not yet joined cluster", name, name)
}

// NodeRow is the row of a node that is not ready.
func NodeRow(name, role string) string {
	return fmt.Sprintf("Node\t%s\tnode %q of role %q is not ready", name, name, role)
}

// PodRow is the row of a pod in kube-system whose state is "pending" or "not ready (CONTAINER)".
func PodRow(name, state string) string {
	return fmt.Sprintf("Pod\tkube-system/%s\tsystem-cluster-critical pod %q is %s", name, name, state)
}

// FailedSuite returns the log of a Ginkgo suite whose one spec prints timeline, and fails with message at 10:20:00.
func FailedSuite(name, timeline, message string) string {
	return Lines("Running Suite: e2e - /src/test/e2e", "------------------------------", "• [FAILED] [1200.000 seconds]",
		name+" [It] works", "/src/test/e2e/spec.go:31", "", "  Timeline >>", timeline,
		"  [FAILED] in [It] - /src/test/e2e/spec.go:77 @ 02/03/26 10:20:00.000", "  << Timeline", "", "  [FAILED] "+message,
		"  In [It] at: /src/test/e2e/spec.go:77 @ 02/03/26 10:20:00.000", "------------------------------", "",
		"Ran 1 of 1 Specs in 1200.000 seconds", "FAIL! -- 0 Passed | 1 Failed | 0 Pending | 0 Skipped")
}

// DeploymentDump is the message of a wait that dumps the Deployment that it waited for.
const DeploymentDump = `Timed out after 300.001s.
  Deployment shop/basket-api failed to get status.Available = True condition
  Deployment:
  {
    "metadata": {
      "name": "basket-api",
      "namespace": "shop",
      "labels": {
        "tier": "backend"
      }
    },
    "status": {
      "replicas": 2,
      "conditions": [
        {
          "type": "Progressing",
          "status": "True",
          "reason": "ReplicaSetUpdated"
        },
        {
          "type": "Available",
          "status": "False",
          "reason": "MinimumReplicasUnavailable",
          "message": "Deployment does not have minimum availability."
        }
      ]
    }
  }
  Expected
      <bool>: false
  to be true`

// Samples returns a short log in each format that has a reader, as seeds for fuzzing.
func Samples() []string {
	thrice := func(lines ...string) string { return strings.Repeat(Lines(lines...), 3) }
	return []string{
		ValidationBegins + Klog('W', 0, `(will retry): unexpected error during validation: error listing nodes: dial tcp 10.0.0.1:443: i/o timeout`) +
			ValidationRound(1, MachineRow("i-0a"), NodeRow("n-1", "node")) + ValidationRound(2, "... skipping 2 lines ...", PodRow("coredns-x7k2p", "pending")) + ValidationGivesUp,
		Lines("The dns-controller deployment has not updated the Kubernetes cluster's API DNS entry", "Validation Failed", "Your cluster a is ready"),
		thrice(`Cluster did not pass validation, will retry in "30s": master "m" is missing kube-scheduler pod, InstanceGroup "n" did not have enough nodes 1 vs 2.`) +
			Lines("Cluster did not validate, will retry: EOF", "Cluster validated.", "Error: error validating cluster: did not pass validation: x"),
		thrice("evicting pod shop/web-1", `error when evicting pods/"web-1" -n "shop" (will retry after 5s): Cannot evict pod`) + "Stopping instance i-1\n",
		thrice("Tasks: 4 done / 9 total; 2 can run", `error running task "VPC/a" (9m remaining to succeed): VpcLimitExceeded: no more`) + "Error: error running tasks: deadline exceeded\n",
		thrice("subnet:s-1\tstill has dependencies, will retry", "ip:i-1\tok", "Not all resources deleted; waiting", "\tvpc:v-1") + "Deleted cluster: \"a\"\n",
		"Fetching providers\n" + thrice(`Creating Service="hook"`, `Retrying with backoff cause="Post \"https://h:6443/apis/\": i/o timeout"`) + "Error: action failed after 3 attempts: EOF\n",
		FailedSuite("Shop", "  STEP: Waiting for the deployment @ 02/03/26 10:15:00.000", DeploymentDump),
		FailedSuite("Quick start", "  INFO: Creating namespace quick-a1\n  INFO: Waiting for control plane to be initialized\n  Automatically polling progress:\n  At [By Step] Waiting (Step Runtime: 1m)",
			"Unexpected error:\n      <*errors.withStack | 0xc0001>: \n      failed calling webhook \"a.b\": EOF\n      {\n          error: nil,\n      }\n  occurred"),
		Lines("[1] Running Suite: old", "[2] STEP: Creating namespace a", "[2] • Failure [3.1 seconds]", "[2] Pods [It] run", "[2] /a/b.go:12", "[2] ", "[2]   Expected", "[2]     <int>: 1",
			"[2] ------------------------------", "Summarizing 1 Failure:", "FAIL! -- 1 Passed | 1 Failed | 1 Flaked"),
		Lines("Timed out after 60.001s.", "No Control Plane machines came into existence.", "Expected", "    <bool>: false", "to be true"),
		Lines("=== RUN   TestA", "=== RUN   TestA/b", "    a_test.go:9: got 1, want 2", "--- FAIL: TestA/b (0.01s)", "panic: test timed out after 1s", "\tTestC (1s)",
			"WARNING: DATA RACE", "FAIL\texample.org/a\t0.1s", "ok  \texample.org/b\t(cached)", "FAIL\texample.org/c [build failed]"),
		thrice("NAMESPACE NAME READY STATUS RESTARTS AGE", "shop web-1 0/1 CrashLoopBackOff 4 (2s ago) 4m", "n-1 NotReady <none> 4m v1.31.0"),
		Lines("$ kubectl describe pod web-1", "Name: web-1", "  Reason: OOMKilled", "  Warning FailedScheduling 52s (x4 over 9m) scheduler 0/2 nodes are available: 2 Insufficient cpu.",
			"shop 3m Warning BackOff pod/web-1 Back-off restarting failed container", "9m (x2 over 1h) Warning Failed pod/web-2 ErrImagePull"),
		Lines("+ make verify", "Verifying verify-gofmt.sh", "a/b.go:3:1: undefined: c", "FAILED   verify-gofmt.sh\t4s", "make: *** [Makefile:3: verify] Error 1", "+ true", "+ cleanup", "+ EXIT_VALUE=2"),
		Lines(`Creating cluster "k" ...`, "ERROR: failed to create cluster: no space left on device", "process.go:153: Running: ./kops create cluster", "⚙️ /bin/kops delete cluster",
			"Error: exit status 1", `{"component":"entrypoint","level":"error","msg":"Process did not finish before 2h0m0s timeout","time":"2026-02-03T10:00:00Z"}`),
		thrice("Feb  3 10:00:00.100: INFO: Pod \"a\": Phase=\"Pending\"", "app status: Pending", `E0203 10:00:01.000000 1 c.go:3] "Reconciler error" err="denied" controllerKind="AWSMachine" name="m"`),
		Lines("Error: PUT https://management.azure.com/x", strings.Repeat("-", 80), "RESPONSE 409: 409 Conflict", "ERROR CODE: SkuNotAvailable", strings.Repeat("-", 80), "{", `  "message": "none left"`, "}"),
	}
}

// OtherDigits changes half of a text's digits, mostly to those that can change what a line means.
func OtherDigits(random *rand.Rand, text string) string {
	const telling = "000011223459"
	changed := []byte(text)
	for i, c := range changed {
		if c >= '0' && c <= '9' && random.IntN(2) == 0 {
			changed[i] = telling[random.IntN(len(telling))]
		}
	}
	return string(changed)
}
