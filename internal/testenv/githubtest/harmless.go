package githubtest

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
)

var (
	command = regexp.MustCompile(`(^|[\n\r])/`)
	notice  = regexp.MustCompile(`(?i)@\w|#\d|gh-\d|://`)
)

// Rendered is what a reader of some Markdown gets.
type Rendered struct {
	Elements []string
	// Text is all that is shown, and prose the part outside code, where GitHub looks for mentions.
	Text, prose string
}

func render(t testing.TB, source string) Rendered {
	t.Helper()
	var page bytes.Buffer
	github := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	if err := github.Convert([]byte(source), &page); err != nil {
		t.Fatal(err)
	}
	document, err := html.Parse(&page)
	if err != nil {
		t.Fatal(err)
	}
	var got Rendered
	for node := range document.Descendants() {
		switch {
		case node.Type == html.TextNode:
			got.Text += node.Data
			if node.Parent.Data != "code" {
				got.prose += node.Data + " "
			}
		case !slices.Contains([]string{"html", "head", "body"}, node.Data):
			got.Elements = append(got.Elements, node.Data)
		}
	}
	return got
}

// WantInert checks that Markdown commands and notifies nobody, and holds only the given elements.
func WantInert(t testing.TB, source string, elements ...string) Rendered {
	t.Helper()
	if command.MatchString(source) || strings.Contains(source, "<!--") || strings.Contains(source, "\r") {
		t.Fatalf("Prow would act on %q", source)
	}
	got := render(t, source)
	if found := notice.FindString(got.prose); found != "" {
		t.Fatalf("GitHub would act on %q in %q", found, source)
	}
	for _, element := range got.Elements {
		if !slices.Contains(elements, element) {
			t.Fatalf("%q renders a <%s>", source, element)
		}
	}
	return got
}

// WantHarmless checks that a whole comment is inert, and that no quote has closed or swallowed its tags.
func WantHarmless(t testing.TB, comment string) {
	t.Helper()
	body, marked := strings.CutPrefix(comment, "<!-- leadline -->\n")
	if !marked {
		t.Fatalf("the marker is missing from %q", comment)
	}
	// A stray closing tag renders as nothing, so each real one is swapped for an element that can be counted.
	opened := strings.Count(body, "\n<details>")
	body = strings.NewReplacer("\n</details>", "\n</details><hr>", "</details>", "<br>").Replace(body)
	got := WantInert(t, body, "h3", "p", "a", "strong", "em", "ul", "li", "pre", "code", "details", "summary", "hr")
	for _, element := range []string{"details", "hr"} {
		if n := len(slices.DeleteFunc(slices.Clone(got.Elements), func(e string) bool { return e != element })); n != opened {
			t.Fatalf("%d sections were opened, but %d <%s> render, in %q", opened, n, element, comment)
		}
	}
}
