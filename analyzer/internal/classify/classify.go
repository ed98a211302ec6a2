// Package classify names what an error is about. It finds the counterpart that
// failed and the mode in which it failed, both from closed vocabularies, so an
// error that was never seen still lands by its shape and words.
package classify

import (
	"regexp"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// Counterpart is what the failing program was dealing with.
type Counterpart string

// The counterparts. The empty one means that the text names none.
const (
	Cloud      Counterpart = "cloud"
	Kubernetes Counterpart = "Kubernetes API"
	Registry   Counterpart = "registry"
	Webhook    Counterpart = "webhook"
	Host       Counterpart = "download host"
	Compiler   Counterpart = "compiler"
	Runner     Counterpart = "runner"
	Scheduler  Counterpart = "scheduler"
	Input      Counterpart = "input"
	Network    Counterpart = "pod network"
	Etcd       Counterpart = "etcd"
	Machine    Counterpart = "machine"
	Process    Counterpart = "process"
	Test       Counterpart = "test"
)

// Mode is how the counterpart failed.
type Mode string

// The modes. The empty one means that the text does not say.
const (
	Unreachable Mode = "unreachable"
	Denied      Mode = "denied"
	Exhausted   Mode = "exhausted"
	Missing     Mode = "missing"
	Invalid     Mode = "invalid"
	Conflict    Mode = "conflict"
	Faulty      Mode = "faulty"
	Crashed     Mode = "crashed"
	Unready     Mode = "unready"
)

// Class is what an error's text says about its cause. The zero Class says nothing.
type Class struct {
	Category    report.Category
	Counterpart Counterpart
	Mode        Mode
	// Stated means that the text gives a cause, where others only give a state,
	// such as "not ready", that has a cause of its own.
	Stated bool
	// Term is the error code or the vocabulary's phrase that decided, and At is its place in the text.
	Term string
	At   int
	// ModeAt is the place of the words that gave the mode, which may be far from the term.
	ModeAt int
	// Subject is the thing at fault, if the text names it.
	Subject string
	// Provider names the cloud, if the error's shape gives it away.
	Provider string
}

// Known reports whether the text was recognised at all.
func (c Class) Known() bool { return c.Category != "" }

// Of classifies an error.
func Of(text string) Class { return classify(text, false) }

// OfCloudCall classifies an error that arose while driving a cloud, where a
// bare status such as "Internal Server Error" can only be the cloud's.
func OfCloudCall(text string) Class { return classify(text, true) }

func classify(text string, drivingCloud bool) Class {
	lower := lowerASCII(text)
	class := firstSign(signsBeforeCloud, lower)
	if !class.Known() {
		class = compilerError(text)
	}
	if !class.Known() {
		class = cloudError(text, lower)
	}
	if !class.Known() {
		class = firstSign(signsAfterCloud, lower)
	}
	if drivingCloud && (!class.Known() || class.Counterpart == Kubernetes && !apiWords.in(lower)) {
		class = cloudStatus(lower)
	}
	if class.Known() {
		class.Subject = subjectOf(class, text)
	}
	return class
}

// Compilers and linters give a file, a line and a column; tests and logs give no column.
var diagnostic = regexp.MustCompile(`^(?:vet: |Error: )?[\w./@-]+\.(?:go|c|h|proto|sh):\d+:\d+: `)

func compilerError(text string) Class {
	if !diagnostic.MatchString(text) {
		return Class{}
	}
	return Class{Category: report.Build, Counterpart: Compiler, Mode: Invalid, Stated: true}
}

// sign is one way in which a counterpart shows in an error.
type sign struct {
	counterpart Counterpart
	category    report.Category
	// mode is empty where the rest of the text gives it.
	mode Mode
	// state marks a sign that describes a state and not its cause.
	state   bool
	phrases phrases
	// needs, if set, must be in the text too, and unless must not be.
	needs, unless phrases
}

func firstSign(signs []sign, lower string) Class {
	for i := range signs {
		s := &signs[i]
		term, at := s.phrases.find(lower)
		if at < 0 || s.needs != nil && !s.needs.in(lower) || s.unless.in(lower) {
			continue
		}
		class := Class{Category: s.category, Counterpart: s.counterpart, Mode: s.mode, Stated: !s.state, Term: term, At: at}
		if class.ModeAt = at; class.Mode == "" {
			class.takeMode(lower)
		}
		return class
	}
	return Class{}
}

// takeMode prefers the words after the term, since a wrapped error's root is on its right.
func (c *Class) takeMode(lower string) {
	for _, from := range []int{c.At, 0} {
		if mode, term, at := modeOf(lower[from:]); mode != "" {
			if c.Mode, c.ModeAt = mode, from+at; c.Counterpart != Runner {
				c.Term = term
			}
			return
		}
	}
}

// phrases are lower-case literals, in order of preference. In one, "…" stands for a short stretch of anything.
type phrases []string

// maxGap is the longest stretch that "…" stands for: enough for a quoted URL.
const maxGap = 240

func (p phrases) in(lower string) bool {
	_, at := p.find(lower)
	return at >= 0
}

func (p phrases) find(lower string) (phrase string, at int) {
	for _, phrase := range p {
		if at := indexPhrase(lower, phrase); at >= 0 {
			return phrase, at
		}
	}
	return "", -1
}

func indexPhrase(lower, phrase string) int {
	head, tail, gapped := strings.Cut(phrase, "…")
	for from := 0; ; {
		at := strings.Index(lower[from:], head)
		if at < 0 {
			return -1
		}
		at += from
		from = at + len(head)
		// A phrase starts a word: "env: " is not in "subnet.env: ", nor "go: " in "ginkgo: ".
		if at > 0 && isLetter(head[0]) && (isLetter(lower[at-1]) || lower[at-1] == '.' && strings.HasSuffix(head, ": ")) {
			continue
		}
		if !gapped || indexPhrase(lower[from:min(len(lower), from+maxGap)], tail) >= 0 {
			return at
		}
	}
}

// lowerASCII keeps every byte in its place, which strings.ToLower does not.
func lowerASCII(text string) string { return string(appendLower(nil, []byte(text))) }

func appendLower(lower, text []byte) []byte {
	start := len(lower)
	lower = append(lower, text...)
	for i, c := range lower[start:] {
		if c-'A' < 26 {
			lower[start+i] = c | 0x20
		}
	}
	return lower
}
