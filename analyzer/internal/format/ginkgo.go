package format

import (
	"bytes"
	"slices"
	"time"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	testStep    = "tests"
	ginkgoRule  = "------------------------------"
	deepestNest = 4
)

// ginkgo reads a suite of Ginkgo v1 or v2: its banner, the blocks of its specs, and its summary.
// Without a banner it still reads the failure messages that people paste.
type ginkgo struct {
	job *Job
	// specs holds the block under way for each process of a streamed parallel run. Any other run has one.
	specs []*spec
	// suites names the suites under way. A conformance spec runs one inside another.
	suites []suite
	// summarised means that a suite's summary is the latest news, so "--- FAIL" only repeats it.
	summarised bool
	// ending means that the log has no more records.
	ending   bool
	progress *fold.Loop
}

type suite struct {
	name string
	// outer is the spec that was under way when the suite began, and firstFailure its place in the job's failed tests.
	outer        *spec
	firstFailure int
}

func (g *ginkgo) inSuite() bool { return len(g.suites) > 0 }

func (g *ginkgo) spec(rec *logline.Record) *spec {
	for len(g.specs) <= rec.Stream {
		g.specs = append(g.specs, &spec{job: g.job})
	}
	return g.specs[rec.Stream]
}

// underway is false only while a single stream is in its timeline, where a line that is not Ginkgo's changes nothing.
func (g *ginkgo) underway() bool { return len(g.specs) != 1 || g.specs[0].part != inTimeline }

func (g *ginkgo) blank(rec *logline.Record) { g.spec(rec).blank() }

func (g *ginkgo) read(rec *logline.Record) fold.Use {
	s := g.spec(rec)
	switch rec.Msg[0] {
	case '-':
		if string(rec.Msg) == ginkgoRule {
			g.rule(rec, s)
			return fold.Spent
		}
	case 'R', 'S', 'F', 'T':
		if !rec.Starts("STEP") && g.readSuite(rec, s) {
			return fold.Spent
		}
	}
	if s.part == inProgressReport || (rec.Msg[0] == 'A' || rec.Msg[0] == 'P' || rec.Msg[0] == 'T') && startsProgressReport(rec) {
		if g.readProgress(rec, s) {
			return fold.Spent
		}
	}
	if rec.Msg[0] == '[' && (s.part == inSummary || rec.Starts("[FAIL] ") || rec.Starts("[Fail] ")) {
		g.readSummarised(rec)
		return fold.Spent
	}
	return s.read(rec, g.inSuite())
}

// readSummarised takes a spec from the summary if the log has not shown why any failed: [FAIL] Pods [It] should run
func (g *ginkgo) readSummarised(rec *logline.Record) {
	if slices.ContainsFunc(g.job.Failed, func(t *fold.Test) bool { return !t.Summarised }) {
		return
	}
	ending, _, _ := cutState(rec.Msg)
	message := logline.Join(rec.Keep(g.job.Artifact))
	test := &fold.Test{Name: SpecName(string(rec.Rest)), Ending: ending, Message: message, Seq: rec.Seq, Summarised: true}
	if node := nodeName.FindSubmatch(rec.Msg); node != nil {
		test.Node = string(node[1])
	}
	g.job.AddFailed(test)
}

// rule ends a block. An indented one only frames a progress report within a spec, unless a nested suite printed it.
func (g *ginkgo) rule(rec *logline.Record, s *spec) {
	if rec.Indent < 2 || len(g.suites) != 1 {
		s.endBlock(rec.Seq)
		g.job.Boundary()
	} else if s.part == inProgressReport {
		s.part = s.partBeforeReport
	}
}

func (g *ginkgo) readSuite(rec *logline.Record, s *spec) bool {
	switch {
	case rec.Starts("Running Suite: "):
		g.beginSuite(rec, s)
	case rec.Starts("Summarizing ") && has(rec.Msg, " Failure"):
		s.endBlock(rec.Seq)
		s.part = inSummary
	case rec.Starts("SUCCESS! -"), rec.Starts("FAIL! -"):
		s.endBlock(rec.Seq)
		g.endSuite(rec)
	case rec.Starts("Ran ") && has(rec.Msg, " Specs in "):
		s.endBlock(rec.Seq)
		_, took, _ := cut(rec.Msg, " Specs in ")
		g.job.Step().Stated, _ = time.ParseDuration(string(firstField(took)) + "s")
	case rec.Starts("Test Suite Passed"):
		g.job.Conclude(report.Passed, rec)
	case rec.Starts("Test Suite Failed"):
		g.job.Conclude(report.Failed, rec)
	default:
		return false
	}
	return true
}

