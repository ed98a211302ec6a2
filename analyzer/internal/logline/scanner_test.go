package logline_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

func messages(r io.Reader) (msgs []string) {
	scanner := logline.NewScanner(logline.Decode(r))
	for rec := scanner.Next(); rec != nil; rec = scanner.Next() {
		msgs = append(msgs, string(rec.Msg))
	}
	return msgs
}

func TestHeaders(t *testing.T) {
	for _, c := range []struct {
		name, header, msg string
		level             logline.Level
		clock             string
	}{
		{"klog", "W0203 04:52:50.571878    6103 validate.go:184] ", "will retry", logline.Warning, "04:52:50"},
		{"klog fatal", "F0203 04:52:50.571878 1 main.go:1] ", "no config", logline.Fatal, "04:52:50"},
		{"a wrapper's letter names only a stream", "W0720 04:43:38.961] ", "copying", logline.Plain, "04:43:38"},
		{"klog inside a wrapper", "W0720 04:43:38.961] E0720 04:43:37.000001 7 a.go:1] ", "broken", logline.Error, "04:43:37"},
		{"RFC 3339", "2026-02-03T10:00:01.512Z ", "hello", logline.Plain, "10:00:01"},
		{"Go's log", "2026/02/03 10:00:01 ", "hello", logline.Plain, "10:00:01"},
		{"Jenkins", "[2026-02-03T10:00:01.512Z] ", "hello", logline.Plain, "10:00:01"},
		{"container runtime", "2026-02-03T10:00:01.5+01:00 stderr F ", "hello", logline.Plain, "10:00:01"},
		{"journal", "Feb 03 10:00:01.393899 node-1 kubelet[612]: E0203 10:00:01.000001 612 a.go:1] ", "broken", logline.Error, "10:00:01"},
		{"e2e framework", "Feb  3 10:00:01.222: ", "INFO: hello", logline.Plain, "10:00:01"},
		{"logrus", "ERRO[0004] ", "broken", logline.Error, ""},
		{"colour", "\x1b[31mERRO\x1b[0m[2026-02-03T10:00:01Z] ", "broken", logline.Error, "10:00:01"},
		{"logfmt", "", `time="2026-02-03T10:00:01Z" level=warning msg="slow"`, logline.Warning, "10:00:01"},
		{"JSON", "", `{"level":"error","time":"2026-02-03T10:00:01Z","msg":"broken"}`, logline.Error, "10:00:01"},
		{"klog's JSON", "", `{"ts":1770112801000.5,"msg":"Reconciler error","err":"broken"}`, logline.Error, "10:00:01"},
		{"a linter's code", "", "E501 line too long", logline.Plain, ""},
		{"a month's name", "", "May 3 nodes be added?", logline.Plain, ""},
		{"a count in brackets", "", "[2/3] building", logline.Plain, ""},
	} {
		rec := logline.Parse(0, 1, c.header+c.msg)
		if string(rec.Msg) != c.msg || rec.Level != c.level || rec.Time.String() != c.clock {
			t.Errorf("%s: got %q at level %d and %q, want %q at %d and %q", c.name, rec.Msg, rec.Level, rec.Time, c.msg, c.level, c.clock)
		}
	}
}

func TestParallelGinkgoPrefix(t *testing.T) {
	if rec := logline.Parse(0, 1, "[12]     Expected"); rec.Stream != 12 || rec.Indent != 4 || string(rec.Msg) != "Expected" {
		t.Errorf("got %+v", rec)
	}
}

func TestTimeCrossesMidnight(t *testing.T) {
	before, _ := logline.ParseClock([]byte("23:59:50"))
	midnight, _ := logline.ParseClock([]byte("00:00:00"))
	if !midnight.Known() || midnight.Since(before) != 10 || before.Since(midnight) != -10 {
		t.Errorf("from %s to %s is %d s, and back %d s", before, midnight, midnight.Since(before), before.Since(midnight))
	}
}

