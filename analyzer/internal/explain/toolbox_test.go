package explain_test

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
