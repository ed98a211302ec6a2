package format_test

import (
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
)

func TestOnlyTheHeaderOfAPassedOrSkippedSpecFoldsItsBlock(t *testing.T) {
	const rule = "------------------------------"
	for header, want := range map[string]string{
		"• [8.750 seconds]":                                     "passed in 8.750s: Till opens",
		"• [SLOW TEST:8.750 seconds]":                           "passed in 8.750s: Till opens",
		"• [SLOW TEST] [8.750 seconds]":                         "passed in 8.750s: Till opens",
		"[BeforeSuite] PASSED [8.750 seconds]":                  "passed in 8.750s: [BeforeSuite]",
		"S [SKIPPED] [0.001 seconds]":                           "skipped in 0.001s: Till opens",
		"S [SKIPPING] in Spec Setup (BeforeEach) [0.1 seconds]": "skipped in 0.1s: Till opens",
		"• [FAILED] [8.750 seconds]":                            "",
		"• Failure [8.750 seconds]":                             "",
		"↺ [FLAKEY TEST - TOOK 2 ATTEMPTS TO PASS] [1 seconds]": "",
		"[BeforeSuite] [FAILED] PASSED [8.750 seconds]":         "",
		"• [some seconds]":                                      "",
		"• 8.750 seconds]":                                      "",
	} {
		got := ""
		if fold := runtest.Fold(t, runtest.Lines(rule, header, "Till opens", "/src/till_test.go:12", rule)).Lines[1].Fold; fold != nil {
			got = fold.Summary
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", header, got, want)
		}
	}
}
