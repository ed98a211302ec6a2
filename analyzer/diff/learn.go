package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

// A verdict says what a difference is. Of a value's parts, the highest decides.
type verdict int

const (
	same verdict = iota
	varies
	// routine is a version that is new in every run.
	routine
	changed
)

const (
	// fewestPasses can show that something varies.
	fewestPasses = 2
	// passesPerChange is how seldom a plain word must have changed among the passes for that to have been meant.
	passesPerChange = 4
	// everyRun is how many passes in a row must differ before a version is taken to do so always.
	everyRun = 3
	// passesToFixZone must agree on a zone before it counts as chosen. One drawn from three does so once in 27 times.
	passesToFixZone = 4
)

// A series is one setting, or one part of it, in the two runs and in the passes, newest first.
type series struct {
	before, after string
	passes        []string
	// defined marks what a person wrote in the job's definition, and built what names a build of something.
	defined, built bool
}

func (s series) with(before, after string, passes []string) series {
	s.before, s.after, s.passes = before, after, passes
	return s
}

// judge takes whole values, and judges each part that differs by the same part of the passes.
func (s series) judge() verdict {
	before, after := cut(s.before), cut(s.after)
	var shapes []string
	var alike []value
	for _, text := range s.passes {
		pass := cut(text)
		if shapes = append(shapes, pass.shape); pass.shape == before.shape {
			alike = append(alike, pass)
		}
	}
	if before.shape != after.shape {
		if len(s.passes) < fewestPasses && s.before != "" && s.after != "" {
			return s.byLooks()
		}
		return s.with(before.shape, after.shape, shapes).judgePart()
	}
	highest := same
	for i := range before.parts {
		if before.parts[i] == after.parts[i] {
			continue
		}
		part := s.with(before.parts[i], after.parts[i], nil)
		for _, pass := range alike {
			part.passes = append(part.passes, pass.parts[i])
		}
		if len(alike) < fewestPasses {
			highest = max(highest, part.byLooks())
		} else {
			highest = max(highest, part.judgePart())
		}
	}
	return highest
}

// judgePart tells a part that is drawn anew from one that somebody changed, also between two of the passes.
// A draw from a small set may repeat, but it changes often and comes back to old values, as a setting does not.
func (s series) judgePart() verdict {
	streaks := slices.Compact(slices.Clone(s.passes))
	changes := len(streaks) - 1
	comesBack := len(slices.Compact(slices.Sorted(slices.Values(streaks)))) < len(streaks)
	alwaysNew := len(streaks) == len(s.passes) && !comesBack
	isRelease := release.MatchString(s.before) && release.MatchString(s.after)
	switch {
	case !s.defined && len(s.passes) < passesToFixZone && isZone(s.before) && isZone(s.after):
		return varies
	case changes <= 0:
		return changed
	case alwaysNew && (isRelease || s.built) && len(s.passes) >= everyRun:
		return routine
	case isRelease:
		return changed
	case alwaysNew && (len(s.passes) >= everyRun || !s.defined && !s.built), comesBack:
		return varies
	case s.defined, s.built, s.countsUp(streaks):
		return changed
	case slices.Contains(streaks, s.after) || changes*passesPerChange > len(s.passes)-1:
		return varies
	}
	return changed
}

var number = pattern.New(`\d+`)

// countsUp recognises a date or a revision, which only its numbers tell from the one before.
func (s series) countsUp(streaks []string) bool {
	newestFirst := append([]string{s.after}, streaks...)
	for i, older := range newestFirst[1:] {
		newer := newestFirst[i]
		byNumber := func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
		if number.ReplaceAllString(newer, "") != number.ReplaceAllString(older, "") ||
			slices.CompareFunc(number.FindAllString(newer, -1), number.FindAllString(older, -1), byNumber) <= 0 {
			return false
		}
	}
	return true
}

// region is how a zone starts: us-east-2a, europe-west4-b.
const region = `[a-z]+-(?:gov-)?(?:(?:north|south)(?:east|west)?|east|west|central)-?\d+`

var isZone = pattern.New(`^` + region + `-?[a-z]$`).MatchString

// drawn are the shapes of what is seldom chosen by a person.
var drawn = pattern.New(strings.Join([]string{
	`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`,
	`\d{1,3}(?:\.\d{1,3}){3}|(?:[0-9a-f]{0,4}:){3,}[0-9a-f]*`,
	`\d{4}-\d\d-\d\dT[\d:]+Z?`,
	`\b` + region + `(?:-?[a-z])?\b`,
	// Hashes and the endings of temporary names. A date has eight digits, and is none.
	`\d{9,}|\b[0-9a-f]{9,}(?:-[0-9a-f]{5}\b)?`,
}, "|"))

// ending matches what Kubernetes, Cluster API and mktemp put at the end of a name.
var ending = pattern.New(`^[a-zA-Z0-9]{4,10}$`)

// byLooks is for when there are too few passes to learn from.
func (s series) byLooks() verdict {
	if s.defined || s.built {
		return changed
	}
	before, after := tokens(drawn.ReplaceAllString(s.before, "0")), tokens(drawn.ReplaceAllString(s.after, "0"))
	if slices.EqualFunc(before, after, func(a, b string) bool { return a == b || len(a) == len(b) && looksDrawn(a) && looksDrawn(b) }) {
		return varies
	}
	return changed
}

var (
	// Names such as "u2404", "arm64" and "2xlarge" change between letters and digits once.
	mixed     = pattern.New(`[a-zA-Z]\d+[a-zA-Z]|\d[a-zA-Z]+\d|[a-z][A-Z].*[a-z][A-Z]`)
	vowelless = pattern.New(`^[^aeiouy]*[b-z][^aeiouy]*[b-z][^aeiouy]*[b-z][^aeiouy]*$`)
)

func looksDrawn(word string) bool {
	return ending.MatchString(word) && (mixed.MatchString(word) || vowelless.MatchString(word))
}
