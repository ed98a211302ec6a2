// Package lenses draws a report: for a terminal, as JSON, Markdown, an issue,
// JUnit or HTML. A view adds layout and escaping, and no conclusion of its own.
package lenses

import (
	"bytes"
	"encoding/json"
	"io"
	"time"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// Options adapts a view to where it is shown. The zero value suits a pipe.
type Options struct {
	// Color allows ANSI colours in text.
	Color bool
	// Width is the terminal's, in columns. At zero, text is neither wrapped nor shortened.
	Width int
	// BuildLogLens is the position of the buildlog lens in Deck's configuration. Nil means DefaultBuildLogLens.
	BuildLogLens *int
	// Links is where quotes lead. Nil means to Prow.
	Links Links
	// CopyLinks is where they lead in the Markdown that a page offers to copy. Nil means to Prow.
	CopyLinks Links
	// Stories is where the names of objects lead on a page. Nil means nowhere.
	Stories Stories
	// Now lets a view say that an old run will upload no more. At zero, it cannot tell.
	Now time.Time
	// Tools words the hints for an agent, which calls tools and has no command line.
	Tools bool
}

// hint is whichever of two wordings suits the reader.
func (o Options) hint(command, tool string) string {
	if o.Tools {
		return tool
	}
	return command
}

// asJSON is how to ask for the JSON.
func (o Options) asJSON() string { return o.hint("-o json", `"format": "json"`) }

// Format is one way to write a report.
type Format struct {
	Name  string
	Write func(io.Writer, *report.Report, Options) error
}

// Formats lists every format, the default first.
func Formats() []Format {
	return []Format{
		{"text", Text},
		{"json", JSON},
		{"markdown", Markdown},
		{"html", HTML},
		{"issue", Issue},
		{"junit", JUnit},
	}
}

// FormatNamed finds a format in Formats.
func FormatNamed(name string) (Format, bool) {
	for _, format := range Formats() {
		if format.Name == name {
			return format, true
		}
	}
	return Format{}, false
}

// JSON writes the whole report, indented.
func JSON(w io.Writer, r *report.Report, _ Options) error { return WriteJSON(w, r) }

// WriteJSON writes any of leadline's results as JSON does a report.
func WriteJSON[T any](w io.Writer, result T) error {
	var compact, indented bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		return err
	}
	// Unlike an encoder's own indentation, this takes its memory at once, and so a third as much.
	if err := json.Indent(&indented, compact.Bytes(), "", "  "); err != nil {
		return err
	}
	_, err := indented.WriteTo(w)
	return err
}
