package analyzer

import (
	"context"
	"io/fs"

	"github.com/leadline-ci/leadline/analyzer/internal/artifact"
	"github.com/leadline-ci/leadline/analyzer/internal/format"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Fold hands each line of the named log to yield, in order, marking those that a loop stands for.
//
// A loop's transitions go where it starts but are known only when it ends. So
// the file is opened twice: one reading runs ahead to find the loops, the other
// follows with the text, and no more of the log than a buffer is ever in memory.
func (a *Analyzer) Fold(ctx context.Context, folder fs.FS, name string, yield func(report.LogLine) error) error {
	first, err := artifact.Open(ctx, folder, name, maxLogBytes)
	if err != nil {
		return err
	}
	defer func() { _ = first.Close() }()
	second, err := artifact.Open(ctx, folder, name, maxLogBytes)
	if err != nil {
		return err
	}
	defer func() { _ = second.Close() }()

	ahead := &loopFinder{scanner: logline.NewScanner(logline.Decode(first)), job: format.NewJob(name)}
	text := logline.NewScanner(logline.Decode(second))
	ahead.job.KeepOwners()
	var secrets redact.Lines
	for rec := text.Next(); rec != nil; rec = text.Next() {
		line := report.LogLine{Line: rec.Line, Text: secrets.Text(string(rec.Text))}
		if line.Loop, line.Opens, err = ahead.loopOf(rec.Seq); err != nil {
			return err
		}
		if err := yield(line); err != nil {
			return err
		}
	}
	if err := text.Err(); err != nil {
		return &fs.PathError{Op: "fold", Path: name, Err: err}
	}
	return nil
}

// loopFinder reads as far ahead as it takes to know a record's loop.
type loopFinder struct {
	scanner *logline.Scanner
	job     *format.Job
	done    bool
}

func (f *loopFinder) loopOf(seq int) (loop *report.Loop, opens bool, err error) {
	for !f.done && !f.job.Settled(seq) {
		if rec := f.scanner.Next(); rec != nil {
			f.job.Read(rec)
			continue
		}
		// The other reading meets a flaw of the file too, after it has printed what is sound.
		if err := f.scanner.Err(); err != nil && !artifact.IsFlaw(err) {
			return nil, false, err
		}
		f.job.Finish()
		f.done = true
	}
	if owner := f.job.Owner(seq); owner != nil {
		loop, opens = owner.Written()
	}
	return loop, opens, nil
}
