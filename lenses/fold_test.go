package lenses

import (
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"github.com/leadline-ci/leadline/analyzer/report"
)

func TestFoldWriterReplacesALoopWithItsTransitions(t *testing.T) {
	loop := validationLoop()
	fold := &report.Fold{Loop: &loop, FirstLine: 100, LastLine: 699, Lines: 599, Bytes: 60_000}
	var out strings.Builder
	folded := NewFoldWriter(&out, Options{})
	for _, line := range []report.LogLine{
		{Line: 99, Text: "\tbefore  "},
		{Line: 100, Text: "round", Fold: fold, OpensFold: true},
		{Line: 101, Text: "a heartbeat"},
		{Line: 102, Text: "round", Fold: fold},
		{Line: 700, Text: ""},
	} {
		if _, err := show(folded, line); err != nil {
			t.Fatal(err)
		}
	}
	if err := folded.Flush(); err != nil {
		t.Fatal(err)
	}
	want := "\tbefore  " + `
┃ kops validate cluster: 60 rounds in 9m50s, then failed (from line 100)
┃ 10:00:00  ×10  API unreachable
┃   10:00:00  L100  appeared  API server: timeout
┃   10:01:20  L180  changed   API server: refused
┃   10:01:30  L190  cleared   API server (last seen here)
┃ 10:01:40  ×10  pods start
┃   10:01:40  L200  appeared  Node cp-a: not ready
┃   10:01:40  L200  appeared  Machine worker-1: not joined
┃   10:01:40  L200  appeared  Pod agent-x, agent-y: pending
┃   10:01:50  L210  appeared  Pod coredns-1: pending
┃   10:01:50  L210  hidden    Machine worker-1
┃   10:02:00  L220  hidden    Node cp-a
┃   10:02:00  L220  cleared   Pod coredns-1 (last seen here)
┃   10:02:10  L230  cleared   Pod agent-x, agent-y (last seen here)
┃   10:02:30  L250  in sight  Node cp-a: not ready
┃   10:03:10  L290  appeared  Pod coredns-1: pending
┃ 10:03:20  ×40  no change — STUCK
┃ At the end, as last seen:
┃   10:09:50  L690  open      Node cp-a: not ready
┃     L250 │ the log says not ready
┃   10:09:50  L690  open      Pod coredns-1: pending
┃     L290 │ the log says pending
┃   10:01:40  L200  unknown   Machine worker-1: not joined
a heartbeat

`
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestAFoldIsNeverLongerThanItsLines(t *testing.T) {
	loop := validationLoop()
	for name, fold := range map[string]*report.Fold{
		"more lines":       {Loop: &loop, Lines: 5, Bytes: 60_000},
		"more bytes":       {Loop: &loop, Lines: 599, Bytes: 600},
		"a long summary":   {Summary: strings.Repeat("word ", 20), Lines: 9, Bytes: 90},
		"marks on errors":  {Summary: "word", Lines: 9, Bytes: 90, Kept: make([]int, 9)},
		"a count of a few": {Times: 3, Lines: 2, Bytes: 4},
	} {
		var out strings.Builder
		folded := NewFoldWriter(&out, Options{})
		for i, text := range []string{"a", "b"} {
			if _, err := show(folded, report.LogLine{Line: i + 1, Text: text, Fold: fold, OpensFold: i == 0, Kept: i == 0}); err != nil {
				t.Fatal(err)
			}
		}
		if err := folded.Flush(); err != nil || out.String() != "a\nb\n" {
			t.Errorf("%s: got %q, %v", name, out.String(), err)
		}
	}
}

func TestFoldsThatAreNotWorthItKeepTheirLinesAndAreThenForgotten(t *testing.T) {
	whole, pasted := &report.Fold{Summary: "two lines", Lines: 2, Bytes: 4}, &report.Fold{Summary: "two pieces", Pieces: 2, Bytes: 2}
	var out strings.Builder
	folded := NewFoldWriter(&out, Options{})
	for _, line := range []report.LogLine{
		{Line: 1, Text: "a", Fold: whole, OpensFold: true},
		{Line: 2, Text: "b", Fold: pasted, OpensFold: true},
		{Line: 2, Text: "c", Fold: pasted},
		{Line: 3, Text: "d", Fold: whole},
	} {
		if shows, err := show(folded, line); !shows || err != nil {
			t.Errorf("%q: shown %t, %v", line.Text, shows, err)
		}
	}
	if err := folded.Flush(); err != nil || out.String() != "a\nb c\nd\n" || len(folded.declined) > 0 {
		t.Errorf("got %q and %v, with %d folds left", out.String(), err, len(folded.declined))
	}
}

// A pipe gets its rows by a shorter way than a terminal.
func TestAFoldInColorHasTheWordsOfAPlainOne(t *testing.T) {
	for _, text := range []string{"", "Pod/a", "Pod/", " a", "a ", "a  b", "a\tb", "a\x1b[2Jb", "超\u202e过", "a\xffb"} {
		loop := withText(text).Loops[0]
		loop.Conditions[0].End, loop.Conditions[0].Spans[0].First.Clock = report.Cleared, text
		lines := []report.LogLine{{Line: 100, Fold: &report.Fold{Loop: &loop, Lines: 599, Bytes: 60_000}, OpensFold: true}}
		var plain, colored strings.Builder
		if err := errors.Join(writeFolded(&plain, lines, Options{}), writeFolded(&colored, lines, Options{Color: true})); err != nil {
			t.Fatal(err)
		}
		wantInOrder(t, plain.String(), "L100  appeared", "L390  cleared", "(last seen here)")
		// Padding at a row's end stays if it is inside a colour.
		want := regexp.MustCompile(` +\n`).ReplaceAllString(ansi.Strip(colored.String()), "\n")
		if diff := cmp.Diff(want, plain.String()); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

func TestAFoldStopsAtTheFirstFailedWrite(t *testing.T) {
	reader, closed := io.Pipe()
	_ = reader.Close()
	long := report.LogLine{Line: 1, Text: strings.Repeat("x", 1<<20)}
	if _, err := show(NewFoldWriter(closed, Options{}), long); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func show(folded *FoldWriter, line report.LogLine) (shown bool, err error) {
	if shown, err = folded.Line(line); shown && err == nil {
		err = folded.Text([]byte(line.Text))
	}
	return shown, err
}

func writeFolded(w io.Writer, lines []report.LogLine, options Options) error {
	folded := NewFoldWriter(w, options)
	for _, line := range lines {
		if _, err := show(folded, line); err != nil {
			return err
		}
	}
	return folded.Flush()
}

// BenchmarkFoldWriter prints a hundred stretches of log, each with a loop of 40 pods, a count, a summary and 140 lines of its own.
func BenchmarkFoldWriter(b *testing.B) {
	const text = "I0302 10:00:00.000000    5120 executor.go:194] Executing task \"Subnet/eu-west-1a.shop.example\" for the second time"
	loop := crowdedLoop(40)
	var lines []report.LogLine
	for range 100 {
		for _, fold := range []*report.Fold{{Loop: &loop, Lines: 400}, {Times: 50, Seconds: 9, Lines: 50}, {Summary: "go: downloading 50 modules", Lines: 50}} {
			fold.FirstLine, fold.LastLine, fold.Bytes = len(lines)+1, len(lines)+fold.Lines, fold.Lines*len(text)
			for i := range fold.Lines {
				lines = append(lines, report.LogLine{Line: len(lines) + 1, Text: text, Fold: fold, OpensFold: i == 0, Kept: i == 0 && fold.Times > 0})
			}
		}
		for range 140 {
			lines = append(lines, report.LogLine{Line: len(lines) + 1, Text: text})
		}
	}
	for name, options := range map[string]Options{"pipe": {}, "terminal": {Color: true, Width: 120}} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(lines) * len(text)))
			for b.Loop() {
				if err := writeFolded(io.Discard, lines, options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestRepeatedLinesAreQuotedWithoutTransitions(t *testing.T) {
	at := func(round int) report.Moment { return report.Moment{Round: round, Line: 10 * round} }
	loop := report.Loop{Name: "disk", Rounds: 9, Repeats: true, First: at(1), Last: at(9), Conditions: []report.Condition{{
		Subject: "disk", End: report.Unseen, Spans: []report.Span{
			{First: at(1), Last: at(2), Reason: "new", Message: "disk state: new"},
			{First: at(3), Last: at(3), Hidden: true},
			{First: at(4), Last: at(5), Reason: "new", Message: "disk state: new"},
			{First: at(6), Last: at(9), Reason: "full", Message: "disk state: full"},
		},
	}}}
	want := "disk: 9 rounds (from line 10)\n    L10 │ disk state: new\n    L60 │ disk state: full\n"
	if diff := cmp.Diff(want, Transitions(&loop)); diff != "" {
		t.Error(diff)
	}
}
