package describe_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
	"github.com/leadline-ci/leadline/analyzer/report"
)

func diagnose(t *testing.T, log string) report.Failure {
	t.Helper()
	return runtest.Cause(t, runtest.Analyze(t, runtest.FailedRun(log)))
}

// Each of these puts the part that varies into a log.

func command(said string) string { return "+ kops update cluster --yes\nError: " + said + "\n" }
func spec(said string) string    { return runtest.FailedSuite("Shop", "", said) }
func stuck(row string) string    { return runtest.StuckValidation(row) }
func goTest(said string) string {
	return runtest.Lines("--- FAIL: TestTill (0.01s)", "    "+said, "FAIL", "FAIL\texample.org/shop\t0.1s")
}

// crash is a panic in a function, at a place.
func crash(frame string) string {
	function, place, _ := strings.Cut(frame, " ")
	return runtest.Lines("+ ./shop", "panic: assignment to entry in nil map", "", "goroutine 1 [running]:",
		"example.org/shop/till.(*Till)."+function+"(0xc000210018)", "\t/src/till/"+place+" +0x1d", "exit status 2")
}

// pair is two logs, made by putting a and then b into shape.
type pair struct {
	name        string
	log         func(string) string
	shape, a, b string
}

func (p pair) diagnose(t *testing.T) (a, b report.Failure) {
	t.Helper()
	return diagnose(t, p.log(fmt.Sprintf(p.shape, p.a))), diagnose(t, p.log(fmt.Sprintf(p.shape, p.b)))
}

func TestOneFailureKeepsItsSignature(t *testing.T) {
	for _, p := range []pair{
		{"cluster name", command, `creating widget for %s: api error WidgetLimitExceeded: No more.`, "e2e-1a2b.k8s.local", "pr-77.example.com"},
		{"cluster name in unknown words", command, `the ledger of cluster %s is out of balance`, "e2e-1a2b.k8s.local", "pr-77.example.com"},
		{"quoted cluster name", command, `the ledger of cluster %q is out of balance`, "north", "south"},
		{"request id", command, `operation error EC2: RunInstances, https response error StatusCode: 400, RequestID: %s, api error InvalidWidget: No.`, "3f2a9c1e-77aa", "b07c55d2-1c0e"},
		{"zone", command, `api error InsufficientInstanceCapacity: None left in %s.`, "us-east-1a", "eu-west-3c"},
		{"zone of a machine", stuck, runtest.MachineRow("nodes-%[1]s"), "us-central1-b-3hzj", "europe-west4-a-k9wq"},
		{"address", command, `Get "https://%[1]s/api/v1/nodes": dial tcp %[1]s: connect: connection refused`, "10.0.0.1:443", "[2001:db8::7]:6443"},
		{"API name", command, `Get "https://%[1]s/api/v1/nodes": dial tcp: lookup %[1]s on 10.0.0.2:53: no such host`, "api.north.example.com", "api.south.example.org"},
		{"instance id", stuck, runtest.MachineRow("%[1]s"), "i-0a1b2c3d4e5f60718", "i-09f8e7d6c5b4a3921"},
		{"node name", stuck, runtest.NodeRow("%[1]s", "control-plane"), "control-plane-us-central1-b-3hzj", "i-09f8e7d6c5b4a3921"},
		{"pod suffix", stuck, runtest.PodRow("basket-api-%[1]s", "pending"), "6c9f7d8b5-x7k2p", "bcdfghjkl-zxcvb"},
		{"static pod's node", stuck, runtest.PodRow("kube-scheduler-%[1]s", "pending"), "i-0a1b2c3d4e5f60718", "control-plane-east"},
		{"image tag", command, `failed to pull image "reg.example/shop/till:%s": not found`, "v1.2.3-4-gabc123", "latest"},
		{"download version", command, `failed to download https://dl.example/release/%s/bin/kubelet: 404 Not Found`, "v1.34.0", "v1.35.0-alpha.1"},
		{"duration", spec, "Timed out after %s.\n  the till never opened its drawer\n  Expected\n      <bool>: false\n  to be true", "60.001s", "300.417s"},
		{"namespace suffix", spec, "the till in namespace shop-%s never opened its drawer", "4711", "qwzxbk"},
		{"test that met a cloud's refusal", func(name string) string {
			return runtest.FailedSuite(name, "", "api error WidgetLimitExceeded: No more.")
		}, "%s", "Till", "Basket"},
		{"resolver", command, `Get "https://dl.example/a": dial tcp: lookup dl.example%s: no such host`, "", " on 10.0.0.10:53"},
		{"wrapper", command, "%s: the ledger is out of balance", "closing the till", "cannot count the baskets"},
		{"line of a panic", crash, "Close %s", "till.go:12", "till.go:97"},
		{"line of a test", goTest, "till_test.go:%s: the sum is off: got 3, want 4", "12", "97"},
		{"line of a compile error", func(s string) string { return "+ make build\n" + s + "\nmake: *** [Makefile:3: build] Error 1\n" }, "shop/till.go:%s: undefined: drawer", "12:3", "97:14"},
	} {
		if a, b := p.diagnose(t); a.Signature != b.Signature {
			t.Errorf("another %s gave another signature:\n%s\n%s", p.name, a.SignatureKey, b.SignatureKey)
		}
	}
}

