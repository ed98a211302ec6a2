package format

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/order"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// maxOutput is how many lines of a test's output are kept: the latest, which hold its failure.
	maxOutput = 120
	// maxRunning bounds the tests that have begun and not ended.
	maxRunning = 500
)

// goTest reads "go test". With -v a test's output comes before its "--- FAIL" line, and without it after.
type goTest struct {
	job *Job
	// running are the tests of the current package that have not passed, and current the one whose output is next.
	running []*goTestRun
	current *goTestRun
	// crash holds the first lines of a panic or a data race, which the runtime prints without a test's name.
	crash    []logline.Line
	crashSeq int
	stack    logline.Stack
	timedOut bool
	// recap means that gotestsum is printing the failures again.
	recap bool
	// stamped means that the runner's own lines have a time.
	stamped bool
}

type goTestRun struct {
	name   string
	failed bool
	output []logline.Line
	result logline.Line
	stack  logline.Stack
	// errors are those that the code under test logged, from record started on.
	errors       []*fold.Error
	started, seq int
}

func (g *goTest) active() bool { return g.current != nil || len(g.running) > 0 }

func (g *goTest) underway() bool { return g.current != nil || g.crash != nil }

func (g *goTest) read(rec *logline.Record) fold.Use {
	switch rec.Msg[0] {
	case '=', '-':
		if isMarker(rec) && g.readMarker(rec) {
			return fold.Spent
		}
	case 'o', 'F', 'P':
		if use := g.readPackage(rec); use != fold.Unread {
			return use
		}
	}
	crashes := startsCrash(rec)
	if (crashes || g.underway()) && !g.job.ginkgo.inSuite() {
		g.readOutput(rec, crashes)
	}
	if crashes || isMarker(rec) {
		return fold.Unread
	}
	return fold.Foreign
}

func isMarker(rec *logline.Record) bool { return rec.Starts("=== ") || rec.Starts("--- ") }

func startsCrash(rec *logline.Record) bool {
	return rec.Starts("panic: ") && rec.Indent == 0 || rec.Starts("fatal error: ") || rec.Starts("WARNING: DATA RACE")
}

func (g *goTest) readMarker(rec *logline.Record) bool {
	verb, rest := logline.Field(rec.Msg[len("=== "):])
	name, rest := logline.Field(rest)
	g.stamped = rec.Time.Known()
	wrapsSuite := g.job.ginkgo.summarised
	switch string(verb) {
	case "RUN", "CONT", "NAME":
		if len(name) == 0 {
			break // the package's own output
		}
		g.current, g.job.ginkgo.summarised = g.named(name), false
		g.current.started = cmp.Or(g.current.started, rec.Seq+1)
	case "PAUSE":
	case "PASS:", "SKIP:":
		g.running, g.current = slices.DeleteFunc(g.running, func(t *goTestRun) bool { return t.name == string(name) }), nil
		if string(verb) == "SKIP:" {
			g.job.Counts.Skipped++
		} else if !wrapsSuite {
			g.job.Counts.Passed++
		}
	case "FAIL:":
		if rec.Starts("===") { // gotestsum puts the package first
			g.recap = true
			if test := firstField(rest); !starts(test, "(") {
				name = test
			} else if len(g.running) > 0 || len(g.job.Failed) > 0 {
				break // the package fails with its tests
			}
		}
		g.current = g.named(name)
		g.current.failed, g.current.result, g.current.seq = !wrapsSuite, rec.Keep(g.job.Artifact), rec.Seq
		if g.current.started > 0 && len(g.job.Failed) < fold.MaxFailed {
			g.current.errors = g.job.ErrorsSince(g.current.started)
		}
	default:
		return false
	}
	return true
}

func (g *goTest) named(name []byte) *goTestRun {
	for _, test := range slices.Backward(g.running) {
		if test.name == string(name) {
			return test
		}
	}
	if len(g.running) == maxRunning {
		g.finish()
	}
	test := &goTestRun{name: string(name)}
	g.running = append(g.running, test)
	return test
}

