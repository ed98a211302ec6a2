package describe

import (
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/gather"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Bystanders names the tests that something else stopped, which a runner counts as failed although no failure lists them.
// A suite's set-up fails under one name in each parallel process, so a name may come again.
func Bystanders(in *gather.Input, failures []report.Failure) (names []string) {
	tests := in.JUnit.Failed
	if len(tests) == 0 && in.Log != nil {
		tests = slices.DeleteFunc(slices.Clone(in.Log.Failed), func(t *fold.Test) bool { return t.Summarised })
	}
	var listed []string
	for _, f := range failures {
		listed = append(listed, f.Tests...)
	}
	// claim spends one of the listed names on a test.
	claim := func(test *fold.Test) bool {
		name := redact.Quote(test.Name)
		at := slices.IndexFunc(listed, func(other string) bool { return gather.SameTest(name, other) })
		if at >= 0 {
			listed = slices.Delete(listed, at, at+1)
		}
		return at >= 0
	}
	var stopped []*fold.Test
	for _, test := range tests {
		if test.Ending == fold.Bystander || test.Ending == fold.Interrupted {
			stopped = append(stopped, test)
		} else {
			claim(test)
		}
	}
	for _, test := range stopped {
		if test.Name != "" && len(names) < maxTests && !claim(test) {
			names = append(names, redact.Quote(test.Name))
		}
	}
	return names
}
