package rules

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const mirrorRule = `- id: mirror
  title: The mirror
    is down
  literal: mirror.test
  match:
    step: ^Up$
  examples:
    match: [{step: Up, message: mirror.test is down}]
    miss: [mirror.test is down]
`

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func loadText(t *testing.T, text string) *Catalogue {
	t.Helper()
	return mustLoad(t, write(t, t.TempDir(), "rules.yaml", text))
}

func idOf(rule *Rule) string {
	if rule == nil {
		return ""
	}
	return rule.ID
}

func TestRefine(t *testing.T) {
	catalogue := loadText(t, mirrorRule)
	for _, c := range []struct {
		failure Fields
		want    string
	}{
		{Fields{Step: "Up", Message: "no mirror.test"}, "mirror"},
		{Fields{Step: "Up", Reason: "mirror.test"}, "mirror"},
		{Fields{Step: "Up", Message: "mirror.test: VcpuLimitExceeded"}, "mirror"},
		{Fields{Step: "Down", Message: "mirror.test: VcpuLimitExceeded"}, "aws-vcpu-limit"},
		{Fields{Step: "Up", Test: "reaches mirror.test"}, ""},
		{Fields{Message: "go: downloading github.com/pkg/errors v0.9.1"}, ""},
	} {
		if got := idOf(catalogue.Refine(c.failure)); got != c.want {
			t.Errorf("%+v: got rule %q, want %q", c.failure, got, c.want)
		}
	}
}

func TestOwnRuleReplacesBuiltin(t *testing.T) {
	const line = "go: downloading github.com/pkg/errors v0.9.1"
	id := idOf(mustLoad(t).Harmless(line))
	if id == "" {
		t.Fatal("the line is not harmless to begin with")
	}
	if rule := loadText(t, strings.Replace(mirrorRule, "id: mirror", "id: "+id, 1)).Harmless(line); rule != nil {
		t.Errorf("%s still applies", rule.ID)
	}
}

func TestNilCatalogueHasNoRules(t *testing.T) {
	var none *Catalogue
	examples, _ := none.Test()
	if none.Refine(Fields{Message: "VcpuLimitExceeded"}) != nil || none.Harmless("x") != nil || examples != 0 || none.Digest() == mustLoad(t).Digest() {
		t.Error("a nil catalogue acts as if it had rules")
	}
}

func TestDigestFollowsMeaning(t *testing.T) {
	want := loadText(t, mirrorRule).Digest()
	for text, same := range map[string]bool{
		"\ufeff" + strings.ReplaceAll(mirrorRule, "\n", "\r\n"): true,
		"# ours\n---\n" + mirrorRule + "---\n":                  true,
		strings.Replace(mirrorRule, "^Up$", "Up", 1):            false,
		strings.Replace(mirrorRule, "The mirror", "It", 1):      false,
		"# nothing yet\n": false,
	} {
		if got := loadText(t, text).Digest(); (got == want) != same {
			t.Errorf("%q: digest %s beside %s", text, got, want)
		}
	}
}

func TestFolder(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "b/deep.yml", strings.Replace(mirrorRule, "id: mirror", "id: second", 1))
	first := write(t, dir, "a.yaml", mirrorRule)
	write(t, dir, "..data/a.yaml", mirrorRule)
	write(t, dir, "README.md", "not YAML: [")
	rules := mustLoad(t, dir, first).Rules()
	if rules[0].Title != "The mirror is down" || rules[1].ID != "second" || !rules[2].Builtin {
		t.Errorf("got %+v, %+v, %+v", rules[0], rules[1], rules[2])
	}
	if _, err := Load(t.TempDir()); err == nil {
		t.Error("a folder without rules was accepted")
	}
	if _, err := Load(filepath.Join(dir, "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing path gives %v", err)
	}
}

