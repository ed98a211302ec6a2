package gather_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// specsThatMeet is a run with a stalled spec for each message, which the spec's own machine gives.
func specsThatMeet(messages ...string) runtest.Files {
	run := runtest.FailedRun("")
	for i, message := range messages {
		namespace := fmt.Sprintf("spec-%dx", i)
		run.With(machineDump(namespace), machine(namespace, message))[analyzer.BuildLog] += stalledSpec(namespace)
	}
	return run
}

func TestEightSpecsThatHitOneQuotaAreOneFailure(t *testing.T) {
	rep := runtest.Analyze(t, specsThatMeet(slices.Repeat([]string{limit}, 8)...))
	if len(rep.Failures) != 1 || rep.Category != report.CloudCapacity || rep.Failures[0].TestCount != 8 {
		t.Errorf("got %+v", rep.Failures)
	}
}

func TestFiveCausesAreFive(t *testing.T) {
	rep := runtest.Analyze(t, specsThatMeet(limit, "api error WidgetAccessDenied: No.", "api error WidgetIsSulking: Later.",
		`failed to pull image "reg.example/till:v1": not found`, `failed calling webhook "w.example.io": EOF`))
	var got []report.Category
	for _, failure := range rep.Failures {
		got = append(got, failure.Category)
	}
	if want := []report.Category{report.CloudCapacity, report.Permissions, report.CloudAPI, report.ImagePull, report.Webhook}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSharedLogIsReadOnceForAllSpecs(t *testing.T) {
	run := specsThatMeet("Waiting for the instance", "Waiting for the instance")
	second := strings.ReplaceAll(reconciling("spec-1x", 0, gaveUp), limit, "api error WidgetAccessDenied: No.")
	var log strings.Builder
	for i, line := range slices.Collect(strings.Lines(reconciling("spec-0x", 0, gaveUp))) {
		log.WriteString(line + slices.Collect(strings.Lines(second))[i])
	}
	storage := &bucket{files: run.With(controllerLog, log.String()).FS()}
	rep, err := new(analyzer.Analyzer).Analyze(t.Context(), storage)
	if err != nil || len(rep.Failures) != 2 || rep.Failures[0].Category != report.CloudCapacity || rep.Failures[1].Category != report.Permissions {
		t.Fatalf("got %+v and %v", rep, err)
	}
	if opened := slices.DeleteFunc(storage.requests, func(r string) bool { return r != "open "+controllerLog }); len(opened) != 1 {
		t.Errorf("the log was opened %d times", len(opened))
	}
}

func TestArtifactsAreFoundOnWhicheverClusterManagedTheSpec(t *testing.T) {
	for _, holder := range []string{"self-hosted-b2", "clusterctl-upgrade-management-c3"} {
		on := func(name string) string { return strings.Replace(name, "/bootstrap/", "/"+holder+"/", 1) }
		run := runtest.FailedRun(stalledSpec("ours-a1")).With(on(machineDump("ours-a1")), machine("ours-a1", "Waiting for the instance")).
			With(on(controllerLog), reconciling("ours-a1", 0, gaveUp))
		if got := runtest.Cause(t, runtest.Analyze(t, run)); got.Category != report.CloudCapacity || got.Evidence[0].Artifact != on(controllerLog) {
			t.Errorf("%s: got %s from %+v", holder, got.Summary, got.Evidence)
		}
	}
}

func TestStuckDeletionIsFollowedToTheFinalizer(t *testing.T) {
	log := runtest.FailedSuite("Quick start", runtest.Lines("  INFO: Creating namespace ours-a1", "  STEP: Deleting cluster ours-a1/ours-a1-c @ 02/03/26 10:00:00.000"),
		"Timed out after 1200.001s.\n  waiting for cluster deletion timed out\n  Expected\n      <bool>: false\n  to be true")
	held := func(kind, finalizer string) (string, string) {
		return "artifacts/clusters-afterDeletionTimedOut/ours-a1-c/resources/ours-a1/" + kind + "/ours-a1-c.yaml", runtest.Lines("kind: "+kind, "metadata:",
			`  deletionTimestamp: "2026-02-03T10:00:00Z"`, "  finalizers:", "  - "+finalizer, "  name: ours-a1-c", "  namespace: ours-a1")
	}
	run := runtest.FailedRun(log).With(held("Cluster", "cluster.cluster.x-k8s.io")).With(held("AWSCluster", "shop.example.io/keep"))
	got := runtest.Cause(t, runtest.Analyze(t, run))
	if got.Category != report.Teardown || got.Summary != "AWSCluster ours-a1-c: held by finalizer shop.example.io/keep" || got.Evidence[0].Line != 5 {
		t.Errorf("got %s: %s, from %+v", got.Category, got.Summary, got.Evidence)
	}
}

func TestWorkerWithEmptyServerLogsIsNoControlPlane(t *testing.T) {
	run := runtest.FailedRun(runtest.StuckValidation(runtest.MachineRow("i-0a1"))).
		With("artifacts/192.0.2.7/kube-apiserver.log", "").With("artifacts/192.0.2.7/etcd.log", "").
		With("artifacts/192.0.2.7/kubelet.log", runtest.Klog('E', 0, `"command failed" err="the drawer is jammed"`)).
		With("artifacts/i-0c3/kube-apiserver.log", runtest.Klog('I', 0, "serving"))
	if got := runtest.Cause(t, runtest.Analyze(t, run)); got.Category == report.ControlPlane || !strings.Contains(got.Summary, "the drawer is jammed") {
		t.Errorf("got %s: %s", got.Category, got.Summary)
	}
}

func TestMomentsAreComparedWithTheirDates(t *testing.T) {
	// The same hours of the day before hold the error; on the day of the failure all is well.
	log := strings.ReplaceAll(reconciling("ours-a1", 0, gaveUp), "0203 ", "0202 ") + reconciling("ours-a1", -1, -1)
	if got := runtest.Cause(t, runtest.Analyze(t, runtest.FailedRun(stalledSpec("ours-a1")).With(controllerLog, log))); runtest.Quotes(got, limit) {
		t.Errorf("yesterday's error is blamed: %s", got.Summary)
	}
}

func TestTestsThatShareANameAreToldApart(t *testing.T) {
	goTest := func(pkg, said string) string {
		return runtest.Lines("--- FAIL: TestValidate (0.00s)", "    a_test.go:12: "+said, "FAIL", "FAIL\texample.org/"+pkg+"\t0.01s")
	}
	labelled := func(label, said string) string {
		return strings.Replace(runtest.FailedSuite("Shop", "", said), "[It] works", "[It] works ["+label+"]", 1)
	}
	for _, log := range []string{
		goTest("a", "the sum is off") + goTest("b", "the receipt is short"),
		labelled("IPv6", limit) + labelled("Windows", "api error WidgetAccessDenied: No."),
	} {
		if rep := runtest.Analyze(t, runtest.FailedRun(log)); len(rep.Failures) != 2 {
			t.Errorf("got %+v", rep.Failures)
		}
	}
}

func TestCausesOverTheLimitAreCounted(t *testing.T) {
	rep := runtest.Analyze(t, runtest.FailedRun(runtest.Repeat(25, func(i int) string {
		return runtest.FailedSuite(fmt.Sprint("Shop ", i), "", fmt.Sprintf("api error Widget%cSulks: Later.", 'A'+i))
	})))
	if remarks := rep.Failures[len(rep.Failures)-1].Remarks; len(rep.Failures) != 20 || !slices.Contains(remarks, "5 more causes are over the limit of 20, and are not shown.") {
		t.Errorf("got %d failures, and the remarks %q", len(rep.Failures), remarks)
	}
}
