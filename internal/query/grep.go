package query

import (
	"context"
	"slices"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
)

// Grep searches what a person named: all of a run's files, or one file on its own.
func (r *Reader) Grep(ctx context.Context, input *fetch.Input, search *analyzer.Search, yield analyzer.Yield) (found *report.Grep, err error) {
	if input.Alone {
		found, err = search.File(ctx, input.FS, input.Log, yield)
	} else {
		found, err = search.Run(ctx, input.FS, yield)
	}
	if err != nil {
		return nil, err
	}
	found.Notes = slices.Concat(skipped(input), found.Notes)
	return found, nil
}
