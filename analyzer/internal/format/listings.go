package format

import (
	"fmt"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// A listing is a run of lines that a reader needs only the length of.
type listing struct {
	// It starts at a line that has the opening, and that is the heading too if there is one.
	opening string
	heading func(rec *logline.Record) bool
	// takes says what a line, that one included, is to it.
	takes func(rec *logline.Record) listed
	// summary has one verb, for the number of items.
	summary string
}

type listed int

const (
	notListed listed = iota
	item
	// detail belongs to the item before it, and prelude to the listing only if an item follows.
	detail
	prelude
)

var knownListings = []listing{
	// go: downloading k8s.io/api v0.34.1
	{"go: downloading ", nil, func(rec *logline.Record) listed { return itemIf(isDownload(rec)) }, "go: downloading %d modules"},
	// kops, in a dry run.
	{"Will create resources:", nil, plannedResource, "kops lists %d resources that it will create"},
	// kops, before it deletes a cluster: TYPE NAME ID
	{"TYPE", isResourceHeading, foundResource, "kops lists %d cloud resources"},
	// go test -v
	{"=== RUN ", nil, passedGoTest, "%d Go tests and subtests passed"},
}

func itemIf(is bool) listed {
	if is {
		return item
	}
	return notListed
}

func isDownload(rec *logline.Record) bool { return rec.Starts("go: downloading ") }

// plannedResource reads "  VPC/example" and the fields below it, which a tab indents.
func plannedResource(rec *logline.Record) listed {
	switch {
	case len(rec.Msg) == 0, rec.Starts("Will create resources:"):
		return prelude
	case rec.Level != logline.Plain || rec.Indent == 0:
		return notListed
	case rec.Indent <= 2 && has(rec.Word, "/"):
		return item
	}
	return detail
}

func isResourceHeading(rec *logline.Record) bool {
	return string(rec.Word) == "TYPE" && logline.Squeeze(string(rec.Rest)) == "NAME ID"
}

func foundResource(rec *logline.Record) listed {
	if isResourceHeading(rec) {
		return prelude
	}
	_, id := logline.Field(rec.Rest)
	return itemIf(rec.Level == logline.Plain && len(rec.Rest) > 0 && !has(rec.Word, ":") && (has(rec.Msg, "\t") || has(rec.Msg, "  ")) && !has(id, " "))
}

func passedGoTest(rec *logline.Record) listed {
	if rec.Starts("=== RUN ") || rec.Starts("=== PAUSE ") || rec.Starts("=== CONT ") {
		return prelude
	}
	return itemIf(rec.Starts("--- PASS: "))
}

// listings sums up each known listing in one line.
type listings struct {
	job                *Job
	current            *listing
	first, last, items int
}

func trimListings(j *Job) {
	l, firstBytes := &listings{job: j}, ""
	for _, known := range knownListings {
		firstBytes += known.opening[:1]
	}
	j.trim(l, firstBytes, &l.first)
}

func (l *listings) read(rec *logline.Record) {
	if l.current != nil {
		if l.take(rec) {
			return
		}
		l.finish()
	}
	// One record of a paste may hold many items, and what follows them.
	if rec.Pasted {
		return
	}
	for i := range knownListings {
		if known := &knownListings[i]; rec.Starts(known.opening) && (known.heading == nil || known.heading(rec)) {
			l.current, l.first = known, rec.Seq
			l.take(rec)
			return
		}
	}
}

func (l *listings) take(rec *logline.Record) bool {
	switch l.current.takes(rec) {
	case notListed:
		return false
	case item:
		l.items, l.last = l.items+1, rec.Seq
	case detail:
		l.last = rec.Seq
	case prelude:
	}
	return true
}

func (l *listings) finish() {
	if l.items > 1 {
		l.job.Dismiss(l.first, l.last, fmt.Sprintf(l.current.summary, l.items))
	}
	l.current, l.first, l.items = nil, -1, 0
}
