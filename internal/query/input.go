package query

import (
	"context"
	"errors"
	"slices"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
)

// Diagnose reports on what a person named: a run in a bucket, a folder, an archive or one file.
func (r *Reader) Diagnose(ctx context.Context, input *fetch.Input) (made *report.Report, err error) {
	switch {
	case input.Run != nil:
		return r.Report(ctx, input.Run)
	case input.Alone:
		made, err = r.Analyzer.AnalyzeFile(ctx, input.FS, input.Log)
	default:
		made, err = r.Analyzer.Analyze(ctx, input.FS)
	}
	if err != nil {
		return nil, err
	}
	input.Stamp(&made.Run)
	made.Notes = append(made.Notes, skipped(input)...)
	return made, nil
}

// skipped gives an input's own notes, fit to be shown.
func skipped(input *fetch.Input) []report.Note {
	noted := &report.Report{Notes: slices.Clone(input.Notes)}
	analyzer.Redact(noted)
	return noted.Notes
}

// InputHistory is WithHistory for any input. A downloaded run is found in the buckets by the name that its files give.
func (r *Reader) InputHistory(ctx context.Context, input *fetch.Input, made *report.Report, runs int) (*report.Report, error) {
	run := input.Run
	if run == nil {
		if made.Run.Job == "" || made.Run.BuildID == "" {
			return nil, errors.New("the input does not name its job and build; give the run's URL or JOB/BUILD_ID")
		}
		var err error
		if run, err = r.Client.Resolve(ctx, fetch.Ref{Job: made.Run.Job, BuildID: made.Run.BuildID}); err != nil {
			return nil, err
		}
	}
	return r.WithHistory(ctx, run, made, runs)
}