func (g *ginkgo) beginSuite(rec *logline.Record, s *spec) {
	name, _, _ := cut(rec.Msg[len("Running Suite: "):], " - ")
	// Each process of a streamed run prints the banner.
	if slices.ContainsFunc(g.suites, func(other suite) bool { return other.name == string(name) }) || len(g.suites) == deepestNest {
		return
	}
	if !g.inSuite() {
		s.endBlock(rec.Seq)
		g.job.begin(testStep, fold.Suite)
	}
	g.suites = append(g.suites, suite{name: string(name), outer: s, firstFailure: len(g.job.Failed)})
	g.specs[rec.Stream] = &spec{job: g.job, started: rec.Seq}
	g.job.Verdict, g.summarised = fold.Verdict{}, false
}

var specCount = pattern.New(`(\d+) (Passed|Failed|Flaked|Pending|Skipped)`)

// endSuite reads: FAIL! -- 29 Passed | 2 Failed | 1 Flaked | 0 Pending | 9 Skipped
func (g *ginkgo) endSuite(rec *logline.Record) {
	j := g.job
	counts := readCounts(rec.Msg)
	j.Counts.Passed += max(counts.Passed-counts.Flaky, 0)
	j.Counts.Failed += counts.Failed
	j.Counts.Skipped += counts.Skipped
	j.Counts.Flaky += counts.Flaky
	passed, firstFailure := rec.Starts("SUCCESS"), 0
	if n := len(g.suites); n > 0 {
		firstFailure, g.specs[rec.Stream], g.suites = g.suites[n-1].firstFailure, g.suites[n-1].outer, g.suites[:n-1]
	}
	if counts.Flaky > 0 && rec.Stream == 0 {
		j.Failed = append(j.Failed[:firstFailure], withoutFlakes(j.Failed[firstFailure:], counts.Failed)...)
	}
	g.summarised = true
	if g.inSuite() {
		return
	}
	g.closeProgress()
	if passed {
		j.pass()
		j.Conclude(report.Passed, rec)
	} else {
		j.Conclude(report.Failed, rec)
		j.fail()
	}
}

func readCounts(summary []byte) (counts report.Tests) {
	for _, match := range specCount.FindAllSubmatch(summary, 5) {
		n, _ := leadingNumber(match[1])
		switch string(match[2]) {
		case "Passed":
			counts.Passed += n
		case "Failed":
			counts.Failed += n
		case "Flaked":
			counts.Flaky += n
		default:
			counts.Skipped += n
		}
	}
	return counts
}

// withoutFlakes keeps the specs that failed every attempt. Ginkgo v1 prints a
// block for each failed attempt, so those are the specs with the most blocks.
func withoutFlakes(attempts []*fold.Test, failed int) []*fold.Test {
	if failed == 0 {
		return nil
	}
	blocks, most := map[string]int{}, 0
	for _, test := range attempts {
		blocks[test.Name]++
		most = max(most, blocks[test.Name])
	}
	if len(blocks) <= failed {
		return attempts
	}
	return slices.DeleteFunc(attempts, func(test *fold.Test) bool { return blocks[test.Name] < most })
}

func startsProgressReport(rec *logline.Record) bool {
	return rec.Starts("Automatically polling progress") || rec.Starts("Progress Report for Ginkgo") || rec.Starts("This is the Progress Report")
}

// readProgress reads a progress report. Only its step matters: the source code
// that it quotes holds failures that did not happen.
func (g *ginkgo) readProgress(rec *logline.Record, s *spec) bool {
	if s.part == inProgressReport && (rec.Starts("STEP: ") && !s.quoting || isSpecHeader(rec) || rec.Starts("<< Timeline") || rec.Starts("[FAILED] ")) {
		s.part = s.partBeforeReport
		return false
	}
	if s.part != inProgressReport {
		s.partBeforeReport, s.part = s.part, inProgressReport
		if s.partBeforeReport == inMessage {
			s.partBeforeReport = afterMessage
		}
	}
	if g.progress == nil {
		g.progress = g.job.NewLoop("Ginkgo progress reports", fold.Listing)
		g.progress.Quotes = true
	}
	g.job.Fold(rec, g.progress)
	s.quoting = rec.Starts("Begin Captured") || s.quoting && !rec.Starts("<< End Captured")
	if step, found := rec.After("At [By Step] "); found {
		step, _, _ = cut(step, " (Step Runtime")
		s.noteRunning(rec, step)
		g.progress.See(bytes.TrimSpace(step), []byte("running"), rec)
		g.progress.EndRound(fold.Round{Selective: true}) // it is of one process
	}
	return true
}

func (g *ginkgo) closeProgress() {
	if g.progress != nil {
		g.job.CloseLoop(g.progress, report.Undecided)
		g.progress = nil
	}
}

// running returns the spec under way as if it had been interrupted, or nil.
func (g *ginkgo) running(rec *logline.Record) *fold.Test {
	if s := g.spec(rec); g.inSuite() && s.latest.number > 0 && !s.headed {
		test := s.context()
		test.Ending, test.Doing = fold.Interrupted, s.latest.line(g.job.Artifact)
		return test
	}
	return nil
}

func (g *ginkgo) finish() {
	g.ending = true
	for _, s := range g.specs {
		s.endBlock(g.job.Records)
	}
	g.closeProgress()
}