func TestAnotherFailureGetsAnotherSignature(t *testing.T) {
	for _, p := range []pair{
		{"error code", command, `api error %s: No more.`, "VcpuLimitExceeded", "AddressLimitExceeded"},
		{"quota", command, `googleapi: Error 403: Quota '%s' exceeded. Limit: 8.0 in region us-east1., quotaExceeded`, "CPUS", "ROUTES"},
		{"way of not answering", command, `Get "https://10.0.0.1/api/v1/nodes": %s`, "connect: connection refused", "x509: certificate has expired"},
		{"HTTP status", command, `failed to download https://dl.example/bin/kubelet: %s`, "404 Not Found", "503 Service Unavailable"},
		{"role of a node", stuck, runtest.NodeRow("i-0a1", "%s"), "control-plane", "node"},
		{"role of a machine", stuck, runtest.MachineRow("%[1]s-a-x1"), "control-plane", "nodes"},
		{"workload", stuck, runtest.PodRow("%[1]s-x7k2p", "pending"), "coredns", "cilium"},
		{"state of a pod", stuck, runtest.PodRow("coredns-x7k2p", "%s"), "pending", "not ready (coredns)"},
		{"flag", command, "unknown flag: --%s", "widgets", "gadgets"},
		{"image", command, `failed to pull image "reg.example/shop/%s:v1": not found`, "till", "basket"},
		{"webhook", command, `failed calling webhook "w.example.io": Post "https://%s.shop.svc:443/v": EOF`, "till", "basket"},
		{"unknown error", command, "the %s", "ledger is out of balance", "drawer is jammed"},
		{"file of a panicking method", crash, "Close %s.go:12", "till", "drawer"},
		{"panicking function", crash, "%s till.go:12", "Open", "Close"},
		{"denied action", command, "api error UnauthorizedOperation: User: ci is not authorized to perform: %s on resource: till", "ec2:RunInstances", "iam:PassRole"},
		{"rejected field", command, `Till "a" is invalid: spec.%s: Forbidden: cannot be modified`, "size", "zone"},
		{"missing file", command, "error %s: open /etc/a: no such file or directory", "loading the spec", "reading the key"},
		{"assertion", goTest, "till_test.go:12: the %s: got 3, want 4", "sum is off", "receipt is short"},
		{"test", func(name string) string { return runtest.FailedSuite(name, "", "the sum is off") }, "%s", "Till", "Basket"},
	} {
		if a, b := p.diagnose(t); a.Signature == b.Signature {
			t.Errorf("another %s gave the same signature: %s", p.name, a.SignatureKey)
		}
	}
}

func TestFailuresThatSayTooLittleAreGeneric(t *testing.T) {
	for log, want := range map[string]bool{
		command("exit status 1"):                                                        true,
		command("context deadline exceeded"):                                            true,
		command("timed out waiting for the condition"):                                  true,
		spec("timed out waiting for the condition"):                                     true,
		spec("Timed out after 60.001s.\n  Expected\n      <bool>: false\n  to be true"): true,
		"+ make e2e\nmake: *** [Makefile:3: e2e] Error 2\n":                             true,
		"working\n" + `{"component":"entrypoint","level":"error","msg":"Process did not finish before 2h0m0s timeout"}` + "\n": true,

		command("api error WidgetLimitExceeded: No more."): false,
		command("the ledger is out of balance"):            false,
		stuck(runtest.PodRow("coredns-x7k2p", "pending")):  false,
	} {
		if got := diagnose(t, log); got.Generic != want {
			t.Errorf("%q has Generic = %t, for\n%s", got.SignatureKey, got.Generic, log)
		}
	}
}
