package lenses

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// unruly is text that means something to Markdown, GitHub or Prow.
var unruly = []string{
	"/close", "ok\n/lgtm\r/hold\r\n/approve", "  /kind bug", "@team and (@org/team).", "fixes #12, org/repo#3, GH-4 and org/repo/issues/5",
	"https://github.com/org/repo/issues/1 www.example.com me@example.com", "``` `a` ````\n```\n/close", "~~~\n", "`", "</details><img src=x>",
	"<!-- test report -->", "<!\x00-- x --><!<!---->--", "[a](http://b) ![c](d) [e]: f", "# title", "- item", "1. item", "2) item", "> quote", "---", "===",
	"a | b @c|@d", "*a* __b__ ~~c~~", `back\slash\ \@a`, "&#64;team &amp;", ":tada: $x$", "\x1b[31mred\u202e", "\xff\xfe", "    code", "", "`@a` `",
}

// rendered is what a reader of some Markdown gets.
type rendered struct {
	elements []string
	// text is all that is shown, and prose the part outside code, where GitHub looks for mentions.
	text, prose string
}

func renderMarkdown(t *testing.T, source string) rendered {
	t.Helper()
	var page bytes.Buffer
	github := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	if err := github.Convert([]byte(source), &page); err != nil {
		t.Fatal(err)
	}
	var got rendered
	for node := range parseHTML(t, page.String()).Descendants() {
		switch {
		case node.Type == html.TextNode:
			got.text += node.Data
			if node.Parent.Data != "code" {
				got.prose += node.Data + " "
			}
		case !slices.Contains([]string{"html", "head", "body"}, node.Data):
			got.elements = append(got.elements, node.Data)
		}
	}
	return got
}

var (
	command = regexp.MustCompile(`(^|[\n\r])/`)
	notice  = regexp.MustCompile(`(?i)@\w|#\d|gh-\d|://`)
)

// wantInert checks that source commands and notifies nobody, and holds only the given elements.
func wantInert(t *testing.T, source string, elements ...string) rendered {
	t.Helper()
	if command.MatchString(source) || strings.Contains(source, "<!--") || strings.Contains(source, "\r") {
		t.Fatalf("Prow would act on %q", source)
	}
	got := renderMarkdown(t, source)
	if found := notice.FindString(got.prose); found != "" {
		t.Fatalf("GitHub would act on %q in %q", found, source)
	}
	for _, element := range got.elements {
		if !slices.Contains(elements, element) {
			t.Fatalf("%q renders a <%s>", source, element)
		}
	}
	return got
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
			if got := oneLine(wantInert(t, c.source, c.elements...).text); got != want {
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
			source := render(t, format, withText(text), Options{})
			wantInert(t, source, "h1", "h3", "p", "a", "strong", "em", "ul", "li", "pre", "code")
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
		"never started. (`networking`, high confidence)", "Same failure in 3 of the last 7 runs.",
		"(https://prow.example/view/gs/ci/logs/e2e-example/42#4:build-log.txt%3A700)", "wait time exceeded",
		"(https://storage.googleapis.com/ci/logs/e2e-example/42/artifacts/cp%20a/kubelet.log)", "cni plugin not initialized",
		"×40  no change", "v1:0123456789ab")
}

func TestIssueFollowsTheTemplateForItsHistory(t *testing.T) {
	r := stuckCluster()
	wantInOrder(t, render(t, "issue", r, Options{}),
		"Failing Test", "### Which jobs are failing?", "e2e-example", "### Which tests are failing?", "`Up`",
		"### Since when has it been failing?", "Last pass: [`38`](https://prow.example/view/gs/ci/logs/e2e-example/38)",
		"### Reason for failure", "cni plugin not initialized", "### Relevant SIG(s)")

	r.History.Verdict = report.Intermittent
	r.Failures[0].Tests, r.Failures[0].TestCount = []string{"creates a cluster"}, 3
	wantInOrder(t, render(t, "issue", r, Options{}), "Flaky Test", "### Which tests are flaking?", "- `creates a cluster`\n- and 2 more")

	r.History = nil
	wantInOrder(t, render(t, "issue", r, Options{}), "Since when", "earlier runs were not read")
}
