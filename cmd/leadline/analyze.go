package main

import (
	"github.com/spf13/cobra"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/query"
	"github.com/leadline-ci/leadline/lenses"
)

const refHelp = `REF is any of:
  a URL of the run or of a file in it (Spyglass, gcsweb, storage)
  gs://BUCKET/DIR
  JOB/BUILD_ID, looked up in each --bucket
  a build ID or a ProwJob UUID, looked up in Deck
  a job's name, for its latest finished run
  a run's folder, a zip or a tar of one, one file, or - for standard input`

const refArgument = "a run's URL, JOB/BUILD_ID, a folder, a file, or - for standard input"

func newAnalyzeCommand(shared *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "analyze REF",
		Aliases: []string{"analyse"},
		Short:   "Say why a run failed",
		Long:    "Say why a run failed: the root cause, its evidence, and what merely followed.\n\n" + refHelp,
		Example: `  leadline analyze https://prow.k8s.io/view/gs/BUCKET/logs/JOB/BUILD_ID
  leadline analyze JOB/BUILD_ID --history 20 -o issue
  leadline analyze ./downloaded-run -o html > report.html
  pbpaste | leadline analyze - -o json`,
		Args: oneArgument(refArgument),
	}
	var names []string
	for _, format := range lenses.Formats() {
		names = append(names, format.Name)
	}
	output := outputFlag(cmd, names...)
	runs := cmd.Flags().Int("history", 0, "compare with the `N` runs before this one")
	why := cmd.Flags().Bool("why", false, "also show the candidates that lost, and the rules that nearly matched")
	known := newIssueFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *runs < 0 || *runs > query.MaxRuns {
			return usagef("--history takes 0 to %d runs", query.MaxRuns)
		}
		issues, err := known.issues()
		if err != nil {
			return err
		}
		reader, err := shared.reader()
		if err != nil {
			return err
		}
		made, err := analyze(cmd, shared, reader, args[0], *runs, *why)
		if err != nil {
			return err
		}
		made = issues.Report(cmd.Context(), made)
		if output.value != "json" {
			made.Run = reader.Client.Linkable(made.Run)
		}
		format, _ := lenses.FormatNamed(output.value)
		return format.Write(cmd.OutOrStdout(), made, viewOptions(cmd.OutOrStdout()))
	}
	return cmd
}

func analyze(cmd *cobra.Command, shared *settings, reader *query.Reader, ref string, runs int, why bool) (*report.Report, error) {
	reader.Analyzer.Why = why
	if runs > 0 {
		reader.Store = shared.cache(reader)
	}
	status := startProgress(cmd.ErrOrStderr(), reader.Client)
	defer status.stop()
	input, err := openInput(cmd, reader.Client, ref, status)
	if err != nil {
		return nil, err
	}
	defer func() { _ = input.Close() }()
	made, err := reader.Diagnose(cmd.Context(), input)
	if err != nil || runs == 0 {
		return made, err
	}
	reader.Progress = status.countRuns
	compared, err := reader.InputHistory(cmd.Context(), input, made, runs)
	if err != nil {
		// The diagnosis stands without it.
		status.stop()
		warn(cmd, "no history: "+err.Error())
		return made, nil
	}
	return compared, nil
}
