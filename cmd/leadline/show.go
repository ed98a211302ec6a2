package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/lenses"
)

func newShowCommand(shared *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show REF [KIND/NAME]",
		Short: "Tell one object's story, or list the unhealthy objects",
		Long: `Tell what a run shows of one object, in order of time: its rows in the loop, its
conditions and events, its owner and children, and the telling lines of its own
and its controller's logs. A part of the name is enough where it is unambiguous.
Without a name, list the objects that were left unhealthy.

` + refHelp,
		Example: `  leadline show JOB/BUILD_ID
  leadline show JOB/BUILD_ID cilium
  leadline show ./downloaded-run AWSMachine/control-plane -o json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 1 || len(args) > 2 {
				return fmt.Errorf("show takes one or two arguments, not %d: a run, and perhaps an object's name", len(args))
			}
			return nil
		},
	}
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		reader, err := shared.reader()
		if err != nil {
			return err
		}
		status := startProgress(cmd.ErrOrStderr(), reader.Client)
		defer status.stop()
		input, err := openInput(cmd, reader.Client, args[0], status)
		if err != nil {
			return err
		}
		defer func() { _ = input.Close() }()
		story, err := reader.Show(cmd.Context(), input, append(args, "")[1])
		status.stop()
		if _, misnamed := errors.AsType[*analyzer.NameError](err); misnamed {
			return usageError{err}
		} else if err != nil {
			return err
		}
		return printResult(cmd, output, story, lenses.Story)
	}
	return cmd
}
