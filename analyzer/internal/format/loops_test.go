package format_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
	"github.com/leadline-ci/leadline/analyzer/report"
)

type ends = map[string]report.End

// loopCase is a log with one loop, and what it should be read as.
type loopCase struct {
	name, log string
	rounds    int
	ends      ends
	// phases, category and subject are checked if they are set.
	phases   []int
	category report.Category
	subject  string
	// kept is a line that folding must leave.
	kept string
}

func checkLoops(t *testing.T, cases []loopCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			rep, folded := runtest.AnalyzeLog(t, c.log), runtest.Fold(t, c.log)
			if len(rep.Loops) != 1 || len(folded.Loops) != 1 {
				t.Fatalf("the report has %d loops and the fold %d: %+v", len(rep.Loops), len(folded.Loops), rep.Loops)
			}
			c.checkLoop(t, rep.Loops[0])
			c.checkLoop(t, *folded.Loops[0])
			if c.category != "" && rep.Category != c.category || c.subject != "" && runtest.Cause(t, rep).Subject != c.subject {
				t.Errorf("got %s, want %s about %q: %s %+v", rep.Category, c.category, c.subject, rep.Summary, rep.Failures)
			}
			if c.kept != "" && !strings.Contains(runtest.Lines(folded.Kept...), c.kept) {
				t.Errorf("%q is not among the lines that were kept: %q", c.kept, folded.Kept)
			}
		})
	}
}

func (c loopCase) checkLoop(t *testing.T, loop report.Loop) {
	t.Helper()
	if got := runtest.Ends(loop); loop.Rounds != c.rounds || !maps.Equal(got, c.ends) {
		t.Errorf("got %d rounds and %v, want %d and %v", loop.Rounds, got, c.rounds, c.ends)
	}
	if got := runtest.PhaseRounds(loop); c.phases != nil && !slices.Equal(got, c.phases) {
		t.Errorf("got phases of %v rounds, want %v", got, c.phases)
	}
}

func repeat(n int, lines ...string) string { return strings.Repeat(runtest.Lines(lines...), n) }

func TestClusterctlRetries(t *testing.T) {
	const cause = `failed to create provider object: Post "https://10.0.0.1:6443/apis/apiextensions.k8s.io/v1/customresourcedefinitions": http2: client connection lost`
	const write = `Creating CustomResourceDefinition="widgets.example.io"`
	retries := "Fetching providers\n" + `Creating Namespace="widget-system"` + "\n" + repeat(4, write, `Retrying with backoff cause="`+cause+`"`) + write + "\n"
	checkLoops(t, []loopCase{{
		name: "gives up", log: retries + "Error: action failed after 5 attempts: " + cause + "\n",
		rounds: 5, ends: ends{"CustomResourceDefinition/widgets.example.io": report.Open}, category: report.APIServer, kept: "action failed after 5 attempts",
	}, {
		name: "gets through", log: retries + runtest.Lines(`Creating Service="widget"`, "Your management cluster has been initialized successfully!"),
		rounds: 4, ends: ends{"CustomResourceDefinition/widgets.example.io": report.Cleared}, category: report.None, kept: `Creating Service="widget"`,
	}})
}

func TestKubectl(t *testing.T) {
	const heading = "NAMESPACE   NAME   READY   STATUS   RESTARTS   AGE"
	checkLoops(t, []loopCase{{
		name: "polled table",
		log: repeat(2, heading, "shop   cart-0   0/1   Pending   0   5s", "shop   till-0   0/1   ContainerCreating   0   5s") +
			repeat(3, heading, "shop   cart-0   1/1   Running   0   2m", "shop   till-0   0/1   CrashLoopBackOff   3 (9s ago)   2m"),
		rounds: 5, ends: ends{"Pod/shop/cart-0": report.Cleared, "Pod/shop/till-0": report.Open}, category: report.Workload, subject: "Pod/shop/till-0",
	}, {
		name: "a watch speaks only of what changed",
		log: runtest.Lines(heading, "shop   till-0   0/1   ImagePullBackOff   0   5s", "shop   cart-0   0/1   Pending   0   5s",
			"shop   cart-0   0/1   ContainerCreating   0   6s", "shop   cart-0   1/1   Running   0   9s"),
		rounds: 3, ends: ends{"Pod/shop/cart-0": report.Cleared, "Pod/shop/till-0": report.Open}, category: report.ImagePull,
	}, {
		name: "a table of other objects clears nothing",
		log: runtest.Lines(heading, "shop   till-0   0/1   Pending   0   5s") +
			repeat(2, heading, "bank   vault-0   1/1   Running   0   2m"),
		rounds: 3, ends: ends{"Pod/shop/till-0": report.Unseen},
	}, {
		name:   "nodes",
		log:    repeat(3, "NAME   STATUS   ROLES   AGE   VERSION", "cp-1   Ready   control-plane   9m   v1.34.0", "worker-1   NotReady   <none>   4m   v1.34.0"),
		rounds: 3, ends: ends{"Node/worker-1": report.Open}, category: report.NodeJoin,
	}})
}

