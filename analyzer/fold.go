package analyzer

import (
	"bufio"
	"context"
	"io"
	"io/fs"

	"github.com/leadline-ci/leadline/analyzer/internal/artifact"
	"github.com/leadline-ci/leadline/analyzer/internal/format"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// A FoldView takes the lines of a log in order, with those marked that a loop or a summary stands for.
type FoldView interface {
	// Line takes a line without its text, and says whether it shows that. If not, the lines that the same Fold hides next may not come.
	Line(report.LogLine) (shows bool, err error)
	// Text follows if it does, and must not keep the bytes.
	Text([]byte) error
}

// Fold is FoldInto for a caller that wants the text of every line, and its Loop.
func (a *Analyzer) Fold(ctx context.Context, folder fs.FS, name string, yield func(report.LogLine) error) error {
	return a.FoldInto(ctx, folder, name, &everyLine{yield: yield})
}

type everyLine struct {
	yield func(report.LogLine) error
	line  report.LogLine
}

func (e *everyLine) Line(line report.LogLine) (bool, error) {
	e.line = line
	return true, nil
}

func (e *everyLine) Text(text []byte) error {
	e.line.Text = string(text)
	return e.yield(e.line)
}

// FoldInto folds the named log.
//
// A loop's transitions go where it starts but are known only when it ends. So
// the file is opened twice: one reading runs ahead to find the loops, the other
// follows with the text, and no more of the log than a buffer is ever in memory.
func (a *Analyzer) FoldInto(ctx context.Context, folder fs.FS, name string, view FoldView) error {
	ctx, refund := a.Memory.Charge(ctx)
	defer refund()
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

	// Both readings lose the same values, and so count the same records.
	const buffered = 64 << 10
	leader, follower := redact.Tandem(logline.Decode(bufio.NewReaderSize(first, buffered)), logline.Decode(bufio.NewReaderSize(second, buffered)))
	ahead, end := &loopFinder{scanner: logline.NewScanner(leader), job: format.NewFold(name)}, &lastByte{Reader: follower}
	text := logline.NewScanner(end)
	text.Follow(ahead.scanner)
	ahead.scanner.Lend(ahead.job.Release)
	var secrets redact.Lines
	cross := boundary(redact.Text).remembering()
	_, wantsAll := view.(*everyLine)
	var shown []byte
	for seq := 0; ; seq++ {
		if err := ahead.settle(seq); err != nil {
			return err
		}
		rec := text.NextUnparsed()
		if rec == nil {
			break
		}
		line := report.LogLine{Line: rec.Line, Unended: end.last != '\n'}
		if wantsAll {
			line.Loop, line.Opens = ahead.job.LoopOf(seq)
		}
		if line.Opens {
			cross.loop(line.Loop)
		}
		telling := ahead.job.Place(seq, &line)
		if line.OpensFold {
			cross.fold(line.Fold)
		}
		shows, err := view.Line(line)
		switch {
		case err != nil:
		case shows:
			if shown = shown[:0]; len(rec.Prefix) > 0 {
				shown = append(shown, redact.Text(string(rec.Prefix))...)
			}
			shown = secrets.Append(shown, rec.Text)
			err = view.Text(shown)
		case telling || secrets.Pending():
			secrets.Shield(rec.Text)
		default:
			skipped := ahead.job.Skip(line.Fold)
			text.SkipLines(skipped)
			seq += skipped
		}
		if err != nil {
			return err
		}
	}
	if err := text.Err(); err != nil {
		return &fs.PathError{Op: "fold", Path: name, Err: err}
	}
	return nil
}

// lastByte remembers how the text read so far ends.
type lastByte struct {
	io.Reader
	last byte
}

func (l *lastByte) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	if n > 0 {
		l.last = p[n-1]
	}
	return n, err
}

// loopFinder reads as far ahead as it takes to know what stands for a record.
type loopFinder struct {
	scanner *logline.Scanner
	job     *format.Job
	done    bool
}

func (f *loopFinder) settle(seq int) error {
	// The two readings take turns of many records, since each has much code and many tables of its own to keep in the processor's cache.
	const turn = 4096
	for !f.done && !f.job.Settled(seq) {
		for i := 0; i < turn && !f.done; i++ {
			if err := f.read(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *loopFinder) read() error {
	if rec := f.scanner.Next(); rec != nil {
		f.job.Read(rec)
		return nil
	}
	// The other reading meets a flaw of the file too, after it has printed what is sound.
	if err := f.scanner.Err(); err != nil && !artifact.IsFlaw(err) {
		return err
	}
	f.job.Finish()
	f.done = true
	return nil
}