func TestSavedFormsGiveTheSameRecords(t *testing.T) {
	for name, text := range map[string]string{
		"no last newline": "ab\ncd",
		"CRLF":            "ab\r\ncd\r\n",
		"bare CR":         "ab\rcd\n",
		"BOM":             "\uFEFFab\ncd\n",
		"UTF-16LE":        "\xff\xfea\x00b\x00\n\x00c\x00d\x00",
		"UTF-16BE":        "\xfe\xff\x00a\x00b\x00\n\x00c\x00d",
		"colour":          "\x1b[1;31ma\x1b[0mb\n\x1b[Kcd\n",
	} {
		if got := messages(iotest.OneByteReader(strings.NewReader(text))); !slices.Equal(got, []string{"ab", "cd"}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestPasteRepair(t *testing.T) {
	for name, lines := range map[string][]string{
		"klog": {"I0203 10:00:00.000001 7 a.go:1] starting", "W0203 10:00:01.000001 7 a.go:2] slow", "E0203 10:00:02.000001 7 a.go:3] broken"},
		"kops": {
			"VALIDATION ERRORS", "KIND NAME MESSAGE", `Machine i-1 machine "i-1" has not yet joined cluster`, "... skipping 3 lines ...",
			`Pod kube-system/a-1 system-node-critical pod "a-1" is pending`, "Validation Failed",
		},
		"Ginkgo":                 {"STEP: Creating a pod", "STEP: Waiting for it", "[FAILED] Timed out after 60.001s.", "In [It] at: /src/a.go:12"},
		"go test":                {"=== RUN TestA", "a_test.go:9: got 1", "--- FAIL: TestA (0.01s)", "FAIL example.org/a 0.1s"},
		"shell":                  {"+ make build", "a/b.go:3:1: undefined: c", "make: *** [Makefile:3: build] Error 1"},
		"a wrapped error":        {"Error: applying: Error: fatal: no such remote"},
		"a time in a sentence":   {"the certificate is not valid before 2026-02-03T10:00:00Z on this host"},
		"a line that is just it": {"nothing here starts another line"},
	} {
		var got []string
		scanner := logline.NewScanner(strings.NewReader(strings.Join(lines, " ") + "\n"))
		for rec := scanner.Next(); rec != nil; rec = scanner.Next() {
			if got = append(got, string(rec.Text)); rec.Line != 1 {
				t.Errorf("%s: %q is on line %d", name, rec.Text, rec.Line)
			}
		}
		if !slices.Equal(got, lines) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestPasteWithoutHeadersIsSplitAmidProse(t *testing.T) {
	const line, lines = `Creating CustomResourceDefinition="widgets.example.org"`, 50
	got := messages(strings.NewReader("It failed:\n" + strings.Repeat(line+" ", lines) + "\nThanks\n"))
	if len(got) != lines+2 || got[1] != line {
		t.Errorf("got %q", got)
	}
}

func TestOrdinaryLinesAreNotSplit(t *testing.T) {
	lines := []string{"the hook said STEP: one + two Error: three", "and went on"}
	if got := messages(strings.NewReader(strings.Join(lines, "\n"))); !slices.Equal(got, lines) {
		t.Errorf("got %q", got)
	}
}

func TestLongLinesLoseNothing(t *testing.T) {
	for _, piece := range []string{"x", "two words ", "I0203 10:00:00.000001 7 a.go:1] starting ", "\x1b[38;5;9mred\x1b[0m ", "50%\r"} {
		checkScan(t, "first\n"+strings.Repeat(piece, 5*logline.MaxRecord/len(piece))+"\nlast\n")
	}
}

func TestReadErrorIsNotTheEnd(t *testing.T) {
	broken := errors.New("broken")
	for _, start := range []string{"", "one\n", "one\nand most of another", strings.Repeat("x", 3*logline.MaxRecord)} {
		scanner, read := logline.NewScanner(io.MultiReader(strings.NewReader(start), iotest.ErrReader(broken))), 0
		for rec := scanner.Next(); rec != nil; rec = scanner.Next() {
			read += len(rec.Text)
		}
		if want := len(start) - strings.Count(start, "\n"); !errors.Is(scanner.Err(), broken) || read != want {
			t.Errorf("read %d of %d bytes, and the error is %v", read, want, scanner.Err())
		}
	}
}
