package main

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/leadline-ci/leadline/lenses"
)

func newFoldCommand(shared *settings) *cobra.Command {
	var split bool
	cmd := &cobra.Command{
		Use:   "fold REF",
		Short: "Print the build log with its loops, passed specs and listings folded",
		Long: "Print the build log with each loop replaced by its state transitions, and passed\n" +
			"specs, listings and repeated lines by one line each. Each distinct error stays\n" +
			"whole. The URL of another log in a run folds that log.\n\n" + refHelp,
		Example: `  leadline fold JOB/BUILD_ID | less
  kubectl logs POD | leadline fold -`,
		Args: oneArgument(refArgument),
		RunE: func(cmd *cobra.Command, args []string) error { return fold(cmd, shared, args[0], split) },
	}
	cmd.Flags().BoolVar(&split, "split", false, "restore the newlines that a paste has lost")
	return cmd
}

func fold(cmd *cobra.Command, shared *settings, ref string, split bool) error {
	reader, err := shared.reader()
	if err != nil {
		return err
	}
	status := startProgress(cmd.ErrOrStderr(), reader.Client)
	defer status.stop()
	input, err := openInput(cmd, reader.Client, ref, status)
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	out := lenses.NewFoldWriter(afterProgress{cmd.OutOrStdout(), status}, viewOptions(cmd.OutOrStdout()))
	out.Split = split
	err = reader.Fold(cmd.Context(), input, out)
	return cmp.Or(err, out.Flush())
}

// afterProgress clears the terminal's status line before it prints.
type afterProgress struct {
	io.Writer
	status *progress
}

func (w afterProgress) Write(p []byte) (int, error) {
	w.status.stop()
	return w.Writer.Write(p)
}
