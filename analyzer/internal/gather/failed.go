package gather

import (
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
)

// failedTests merges the log's failed tests with JUnit's. The log's come first, since its lines are the ones that Spyglass shows.
// A test that failed only because something else did is a symptom when nothing better is.
func failedTests(log *fold.Log, junit JUnit) []*fold.Test {
	var tests, bystanders []*fold.Test
	parents := map[string]bool{}
	// unmatched are the log's tests that JUnit has yet to repeat.
	var unmatched []*fold.Test
	for i, test := range slices.Concat(log.Failed, junit.Failed) {
		twin := slices.IndexFunc(unmatched, func(other *fold.Test) bool { return SameTest(test.Name, other.Name) })
		repeated := slices.ContainsFunc(tests, func(other *fold.Test) bool {
			return other.Name == test.Name && (other.Message.Text == test.Message.Text || test.Runner != fold.GoTest || test.Ending == fold.OutOfTime)
		})
		switch {
		case test.Ending == fold.Bystander || test.Summarised:
			bystanders = append(bystanders, test)
		case test.Name == "":
			tests = append(tests, test)
		case i >= len(log.Failed) && twin >= 0:
			unmatched = slices.Delete(unmatched, twin, twin+1)
		case repeated, slices.ContainsFunc(junit.Flaky, func(name string) bool { return SameTest(test.Name, name) }):
		case i < len(log.Failed):
			tests, unmatched = append(tests, test), append(unmatched, test)
		default:
			tests = append(tests, test)
		}
		for name := test.Name; test.Runner == fold.GoTest && strings.Contains(name, "/"); {
			name = name[:strings.LastIndexByte(name, '/')]
			parents[name] = true
		}
	}
	if step := firstFailed(log); len(tests) == 0 && (step == nil || step.Kind == fold.Suite || len(bystanders) > 0 && bystanders[0].Summarised) {
		return bystanders[:min(len(bystanders), 1)]
	}
	// Prow's page shows a message once by itself, and then with its place.
	placed := slices.DeleteFunc(slices.Clone(tests), func(t *fold.Test) bool { return t.Node == "" })
	return slices.DeleteFunc(tests, func(t *fold.Test) bool {
		return parents[t.Name] || t.Name+t.Node == "" && slices.ContainsFunc(placed, func(other *fold.Test) bool { return other.Message.Text == t.Message.Text })
	})
}

// SameTest allows for the labels that end a name, which the log and JUnit do not always both give.
func SameTest(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	rest, found := strings.CutPrefix(a, b)
	return found && (rest == "" || strings.HasPrefix(rest, " ["))
}
