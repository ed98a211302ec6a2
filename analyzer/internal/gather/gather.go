// Package gather finds a run's symptoms, and for each the statements that might explain it.
//
// A source turns what was read, or an artifact that it asks for, into candidates.
// It notes what happened to each statement and what ties it to the symptom, and chooses none.
package gather

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/analyzer/rules"
)

// Source is one place in which candidates are found.
type Source struct {
	Name string
	find func(*search) []candidate.Candidate
}

// Sources is everywhere that a cause is looked for. The first tier holds what was read
// already. Each later one costs requests, and is tried only while nothing says why.
var Sources = [][]Source{
	{
		{"a test's message", testMessage},
		{"a test's output", testOutput},
		{"the errors of each step", stepErrors},
		{"a step's last lines", lastLines},
		{"a loop's conditions", loopConditions},
		{"objects that the log shows", shownStates},
		{"the runner's own word", runnersWord},
	},
	{
		{"dumped objects", dumpedObjects},
		{"events", events},
		{"controllers' logs", controllerLogs},
		{"pods", pods},
	},
	{
		{"machines' logs", machineLogs},
		{"the kernel's log", kernelLogs},
		{"the cloud's own record", cloudRecords},
	},
}

// Input is what was read of a run, before any artifact is followed.
type Input struct {
	// Result is what Prow's files say.
	Result report.Result
	// ProwFailed means that Prow itself explains why the job never ran, and ProwStopped that it stopped the job.
	ProwFailed, ProwStopped bool
	// Log is nil if the run has no build log.
	Log *fold.Log
	// Incomplete means that some file was not read whole.
	Incomplete bool
	JUnit      JUnit
	// Listed is what List gave, or nil.
	Listed     []string
	Vocabulary *classify.Vocabulary
	Rules      *rules.Catalogue

	// readings spares a second reading of the same words: in a broken cluster hundreds of tests fail alike.
	readings map[statement]candidate.Reading
}

type statement struct {
	text    string
	speaker candidate.Speaker
}

func (in *Input) read(text string, speaker candidate.Speaker) candidate.Reading {
	reading, known := in.readings[statement{text, speaker}]
	if !known {
		if in.readings == nil {
			in.readings = map[statement]candidate.Reading{}
		}
		reading = in.Vocabulary.Read(text, speaker)
		in.readings[statement{text, speaker}] = reading
	}
	return reading
}

// JUnit is what all of a run's JUnit files say.
type JUnit struct {
	Counts report.Tests
	Failed []*fold.Test
	// Flaky names the tests that failed and then passed.
	Flaky []string
	// FailedSteps are the failed phases of a kubetest runner.
	FailedSteps []*fold.Test
	// Sound means that there were results, and that none may be missing.
	Sound bool
}

// Case is a symptom with its candidates.
type Case struct {
	Symptom    candidate.Symptom
	Candidates []candidate.Candidate
	// Step is nil if a test failed, or if the run has no log.
	Step *fold.Step
	// Loop is the one that the symptom's step or test ended in, or nil.
	Loop *fold.Loop
	// Logs names the suspect's own logs among the artifacts.
	Logs []string
}

// Run is what was gathered of a run.
type Run struct {
	Result report.Result
	Cases  []Case
	// Notes are about artifacts that could not be read in full.
	Notes []report.Note
}

// Gather reads what it needs of the artifacts. Only a fault of their storage is an error.
func Gather(ctx context.Context, artifacts fs.FS, in Input) (Run, error) {
	run, _, err := (&files{run: artifacts}).gather(ctx, &in)
	return run, err
}

func (f *files) gather(ctx context.Context, in *Input) (Run, []*search, error) {
	run := Run{Result: in.result()}
	if run.Result == report.ResultSuccess || run.Result == report.ResultRunning || in.ProwFailed {
		return run, nil, nil
	}
	searches := in.symptoms(run.Result != report.ResultUnknown)
	for _, s := range searches {
		for _, source := range Sources[0] {
			s.Candidates = append(s.Candidates, source.find(s)...)
		}
		s.takeSuspects()
	}
	searches = slices.DeleteFunc(searches, (*search).isEmpty)
	limit := min(max(filesPerRun, fewestPerSymptom*len(searches)), maxFiles)
	for i, tier := range Sources[1:] {
		share := limit
		if i < len(Sources)-2 {
			share -= min(limit/2, len(searches)*filesPerSymptom/3) // which is left to the last tier
		}
		if err := f.follow(ctx, tier, slices.DeleteFunc(slices.Clone(searches), (*search).isAnswered), share, (*search).take); err != nil {
			return Run{}, nil, err
		}
	}
	for _, s := range searches {
		run.Cases = append(run.Cases, s.Case)
	}
	f.noteRefusals(limit, searches...)
	run.Notes = f.sortedNotes()
	return run, searches, nil
}

// search is the gathering for one symptom.
type search struct {
	Case
	in *Input
	// log is the build log or, for a JUnit case that holds one of its own, that.
	log *fold.Log
	// test is the one that failed, and phase the one that kubetest says did. Either may be nil.
	test, phase *fold.Test
	// whole means that the log is a job's, up to its end, and not what someone chose to paste.
	whole bool
	// beside marks a step that failed before tests did, which counts only if it says more than that they failed.
	beside bool

	// floor is the earliest stage at which something is stuck, and suspects are the objects that are stuck there.
	floor    candidate.Stage
	suspects []candidate.Subject
	scope    scope
	files    *files
	// filesRead counts the artifacts that it has been granted, of at most mostFiles, and stinted means that it was refused one.
	filesRead, mostFiles int
	stinted              bool
	// turn counts the wishes of the source that is running.
	turn int
}