func TestBadRuleNamesItsLine(t *testing.T) {
	changed := func(from, to string) string { return strings.Replace(mirrorRule, from, to, 1) }
	for _, c := range []struct {
		text string
		line int
		says string
	}{
		{changed("literal", "litteral"), 4, `"litteral" is not a key`},
		{changed("  literal: mirror.test\n", ""), 1, "has no literal"},
		{changed("literal: mirror.test", "literal: [mirror, a]"), 4, "at least 4"},
		{changed("^Up$", "(Up"), 6, "missing closing )"},
		{changed("step: ^", "phase: ^"), 6, "use category, step"},
		{changed("[mirror.test is down]", "[error: down]"), 9, "quote one that holds a colon"},
		{changed("    miss: [mirror.test is down]\n", ""), 1, "examples.miss"},
		{changed("  title: The mirror\n    is down\n", ""), 1, "does nothing"},
		{changed("id: mirror", "id: two words"), 1, "an id is made of"},
		{changed("    step", "\tstep"), 6, "invalid YAML"},
		{mirrorRule + "  issue: javascript:alert(1)\n", 10, "http or https"},
		{mirrorRule + "  category: none\n", 10, "is not one of"},
		{mirrorRule + "  title: again\n", 10, "given twice"},
		{mirrorRule + "  advice: \"\\e[31m\"\n", 10, "control character"},
		{mirrorRule + "  harmless: true\n", 1, "only on message"},
		{mirrorRule + mirrorRule, 10, "already used at"},
		{"- &a {id: a, examples: *a}", 1, "must be a mapping"},
		{"rules: []", 1, "must be a list"},
		{strings.Repeat("#", MaxFileBytes+1), 0, "at most 1 MiB"},
	} {
		path := write(t, t.TempDir(), "bad.yaml", c.text)
		_, err := Load(path)
		if fault, ok := errors.AsType[*Error](err); !ok || fault.File != path || fault.Line != c.line || !strings.Contains(fault.Message, c.says) {
			t.Errorf("got %v, want %q at line %d", err, c.says, c.line)
		}
	}
}

func TestWrongExamplesAreReported(t *testing.T) {
	text := strings.NewReplacer("{step: Up,", "{step: Down,", "[mirror.test is down]", "[{step: Up, reason: mirror.test}]").Replace(mirrorRule)
	_, failed := loadText(t, text).Test()
	if len(failed) != 2 || !strings.Contains(failed[0].Error(), ":8: rule mirror must match, but its step pattern") ||
		!strings.Contains(failed[1].Error(), ":9: rule mirror must not match") {
		t.Errorf("got %v", failed)
	}
}

func TestManualsExampleWorks(t *testing.T) {
	page, err := os.ReadFile("../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	_, text, _ := strings.Cut(string(page), "```yaml")
	text, _, _ = strings.Cut(text, "```")
	catalogue := loadText(t, text)
	if _, failed := catalogue.Test(); len(failed) > 0 || catalogue.Rules()[0].Builtin {
		t.Errorf("the example has no rule, or fails: %v", failed)
	}
}

func TestPrefilterAgreesWithPlainSearch(t *testing.T) {
	text := func(shortest, longest int) *rapid.Generator[string] {
		return rapid.StringOfN(rapid.RuneFrom([]rune("abé")), shortest, longest, -1)
	}
	rapid.Check(t, func(t *rapid.T) {
		values := fieldValues{messageField: text(0, 40).Draw(t, "message")}
		var rules []*Rule
		var want []int
		for i, literals := range rapid.SliceOfN(rapid.SliceOfN(text(4, 6), 1, 3), 1, 20).Draw(t, "literals") {
			if rules = append(rules, &Rule{literals: literals}); rules[i].hasLiteral(values) {
				want = append(want, i)
			}
		}
		if got := newCatalogue(rules, "").candidates(values); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(mirrorRule)
	f.Add("- {id: a, harmless: true, title: &t noise, literal: [*t], examples: {match: [noise], miss: [x]}}")
	f.Add(mirrorRule + "  issue: https://example.test/1\n  category: build\n---\n- ")
	f.Fuzz(func(t *testing.T, text string) {
		rules, err := parse("f", []byte(text))
		if _, located := errors.AsType[*Error](err); err != nil && !located {
			t.Fatalf("%v names no file", err)
		}
		for _, rule := range rules {
			alone := newCatalogue([]*Rule{rule}, "")
			for _, e := range rule.examples {
				matched := alone.first(e.values, rule.Harmless) != nil
				if passed := rule.try(e) == ""; passed != (matched == e.mustMatch) {
					t.Errorf("testing and matching disagree on %s", e.values)
				}
			}
		}
	})
}