// readPackage reads "ok  	example.org/pkg	0.1s" and "FAIL	example.org/pkg [build failed]".
func (g *goTest) readPackage(rec *logline.Record) fold.Use {
	verdict := rec.Word
	name, detail := logline.Field(rec.Rest)
	timed := len(detail) > 0 && (logline.IsDigit(detail[0]) || starts(detail, "(cached)"))
	switch {
	case string(verdict) == "ok" && timed, string(rec.Msg) == "PASS" && g.job.Counts.Passed > 0:
		// A test binary that was run alone has ended with a bare FAIL, and its failures still stand.
		g.crash = nil
		if g.finish(); g.job.Verdict.Outcome != report.Failed {
			g.job.Conclude(report.Passed, rec)
		}
	case string(rec.Msg) == "FAIL", string(rec.Msg) == "PASS":
	case string(verdict) == "FAIL" && starts(detail, "["):
		g.job.Conclude(report.Failed, rec)
		if step := g.job.Step(); step.Kind == fold.Script {
			step.Name = "go test"
		}
		g.job.fail()
		return fold.Erred
	case string(verdict) == "FAIL" && timed, string(verdict) == "FAIL" && rec.Pasted:
		if !slices.ContainsFunc(g.running, func(t *goTestRun) bool { return t.failed }) && g.crash != nil && g.current == nil {
			g.current = g.named(name)
		}
		g.finish()
		g.job.Conclude(report.Failed, rec)
	default:
		return fold.Unread
	}
	return fold.Spent
}

func (g *goTest) readOutput(rec *logline.Record, crashes bool) {
	const crashLines = 6
	if g.crash != nil {
		g.stack.Read(rec.Msg)
	}
	switch {
	case crashes:
		if g.crash == nil || rec.Starts("panic: test timed out") {
			g.crash, g.crashSeq, g.timedOut = []logline.Line{rec.Keep(g.job.Artifact)}, rec.Seq, rec.Starts("panic: test timed out")
			g.stack = logline.Stack{}
			g.stack.Read(rec.Msg)
			if _, running, found := cut(rec.Msg, "running tests: "); found { // in a paste
				g.current = g.named(firstField(running))
			}
		}
	case g.crash != nil && len(g.crash) < crashLines && rec.Seq-g.crashSeq < crashLines && !rec.Pasted:
		g.crash = append(g.crash, rec.Keep(g.job.Artifact))
		if name := firstField(rec.Msg); g.timedOut && starts(name, "Test") {
			g.current = g.named(name) // from the list under "running tests:"
		}
	case g.current != nil && (rec.Indent > 0 || rec.Pasted && g.wasIndented(rec)):
		if len(g.current.output) == 2*maxOutput {
			g.current.output = slices.Delete(g.current.output, 0, maxOutput)
		}
		g.current.output = append(g.current.output, logline.Line{Artifact: g.job.Artifact, Number: rec.Line, Part: rec.Part, Text: string(logline.Clip(rec.Msg, 2<<10))})
	}
}

// wasIndented tells a test's own lines in a paste from those of the code under test, which have a time where the runner's have none.
func (g *goTest) wasIndented(rec *logline.Record) bool { return g.stamped || !rec.Time.Known() }

// finish records the package's failed tests. A test whose subtest failed adds nothing.
func (g *goTest) finish() {
	if g.timedOut && g.crash != nil && g.current == nil {
		g.current = g.named(nil) // old versions do not say which test was running
	}
	crashed := g.crashed()
	for _, run := range g.running {
		if !run.failed && run != crashed || g.recap && slices.ContainsFunc(g.job.Failed, func(t *fold.Test) bool { return t.Name == run.name }) {
			continue
		}
		g.job.Counts.Failed++
		failedSubtest := func(t *goTestRun) bool { return (t.failed || t == crashed) && strings.HasPrefix(t.name, run.name+"/") }
		if len(g.job.Failed) == fold.MaxFailed || slices.ContainsFunc(g.running, failedSubtest) {
			continue
		}
		lines := run.output
		if run == crashed {
			lines, run.stack = slices.Concat(lines, g.crash), g.stack
		}
		g.job.AddFailed(explainGoTest(run, lines, g.job.Builder))
	}
	g.running, g.current, g.crash = nil, nil, nil
}

