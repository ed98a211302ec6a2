package describe

import (
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/gather"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Bystanders names the tests that something else stopped, which a runner counts as failed although no failure lists them.
func Bystanders(in *gather.Input, failures []report.Failure) (names []string) {
	tests := in.JUnit.Failed
	if len(tests) == 0 && in.Log != nil {
		tests = in.Log.Failed
	}
	for _, test := range tests {
		if test.Ending != fold.Bystander && test.Ending != fold.Interrupted || test.Name == "" || len(names) == maxTests {
			continue
		}
		name := redact.Quote(test.Name)
		// The log and JUnit do not always both give the labels that end a name.
		same := func(other string) bool {
			return other == name || strings.HasPrefix(other, name+" [") || strings.HasPrefix(name, other+" [")
		}
		if !slices.ContainsFunc(names, same) && !slices.ContainsFunc(failures, func(f report.Failure) bool { return slices.ContainsFunc(f.Tests, same) }) {
			names = append(names, name)
		}
	}
	return names
}
