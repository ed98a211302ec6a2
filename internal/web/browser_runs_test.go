package web

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/gorilla/mux"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/lenses"
)

// These tests open runs that the real analyzer has read. With -artifacts, go test keeps their screenshots.

const (
	crashLoop  = "../../testdata/runs/kops-cni-crash-loop"
	servedRun  = "/view/gs/example-ci-logs/logs/job/1"
	failedJSON = `{"timestamp":1790000600,"result":"FAILURE"}`
)

type files map[string]string

func (f files) fs() fs.FS {
	run := fstest.MapFS{}
	for name, text := range f {
		run[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return run
}

func crashLoopLog(t *testing.T) string {
	t.Helper()
	log, err := os.ReadFile(filepath.Join(crashLoop, analyzer.BuildLog))
	if err != nil {
		t.Fatal(err)
	}
	return string(log)
}

// openRun serves one run as `make demo` would, from a folder and standing in for Deck.
func openRun(browser context.Context, t *testing.T, run fs.FS) tab {
	t.Helper()
	bucket, router := t.TempDir(), mux.NewRouter()
	if err := os.CopyFS(filepath.Join(bucket, "logs/job/1"), run); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewUnstartedServer(router)
	site := &Site{Source: realSource(t, bucket, "http://"+server.Listener.Addr().String()), Log: slog.New(slog.DiscardHandler)}
	site.Linkable = func(run report.Run) report.Run {
		run.Location = ""
		return run
	}
	site.MountPages(router)
	server.Start()
	t.Cleanup(server.Close)
	return openURL(browser, t, server.URL+servedRun)
}

func evaluate[T any](t tab, expression string) T {
	t.Helper()
	value, err := chromedp.Run(t.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	return value
}

func all(selector string) string { return fmt.Sprintf("[...document.querySelectorAll(%q)]", selector) }

func (t tab) texts(selector string) []string {
	t.Helper()
	return evaluate[[]string](t, all(selector)+".filter((e) => e.checkVisibility()).map((e) => e.textContent)")
}

func (t tab) shoot(name string) {
	t.Helper()
	image, err := chromedp.Run(t.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(t.ArtifactDir(), name+".png"), image, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (t tab) untilOnScreen(selector string) {
	t.Helper()
	t.until("((e) => e?.checkVisibility() && e.getBoundingClientRect().top >= 0 && e.getBoundingClientRect().top < innerHeight)(" + element(selector) + ")")
}

// follow takes a link to a line of this page, and returns that line.
func (t tab) follow(link string) string {
	t.Helper()
	t.do(enter(link))
	t.until(link + `.getAttribute("href").endsWith("#" + ` + element(":target") + "?.id)")
	t.untilOnScreen(":target")
	return evaluate[string](t, element(":target")+".textContent")
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

func pasteLinks(browser context.Context, t *testing.T) {
	page := openRun(browser, t, files{analyzer.BuildLog: squeezed(crashLoopLog(t))}.fs())
	quotes, tips := page.texts(".why blockquote"), evaluate[[]string](page, all(".report > .loop a.bar")+".map((e) => e.dataset.tip)")
	if len(quotes) == 0 || len(tips) < 3 {
		t.Fatalf("%d quotes and %d bars", len(quotes), len(tips))
	}
	for i, quote := range quotes {
		if line := page.follow(fmt.Sprintf("%s[%d]", all(".why figcaption a"), i)); !strings.Contains(line, quote) || len(line) > 1000 {
			t.Errorf("the quote %q leads to %.200q", quote, line)
		}
	}
	var places []int
	for i, tip := range tips {
		_, message, _ := strings.Cut(tip, "\n")
		if line := page.follow(fmt.Sprintf("%s[%d]", all(".report > .loop a.bar"), i)); !strings.Contains(line, message[:min(len(message), 60)]) {
			t.Errorf("the bar %q leads to %.200q", tip, line)
		}
		places = append(places, evaluate[int](page, all(".log [id]")+".indexOf("+element(":target")+")"))
	}
	page.shoot("paste")
	// Every round prints the same words, so only their order shows that each bar has its own.
	starts := evaluate[[]float64](page, all(".report > .loop a.bar > rect")+`.map((e) => parseFloat(e.getAttribute("x")))`)
	for a := range starts {
		for b := range starts {
			if starts[a] < starts[b] && places[a] >= places[b] {
				t.Errorf("%q starts before %q, but leads to a later line", tips[a], tips[b])
			}
		}
	}
	page.load(chromedp.Reload())
	page.untilOnScreen(":target")
}

func failedSpecs(browser context.Context, t *testing.T) {
	const specs = `<testsuites><testsuite name="capi-e2e">
<testcase name="[It] creates a cluster" status="failed"><failure type="failed">[FAILED] VpcLimitExceeded: The maximum number of VPCs has been reached.</failure></testcase>
<testcase name="[It] upgrades a cluster" status="failed"><failure type="failed">[FAILED] VpcLimitExceeded: The maximum number of VPCs has been reached.</failure></testcase>
<testcase name="[It] scales a pool" status="failed"><failure type="failed">[FAILED] Failed to pull image "example.com/pool:v1": manifest unknown</failure></testcase>
<testcase name="[It] moves a cluster" status="interrupted"><error type="interrupted">[INTERRUPTED] Interrupted by Other Ginkgo Process</error></testcase>
<testcase name="[It] passes" status="passed"/>
</testsuite></testsuites>`
	page := openRun(browser, t, files{"finished.json": failedJSON, "artifacts/junit.xml": specs}.fs())
	page.shoot("specs")
	if names, heading := page.texts(".tests li"), page.texts(".tests h2"); len(names) != 4 || !strings.Contains(heading[0], "4 failed") {
		t.Errorf("under %q stand %q", heading, names)
	}
	rows := squeezed(strings.Join(page.texts(".tests .row"), "|"))
	for spec, cause := range map[string]string{"creates": "VPCs", "upgrades": "VPCs", "scales": "manifest unknown", "moves": "something else failed"} {
		if !regexp.MustCompile(spec + `[^|]*` + cause).MatchString(rows) {
			t.Errorf("%q is not beside %q in %q", spec, cause, rows)
		}
	}
}

func otherLogNames(browser context.Context, t *testing.T) {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	if _, err := zipper.Write([]byte(crashLoopLog(t))); err != nil || zipper.Close() != nil {
		t.Fatal("the log was not compressed")
	}
	for name, log := range map[string]string{"test-build-log.txt": crashLoopLog(t), "build-log.txt.gz": zipped.String()} {
		page := openRun(browser, t, files{"finished.json": failedJSON, name: log}.fs())
		page.until(element("#log h2") + `.textContent.startsWith("` + name + `") && ` + element(".folded"))
		if line, quote := page.follow(element(".why figcaption a")), page.texts(".why blockquote")[0]; !strings.Contains(line, quote) {
			t.Errorf("%s: the quote %q leads to %q", name, quote, line)
		}
		page.shoot(name)
	}
	passed := openRun(browser, t, files{"finished.json": `{"result":"SUCCESS"}`, "test-build-log.txt": "all is well\n"}.fs())
	passed.until(element("#L1") + `?.textContent === "all is well"`)
}

func farQuotes(browser context.Context, t *testing.T) {
	const cause = "VpcLimitExceeded: The maximum number of VPCs has been reached"
	log := "starting\nError: creating " + strings.Repeat("subnet-é, ", 600) + "failed: " + cause + "\n"
	page := openRun(browser, t, files{"finished.json": failedJSON, analyzer.BuildLog: log}.fs())
	page.follow(element(".why figcaption a"))
	page.untilOnScreen(":target mark")
	page.until(element(":target mark") + `.textContent.includes("` + cause + `")`)
	page.shoot("log")

	// Ginkgo writes a whole failure on one line of XML.
	spec := `<testsuite name="e2e">` + "\n" + `<testcase name="[It] creates" status="failed"><system-err>` + strings.Repeat("  STEP: Waiting&#xA;", 400) +
		`</system-err><failure type="failed">[FAILED] creating &#34;vpc&#34;: ` + cause + "</failure></testcase>\n</testsuite>"
	page = openRun(browser, t, files{"finished.json": failedJSON, "artifacts/junit.xml": spec}.fs())
	page.load(enter(element(".why figcaption a")))
	page.untilOnScreen(":target mark:last-of-type")
	page.until(element(":target mark:last-of-type") + `.textContent.includes("&#34;vpc&#34;: ` + cause + `")`)
	page.shoot("xml")
}

func finalWords(browser context.Context, t *testing.T) {
	stamp := func(age time.Duration) string {
		return fmt.Sprintf(`{"timestamp":%d,"result":"FAILURE"}`, time.Now().Add(-age).Unix())
	}
	const week = 7 * 24 * time.Hour
	promise := regexp.MustCompile(`still be uploading|in progress|no log yet`)
	for name, c := range map[string]struct {
		run   files
		want  string
		final bool
	}{
		"no-log":     {files{"started.json": stamp(week + time.Hour), "finished.json": stamp(week)}, "This run has no log.", true},
		"lost-pod":   {files{"started.json": stamp(week)}, "The run never finished", true},
		"just-ended": {files{"started.json": stamp(time.Hour), "finished.json": stamp(0)}, "still be uploading", false},
		"running":    {files{"started.json": stamp(time.Hour)}, "in progress", false},
	} {
		page := openRun(browser, t, c.run.fs())
		page.shoot(name)
		text := evaluate[string](page, "document.title + document.body.innerText + "+element(".markdown")+".value")
		page.load(chromedp.Click(chromedp.CSS(".brand")))
		if text += evaluate[string](page, "document.body.innerText"); !strings.Contains(text, c.want) || promise.MatchString(text) == c.final {
			t.Errorf("%s: the pages say:\n%s", name, text)
		}
	}
}

func sinceMatches(browser context.Context, t *testing.T) {
	var log strings.Builder
	for minute := range 8 {
		state := "is pending"
		if minute >= 3 {
			state = "is not ready (agent)"
		}
		fmt.Fprintf(&log, "VALIDATION ERRORS\nKIND\tNAME\tMESSAGE\nPod\tkube-system/agent-x7k2p\tsystem-node-critical pod \"agent-x7k2p\" %s\n\nValidation Failed\n"+
			"W0302 10:0%d:00.000000    1 validate_cluster.go:230] (will retry): cluster not yet healthy\n", state, minute)
	}
	log.WriteString("Error: validation failed: wait time exceeded during validation\n")
	page := openRun(browser, t, files{"finished.json": failedJSON, analyzer.BuildLog: log.String()}.fs())
	page.until(element(".findings .quiet") + `?.textContent === "not ready (agent) since 10:03:00"`)
	page.do(chromedp.Evaluate[chromedp.Void](all(".lane.cause a.bar") + ".at(-1).focus()"))
	page.until(element(".tip:not([hidden])") + `?.textContent.startsWith("From 10:03:00: not ready (agent)")`)
	page.shoot("since")
}

func savedPage(browser context.Context, t *testing.T) {
	made, err := (&analyzer.Analyzer{}).Analyze(t.Context(), os.DirFS(crashLoop))
	if err != nil {
		t.Fatal(err)
	}
	page := openTab(browser, t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if err := lenses.HTML(w, made, lenses.Options{}); err != nil {
			t.Error(err)
		}
	}), "/")
	page.shoot("saved")
	if title := evaluate[string](page, "document.title"); !strings.HasPrefix(title, made.Summary) {
		t.Errorf("the title is %q", title)
	}
	page.until(all("[href]:not(link)") + ".length === 0")
}

func demoCopy(browser context.Context, t *testing.T) {
	page := openRun(browser, t, os.DirFS(crashLoop))
	page.do(chromedp.Evaluate[chromedp.Void](`void (navigator.clipboard.writeText = async (text) => { window.copied = text })`), enter(element(".copy")))
	page.until("window.copied")
	copied, origin := evaluate[string](page, "window.copied"), evaluate[string](page, "location.origin")
	if !strings.HasPrefix(copied, "### "+lenses.MarkdownText(page.texts("h1")[0])+"\n") {
		t.Errorf("the copy has no title:\n%s", copied)
	}
	links := regexp.MustCompile(`\]\((http[^)]+)\)`).FindAllStringSubmatch(copied, -1)
	if !strings.Contains(copied, "file=artifacts") {
		t.Errorf("the copy links to no artifact:\n%s", copied)
	}
	for _, link := range links {
		if !strings.HasPrefix(link[1], origin+"/") {
			t.Fatalf("%s leaves the demo", link[1])
		}
		openURL(browser, t, link[1]).until(element("#log .log") + " && (!location.hash || " + element(":target") + ")")
	}
	openURL(browser, t, origin+servedRun+"#1:build-log.txt%3A150").untilOnScreen("#L150:target")
}
