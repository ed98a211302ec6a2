package lenses

import (
	"fmt"
	"io"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// How many objects the text of a story lists. JSON has more.
const (
	childrenShown  = 5
	unhealthyShown = 20
)

// Story writes an object's story for a terminal or, if it has no subject, the list of unhealthy objects.
func Story(w io.Writer, story *report.Story, options Options) error {
	s := &screen{Options: options}
	s.runHeader(story.Run)
	if story.Subject == "" {
		s.unhealthy(story)
	} else {
		s.relatives(story)
		s.entries(story)
	}
	for _, note := range firstOf(story.Notes, notesShown) {
		s.hanging([]span{label("Note")}, span{normal, noteText(note)})
	}
	return s.flush(w)
}

func (s *screen) unhealthy(story *report.Story) {
	if len(story.Objects) == 0 {
		s.hanging(nil, span{normal, "Neither the log nor the artifacts show an unhealthy object."})
		return
	}
	s.hanging(nil, span{bold, report.Count(len(story.Objects)+story.ObjectsOmitted, "unhealthy object")}, span{faint, "· add a name, or a part of one, for its story"})
	s.gap()
	for _, o := range firstOf(story.Objects, unhealthyShown) {
		s.line(blameMark(o.Cause), span{cyan, o.Subject})
		s.hanging([]span{{normal, "         "}}, span{normal, o.State})
	}
	s.moreObjects(span{normal, "       "}, story, unhealthyShown)
}

func blameMark(cause bool) span {
	if cause {
		return span{red, "cause  "}
	}
	return span{normal, "       "}
}

func (s *screen) moreObjects(lead span, story *report.Story, shown int) {
	listed := "them"
	if story.ObjectsOmitted > 0 {
		listed = fmt.Sprint("the first ", len(story.Objects))
	}
	if more := len(story.Objects) + story.ObjectsOmitted - shown; more > 0 {
		s.line(lead, span{faint, fmt.Sprintf("and %d more; %s lists %s", more, s.asJSON(), listed)})
	}
}

func (s *screen) relatives(story *report.Story) {
	s.line(span{bold, story.Subject})
	if story.State == "" {
		s.hanging(nil, span{faint, "No loop or status shows it unhealthy at the end."})
	} else {
		s.hanging(nil, span{normal, story.State})
	}
	if len(story.Owners)+len(story.Objects) > 0 || story.Node != "" {
		s.gap()
	}
	var owners []string
	for _, owner := range story.Owners {
		owners = append(owners, withoutNamespace(owner.Subject))
	}
	if len(owners) > 0 {
		s.hanging([]span{label("Owner")}, span{cyan, strings.Join(owners, " of ")})
	}
	if story.Node != "" {
		s.line(label("Node"), span{cyan, story.Node})
	}
	name := "Children"
	for _, child := range firstOf(story.Objects, childrenShown) {
		s.hanging([]span{label(name)}, span{cyan, withoutNamespace(child.Subject)}, span{normal, child.State})
		name = ""
	}
	s.moreObjects(label(""), story, childrenShown)
}

// withoutNamespace shortens the name of a relative, which shares the subject's namespace.
func withoutNamespace(subject string) string {
	if parts := strings.Split(subject, "/"); len(parts) == 3 {
		return parts[0] + "/" + parts[2]
	}
	return subject
}

func (s *screen) entries(story *report.Story) {
	const indent = len("00:00:00  status  ")
	s.gap()
	if len(story.Entries) == 0 {
		s.hanging(nil, span{normal, "No loop, condition, event or log says anything of it."})
	}
	for _, e := range story.Entries {
		origin, summary := span{faint, padded(string(e.Origin), len("status  "))}, span{normal, e.Summary}
		if e.Cause {
			origin, summary = span{red, "cause   "}, span{bold, e.Summary}
		}
		var about span
		if e.About != "" {
			about = span{cyan, e.About + ":"}
		}
		s.hanging([]span{{faint, padded(e.First, len("00:00:00  "))}, origin}, about, summary, span{faint, entryCourse(e)})
		s.path(indent, span{faint, place(e.Evidence)})
	}
	if story.EntriesOmitted > 0 {
		s.line(span{faint, fmt.Sprintf("%*sand %d more that say less; %s finds every mention", indent, "", story.EntriesOmitted, s.hint("`leadline grep`", "the tool grep"))})
	}
}

// entryCourse says how often something was said, until when, and whether it stopped.
func entryCourse(e report.Entry) string {
	var times, until, over string
	if e.Count > 1 {
		times = fmt.Sprintf("×%d", e.Count)
	}
	if e.Last != e.First {
		until = "until " + e.Last
	}
	if e.Over {
		over = "over"
	}
	return inParentheses(joined(", ", joined(" ", times, until), over))
}
