package lenses

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	foldMargin = "┃ "
	// leadEnd parts a kept line from its number.
	leadEnd = " │ "
)

// FoldWriter prints a log with each fold in place of its lines, unless the fold would be
// the longer. What it adds starts with "┃", so that it is told from the log's own.
type FoldWriter struct {
	// Split prints each line that was recovered from a paste on its own, which can make the log longer.
	Split bool

	out *bufio.Writer
	// err is that of the latest write, and so the first: out keeps it.
	err error
	// A fold is measured on plain, since colour and the terminal's width must not decide what is folded, and printed from styled.
	plain, styled screen
	// declined are the folds under way whose lines are printed as they are.
	declined []declinedFold
	// unfinished is the log's line that the output is in the middle of, or 0.
	unfinished int
	// spaced means that a space is to part the next text from what is on that line.
	spaced bool
	// unended means that the latest line had no newline.
	unended bool
}

type declinedFold struct {
	fold *report.Fold
	// left counts its lines that are yet to come.
	left int
}

// NewFoldWriter returns a FoldWriter that buffers its output until Flush.
func NewFoldWriter(w io.Writer, options Options) *FoldWriter {
	f := &FoldWriter{out: bufio.NewWriterSize(w, 64<<10), plain: screen{margin: foldMargin}, styled: screen{Options: options}}
	f.styled.margin = f.styled.paint(span{faint, foldMargin})
	return f
}

// passDeclined counts a line of a fold, and reports whether that was declined.
func (f *FoldWriter) passDeclined(fold *report.Fold) bool {
	i := slices.IndexFunc(f.declined, func(d declinedFold) bool { return d.fold == fold })
	if i < 0 {
		return false
	}
	if f.declined[i].left--; f.declined[i].left == 0 {
		f.declined = slices.Delete(f.declined, i, i+1)
	}
	return true
}

// Line takes the log's next line, and reports whether Text is to follow.
func (f *FoldWriter) Line(line report.LogLine) (shows bool, err error) {
	if fold := line.Fold; line.OpensFold && !f.open(fold, line.Line) {
		f.declined = append(f.declined, declinedFold{fold, fold.Lines + fold.Pieces + len(fold.Kept)})
	}
	f.unended = line.Unended
	switch {
	case line.Fold == nil || f.passDeclined(line.Fold):
		f.begin(line.Line, line.Glued)
	case line.Kept && line.OpensFold && line.Fold.Times > 0:
		f.lead(countedPlace(line.Fold), line.Line)
	case line.Kept:
		f.lead(lineName(line.Line), line.Line)
	default:
		return false, f.err
	}
	return true, f.err
}

// Text prints the text of the latest line.
func (f *FoldWriter) Text(text []byte) error {
	if !isPrintable(text) {
		text = bytes.Map(printableRune, text)
	}
	f.write(text)
	return f.err
}

// Flush writes what is still buffered. Only a terminal gets a last newline that the log lacks.
func (f *FoldWriter) Flush() error {
	if !f.unended || f.styled.Width > 0 {
		f.endLine()
	}
	return f.out.Flush()
}

// begin goes on with the output's line if what follows is from the same line of the log.
func (f *FoldWriter) begin(line int, glued bool) {
	if f.unfinished != line || f.Split && !glued {
		f.endLine()
	}
	f.unfinished, f.spaced = line, f.unfinished != 0 && !glued
}

func (f *FoldWriter) write(text []byte) {
	if f.spaced && len(text) > 0 {
		_ = f.out.WriteByte(' ')
	}
	_, f.err = f.out.Write(text)
	f.spaced = false
}

func (f *FoldWriter) endLine() {
	if f.unfinished != 0 {
		_ = f.out.WriteByte('\n')
	}
	f.unfinished = 0
}

// open prints what stands for a fold's lines, if that takes fewer bytes and no more lines than they do.
func (f *FoldWriter) open(fold *report.Fold, line int) bool {
	const leadSize = len(foldMargin + leadEnd)
	room, rows := fold.Bytes-len(fold.Kept)*(leadSize+len("L")+digits(fold.LastLine)), fold.Lines
	switch {
	case fold.Lines+fold.Pieces < 2 && (fold.Times > 0 || fold.Pieces == 0):
		return false
	case fold.Times > 0:
		return leadSize+len(countedPlace(fold)) < room
	case f.Split:
		rows += fold.Pieces
	case fold.Pieces > 0:
		rows -= 2 // it may part a line at each end
	}
	told := f.plain.tell(fold)
	if height := bytes.Count(told, []byte("\n")); len(told)+2 < room && height < rows {
		if f.endLine(); f.styled.Color || f.styled.Width > 0 {
			told = f.styled.tell(fold)
		}
		_, f.err = f.out.Write(told)
		return true
	}
	if fold.Pieces == 0 {
		return false
	}
	inline := strings.Join(strings.Fields(string(told)), " ")
	if len(fold.Kept) == 0 {
		inline += " ┃"
	}
	if len(inline)+1 >= room {
		return false
	}
	f.begin(line, false)
	f.write([]byte(inline))
	return true
}

// tell lays a fold out in place of the last one.
func (s *screen) tell(fold *report.Fold) []byte {
	s.out.Reset()
	if fold.Loop != nil {
		s.foldedLoop(fold.Loop, fold.Kept)
	} else {
		s.line(span{faint, lineRange(fold) + " "}, span{normal, fold.Summary})
	}
	return s.out.Bytes()
}

// lead prints the place of a line that a fold keeps.
func (f *FoldWriter) lead(place string, line int) {
	f.begin(line, false)
	f.write([]byte(f.styled.paint(span{faint, foldMargin + place + leadEnd})))
}

// countedPlace is "L482-727 ×50 in 4m55s".
func countedPlace(fold *report.Fold) string {
	place := lineRange(fold) + " ×" + strconv.Itoa(fold.Times)
	if fold.Seconds > 0 {
		place += " in " + report.Elapsed(fold.Seconds)
	}
	return place
}

func lineRange(fold *report.Fold) string {
	if fold.FirstLine == fold.LastLine {
		return lineName(fold.FirstLine)
	}
	return lineName(fold.FirstLine) + "-" + strconv.Itoa(fold.LastLine)
}

func lineName(line int) string { return "L" + strconv.Itoa(line) }
