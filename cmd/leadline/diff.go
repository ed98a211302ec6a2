package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/lenses"
)

func newDiffCommand(shared *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff REF [OTHER]",
		Short: "Show what changed since the job last passed",
		Long: `Show what differs between a run and the job's last pass before it, or OTHER:
commits, the job's definition, flags, versions, images, and steps that took much
longer. What also varies among the job's passes, such as a cluster's name, is
left out.

` + refHelp,
		Example: `  leadline diff JOB/BUILD_ID
  leadline diff ./failed-run ./passed-run -o json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 && len(args) != 2 {
				return fmt.Errorf("diff takes a run and perhaps another, not %d arguments: each is %s", len(args), refArgument)
			}
			return nil
		},
	}
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 2 && args[0] == "-" && args[1] == "-" {
			return usagef("only one of the runs can be standard input")
		}
		d, err := diffRuns(cmd, shared, args)
		if err != nil {
			return err
		}
		return printResult(cmd, output, d, lenses.Diff)
	}
	return cmd
}

func diffRuns(cmd *cobra.Command, shared *settings, refs []string) (*report.Diff, error) {
	reader, err := shared.reader()
	if err != nil {
		return nil, err
	}
	reader.Store = shared.cache(reader)
	status := startProgress(cmd.ErrOrStderr(), reader.Client)
	defer status.stop()
	var inputs [2]*fetch.Input
	for i, ref := range refs {
		if inputs[i], err = openInput(cmd, reader.Client, ref, status); err != nil {
			return nil, err
		}
		defer func() { _ = inputs[i].Close() }()
	}
	return reader.Diff(cmd.Context(), inputs[0], inputs[1])
}
