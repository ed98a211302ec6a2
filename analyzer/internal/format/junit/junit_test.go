package junit

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	gojunit "github.com/joshdk/go-junit"
	"golang.org/x/text/encoding/unicode"

	"github.com/leadline-ci/leadline/analyzer/internal/artifact"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

func read(t testing.TB, text string) *File {
	t.Helper()
	file, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// readWatching fails if go-junit refuses a batch, and lets watch see or change each result.
func readWatching(t testing.TB, text string, watch func(batch []byte, suites []gojunit.Suite)) *File {
	t.Helper()
	file, err := readWith(strings.NewReader(text), func(batch []byte) ([]gojunit.Suite, error) {
		suites, err := gojunit.Ingest(batch)
		if err != nil {
			t.Fatalf("go-junit refuses %.500q: %v", batch, err)
		}
		watch(batch, suites)
		return suites, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func suite(cases string) string { return `<testsuite name="s">` + cases + `</testsuite>` }

const (
	passing = `<testcase name="a"/>`
	failing = `<testcase name="a"><failure>no</failure></testcase>`
)

const ginkgo = `<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
 <testsuite name="e2e">
  <properties><property name="SpecialSuiteFailureReason" value="Suite Timeout Elapsed"></property></properties>
  <testcase name="[It] works" classname="e2e" status="passed"><system-err>quiet</system-err></testcase>
  <testcase name="[It] scales &#34;up&#34;" classname="e2e"
      status="timedout">
   <system-err>STEP: one&#xA;&#xA;&#xA;` + "\uFFFD" + `[1mSTEP: two&#xA;</system-err>
   <failure message="late&#xA;café" type="timedout">
a &lt; b <!-- a
comment --><![CDATA[<nil> &amp;
PASSWORD=hunter2]]></failure>
   <system-out>out</system-out>
  </testcase>
 </testsuite>
</testsuites>
`

func TestTextKeepsItsLinesInEverySavedForm(t *testing.T) {
	want := &File{
		Tests: report.Tests{Passed: 1, Failed: 1},
		Failed: []Case{{
			Suite: "e2e", Class: "e2e", Name: `[It] scales "up"`, Status: TimedOut, Line: 6,
			Message: []Line{{9, "late"}, {9, "café"}},
			Body:    []Line{{10, "a < b "}, {11, "<nil> &amp;"}, {12, "PASSWORD=" + redact.Mask}},
			Output:  []Line{{13, "out"}, {8, "STEP: one"}, {8, ""}, {8, "STEP: two"}},
		}},
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(ginkgo)
	if err != nil {
		t.Fatal(err)
	}
	for form, text := range map[string]string{
		"clean": ginkgo, "BOM": "\ufeff" + ginkgo, "UTF-16": utf16,
		"CRLF":               strings.ReplaceAll(ginkgo, "\n", "\r\n"),
		"Latin-1":            strings.NewReplacer("UTF-8", "ISO-8859-1", "é", "\xe9", "\uFFFD", "&#xFFFD;").Replace(ginkgo),
		"wrongly declared":   strings.Replace(ginkgo, "UTF-8", "UTF-16", 1),
		"across the buffers": strings.Replace(ginkgo, "quiet", strings.Repeat("q", windowBytes-520), 1),
	} {
		if diff := cmp.Diff(want, read(t, text)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", form, diff)
		}
		if !Sniff([]byte(text[:200])) {
			t.Errorf("%s is not taken for JUnit", form)
		}
	}
}

var results = map[string]struct {
	text     string
	tests    report.Tests
	statuses []Status
}{
	"no cases":             {text: "<testsuites/>"},
	"nested suites":        {suite(passing + `<testsuite name="inner">` + failing + `</testsuite>`), report.Tests{Passed: 1, Failed: 1}, []Status{Failed}},
	"two roots":            {suite(passing) + suite(passing), report.Tests{Passed: 2}, nil},
	"namespace":            {`<j:testsuite><j:testcase name='a'><j:error/></j:testcase></j:testsuite>`, report.Tests{Failed: 1}, []Status{Error}},
	"failed, then skipped": {suite(`<testcase><failure/><error/><skipped/></testcase>`), report.Tests{Failed: 1}, []Status{Failed}},
	"status alone":         {suite(`<testcase status="failed"/><testcase status="pending"/><testcase status="run"/>`), report.Tests{Passed: 1, Failed: 1, Skipped: 1}, []Status{Failed}},
	"Ginkgo v2":            {suite(`<testcase status="panicked"><error/></testcase><testcase status="interrupted"><error/></testcase>`), report.Tests{Failed: 2}, []Status{Panicked, Interrupted}},
	"Ginkgo v1":            {suite(`<testcase><failure type="Timeout"/></testcase>`), report.Tests{Failed: 1}, []Status{TimedOut}},
	"error of a suite":     {suite(`<testcase name="s"/><error message="no database"/>`), report.Tests{Passed: 1, Failed: 1}, []Status{Error}},
	"retried":              {suite(failing + failing + passing), report.Tests{Flaky: 1}, nil},
	"retried in vain":      {suite(failing + failing), report.Tests{Failed: 2}, []Status{Failed, Failed}},
	"another class":        {suite(failing + `<testcase name="a" classname="b"/>`), report.Tests{Passed: 1, Failed: 1}, []Status{Failed}},
	"Ginkgo's retry":       {suite(`<testcase status="passed"><system-err>Attempt #1 Failed.  Retrying</system-err></testcase>`), report.Tests{Flaky: 1}, nil},
	"Surefire's retries":   {suite(`<testcase><flakyFailure><system-out/></flakyFailure></testcase><testcase><failure/><rerunFailure/></testcase>`), report.Tests{Failed: 1, Flaky: 1}, []Status{Failed}},
	"suite nodes":          {suite(strings.ReplaceAll(failing+passing, `"a"`, `"[SynchronizedBeforeSuite] "`)), report.Tests{Passed: 1, Failed: 1}, []Status{Failed}},
	"our own suite":        {`<testsuite name="leadline">` + failing + `<error/></testsuite>` + suite(passing), report.Tests{Passed: 1}, nil},
	"noncharacters":        {suite("<testcase name='\uFFFE'><failure>&#xFFFF;</failure></testcase>"), report.Tests{Failed: 1}, []Status{Failed}},
	"no suite":             {failing, report.Tests{Failed: 1}, []Status{Failed}},
	"our own attributes":   {suite(`<testcase name="a" retried="true" line="x"/>`), report.Tests{Passed: 1}, nil},
	"bare ampersand":       {suite(`<testcase name="a & b ]]>"><failure>1 < 2 &nope;</failure></testcase>`), report.Tests{Failed: 1}, []Status{Failed}},
}

func TestResults(t *testing.T) {
	for name, want := range results {
		file := read(t, want.text)
		var statuses []Status
		for _, c := range file.Failed {
			statuses = append(statuses, c.Status)
		}
		if file.Tests != want.tests || !slices.Equal(statuses, want.statuses) || file.Damage != "" {
			t.Errorf("%s: got %+v", name, file)
		}
	}
}

func TestFileIsWhatGoJUnitReturns(t *testing.T) {
	readAs := func(suites []gojunit.Suite, err error) *File {
		file, err := readWith(strings.NewReader(ginkgo), func([]byte) ([]gojunit.Suite, error) { return suites, err })
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	got := readAs([]gojunit.Suite{
		{Name: "other", Tests: []gojunit.Test{
			{Name: "p", Status: gojunit.StatusPassed},
			{Name: "q", Status: gojunit.StatusPassed},
			{Name: "s", Status: gojunit.StatusSkipped},
			{
				Name: "e", Classname: "c", Status: gojunit.StatusError, Properties: map[string]string{lineAttribute: "70"},
				Error: gojunit.Error{Message: "71:message\n", Body: "72:a: b\n73:c\n"}, SystemOut: "75:out\n", SystemErr: "74:err\n",
			},
		}},
		{Name: "kubetest2", Tests: []gojunit.Test{{Name: "Up", Status: gojunit.StatusFailed, Error: gojunit.Error{Type: "Timeout"}}}},
	}, nil)
	want := &File{
		Tests: report.Tests{Passed: 2, Skipped: 1, Failed: 1},
		Failed: []Case{{
			Suite: "other", Class: "c", Name: "e", Status: Error, Line: 70,
			Message: []Line{{71, "message"}}, Body: []Line{{72, "a: b"}, {73, "c"}}, Output: []Line{{75, "out"}, {74, "err"}},
		}},
		Steps: []Case{{Suite: "kubetest2", Name: "Up", Status: TimedOut}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(&File{}, readAs(nil, nil)); diff != "" {
		t.Errorf("results that go-junit did not give:\n%s", diff)
	}
	if refused := readAs(nil, errors.New("refused")); refused.Damage == "" {
		t.Errorf("a refused batch gives %+v", refused)
	}
}

func TestBatchesAreSmallAndAddUpToTheWhole(t *testing.T) {
	var cases strings.Builder
	for i := range 900 {
		fmt.Fprintf(&cases, `<testcase name="p%d"><system-out>%s</system-out></testcase>`, i, strings.Repeat("quiet ", 200))
		fmt.Fprintf(&cases, `<testcase name="s%d"><skipped/></testcase><testcase name="f%[1]d"><failure>no</failure></testcase>`, i)
	}
	text := suite(cases.String() + `<testsuite name="inner">` + cases.String() + `</testsuite><testcase name="last"><error/></testcase>`)
	whole, err := gojunit.Ingest([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	file := readWatching(t, text, func(batch []byte, _ []gojunit.Suite) {
		if len(batch) > 2*batchBytes || strings.Contains(string(batch), "quiet") {
			t.Fatalf("a batch has %d bytes, or the output of a pass", len(batch))
		}
	})
	totals := whole[0].Totals
	if want := (report.Tests{Passed: totals.Passed, Failed: totals.Failed + totals.Error, Skipped: totals.Skipped}); file.Tests != want || file.Damage != "" {
		t.Fatalf("got %+v and %q, want %+v", file.Tests, file.Damage, want)
	}
	for i, want := range map[int]string{899: "s/f899", 900: "inner/f0", 1799: "inner/f899", 1800: "s/last"} {
		if c := file.Failed[i]; c.Suite+"/"+c.Name != want {
			t.Errorf("failure %d is %+v, not %s", i, c, want)
		}
	}
}

func TestEveryFailureOfACaseKeepsItsText(t *testing.T) {
	got := read(t, suite("<testcase><failure message='m1'>b1</failure>\n<error message='m2'>b2</error><skipped message='m3'/></testcase>"))
	want := []Case{{Suite: "s", Status: Failed, Line: 1, Message: []Line{{1, "m1"}, {1, ""}, {2, "m2"}}, Body: []Line{{1, "b1"}, {1, ""}, {2, "b2"}}}}
	if diff := cmp.Diff(want, got.Failed); diff != "" {
		t.Error(diff)
	}
}

func TestFlakyFailureKeepsItsText(t *testing.T) {
	if flaky := read(t, suite(passing+failing)).Flaky; len(flaky) != 1 || flaky[0].Body[0].Text != "no" {
		t.Errorf("got %+v", flaky)
	}
}

func TestSuiteThatFailedBetweenSpecsIsNoPass(t *testing.T) {
	property := `<property name="SpecialSuiteFailureReason" value="%s"/>`
	want := &File{Tests: report.Tests{Passed: 1}}
	if diff := cmp.Diff(want, read(t, suite(fmt.Sprintf(property, "")+passing))); diff != "" {
		t.Error(diff)
	}
	want.Failed = []Case{{Suite: "s", Name: "s", Status: TimedOut, Line: 1, Message: []Line{{1, "Suite Timeout Elapsed"}}}}
	if diff := cmp.Diff(want, read(t, suite(fmt.Sprintf(property, "Suite Timeout Elapsed")+passing))); diff != "" {
		t.Error(diff)
	}
}

func TestAWrappedReasonIsQuotedFromItsOwnLines(t *testing.T) {
	got := read(t, suite("<property name=\"SpecialSuiteFailureReason\"\n value=\"Suite\nTimeout Elapsed\"/>"+passing))
	want := []Case{{Suite: "s", Name: "s", Status: TimedOut, Line: 2, Message: []Line{{2, "Suite"}, {3, "Timeout Elapsed"}}}}
	if diff := cmp.Diff(want, got.Failed); diff != "" {
		t.Error(diff)
	}
}

func TestSniff(t *testing.T) {
	for start, want := range map[string]bool{failing: true, "\x1b[0m" + suite(passing): true, "<html>": false, "wrote " + suite(passing): false} {
		if Sniff([]byte(start)) != want {
			t.Errorf("Sniff(%q) is not %t", start, want)
		}
	}
}

func TestRunnerStepsAreNotTests(t *testing.T) {
	got := read(t, `<testsuite name="kubetest2">
<testcase name="Up"><failure>exit status 1</failure></testcase>
<testcase name="Down"></testcase></testsuite>`)
	want := &File{Steps: []Case{
		{Suite: "kubetest2", Name: "Up", Status: Failed, Line: 2, Body: []Line{{2, "exit status 1"}}},
		{Suite: "kubetest2", Name: "Down", Status: Passed, Line: 3},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestStepKeepsItsTextAfterTooManyFailures(t *testing.T) {
	file := read(t, suite(strings.Repeat(failing, MaxListed+1))+`<testsuite name="kubetest2">`+failing+"</testsuite>")
	if len(file.Failed) != MaxListed || len(file.Failed[MaxListed-1].Body) != 1 || len(file.Steps[0].Body) != 1 {
		t.Errorf("got %d failures and %+v", len(file.Failed), file.Steps)
	}
}

func TestDamage(t *testing.T) {
	other := strings.Replace(failing, `"a"`, `"b"`, 1)
	for _, c := range []struct {
		text, says string
		tests      report.Tests
		limit      bool
	}{
		{" \n", "is empty", report.Tests{}, false},
		{"<html><body>404</body></html>", "not JUnit", report.Tests{}, false},
		{`{"tests": 1}`, "not JUnit", report.Tests{}, false},
		{`<testsuite failures="0" errors="2">` + passing + "</testsuite>", "does not list", report.Tests{Passed: 1}, false},
		{"<testsuite>" + passing, "cut off", report.Tests{Passed: 1}, false},
		{"<testsuite>" + passing + `<testcase name="b">`, "middle of a test case", report.Tests{Passed: 1}, false},
		{`<testsuite><testcase><failure message="half`, "middle of a test case", report.Tests{Failed: 1}, false},
		{suite(`<testcase name="cut">` + failing), "not closed", report.Tests{Failed: 1}, false},
		{suite(`<testcase><flakyFailure>` + failing), "not closed", report.Tests{Failed: 1}, false},
		{suite(`<testcase><failure>got <nil></failure></testcase>` + passing), "not closed", report.Tests{Passed: 1, Failed: 1}, false},
		{suite("<testcase><failure>\x1b[31mred\x00</failure></testcase>"), "control codes", report.Tests{Failed: 1}, false},
		{suite(`<testcase name="&#x1b;[0m"/>`), "control codes", report.Tests{Passed: 1}, false},
		{suite(failing + strings.Repeat("<a>", 200_000)), "deep", report.Tests{Failed: 1}, true},
		{suite(strings.Repeat(failing, MaxListed+1)), "only counted", report.Tests{Failed: MaxListed + 1}, true},
		{suite(strings.Repeat("<testcase/>", MaxCases+5) + other), "incomplete", report.Tests{Passed: MaxCases, Failed: 1}, true},
		{suite(strings.Repeat("<testsuite/>", MaxSuites) + other), "suites", report.Tests{Failed: 1}, true},
	} {
		got := read(t, c.text)
		if !strings.Contains(got.Damage, c.says) || got.Tests != c.tests || got.OverLimit != c.limit {
			t.Errorf("%.60q: got %q, %+v, limit %t", c.text, got.Damage, got.Tests, got.OverLimit)
		}
	}
}

func TestALongSuiteNameIsNotRepeatedToGoJUnit(t *testing.T) {
	name := strings.Repeat(`"`, 2000)
	for what, turn := range map[string]string{
		"a return to the suite": `<testsuite name="#0"/><testcase/>`,
		"an error of the suite": `<error/>`,
		"a reason to end early": `<property name="` + earlyEndProperty + `" value="x"/>`,
	} {
		text := "<testsuite name='" + name + "'>" + strings.Repeat(turn, 1000) + `<error/><testsuite name="#0"><error/></testsuite></testsuite>`
		given := 0
		file, err := readWith(strings.NewReader(text), func(batch []byte) ([]gojunit.Suite, error) {
			given += len(batch)
			return gojunit.Ingest(batch)
		})
		if err != nil || given > 20*len(text) {
			t.Fatalf("%s: go-junit was given %d bytes for a file of %d: %v", what, given, len(text), err)
		}
		last := file.Failed[len(file.Failed)-2:]
		if last[0].Suite != name || last[0].Name != name || last[1].Suite != "#0" || last[1].Name != "#0" {
			t.Errorf("%s: got the names %.20q and %.20q", what, []string{last[0].Suite, last[0].Name}, []string{last[1].Suite, last[1].Name})
		}
	}
}

func TestNoPrefixReadsAsWhole(t *testing.T) {
	for n := range len(strings.TrimSpace(ginkgo)) {
		if file := read(t, ginkgo[:n]); file.Damage == "" || file.Tests.Passed > 1 {
			t.Fatalf("%q gives %+v", ginkgo[:n], file)
		}
	}
}

func TestReadErrors(t *testing.T) {
	for _, prefix := range []string{"<testsuite>" + failing, ginkgo} {
		endingIn := func(err error) io.Reader { return io.MultiReader(strings.NewReader(prefix), iotest.ErrReader(err)) }
		if _, err := Read(endingIn(io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("a storage fault gives %v", err)
		}
		for _, flaw := range []error{artifact.ErrTooLarge, artifact.ErrDamaged} {
			if file, err := Read(endingIn(flaw)); err != nil || file.Damage == "" || len(file.Failed) != 1 {
				t.Errorf("%v gives %+v, %v", flaw, file, err)
			}
		}
	}
}

func TestLongTextKeepsBothEndsAtTheirLines(t *testing.T) {
	const lines, cases = 20_000, 40
	var text strings.Builder
	for number := 1; number <= lines*cases; number++ {
		if number%lines == 1 {
			text.WriteString("<testcase><failure>")
		}
		fmt.Fprintf(&text, "a&amp;b of line&#39;%d", number)
		if number%lines == 0 {
			text.WriteString("</failure></testcase>")
		}
		text.WriteString("\n")
	}
	file, kept := read(t, suite(text.String())), 0
	for i, c := range file.Failed {
		if first, last := c.Body[0].Number, c.Body[len(c.Body)-1].Number; first != i*lines+1 || last != (i+1)*lines {
			t.Errorf("case %d runs from line %d to %d", i, first, last)
		}
		for _, line := range c.Body {
			kept += len(line.Text) + lineCost
			if !strings.Contains(fmt.Sprintf("a&b of line'%d", line.Number), line.Text) {
				t.Fatalf("%q is not at line %d", line.Text, line.Number)
			}
		}
	}
	if len(file.Failed) != cases || kept < textBudget/2 || kept > textBudget {
		t.Errorf("%d cases keep %d bytes", len(file.Failed), kept)
	}
}

func TestSniffRejectsLogs(t *testing.T) {
	for _, text := range []string{"", "+ cat junit.xml\n<testsuite>", `<?xml version="1.0"?><Error>denied</Error>`, "<testsuiteX>"} {
		if Sniff([]byte(text)) {
			t.Errorf("%q is taken for JUnit", text)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(ginkgo)
	for _, c := range results {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := readWatching(t, text, func([]byte, []gojunit.Suite) {})
		if len(file.Failed) > max(file.Tests.Failed, 1) || file.Tests.Passed < 0 || (file.Damage == "" && file.OverLimit) {
			t.Fatalf("%+v contradicts itself", file)
		}
		if redact.Text(strings.ReplaceAll(text, "\n", "")) != strings.ReplaceAll(text, "\n", "") {
			return // Its lines are changed by design.
		}
		physical := strings.Split(text, "\n")
		for _, c := range slices.Concat(file.Failed, file.Steps) {
			for _, line := range slices.Concat(c.Message, c.Body, c.Output, []Line{{Number: c.Line}}) {
				if line.Number < 1 || line.Number > len(physical) || redact.Text(line.Text) != line.Text {
					t.Fatalf("%+v is outside the file, or not clean", line)
				}
				// Markup may stand between a line's characters, but each comes from that line.
				source := physical[line.Number-1]
				if !strings.Contains(source, "&") && !strings.Contains(text, "encoding") && !strings.Contains(line.Text, redact.Mask) && strings.Trim(line.Text, source+"\uFFFD") != "" {
					t.Fatalf("%+v is not from %q", line, source)
				}
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	const size = 100 << 20
	fill := func(unit string, n int) string { return strings.Repeat(unit, n/len(unit)) }
	const step = "STEP: waiting for &#34;node&#34; to be ready @ 02/04/26 10:15:02.48&#xA;"
	for name, build := range map[string]func() string{
		"one text": func() string { return "<testcase><failure>" + fill(step, size) + "</failure></testcase>" },
		"large cases": func() string {
			return fill("<testcase><failure/><system-err>"+fill(step, 15_000)+"</system-err></testcase>", size)
		},
		"small cases": func() string { return fill(`<testcase name="a short name" classname="pkg" time="0.1"/>`, size) },
	} {
		b.Run(name, func(b *testing.B) {
			text := suite(build())
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				read(b, text)
			}
		})
	}
}
