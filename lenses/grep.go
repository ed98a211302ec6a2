package lenses

import (
	"bufio"
	"fmt"
	"io"
	"strconv"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// GrepWriter writes lines as grep does: path:line:text for a match, and path-line-text for its context.
type GrepWriter struct {
	screen
	to *bufio.Writer
	// separate puts "--" between lines that are not neighbours.
	separate bool
	last     report.GrepLine
}

// NewGrepWriter is told whether matches come with context.
func NewGrepWriter(w io.Writer, withContext bool, options Options) *GrepWriter {
	return &GrepWriter{screen: screen{Options: options}, to: bufio.NewWriter(w), separate: withContext}
}

// Line writes the next line.
func (g *GrepWriter) Line(line report.GrepLine) error {
	if g.separate && g.last.Line > 0 && (line.Artifact != g.last.Artifact || line.Line > g.last.Line+1) {
		g.line(span{faint, "--"})
	}
	g.last = line
	mark := ":"
	if line.Context {
		mark = "-"
	}
	parts := []span{{cyan, line.Artifact}, {faint, mark}, {green, strconv.Itoa(line.Line)}, {faint, mark}}
	if line.Binary {
		parts = append(parts[:2], span{normal, " binary file matches"})
	}
	g.put(parts...)
	g.put(span{normal, line.Text[:line.Start]}, span{red, line.Text[line.Start:line.End]}, span{normal, line.Text[line.End:]})
	g.out.WriteByte('\n') // endLine would trim the log's own spaces
	return g.flush(g.to)
}

// Flush must follow the last line.
func (g *GrepWriter) Flush() error { return g.to.Flush() }

// GrepFiles writes the name of each file with a match, and its count if that is wanted.
func GrepFiles(w io.Writer, found *report.Grep, counts bool, options Options) error {
	s := &screen{Options: options}
	for _, file := range found.Files {
		if counts {
			s.line(span{cyan, file.Artifact}, span{faint, ":"}, span{normal, strconv.Itoa(file.Matches)})
		} else {
			s.line(span{cyan, file.Artifact})
		}
	}
	return s.flush(w)
}

// GrepNotes says in sentences what a search did not read, or found and did not give.
func GrepNotes(found *report.Grep) []string {
	var sentences []string
	for _, note := range firstOf(found.Notes, notesShown) {
		sentences = append(sentences, printable(noteText(note)))
	}
	// The limit of the whole search comes last, and must not be lost among damaged files.
	if rest := found.Notes[len(sentences):]; len(rest) > 0 {
		last := rest[len(rest)-1]
		sentences = append(sentences, joined("; ", printable(noteText(last)), moreFiles(len(rest)-1)))
	}
	if found.Omitted > 0 {
		sentences = append(sentences, fmt.Sprintf("%d of %s left out", found.Omitted, report.Count(found.Matches, "matching line")))
	}
	return sentences
}

func moreFiles(n int) string {
	if n == 0 {
		return ""
	}
	return report.Count(n, "more file") + " could not be read in full"
}

// JobsGrep writes each job's count, and the first occurrence.
func JobsGrep(w io.Writer, found *report.JobsGrep, options Options) error {
	s := &screen{Options: options}
	period := report.Count(found.Searched, "failed run") + " since " + found.From.UTC().Format("2 Jan 15:04 MST")
	if len(found.Jobs) == 0 {
		s.hanging(nil, span{bold, "No match"}, span{normal, "in the logs of " + period + "."})
	} else {
		s.hanging(nil, span{bold, fmt.Sprintf("Found in %d", found.Runs)}, span{normal, "of " + period + ", in " + report.Count(len(found.Jobs), "job") + "."})
		s.jobCounts(found.Jobs)
		job := found.Jobs[0]
		s.gap()
		s.line(label("First"), span{normal, job.Job + "/" + job.First.BuildID})
		s.cite(len(label("").text), report.Evidence{Artifact: job.First.Artifact, Line: job.First.Line, Text: job.First.Text}, 3)
	}
	for _, note := range found.Notes {
		s.gap()
		s.hanging(nil, span{yellow, note})
	}
	return s.flush(w)
}

func (s *screen) jobCounts(jobs []report.JobGrep) {
	const runsWidth, linesWidth, timeWidth = 12, 8, 14
	s.gap()
	s.line(span{faint, padded("FAILED RUNS", runsWidth+1) + padded("LINES", linesWidth) + padded("FIRST (UTC)", timeWidth) + "JOB/FIRST RUN"})
	for _, job := range jobs {
		started := ""
		if !job.First.Started.IsZero() {
			started = job.First.Started.UTC().Format("2 Jan 15:04")
		}
		counts := padded(fmt.Sprintf("%d of %d ", job.Runs, job.Searched), runsWidth+1) + padded(strconv.Itoa(job.Matches)+" ", linesWidth)
		s.line(span{normal, counts + padded(started, timeWidth)}, span{bold, job.Job}, span{faint, "/" + job.First.BuildID})
	}
}
