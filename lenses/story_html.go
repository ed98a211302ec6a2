package lenses

import (
	"io"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// StoryTitle names a page that shows the story.
func StoryTitle(story *report.Story) string {
	if story.Subject == "" {
		return joined(" · ", "Unhealthy objects", RunName(story.Run))
	}
	return joined(" · ", oneLine(story.Subject), RunName(story.Run))
}

// StoryHTML writes a story for a page that a Shell surrounds.
func StoryHTML(w io.Writer, story *report.Story, options Options) error {
	return templates().ExecuteTemplate(w, "story", storyView{story, linker{options.links(story.Run), options.Stories}})
}

type storyView struct {
	*report.Story
	linker
}

// Total counts the objects, listed or not.
func (v storyView) Total() int { return len(v.Objects) + v.ObjectsOmitted }
