package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/query"
	"github.com/leadline-ci/leadline/lenses"
)

func newSweepCommand(shared *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep JOBS",
		Short: "Group many jobs' failures by cause",
		Long: `Group the failures of many jobs by cause, with what needs someone first: new,
ongoing, intermittent, over. Each cause says since when, and what its jobs share.

JOBS is a regular expression that matches any part of a job's name, or a pull
request's URL. With --dashboard it may be left out. Finished runs are kept in
your cache folder, so a second sweep reads only what is new.`,
		Example: `  leadline sweep '^e2e-kops-'
  leadline sweep kops --dashboard kops-network-plugins --since 3d
  leadline sweep '^periodic-cluster-api-' -o markdown
  leadline sweep https://github.com/kubernetes/kops/pull/18226`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	output := outputFlag(cmd, "text", "json", "markdown", "html")
	var since period
	cmd.Flags().Var(&since, "since", "sweep the last `PERIOD`, such as 36h or 2w (default 7d, or all of a pull request's runs)")
	dashboard := cmd.Flags().String("dashboard", "", "keep only the jobs on the TestGrid dashboard `NAME`")
	known := newIssueFlags(cmd)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && *dashboard != "" {
			return nil
		}
		return oneArgument("a quoted pattern over job names, or a pull request's URL")(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		selection, err := query.ParseSelection(append(args, "")[0], *dashboard)
		if err != nil {
			return err
		}
		issues, err := known.issues()
		if err != nil {
			return err
		}
		reader, err := shared.reader()
		if err != nil {
			return err
		}
		swept, err := sweepJobs(cmd, shared, reader, selection, time.Duration(since))
		if err != nil {
			return err
		}
		swept = issues.Sweep(cmd.Context(), swept)
		out := cmd.OutOrStdout()
		if output.value == "json" {
			return lenses.WriteJSON(out, swept)
		}
		reader.Client.LinkableSweep(swept)
		switch output.value {
		case "markdown":
			return lenses.SweepMarkdown(out, swept, viewOptions(out))
		case "html":
			return lenses.SweepHTML(out, swept, viewOptions(out))
		}
		return lenses.SweepText(out, swept, viewOptions(out))
	}
	return cmd
}

func sweepJobs(cmd *cobra.Command, shared *settings, reader *query.Reader, selection query.Selection, since time.Duration) (*report.Sweep, error) {
	status := startProgress(cmd.ErrOrStderr(), reader.Client)
	defer status.stop()
	reader.Store, reader.Progress = shared.cache(reader), status.countRuns
	reader.JobProgress = func(done, total int) { status.say(fmt.Sprintf("listed %d of %d jobs", done, total)) }
	return reader.Sweep(cmd.Context(), selection, since)
}
