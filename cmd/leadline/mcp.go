package main

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/internal/mcpserver"
)

func newMCPCommand(shared *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer these commands to a coding agent, over MCP",
		Long: `Serve analyze, sweep, diff, show and grep as read-only tools of the Model Context
Protocol, on standard input and output. An MCP client starts this command.

Local paths are confined to the folder that it is started in. With storage
credentials, it reads only the --bucket list.`,
		Example: "  claude mcp add leadline -- leadline mcp",
		Args:    cobra.NoArgs,
	}
	known := newIssueFlags(cmd)
	known.lasting = true
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		config := mcpserver.Config{Version: version()}
		if config.Issues, err = known.issues(); err != nil {
			return err
		}
		// A log can talk an agent into asking for anything that the credentials open.
		shared.storage.Restricted = shared.storage.Private()
		if config.Reader, err = shared.reader(); err != nil {
			return err
		}
		whyReader, why := *config.Reader, *config.Reader.Analyzer
		why.Why, whyReader.Analyzer, config.WhyReader = true, &why, &whyReader
		config.Reader.Store, whyReader.Store = shared.cache(config.Reader), shared.cache(&whyReader)
		if config.Folder, err = fetch.Confine("."); err != nil {
			return err
		}
		defer func() { _ = config.Folder.Close() }()
		if isTerminal(cmd.InOrStdin()) {
			warn(cmd, "waiting for an MCP client on standard input; see 'leadline mcp --help'")
		}
		return mcpserver.New(config).Run(cmd.Context(), &mcp.StdioTransport{})
	}
	return cmd
}
