package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/query"
	"github.com/leadline-ci/leadline/lenses"
)

// errNoMatch ends the program with exitFailed, and without a word.
var errNoMatch = errors.New("no match")

// jsonMatches is as many as JSON holds unless more are asked for, since it is made in memory.
const jsonMatches = 10_000

type grepFlags struct {
	analyzer.SearchOptions
	context      int
	maxMiB       int64
	files, count bool
	jobs         string
	since        period
	output       *choice
}

func newGrepCommand(shared *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grep PATTERN REF",
		Short: "Search a run's log and artifacts, or the logs of many failed runs",
		Long: `Search the log and all artifacts of a run, gzipped ones too, and print
path:line:text. With --jobs in place of REF, search the logs of those jobs'
failed runs, and print each job's count and the first occurrence.

PATTERN is a regular expression, as for grep -E. It is matched once secrets
are redacted.

Exit status: 0 if a line matches, 1 if none does, 2 for any error, or if none
matches in what could be read of more.

` + refHelp,
		Example: `  leadline grep -i wireguard JOB/BUILD_ID
  leadline grep -F -C 3 --path kubelet.log 'failed to pull' JOB/BUILD_ID
  leadline grep VpcLimitExceeded --jobs '^e2e-kops' --since 3d`,
		Args: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("jobs") {
				return oneArgument("a pattern, since --jobs stands for the run")(cmd, args)
			}
			if len(args) != 2 {
				return fmt.Errorf("grep takes two arguments, not %d: a pattern, and %s", len(args), refArgument)
			}
			return nil
		},
	}
	f := registerGrepFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := f.run(cmd, shared, args)
		if err == nil || errors.Is(err, errNoMatch) {
			return err
		}
		return usageError{err} // grep has one status for every error
	}
	return cmd
}

func registerGrepFlags(cmd *cobra.Command) *grepFlags {
	f, flags := &grepFlags{output: outputFlag(cmd, "text", "json")}, cmd.Flags()
	flags.BoolVarP(&f.IgnoreCase, "ignore-case", "i", false, "match upper and lower case alike")
	flags.BoolVarP(&f.Fixed, "fixed-strings", "F", false, "take PATTERN for plain text")
	flags.BoolVarP(&f.Word, "word-regexp", "w", false, "match whole words only")
	flags.IntVarP(&f.context, "context", "C", 0, "also print `N` lines on either side of a match")
	flags.IntVarP(&f.Before, "before-context", "B", 0, "also print `N` lines before a match")
	flags.IntVarP(&f.After, "after-context", "A", 0, "also print `N` lines after a match")
	flags.StringArrayVar(&f.Paths, "path", nil, "search only the files whose path holds `TEXT`, or matches it if it has * or ?; repeatable")
	flags.BoolVarP(&f.Text, "text", "a", false, "print the lines of binary files too")
	flags.BoolVarP(&f.files, "files-with-matches", "l", false, "print only the names of the files that match")
	flags.BoolVarP(&f.count, "count", "c", false, "print only those names, with their counts")
	flags.IntVarP(&f.MaxMatches, "max-count", "m", 0, fmt.Sprintf("print the first `N` matches in all, and count the rest (default all, or %d in JSON)", jsonMatches))
	flags.Int64Var(&f.maxMiB, "max-mib", analyzer.DefaultSearchBytes>>20, "stop after reading `N` MiB, counted once inflated")
	flags.StringVar(&f.jobs, "jobs", "", "search the logs of the failed runs of `JOBS`, a regular expression over their names or a pull request's URL")
	flags.Var(&f.since, "since", "with --jobs, search the last `PERIOD`, such as 36h or 2w (default 7d)")
	// Fingers type these, and they ask for what is done anyway.
	for name, letter := range map[string]string{"extended-regexp": "E", "line-number": "n", "recursive": "r"} {
		flags.BoolP(name, letter, false, "")
		flags.Lookup(name).Hidden = true
	}
	return f
}

