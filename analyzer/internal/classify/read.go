package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Read says what an error's words tell. The speaker is the counterpart of an error that names none.
func (v *Vocabulary) Read(text string, speaker candidate.Speaker) candidate.Reading {
	e := reading{Reading: parse(text, speaker.Place == candidate.InAssertion), text: text, speaker: speaker, found: v.find(text)}
	if v.heads == nil {
		return e.Reading
	}
	// A unit test provokes errors on purpose, and then says what it had expected of them.
	if speaker.Role == candidate.UnitTest && expectation.MatchString(text) {
		return e.Reading
	}
	// A messenger quotes commands and counts attempts, and neither says how anything failed.
	e.found = slices.DeleteFunc(e.found, func(m match) bool {
		link := e.linkAt(m.from)
		return m.mode != noMode && link > e.Root && m.to <= e.Links[link].To && passesOn(e.Links[link].Of(text))
	})
	e.Topic = e.topic()
	if !e.byPlace() && !e.bySign(false) {
		e.Loose = e.byCode() || e.bySign(true) || e.byWait() || e.byMode()
	}
	return e.Reading
}

var (
	expectation = pattern.New(`(?i)\b(?:want|wanted|expected|got)\b[: ]`)
	// Compilers and linters give a file, a line and a column; tests and logs give no column.
	diagnostic = pattern.New(`^(?:vet: |Error: |ERROR: )?[\w./@-]+(?:\.(?:go|c|h|proto|sh|bazel|bzl)|/BUILD):\d+:\d+: `)
	// The Kubernetes API's answer for an object that was never made.
	missingObject = pattern.New(`^(?:[\w.-]+\.[a-z]+|[Ss]ecrets?|[Cc]onfig[mM]aps?|namespaces) "[^"]*" not found|\b(?:ConfigMap|Secret) \S+ .*not found`)
	// A program that speaks of its own flags finds fault with how it was called.
	advice   = pattern.New(`(?i)\b(?:use|in|with|specify|set|pass|the|try) ['"]?--[a-z]`)
	deleting = pattern.New(`(?i)\b(?:failed to |failure while |error |unable to |could not )(?:delet|destroy|tear)|\.delete\)|calling the Delete`)
)

type reading struct {
	candidate.Reading
	text    string
	speaker candidate.Speaker
	found   []match
}

func (e *reading) set(category report.Category, says candidate.Says, at int) bool {
	e.Category, e.Says, e.Deciding = category, says, e.Links[e.linkAt(at)]
	if at > e.Links[len(e.Links)-1].To && e.Code == "" {
		e.Deciding = e.clauseAt(at)
	}
	// The root stays the place to quote, unless the words that decided lie outside it.
	if e.Code == "" && (at > e.At || saysOf(e.Links[e.Root].Of(e.text)) != candidate.Reason) {
		e.At = at
	}
	return true
}

var clauseEnd = pattern.New(`[.!"] |"$|="`)

// clauseAt returns the sentence that holds a place in the text.
func (e *reading) clauseAt(at int) candidate.Span {
	clause := candidate.Span{From: at, To: len(e.text)}
	if ends := clauseEnd.FindAllStringIndex(e.text[:at], -1); ends != nil && at-ends[len(ends)-1][1] < 80 {
		clause.From = ends[len(ends)-1][1]
	}
	clause.To = cutAt(e.text, candidate.Span{From: at, To: len(e.text)}, clauseEnd).To
	return clause
}

// IsDiagnostic reports whether text is a compiler's or a linter's.
func IsDiagnostic(text string) bool { return diagnostic.MatchString(text) }

func (e *reading) byPlace() bool {
	// The Go command reports a module that it cannot fetch at the place of its import, and a compiler a full disk at the line that it had reached.
	elsewhere := slices.ContainsFunc(e.found, func(m match) bool {
		return m.sign != nil && m.sign.when == nil && (m.sign.category == report.Download || m.sign.category == report.CIInfrastructure && m.sign.says == cause && !m.sign.loose)
	})
	return IsDiagnostic(e.text) && !elsewhere && e.set(report.Build, cause, e.At)
}

// linkAt returns the index of the link that holds a place in the text, or of the one before it.
func (e *reading) linkAt(at int) int {
	return max(slices.IndexFunc(append(slices.Clone(e.Links), candidate.Span{From: len(e.text) + 1}), func(l candidate.Span) bool { return l.From > at })-1, 0)
}

// mode is that of the rightmost link that has one, from the given link on.
func (e *reading) mode(firstLink int) mode {
	best, link := noMode, firstLink
	for _, m := range e.found {
		if in := e.linkAt(m.to - 1); m.mode != noMode && in >= link && m.to > e.Links[0].From && m.from < e.Links[len(e.Links)-1].To && (in > link || best == noMode || m.mode < best) {
			best, link = m.mode, in
		}
	}
	return best
}

