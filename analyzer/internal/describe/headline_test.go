package describe_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
	"github.com/leadline-ci/leadline/analyzer/report"
)

func TestHeadlineIsTheCause(t *testing.T) {
	for log, want := range map[string]string{
		command("the ledger is out of balance"): "kops: the ledger is out of balance",
		command("operation error EC2: CreateWidget, https response error StatusCode: 400, RequestID: 1a2b, api error WidgetLimitExceeded: No more."): "kops: operation error EC2: CreateWidget: WidgetLimitExceeded: No more",
		command(`Get "https://10.0.0.1/api/v1/nodes?limit=5": dial tcp 10.0.0.1:443: connect: connection refused`):                                   "kops: Get 10.0.0.1/api/v1/nodes: connection refused",
		command(`no repository is called 'till'`):        "kops: no repository is called 'till'",
		crash("Close till.go:12"):                        "shop panicked in Close (till.go:12): assignment to entry in nil map",
		goTest("till_test.go:12: got 3 coins, want 4"):   "TestTill: got 3 coins, want 4",
		"+ make e2e\nsweeping the floor\n":               "No reason given; the last output was: sweeping the floor",
		stuck(runtest.PodRow("coredns-x7k2", "pending")): `system-cluster-critical pod "coredns-x7k2" is pending`,
	} {
		if got := diagnose(t, log).Summary; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestHeadlineDropsAllElseBeforeTheRoot(t *testing.T) {
	wrappers := runtest.Repeat(12, func(i int) string { return "failed to reconcile layer " + strings.Repeat("x", i+1) + ": " })
	for _, c := range []struct{ said, keeps, drops string }{
		{wrappers + "api error WidgetLimitExceeded: No more.", "WidgetLimitExceeded: No more", "layer x:"},
		{wrappers + "failed to download https://dl.example/release/" + strings.Repeat("deep/", 30) + "kubelet: 404 Not Found", "dl.example/…/kubelet: 404 Not Found", "deep"},
		{`"Reconciler error" err="WidgetLimitExceeded: No more" controller="widget"`, "WidgetLimitExceeded: No more", "controller="},
		{"WidgetLimitExceeded: No more status code: 400, request id: 1a2b", "No more", "1a2b"},
		{`PUT https://management.azure.com/w -------- RESPONSE 409: 409 Conflict ERROR CODE: WidgetQuotaReached -------- { "message": "None left." }`, "WidgetQuotaReached: None left", "--------"},
		{`[Channel #7]grpc: failed to connect to {Addr: "10.0.0.1:2379", ServerName: "a", Attributes: {"x": "y"}}. Err: connection refused`, "10.0.0.1:2379: connection refused", "Attributes"},
		{"the till is shut (drawer: it is jammed. Please try again)", "(drawer: it is jammed)", "Please"},
		{`POST https://api.digitalocean.com/v2/widgets: 422 (request "8419c9a6-7320-41cc-a236-641a56697dcb") no more widgets`, "422 no more widgets", "request"},
		{"the ledger " + strings.Repeat("is very ", 60) + "odd", "the ledger is very", "odd"},
	} {
		got := diagnose(t, command(c.said)).Summary
		if !strings.Contains(got, c.keeps) || strings.Contains(got, c.drops) || utf8.RuneCountInString(got) > report.MaxHeadline {
			t.Errorf("got %q, want %q without %q", got, c.keeps, c.drops)
		}
	}
}

func TestLastLoggedErrorOfAnUnknownProgramIsQuotedAndNotPlaced(t *testing.T) {
	if got := diagnose(t, "+ ./shop\n"+runtest.Klog('E', 0, "the ledger is out of balance")); got.Category != report.Unknown || got.Summary != "the ledger is out of balance" {
		t.Errorf("got %s: %s", got.Category, got.Summary)
	}
}

func TestConfidenceFollowsTheEvidence(t *testing.T) {
	for log, want := range map[string]report.Confidence{
		command("api error WidgetLimitExceeded: No more."): report.High,
		command("the zone is not supported"):               report.Medium,
		stuck(runtest.MachineRow("i-0a1")):                 report.Medium,
		command("the ledger is out of balance"):            report.Low,
		command("exit status 1"):                           report.Low,
	} {
		if got := diagnose(t, log); got.Confidence != want {
			t.Errorf("%s: got %s, want %s", got.Summary, got.Confidence, want)
		}
	}
}

func TestALongWaitIsToldAsItsLoopIs(t *testing.T) {
	rounds := runtest.Repeat(10, func(i int) string { return runtest.ValidationRound(60*i, runtest.MachineRow("i-0a1")) })
	got := runtest.Cause(t, runtest.Analyze(t, runtest.FailedRun(runtest.ValidationBegins+rounds+runtest.ValidationGivesUp))).Symptom
	if want := "kops validate cluster gave up after 1h30m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
