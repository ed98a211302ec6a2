package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/leadline-ci/leadline/lenses"
)

// choice is a flag that takes one of a few words, the first by default.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return "FORMAT" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("want one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

// printResult writes a result as JSON or, for any other choice, as text.
func printResult[T any](cmd *cobra.Command, output *choice, result T, text func(io.Writer, T, lenses.Options) error) error {
	out := cmd.OutOrStdout()
	if output.value == "json" {
		return lenses.WriteJSON(out, result)
	}
	return text(out, result, viewOptions(out))
}

func outputFlag(cmd *cobra.Command, formats ...string) *choice {
	output := &choice{value: formats[0], allowed: formats}
	cmd.Flags().VarP(output, "output", "o", "one of "+strings.Join(formats, ", "))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
	return output
}
