package rules

import "testing"

func mustLoad(t testing.TB, paths ...string) *Catalogue {
	t.Helper()
	catalogue, err := Load(paths...)
	if err != nil {
		t.Fatal(err)
	}
	return catalogue
}

func TestBuiltinExamples(t *testing.T) {
	catalogue := mustLoad(t)
	examples, failed := catalogue.Test()
	if examples == 0 {
		t.Fatal("no example ran")
	}
	for _, fault := range failed {
		t.Error(fault)
	}
	if _, err := byID(catalogue.Rules()); err != nil {
		t.Error(err)
	}
}

// A rule is of no use if an earlier one takes its examples, or calls them harmless.
func TestNoBuiltinRuleIsShadowed(t *testing.T) {
	catalogue := mustLoad(t)
	for _, rule := range catalogue.Rules() {
		for _, e := range rule.examples {
			if !e.mustMatch {
				continue
			}
			if got := catalogue.first(e.values, rule.Harmless); got != rule {
				t.Errorf("%s:%d: the example goes to %+v", rule.File, e.line, got)
			}
			if got := catalogue.first(e.values, !rule.Harmless); got != nil {
				t.Errorf("%s:%d: the example also matches %s", rule.File, e.line, got.ID)
			}
		}
	}
}
