package describe

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
)

const (
	// signatureVersion goes up when the same failure would get another key, so that old and new are never compared.
	signatureVersion = "v2"
	// enoughWords tell two roots apart, and mostWords stop short of where their variable tails begin.
	enoughWords, mostWords = 4, 8
)

func sign(key string) string {
	sum := sha256.Sum256([]byte(key))
	return signatureVersion + ":" + hex.EncodeToString(sum[:8])
}

// key is what stays of a root from one run to the next. No vocabulary, rule or category enters it.
type key struct {
	role, words, frame, test string
	// generic means that it says too little to be compared between jobs.
	generic bool
}

func (k key) String() string {
	parts := slices.DeleteFunc([]string{k.role, k.words, k.frame, k.test}, func(part string) bool { return part == "" })
	if len(parts) == 0 {
		return "no reason given"
	}
	return redact.Text(strings.Join(parts, " | "))
}

func keyOf(c *candidate.Candidate, symptom *candidate.Symptom) key {
	if len(c.Reading.Links) == 0 || !c.Fate.Live() || c.Mark == candidate.Unmarked && !c.Explains() {
		return key{test: symptom.Test, generic: true}
	}
	words, bare := rootWords(c)
	k := key{role: roleOf(c.Subject), words: strings.Join(words, " "), frame: frameOf(c.Frame), generic: bare}
	if named := classify.Named(c.Text.Text); named.Kind != "" {
		k.role = nameOf(named)
	} else if c.Reading.Code != "" {
		k.role = "" // a cloud refuses the account, whichever object asks
	}
	switch {
	case symptom.Kind.Stopped() && c.Fate == candidate.Ended:
		k.role, k.generic = "", true
	case c.State != "" && c.Speaker.Place != candidate.InStatus:
		k.words, k.generic = c.State, k.role == ""
	case k.frame == "" && k.role == "" && c.Reading.Code == "" && (bare || len(words) <= enoughWords && len(c.Reading.Links) == 1 || c.Speaker.Role == candidate.UnitTest && c.Speaker.Place == candidate.InAssertion):
		k.test = symptom.Test
	}
	return k
}

// resolver is what one of Go's two resolvers adds to a failed look-up.
var resolver = pattern.New(` on \S+:53$`)

// rootWords are the root's own and, where those are few, those of the links before it. bare means that none of them gives a reason.
func rootWords(c *candidate.Candidate) (words []string, bare bool) {
	text, reading := c.Text.Text, c.Reading
	words = classify.Words(reading.Links[reading.Root].Of(text))
	bare = classify.IsPlumbing(reading.Links[reading.Root].Of(text)) || classify.IsTimeout(reading.Links[reading.Root].Of(text)) || len(words) == 0
	if reading.Code != "" {
		// A code such as InvalidParameterValue stands for any number of faults.
		words = []string{reading.Code}
		if reading.Root+1 < len(reading.Links) {
			message := classify.Words(reading.Links[reading.Root+1].Of(text))
			words = append(words, message[:min(len(message), mostWords)]...)
		}
		return words, false
	}
	words = words[:min(len(words), mostWords)]
	wanted := enoughWords
	if strings.HasPrefix(reading.Links[reading.Root].Of(text), "no such file") {
		wanted += len(words) // the path is left out, so only the wrappers say which file
	}
	for i := reading.Root - 1; i >= 0 && len(words) < wanted; i-- {
		if link := resolver.ReplaceAllString(reading.Links[i].Of(text), ""); !classify.IsPlumbing(link) {
			wrapper := classify.Words(link)
			words = append(wrapper[:min(len(wrapper), enoughWords)], words...)
		}
	}
	return words, bare || words[0] == "Expected" && strings.Contains(text, "<bool>")
}

// frameOf tells apart the methods that share a name, without the line that any edit moves.
func frameOf(frame logline.Frame) string {
	if frame.Function == "" {
		return ""
	}
	file, _, _ := strings.Cut(frame.Place, ":")
	return strings.TrimSpace(path.Base(frame.Package) + "." + frame.Function + " " + file)
}

func roleOf(subject candidate.Subject) string {
	switch {
	case subject.Name == "":
		return ""
	case subject.IsWorkload(), subject.Kind == "ComponentStatus":
		return subject.Workload()
	case subject.ControlPlane:
		return "control plane"
	case subject.IsMachine():
		return "worker"
	case subject.Kind == "":
		return subject.Name
	case subject.Kind == "Cluster":
		return "" // whether a wait names it depends on how much of the timeline there is
	}
	return subject.Kind
}

// nameOf is an image, a flag or the like without its version.
func nameOf(named candidate.Subject) string {
	name := named.Name
	switch named.Kind {
	case "Image":
		name, _, _ = strings.Cut(strings.ReplaceAll(path.Base(name), "@", ":"), ":")
	case "URL":
		name = strings.Join(slices.DeleteFunc(strings.FieldsFunc(path.Base(name), func(r rune) bool { return strings.ContainsRune("-._", r) }),
			func(part string) bool { return strings.ContainsFunc(part, unicode.IsDigit) }), "-")
	}
	return named.Kind + " " + name
}

// ErrorKey is the same for the same error in another run.
func ErrorKey(text string) string {
	const errorWords = 24
	words := classify.Words(strings.NewReplacer(`="`, " ", `" `, " ").Replace(text))
	return sign(strings.Join(words[:min(len(words), errorWords)], " "))
}
