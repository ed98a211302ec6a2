package main

import (
	"io"
	"os"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/term"

	"github.com/leadline-ci/leadline/lenses"
)

// isTerminal takes a reader or a writer.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// takesEscapes is false of Windows' old console, which would print them.
func takesEscapes(w io.Writer) bool {
	return isTerminal(w) && os.Getenv("TERM") != "dumb" && (runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != "")
}

// widthOf is $COLUMNS, or the terminal's width, or zero for a pipe.
func widthOf(w io.Writer) int {
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		return columns
	}
	if file, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			return width
		}
	}
	return 0
}

func viewOptions(w io.Writer) lenses.Options {
	return lenses.Options{Color: takesEscapes(w) && os.Getenv("NO_COLOR") == "", Width: widthOf(w), Now: time.Now()}
}
