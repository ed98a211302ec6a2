package main

import (
	"github.com/spf13/cobra"

	"github.com/leadline-ci/leadline/internal/query"
	"github.com/leadline-ci/leadline/lenses"
)

func newHistoryCommand(shared *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history JOB",
		Short: "Show a job's recent runs, grouped by cause",
		Long: `Show a job's recent runs as a strip of passes and failures, and the causes by count.

JOB is a job's name, its job-history URL, its gs:// folder, or the URL of one of
its runs. Reports of finished runs are kept in your cache folder.`,
		Example: `  leadline history e2e-kops-aws-cni-cilium
  leadline history https://prow.k8s.io/job-history/gs/BUCKET/logs/JOB --runs 50 -o json`,
		Args:              oneArgument("a job's name or its job-history URL"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	output := outputFlag(cmd, "text", "json")
	runs := cmd.Flags().Int("runs", query.DefaultRuns, "read the newest `N` runs")
	known := newIssueFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *runs < 1 || *runs > query.MaxRuns {
			return usagef("--runs takes 1 to %d runs", query.MaxRuns)
		}
		issues, err := known.issues()
		if err != nil {
			return err
		}
		reader, err := shared.reader()
		if err != nil {
			return err
		}
		status := startProgress(cmd.ErrOrStderr(), reader.Client)
		reader.Store, reader.Progress = shared.cache(reader), status.countRuns
		job, err := reader.Job(cmd.Context(), args[0], *runs)
		status.stop()
		if err != nil {
			return err
		}
		job = issues.JobHistory(cmd.Context(), job)
		return printResult(cmd, output, job, lenses.JobHistory)
	}
	return cmd
}
