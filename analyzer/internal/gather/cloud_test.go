package gather_test

import (
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
	"github.com/leadline-ci/leadline/analyzer/report"
)

func TestAControlPlaneThatWasNeverLaunched(t *testing.T) {
	const silence = `W0101 10:00:00.000000    7 validate_cluster.go:184] (will retry): unexpected error during validation: ` +
		`error listing nodes: Get "https://192.0.2.1/api/v1/nodes": dial tcp 192.0.2.1:443: i/o timeout` + "\n"
	for role, launched := range map[string]bool{"node": false, "control-plane": true} {
		got := runtest.Analyze(t, runtest.Files{
			"build-log.txt":               strings.Repeat(silence, 5) + runtest.ValidationGivesUp,
			"artifacts/toolbox-dump.yaml": "instances:\n- name: i-0a\n  roles:\n  - " + role + "\n",
		})
		if got.Category != report.APIServer || strings.Contains(got.Summary, "launched no control-plane machine") == launched {
			t.Errorf("with a %s instance: %s: %s", role, got.Category, got.Summary)
		}
	}
}

func TestCloudsOwnRecordNamesARefusal(t *testing.T) {
	trail := func(cluster, clock, outcome string) string {
		return `- CloudTrailEvent: '{"eventTime":"2026-02-03T` + clock + `Z","eventName":"RunInstances",` + outcome + `"requestParameters":{"tag":"` + cluster + `"}}'` + "\n"
	}
	const refused, cloudTrail = `"errorCode":"Client.WidgetLimitExceeded","errorMessage":"No more.",`, "artifacts/cloudtrail-events.yaml"
	activity := runtest.Lines("{", `  "eventTimestamp": "2026-02-03T10:10:00Z",`, `  "resourceGroupName": "ours-a1-c",`,
		`  "operationName": {`, `    "value": "Microsoft.Compute/virtualMachines/write"`, "  },", `  "properties": {`,
		`    "statusMessage": "{\"error\":{\"code\":\"WidgetLimitExceeded\",\"message\":\"No more.\"}}"`, "  }", "}")
	operator := runtest.Repeat(20, func(i int) string {
		return runtest.Klog('E', 60*i, `"Encountered error impacting Ready condition" err="ERROR CODE: WidgetLimitExceeded -------- None left" name="ours-a1-c-vnet" namespace="ours-a1"`)
	})
	for _, c := range []struct {
		name, artifact, text string
		found                bool
	}{
		{"CloudTrail", cloudTrail, trail("ours-a1-c", "10:10:00", refused), true},
		{"another cluster's call", cloudTrail, trail("other-b2-c", "10:10:00", refused), false},
		{"a call that later went through", cloudTrail, trail("ours-a1-c", "10:11:00", "") + trail("ours-a1-c", "10:10:00", refused), false},
		{"a call after the wait", cloudTrail, trail("ours-a1-c", "10:30:00", refused), false},
		{"the activity log", "artifacts/clusters/ours-a1-c/azure-activity-logs/ours-a1-c.log", activity, true},
		{"Azure Service Operator", "artifacts/clusters/bootstrap/logs/capz-system/azureserviceoperator-controller-manager/aso-x7k2p/manager.log", operator, true},
	} {
		got := runtest.Cause(t, runtest.Analyze(t, runtest.FailedRun(stalledSpec("ours-a1")).With(c.artifact, c.text)))
		if (got.Category == report.CloudCapacity) != c.found || (got.Evidence[0].Artifact == c.artifact) != c.found {
			t.Errorf("%s: got %s: %s", c.name, got.Category, got.Summary)
		}
	}
}
