package reports

import (
	"context"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/internal/query"
)

// A bucket's lifecycle deletes objects one by one, so a run can lose any of its files and still be there.

// poorer reports whether made rests on less of a run than stored did. It asks about the files and
// not about the verdicts, since a better analyzer may rightly say "unknown" where the last one guessed.
func poorer(ctx context.Context, run *fetch.Run, made, stored *report.Report) (bool, error) {
	if (hasLog(stored) && !hasLog(made)) || lost(stored.Tests, made.Tests) || lostFacts(stored.Run, made.Run) {
		return true, nil
	}
	stillQuoted := quoted(made)
	has, err := run.Has(ctx, slices.DeleteFunc(quoted(stored), func(name string) bool { return slices.Contains(stillQuoted, name) }))
	return !has, err
}

// lostFacts compares what Prow's own files gave, which a report need not quote. Until a run is over, Prow rewrites them.
func lostFacts(had, has report.Run) bool {
	return had.Final() && (lost(had.UUID, has.UUID) || lost(had.BaseSHA, has.BaseSHA) ||
		lost(had.Started, has.Started) || lost(had.Finished, has.Finished))
}

func lost[T comparable](had, has T) bool {
	var nothing T
	return had != nothing && has == nothing
}

// hasLog allows for a running job's report, which notes nothing as missing.
func hasLog(r *report.Report) bool {
	return r.Run.Result != report.ResultRunning && !query.LacksLog(r)
}

// quoted lists the files from which a report has words.
func quoted(r *report.Report) (names []string) {
	for _, failure := range r.Failures {
		for _, evidence := range failure.Evidence {
			names = append(names, evidence.Artifact)
		}
		for _, link := range failure.Chain {
			names = append(names, link.Evidence.Artifact)
		}
	}
	for _, loop := range r.Loops {
		names = append(names, loop.Artifact)
	}
	for _, noise := range r.Noise {
		names = append(names, noise.Example.Artifact)
	}
	if r.History != nil {
		for _, lead := range r.History.Leads {
			names = append(names, lead.Example.Artifact)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}