func (f *grepFlags) search(cmd *cobra.Command, pattern string) (*analyzer.Search, error) {
	const mostMiB = 1 << 30
	if f.maxMiB < 1 || f.maxMiB > mostMiB {
		return nil, fmt.Errorf("--max-mib takes 1 to %d", mostMiB)
	}
	if cmd.Flags().Changed("max-count") && f.MaxMatches < 1 {
		return nil, errors.New("--max-count takes 1 or more")
	}
	f.Pattern, f.MaxBytes = pattern, f.maxMiB<<20
	if !cmd.Flags().Changed("before-context") {
		f.Before = f.context
	}
	if !cmd.Flags().Changed("after-context") {
		f.After = f.context
	}
	if f.MaxMatches == 0 && f.output.value == "json" {
		f.MaxMatches = jsonMatches
	}
	return analyzer.NewSearch(f.SearchOptions)
}

func (f *grepFlags) run(cmd *cobra.Command, shared *settings, args []string) error {
	search, err := f.search(cmd, args[0])
	if err != nil {
		return err
	}
	reader, err := shared.reader()
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("jobs") {
		return f.inJobs(cmd, shared, reader, search)
	} else if f.since != 0 {
		return errors.New("--since needs --jobs")
	}
	found, err := f.inRun(cmd, reader, search, args[1])
	if err != nil {
		return err
	}
	for _, note := range lenses.GrepNotes(found) {
		warn(cmd, note)
	}
	if found.Searched == 0 && len(f.Paths) > 0 {
		warn(cmd, "no file's path matches "+strings.Join(f.Paths, " or "))
	}
	return grepStatus(found.Matches > 0, len(found.Notes) > 0)
}

// grepStatus does not say "not found" of what it has not read.
func grepStatus(matched, partial bool) error {
	switch {
	case matched:
		return nil
	case partial:
		return errors.New("no match in what was searched, but that was not all")
	}
	return errNoMatch
}

func (f *grepFlags) inRun(cmd *cobra.Command, reader *query.Reader, search *analyzer.Search, ref string) (*report.Grep, error) {
	status := startProgress(cmd.ErrOrStderr(), reader.Client)
	defer status.stop()
	input, err := openInput(cmd, reader.Client, ref, status)
	if err != nil {
		return nil, err
	}
	defer func() { _ = input.Close() }()
	out, options := cmd.OutOrStdout(), viewOptions(cmd.OutOrStdout())
	lines := lenses.NewGrepWriter(out, f.Before+f.After > 0, options)
	var yield analyzer.Yield
	if f.files || f.count {
		yield = func(report.GrepLine) error { return nil }
	} else if f.output.value == "text" {
		yield = func(line report.GrepLine) error {
			status.stop()
			return lines.Line(line)
		}
	}
	found, err := reader.Grep(cmd.Context(), input, search, yield)
	status.stop()
	if err = cmp.Or(err, lines.Flush()); err != nil {
		return nil, err
	}
	if f.output.value == "json" {
		return found, lenses.WriteJSON(out, found)
	} else if f.files || f.count {
		return found, lenses.GrepFiles(out, found, f.count, options)
	}
	return found, nil
}

func (f *grepFlags) inJobs(cmd *cobra.Command, shared *settings, reader *query.Reader, search *analyzer.Search) error {
	for _, name := range []string{"path", "context", "before-context", "after-context", "files-with-matches", "count", "max-count"} {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s is for one run, and --jobs counts in the logs of many", name)
		}
	}
	selection, err := query.ParseSelection(f.jobs, "")
	if err != nil {
		return err
	}
	status := startProgress(cmd.ErrOrStderr(), reader.Client)
	reader.Store, reader.Progress = shared.cache(reader), status.countRuns
	found, err := reader.GrepJobs(cmd.Context(), selection, time.Duration(f.since), search)
	if status.stop(); err != nil {
		return err
	}
	return cmp.Or(printResult(cmd, f.output, found, lenses.JobsGrep), grepStatus(found.Runs > 0, len(found.Notes) > 0))
}
