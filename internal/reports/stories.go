package reports

import (
	"context"
	"errors"
	"fmt"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
)

const (
	// keptStories take a megabyte as a rule. One of 200 objects with the longest quotes takes 300 KB.
	keptStories = 128
	// maxNameBytes is above a kind, a namespace and a name of the lengths that Kubernetes allows.
	maxNameBytes = 512
)

type storyKey struct {
	location report.Location
	name     string
}

// storyAnswer is a story, or the *analyzer.NameError that stands in its place.
type storyAnswer struct {
	story *report.Story
	err   error
}

// Story tells of one of a run's objects as `leadline show` does or, without a name, lists the unhealthy ones.
// A name that fits no object, or several, is an *analyzer.NameError. A finished run's answer is kept for the next view.
func (q *Queries) Story(ctx context.Context, reference, name string) (*report.Story, error) {
	if len(name) > maxNameBytes {
		return nil, badRequest(fmt.Sprintf("an object's name may have at most %d bytes", maxNameBytes))
	}
	ref, stored, err := q.maker.lookUpText(ctx, reference)
	if err != nil {
		return nil, err
	}
	if stored.Report != nil {
		if kept, found := q.stories.Get(storyKey{stored.Report.Run.Location, name}); found {
			return kept.story, kept.err
		}
	}
	return await(ctx, q, fmt.Sprintf("story %q %s", name, ref), func(ctx context.Context) (*report.Story, error) {
		// Only the report says whether the run's files may still change.
		r, err := q.maker.Report(ctx, ref)
		if err != nil {
			return nil, err
		}
		story, err := q.maker.story(ctx, r, name)
		if _, misnamed := errors.AsType[*analyzer.NameError](err); (err == nil || misnamed) && r.Run.Final() {
			q.stories.Add(storyKey{r.Run.Location, name}, storyAnswer{story, err})
		}
		return story, err
	})
}

func (m *Maker) story(ctx context.Context, r *report.Report, name string) (story *report.Story, err error) {
	ref, err := fetch.RefAt(r.Run.Location)
	if err != nil {
		return nil, err
	}
	err = m.guard(ctx, ref.String(), func(ctx context.Context) error {
		// A report outlives its run's files, whose absence must not pass for a healthy run.
		run, err := m.Runs.Resolve(ctx, ref)
		if err == nil {
			story, err = m.Reader.Show(ctx, &fetch.Input{FS: run.FS(ctx), Run: run}, name)
		}
		return err
	})
	return story, err
}
