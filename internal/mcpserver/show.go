package mcpserver

import (
	"context"
	"io"

	"github.com/leadline-ci/leadline/lenses"
)

type showArgs struct {
	RunRef
	Name string `json:"name,omitempty" jsonschema:"an object as KIND/NAME, or a part of its name; without it, the unhealthy objects are listed"`
	Form
}

func (s *server) showTool() tool[showArgs] {
	return tool[showArgs]{
		name: "show", title: "One object's story",
		description: "Tell what happened to one pod, node, machine or other object of a run, in order of time: its conditions, events, " +
			"owner, children and telling log lines, each with file and line number. Without a name, list the unhealthy objects.",
		more: `For more: "name" (another object), "format": "json" (every field), or grep with a file as "paths" and some "context".`,
		run:  s.show,
	}
}

func (s *server) show(ctx context.Context, w io.Writer, args showArgs) error {
	input, err := s.open(ctx, args.Ref)
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	story, err := s.Reader.Show(ctx, input, args.Name)
	if err != nil {
		return err
	}
	return writeResult(w, args.Form, story, lenses.Story)
}
