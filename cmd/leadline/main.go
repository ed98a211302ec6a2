// Leadline reads a failed Prow run and says why it failed.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/leadline-ci/leadline/fetch"
)

// The exit statuses. A report was made, whatever it says, with exitOK.
const (
	exitOK     = 0
	exitFailed = 1
	exitUsage  = 2
)

func main() {
	delayFirstCollection()
	os.Exit(run())
}

func run() int {
	root := newRootCommand()
	// Cobra fails before this hook only over how it was called.
	understood := false
	root.PersistentPreRun = func(*cobra.Command, []string) { understood = true }
	cmd, err := root.ExecuteC()
	if err == nil {
		return exitOK
	}
	if errors.Is(err, errNoMatch) {
		return exitFailed
	}
	warn(root, strings.TrimSpace(err.Error()))
	if !understood {
		root.PrintErrf("See '%s --help'.\n", cmd.CommandPath())
		return exitUsage
	}
	if _, misused := errors.AsType[usageError](err); misused || errors.Is(err, fetch.ErrBadRef) {
		return exitUsage
	}
	return exitFailed
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "leadline",
		Short: "Say why a Prow job failed",
		Long: `leadline reads a failed kops or Cluster API run on Prow, folds its retry loops
into state transitions, and names the root cause with the lines that show it.

Exit status: 0 when a report was made, whatever it says; 1 when the run could
not be read; 2 for wrong usage.`,
		Example: `  leadline analyze https://prow.k8s.io/view/gs/BUCKET/logs/JOB/BUILD_ID
  leadline fold build-log.txt
  leadline history e2e-kops-aws-cni-cilium`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	shared := &settings{}
	shared.register(root)
	root.AddCommand(
		newAnalyzeCommand(shared),
		newDiffCommand(shared),
		newFoldCommand(shared),
		newGrepCommand(shared),
		newHistoryCommand(shared),
		newMCPCommand(shared),
		newRulesCommand(shared),
		newRunCommand(shared),
		newServeCommand(shared),
		newSweepCommand(shared),
		newShowCommand(shared),
	)
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		// Cobra checks the arguments only of a command that can run.
		if !cmd.Runnable() {
			cmd.Args, cmd.RunE = cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
	return root
}

// release is set by `make dist`, to the version in the archive's name.
var release string

// version is the release, or else the tag or commit that the go command stamped on the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return cmp.Or(info.Main.Version, "(devel)")
	}
	return release
}

// usageError is a fault in flags or arguments that shows only once a command runs.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func warn(cmd *cobra.Command, message string) { cmd.PrintErrln("leadline:", message) }

// oneArgument is cobra.ExactArgs(1) with a message that says what is missing.
func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes one argument, not %d: %s", cmd.Name(), len(args), what)
		}
		return nil
	}
}