// crashed returns the test that the panic or the race belongs to, or nil.
func (g *goTest) crashed() *goTestRun {
	if g.crash == nil {
		return nil
	}
	raced := strings.HasPrefix(g.crash[0].Text, "WARNING")
	for _, run := range slices.Backward(g.running) {
		if run.failed && !g.timedOut && (!raced || slices.ContainsFunc(run.output, func(l logline.Line) bool { return strings.Contains(l.Text, "race detected") })) {
			return run
		}
	}
	return g.current
}

var assertionWords = pattern.OneOf(`(?i)\b`, `\b`, `want|wanted`, `expected`, `got`, `should`, `mismatch`, `diff`, `not equal`, `failed`, `error`)

// explainGoTest finds the failure in a test's output, where t.Log and t.Error look alike.
func explainGoTest(run *goTestRun, lines []logline.Line, b *fold.Builder) *fold.Test {
	test := &fold.Test{Name: run.name, Runner: fold.GoTest, Seq: run.seq, Errors: run.errors}
	said := message{stack: run.stack}
	crash := slices.IndexFunc(lines, func(l logline.Line) bool {
		return strings.HasPrefix(l.Text, "panic: ") || strings.HasPrefix(l.Text, "fatal error: ") || strings.HasPrefix(l.Text, "WARNING: DATA RACE")
	})
	switch {
	case crash < 0:
		said.lines = failingEntry(lines)
	case strings.HasPrefix(lines[crash].Text, "panic: test timed out"):
		// The trace is the alarm's, and gotestsum files it under TestMain.
		test.Ending, said = fold.OutOfTime, message{lines: lines[crash:min(crash+3, len(lines))]}
		if name := firstField([]byte(said.lines[len(said.lines)-1].Text)); starts(name, "Test") {
			test.Name = string(name)
		}
	case strings.HasPrefix(lines[crash].Text, "WARNING"):
		test.Ending, said.lines = fold.Raced, lines[crash:min(crash+3, len(lines))]
	default:
		test.Ending, said.lines = fold.Panicked, lines[crash:crash+1]
	}
	if len(said.lines) == 0 {
		// A package fails with its build, and a test that has no result was cut off by another's crash.
		if said.lines = []logline.Line{run.result}; run.result.Text == "" || !strings.HasPrefix(run.name, "Test") {
			test.Ending = fold.Bystander
		}
	}
	test.Doing = run.result
	said.explain(test, b)
	return test
}

// failingEntry returns the entry that reads most like a failure. An entry starts with "file_test.go:12:".
// Of testify's, which are all failures, that is the first; of others, the last.
func failingEntry(lines []logline.Line) (best []logline.Line) {
	bestRank, end := 0, len(lines)
	for i, line := range slices.Backward(lines) {
		place, _ := logline.Field([]byte(line.Text))
		if i > 0 && (sourcePosition(place) != 1 || !bytes.HasSuffix(place, []byte(":"))) {
			continue
		}
		entry := lines[i:end]
		end = i
		holds := func(test func(string) bool) bool {
			return slices.ContainsFunc(entry, func(l logline.Line) bool { return !strings.Contains(l.Text, "SUCCESS") && test(l.Text) })
		}
		rank := order.Rank(holds(func(text string) bool { return strings.HasPrefix(text, "Error Trace:") }), holds(assertionWords.MatchString),
			holds(func(text string) bool { return logline.LooksLikeError([]byte(text)) }))
		if best == nil || rank < bestRank || rank == 0 {
			best, bestRank = entry, rank
		}
	}
	return best
}
