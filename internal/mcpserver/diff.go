package mcpserver

import (
	"context"
	"fmt"
	"io"

	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/lenses"
)

type diffArgs struct {
	RunRef
	Other string `json:"other,omitempty" jsonschema:"the run to compare with, in any form that ref takes; by default the job's last pass before ref"`
	Form
}

func (s *server) diffTool() tool[diffArgs] {
	return tool[diffArgs]{
		name: "diff", title: "What changed since the last pass",
		description: "List what differs between a run and its job's last pass, or another run: commits, the job's definition, flags, " +
			"versions, images and slow steps. What differs in every run is left out.",
		more: `For more: "other" (another run to compare with), or "format": "json" (every change).`,
		run:  s.diff,
	}
}

func (s *server) diff(ctx context.Context, w io.Writer, args diffArgs) error {
	input, err := s.open(ctx, args.Ref)
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	var other *fetch.Input
	if args.Other != "" {
		if other, err = s.open(ctx, args.Other); err != nil {
			return fmt.Errorf("other: %w", err)
		}
		defer func() { _ = other.Close() }()
	}
	changes, err := s.Reader.Diff(ctx, input, other)
	if err != nil {
		return err
	}
	return writeResult(w, args.Form, changes, lenses.Diff)
}
