package lenses

import (
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/testenv/githubtest"
)

// unruly is text that means something to Markdown, GitHub or Prow.
var unruly = []string{
	"/close", "ok\n/lgtm\r/hold\r\n/approve", "  /kind bug", "@team and (@org/team).", "fixes #12, org/repo#3, GH-4 and org/repo/issues/5",
	"https://github.com/org/repo/issues/1 www.example.com me@example.com", "``` `a` ````\n```\n/close", "~~~\n", "`", "</details><img src=x>",
	"<!-- test report -->", "<!\x00-- x --><!<!---->--", "[a](http://b) ![c](d) [e]: f", "# title", "- item", "1. item", "2) item", "> quote", "---", "===",
	"a | b @c|@d", "*a* __b__ ~~c~~", `back\slash\ \@a`, "&#64;team &amp;", ":tada: $x$", "\x1b[31mred\u202e", "\xff\xfe", "    code", "", "`@a` `",
}

func FuzzMarkdownEscaping(f *testing.F) {
	for _, text := range unruly {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := oneLine(withoutComments(printable(text)))
		for _, c := range []struct {
			source   string
			elements []string
		}{
			{MarkdownText(text), []string{"p", "code"}},
			{MarkdownCode(text), []string{"p", "code"}},
			{MarkdownBlock(text), []string{"pre", "code"}},
			{"| |\n|-|\n| " + MarkdownText(text) + " |", []string{"table", "thead", "tbody", "tr", "th", "td", "code"}},
		} {
			if got := oneLine(githubtest.WantInert(t, c.source, c.elements...).Text); got != want {
				t.Fatalf("%q renders as %q, want %q", c.source, got, want)
			}
		}
	})
}

func FuzzMarkdownReport(f *testing.F) {
	for _, text := range unruly {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []string{"markdown", "issue"} {
			source := strings.TrimSuffix(render(t, format, withText(text), Options{}), "\n/kind failing-test\n")
			githubtest.WantInert(t, source, "h1", "h3", "p", "a", "strong", "em", "ul", "li", "pre", "code")
		}
	})
}

func TestMarkdownLinkTakesOnlyWebAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"https://example.com/a (b)": "[x](https://example.com/a%20%28b%29)",
		"javascript:alert(1)":       "x",
		"https://a.example/\n/hold": "x",
		"":                          "x",
	} {
		if got := MarkdownLink("x", address); got != want {
			t.Errorf("MarkdownLink(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestMarkdownLinksEachQuote(t *testing.T) {
	lens := 4
	wantInOrder(t, render(t, "markdown", stuckCluster(), Options{BuildLogLens: &lens}),
		"### The cluster never came up", "`networking`, high confidence", "Same failure in 3 of the last 7 runs.",
		"(https://prow.example/view/gs/ci/logs/e2e-example/42#4:build-log.txt%3A700)", "wait time exceeded",
		"(https://storage.googleapis.com/ci/logs/e2e-example/42/artifacts/cp%20a/kubelet.log)", "cni plugin not initialized",
		"×40  no change", "v1:0123456789ab")
}

func TestIssueFollowsTheTemplateForItsHistory(t *testing.T) {
	r := stuckCluster()
	r.Run.Dashboards, r.Run.Tab = []string{"sig-a", "sig-b"}, "an example"
	wantInOrder(t, render(t, "issue", r, Options{}),
		"# [Failing Test] "+r.Summary+"\n", "### Which jobs are failing?", "e2e-example", "### Which tests are failing?", "`Up`",
		"### Since when has it been failing?", "Last pass: [`38`](https://prow.example/view/gs/ci/logs/e2e-example/38)",
		"### Testgrid link\n\n[`sig-a#an example`](https://testgrid.k8s.io/sig-a#an%20example)",
		"### Reason for failure", "cni plugin not initialized", "v1:0123456789ab", "### Relevant SIG(s)", "### Label(s) to be applied\n\n/kind failing-test\n")

	r.History.Verdict = report.Intermittent
	r.Failures[0].Tests, r.Failures[0].TestCount = []string{"creates a cluster"}, 3
	wantInOrder(t, render(t, "issue", r, Options{}), "Flaky Test", "### Which tests are flaking?", "- `creates a cluster`\n- and 2 more", "\n/kind flake\n")

	r.History = nil
	wantInOrder(t, render(t, "issue", r, Options{}), "Since when", "earlier runs were not read")
}