// bySign takes the rightmost counterpart, since each wrapper stands to the left of what it called.
func (e *reading) bySign(loose bool) bool {
	var best *match
	for i, m := range e.found {
		if m.sign == nil || m.sign.loose != loose || m.sign.when != nil && !slices.Contains(m.sign.when, e.mode(e.linkAt(m.from))) {
			continue
		}
		if m.sign.category == report.Configuration && e.mode(e.Root) == unreachable && m.from < e.At {
			continue // it could not even be checked
		}
		// What follows a cloud's frame is its own prose, in which only a machine's failures are another's.
		quoted := best != nil && best.sign.category == report.CloudAPI &&
			!slices.Contains([]report.Category{report.ImagePull, report.Permissions, report.CloudAPI}, m.sign.category)
		if best == nil || !quoted && m.to > best.to && (m.sign.says == cause || best.sign.says != cause || best.sign.when != nil) {
			best = &e.found[i]
		}
	}
	switch {
	case best == nil, e.inPod(best.sign), loose && best.sign.category == report.Download && e.speaker.Role == candidate.CloudDriver:
		return false
	case best.sign.category == report.CloudAPI:
		return e.asCloud(min(e.linkAt(best.from), e.Root), best.from)
	case best.sign.says == candidate.Attempt:
		return e.set(best.sign.category, max(e.Says, candidate.Attempt), best.from)
	case best.sign.category == "" && best.sign.says == cause && (e.Says == candidate.Timeout || e.mode(e.Root) == rejected && e.speaker.Role <= candidate.Tool):
		return false // a panic that only passes on a deadline, or a verdict on the input
	}
	return e.set(best.sign.category, best.sign.says, best.from)
}

// inPod reports whether a test only passes on what a command said in one of its own pods.
func (e *reading) inPod(s *sign) bool {
	return e.speaker.Role == candidate.Test && (s.category == report.CIInfrastructure || s.category == report.Download) &&
		(strings.Contains(e.text, " exec ") && !strings.Contains(e.text, "docker exec") || strings.Contains(e.text, "command terminated with exit code"))
}

// byCode reads a code that has no cloud's frame round it, if its words leave no doubt.
func (e *reading) byCode() bool {
	mode := modeOfCode(e.Code)
	// Kubernetes' reasons and Python's exceptions have the same shape.
	other := strings.HasSuffix(e.Code, "Error") && mode != invalid || strings.HasPrefix(e.Code, "Err") || strings.Contains(e.Code, "ImageName")
	return mode != noMode && !other && e.asCloud(e.Root, e.At)
}

func (e *reading) asCloud(link, at int) bool {
	// A vague code such as OperationNotAllowed, or GCP's 403, leaves it to the text to say "quota".
	mode := modeOfCode(e.Code)
	if mode != denied && slices.ContainsFunc(e.found, func(m match) bool { return m.mode == exhausted && e.linkAt(m.from) >= link }) {
		mode = exhausted
	}
	switch mode = cmp.Or(mode, e.mode(link)); {
	case mode == exhausted:
		return e.set(report.CloudCapacity, cause, at)
	case mode == denied:
		return e.set(report.Permissions, cause, at)
	case (mode == conflict || mode == missing) && deleting.MatchString(e.text):
		return e.set(report.Teardown, cause, at)
	}
	return e.set(report.CloudAPI, cause, at)
}

// byWait reads a wait for part of a cluster that ran out.
func (e *reading) byWait() bool {
	wait, found := firstWait(e.found)
	mode := e.mode(e.Root)
	waiting := mode == expired || mode == unready || e.Says == candidate.Timeout || e.Says == candidate.Attempt && strings.Contains(e.text, "wait")
	return found && waiting && e.speaker.Role != candidate.CloudDriver && e.set(wait.wait.Category, stuck, wait.from)
}

// byMode reads a root that names no counterpart. Its wrappers have no say, and its answer is never a stated cause.
func (e *reading) byMode() bool {
	const enoughWords = 3
	link := e.Root
	if link > 0 && len(Words(e.Links[link].Of(e.text))) < enoughWords && e.mode(link) == noMode {
		link--
	}
	mode, role := e.mode(link), e.speaker.Role
	if mode == noMode && advice.MatchString(e.Links[e.Root].Of(e.text)) {
		mode = rejected
	}
	switch {
	case e.Says == candidate.Nothing, e.Says == candidate.Timeout, mode == noMode:
		return false
	case mode == unready && role != candidate.CloudDriver:
		return e.set("", stuck, e.At)
	case role == candidate.Test, role == candidate.UnitTest, role == candidate.Network, role == candidate.Builder:
		// Whatever their words, it is a test, the network or the build that fails.
		return e.set("", candidate.Reason, e.At)
	case mode == missing && missingObject.MatchString(e.Links[e.Root].Of(e.text)) && !strings.Contains(e.text, "node \"") && !strings.Contains(e.text, "nodes \""):
		return e.set(report.Configuration, candidate.Reason, e.At)
	case role == candidate.CloudDriver && mode != rejected && mode != unready && !strings.Contains(strings.ToLower(e.text), "secret"):
		return e.asCloud(link, e.At)
	case mode == exhausted:
		return e.set(report.CloudCapacity, candidate.Reason, e.At)
	case mode == denied:
		return e.set(report.Permissions, candidate.Reason, e.At)
	case mode == invalid, mode == rejected, mode == missing && role == candidate.Tool && e.Topic != report.CloudAPI && e.Topic != report.Permissions:
		return e.set(report.Configuration, candidate.Reason, e.At)
	}
	if mode == expired {
		e.Topic = cmp.Or(e.Topic, report.Timeout)
	} else if (mode == missing || mode == conflict) && (e.Topic == "" || e.Topic == report.NodeJoin || e.Topic == report.Workload) {
		e.Topic = report.Configuration // it was asked for what is not there, or is there already
	}
	return e.set("", candidate.Reason, e.At)
}
