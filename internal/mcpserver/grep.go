package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/query"
	"github.com/leadline-ci/leadline/lenses"
)

const (
	defaultMatches = 20
	// The matches and their context are held in memory, and no agent reads more.
	mostMatches, mostContext = 1000, 20
)

type grepArgs struct {
	Pattern    string   `json:"pattern" jsonschema:"a regular expression (RE2), matched after secrets are redacted"`
	Ref        string   `json:"ref,omitempty" jsonschema:"the run to search, in any form that analyze takes; needed unless jobs is given"`
	IgnoreCase bool     `json:"ignore_case,omitempty" jsonschema:"match upper and lower case alike"`
	Fixed      bool     `json:"fixed,omitempty" jsonschema:"take the pattern for plain text"`
	Context    int      `json:"context,omitempty" jsonschema:"lines on either side of a match, up to 20"`
	Paths      []string `json:"paths,omitempty" jsonschema:"search only the files whose path holds one of these, or matches it if it has * or ?"`
	MaxMatches int      `json:"max_matches,omitempty" jsonschema:"how many matching lines to give, 20 by default and up to 1000; the rest are counted"`
	Count      bool     `json:"count,omitempty" jsonschema:"give only each file's number of matches"`
	Jobs       string   `json:"jobs,omitempty" jsonschema:"instead of ref: count in the logs of the failed runs of these jobs, given as for sweep"`
	Since      string   `json:"since,omitempty" jsonschema:"with jobs, the period up to now, such as 36h or 2w; 7d by default"`
	Form
}

func (s *server) grepTool() tool[grepArgs] {
	return tool[grepArgs]{
		name: "grep", title: "Search a run, or many",
		description: "Search a run's log and all its artifacts, gzipped ones too, and give path:line:text. " +
			"With jobs in place of ref, count a text in the logs of many jobs' failed runs, and give its first occurrence.",
		more: `For more of one run: "max_matches" (up to 1000), "context" (lines round each), "paths" (only some files), "count": true (matches by file).`,
		run:  s.grep,
	}
}

func (a grepArgs) search() (*analyzer.Search, error) {
	switch {
	case (a.Ref == "") == (a.Jobs == ""):
		return nil, errors.New("give either ref or jobs")
	case a.Jobs == "" && a.Since != "":
		return nil, errors.New("since needs jobs")
	case a.Jobs != "" && (a.Context != 0 || a.MaxMatches != 0 || a.Count || len(a.Paths) > 0):
		return nil, errors.New("context, max_matches, count and paths are for one run, and jobs counts in the logs of many")
	case a.MaxMatches < 0 || a.MaxMatches > mostMatches:
		return nil, fmt.Errorf("max_matches takes 1 to %d", mostMatches)
	case a.Context < 0 || a.Context > mostContext:
		return nil, fmt.Errorf("context takes 0 to %d lines", mostContext)
	}
	return analyzer.NewSearch(analyzer.SearchOptions{
		Pattern: a.Pattern, IgnoreCase: a.IgnoreCase, Fixed: a.Fixed, Before: a.Context, After: a.Context, Paths: a.Paths,
		MaxMatches: cmp.Or(a.MaxMatches, defaultMatches),
	})
}

func (s *server) grep(ctx context.Context, w io.Writer, args grepArgs) error {
	search, err := args.search()
	if err != nil {
		return err
	}
	if args.Jobs != "" {
		return s.grepJobs(ctx, w, args, search)
	}
	input, err := s.open(ctx, args.Ref)
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	found, err := s.Reader.Grep(ctx, input, search, nil)
	if err != nil {
		return err
	}
	if args.Count {
		found.Lines, found.Omitted = []report.GrepLine{}, 0
	}
	if args.json() {
		return lenses.WriteJSON(w, found)
	}
	return writeMatches(w, found, args)
}

// writeMatches begins with what the command says by its exit status and on standard error, so that it is on the first page.
func writeMatches(w io.Writer, found *report.Grep, args grepArgs) error {
	tally := fmt.Sprintf("%s in %d of %s searched", report.Count(found.Matches, "matching line"), len(found.Files), report.Count(found.Searched, "file"))
	if found.Searched == 0 && len(args.Paths) > 0 {
		tally = "No file's path matches " + strings.Join(args.Paths, " or ")
	}
	if _, err := fmt.Fprintln(w, strings.Join(append([]string{tally}, lenses.GrepNotes(found)...), "\n")); err != nil {
		return err
	}
	if args.Count {
		return lenses.GrepFiles(w, found, true, view())
	}
	lines := lenses.NewGrepWriter(w, args.Context > 0, view())
	for _, line := range found.Lines {
		if err := lines.Line(line); err != nil {
			return err
		}
	}
	return lines.Flush()
}

func (s *server) grepJobs(ctx context.Context, w io.Writer, args grepArgs, search *analyzer.Search) error {
	selection, err := query.ParseSelection(args.Jobs, "")
	if err != nil {
		return err
	}
	since, err := query.ParseSince(args.Since)
	if err != nil {
		return err
	}
	found, err := s.Reader.GrepJobs(ctx, selection, since, search)
	if err != nil {
		return err
	}
	return writeResult(w, args.Form, found, lenses.JobsGrep)
}