// scope is what tells one spec's objects and lines from another's.
type scope struct {
	namespace, cluster string
	// until, if known, is when the wait gave up. What follows is clean-up.
	until logline.Time
}

// hear makes a candidate of a statement. A line's own form may say better who speaks than the place where it stands.
func (s *search) hear(text logline.Passage, subject candidate.Subject, speaker candidate.Speaker) candidate.Candidate {
	about, voice := classify.About(text.Text)
	if about.Kind != "" && (subject.Name == "" || speaker.Place == candidate.InSideLog) {
		subject = about
	}
	if voice.Role != candidate.Unknown && speaker.Role != candidate.Test && speaker.Role != candidate.UnitTest {
		speaker.Name, speaker.Role = cmp.Or(speaker.Name, voice.Name), voice.Role
	}
	speaker.Name, speaker.Role = cmp.Or(speaker.Name, s.log.Speaker.Name), cmp.Or(speaker.Role, s.log.Speaker.Role)
	reading := s.in.read(text.Text, speaker)
	if awaited := classify.Awaited(text.Text); subject.Name == "" && reading.Category == report.Workload && awaited.IsWorkload() {
		subject = awaited
	}
	return candidate.Candidate{Text: text, Subject: subject, Speaker: speaker, Reading: reading, Fate: candidate.Unresolved, Count: 1}
}

// takeSuspects notes what is stuck at the earliest stage. A statement that has no stage of its own counts as being there.
func (s *search) takeSuspects() {
	for _, c := range s.Candidates {
		if c.Fate.Live() && c.Tie != candidate.Untied && c.Stage != candidate.Unstaged && (s.floor == candidate.Unstaged || c.Stage < s.floor) {
			s.floor = c.Stage
		}
	}
	for i := range s.Candidates {
		c := &s.Candidates[i]
		if c.Stage == s.floor && c.Fate <= candidate.Fleeting && c.Subject.Name != "" && !slices.Contains(s.suspects, c.Subject) {
			s.suspects = append(s.suspects, c.Subject)
		}
		c.Stage = max(c.Stage, s.floor)
	}
}

// take adds what was found among the artifacts. All that comes up before the suspects is needed by them, and so shares their stage.
func (s *search) take(found []candidate.Candidate) {
	for _, c := range found {
		c.Stage, c.Tie = max(c.Stage, s.floor), max(c.Tie, candidate.Needed)
		if s.floor == candidate.Unstaged {
			c.Stage = s.floor
		}
		// Unless a wait for the cluster ran out, an object that is not ready may only be slow, or beside the point.
		if c.Fate.Live() && !c.Explains() && (s.Symptom.Kind.Stopped() || s.floor == candidate.Unstaged) {
			c.Fate = candidate.Fleeting
		}
		s.Candidates = append(s.Candidates, c)
	}
}

func (s *search) has(test func(*candidate.Candidate) bool) bool {
	for i := range s.Candidates {
		if c := &s.Candidates[i]; c.Fate.Live() && c.Tie != candidate.Untied && c.Stage == s.floor && test(c) {
			return true
		}
	}
	return false
}

func (s *search) isAnswered() bool { return s.has((*candidate.Candidate).Explains) }

// isEmpty reports whether the symptom turned out to be none.
func (s *search) isEmpty() bool {
	if s.beside {
		return !s.has(func(c *candidate.Candidate) bool {
			return c.Reading.Says == candidate.Cause && c.Reading.Category != ""
		})
	}
	return s.Symptom.Kind == candidate.Unfinished && !s.has(func(c *candidate.Candidate) bool {
		return c.Mark > candidate.Unmarked || c.Reading.Category != ""
	})
}

// Noise names the kind of harmless line that an error is, or returns nothing.
func (in *Input) Noise(e *fold.Error) string {
	if rule := in.Rules.Harmless(e.Lines[0].Text); rule != nil {
		return rule.Title
	}
	return in.Vocabulary.Noise(e.Lines[0].Text)
}

func markOf(level logline.Level) candidate.Mark {
	switch level {
	case logline.Fatal:
		return candidate.Fatal
	case logline.Error:
		return candidate.Erred
	case logline.Plain:
		return candidate.Worded
	default:
		return candidate.Remark
	}
}

// hearError makes a candidate of an error in a log.
func (s *search) hearError(e *fold.Error, subject candidate.Subject, speaker candidate.Speaker) candidate.Candidate {
	text := e.Passage()
	if classify.IsDiagnostic(text.Text) {
		text = logline.Join(e.Lines[0]) // the rest is the source that it points at
	}
	c := s.hear(text, subject, speaker)
	c.First, c.Last = e.First, cmp.Or(e.Last, e.Preceding)
	c.Mark, c.Count, c.Seq, c.Frame = markOf(e.Level), e.Count, e.Seq, e.Stack.Frame
	if c.Mark == candidate.Worded && c.Reading.Says == candidate.Stuck && c.Reading.Category == "" {
		c.Mark = candidate.Remark // a wait's report of its progress
	}
	if speaker.Role == candidate.Supervisor && c.Reading.Says != candidate.Cause {
		c.Reading.Says, c.Reading.Category = candidate.Attempt, ""
	}
	// nodeup never gives up, so what it retries to the end is what stops the machine.
	if strings.Contains(c.Text.Text, "got error running nodeup") {
		c.Mark = candidate.Fatal
	}
	if s.in.Noise(e) != "" {
		c.Fate = candidate.Harmless
	}
	return c
}