func TestALoopHasOnlyTheOutcomeThatTheLogGivesIt(t *testing.T) {
	drain := repeat(4, "evicting pod shop/till-0", `error when evicting pods/"till-0" -n "shop" (will retry after 5s): Cannot evict pod`)
	tables := "Fetching providers\n" + repeat(3, "NAME   READY   STATUS   RESTARTS   AGE", "till-0   0/1   Pending   0   5s")
	for log, want := range map[string]report.Outcome{
		drain + "Stopping instance \"i-0a1\"\n":                                           report.Passed,
		drain + "Ignoring error draining node \"a\": late\nStopping instance \"i-0a1\"\n": report.Tolerated,
		tables + "Your management cluster has been initialized successfully!\n":           report.Undecided,
	} {
		loop := runtest.AnalyzeLog(t, log).Loops[0]
		if loop.Outcome != want || (loop.Conditions[0].End == report.Cleared) != (want == report.Passed) {
			t.Errorf("got %s and %v, want %s, of\n%s", loop.Outcome, runtest.Ends(loop), want, log)
		}
	}
}

func TestEventsAreReadInOrderOfAge(t *testing.T) {
	events := []string{
		"  Warning  FailedScheduling  3h (x9 over 4h)  default-scheduler  0/2 nodes are available: 2 node(s) had untolerated taint {a: b}.",
		"  Warning  FailedScheduling  50m              default-scheduler  0/2 nodes are available: 2 Too many pods.",
		"  Warning  FailedScheduling  40s (x4 over 9m)  default-scheduler  0/2 nodes are available: 2 Insufficient memory.",
	}
	for _, order := range [][3]int{{0, 1, 2}, {2, 1, 0}, {1, 2, 0}} {
		rep := runtest.AnalyzeLog(t, runtest.Lines("Name:  till-0", "Events:", events[order[0]], events[order[1]], events[order[2]]))
		if got := runtest.Cause(t, rep); got.Category != report.Scheduling || !strings.Contains(got.Evidence[0].Text, "Insufficient memory") {
			t.Errorf("in the order %v: got %+v", order, got)
		}
		if spans := rep.Loops[0].Conditions[0].Spans; len(spans) != 3 || !strings.Contains(spans[0].Message, "taint") || !strings.Contains(spans[2].Message, "memory") {
			t.Errorf("in the order %v: got the spans %+v", order, spans)
		}
	}
}

func TestPolls(t *testing.T) {
	reconcile := func(name string) string {
		return runtest.Klog('E', 0, `"Reconciler error" err="api error WidgetLimitExceeded: No more." controller="awsmachine" controllerKind="AWSMachine" namespace="n" name="`+name+`"`)
	}
	checkLoops(t, []loopCase{{
		name: "a status that never changes", log: repeat(20, "basket status: Pending"),
		rounds: 20, ends: ends{"basket": report.Open}, phases: []int{20}, category: report.Unknown, subject: "basket",
	}, {
		name:   "a change of status stays in one lane",
		log:    repeat(8, `INFO: Pod "till": Phase="Pending", Reason="", readiness=false. Elapsed: 2.1s`) + repeat(7, `INFO: Pod "till": Phase="Running", Reason="", readiness=false. Elapsed: 9s`),
		rounds: 15, ends: ends{"Pod/till": report.Open}, phases: []int{8, 7},
	}, {
		name: "reconcile errors", log: strings.Repeat(reconcile("one")+reconcile("two"), 4) + strings.Repeat(reconcile("two"), 4),
		rounds: 8, ends: ends{"AWSMachine/one": report.Unseen, "AWSMachine/two": report.Open}, category: report.CloudCapacity, subject: "AWSMachine/two",
	}})
}
