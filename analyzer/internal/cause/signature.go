package cause

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
)

const (
	// signatureVersion goes up when the same failure would get another key, so that old and new are never compared.
	signatureVersion = "v1"
	// signatureWords is enough to tell two messages apart, and short of where their variable tails begin.
	signatureWords = 8
)

func sign(key string) string {
	sum := sha256.Sum256([]byte(key))
	return signatureVersion + ":" + hex.EncodeToString(sum[:8])
}

// key is "phase | subject kind and role | reason | masked message". It leaves
// out the job, counts, category and rules, so none of those splits a history.
func (c *Case) key() string {
	clue := c.deepest()
	class := clue.Class
	phase, role, reason, words := c.step, roleOf(c.subject(), c.controlPlane), clue.State, ""
	switch {
	case c.identity != "":
		role = c.identity
	case len(c.clues) == 1 && c.generic && c.stalled != "":
		role = c.stalled // which object names the wait depends on how much of the timeline there is
		reason = ""
	case class.Known() && reason == "":
		reason, words = classKey(class, clue.Text.Text)
		// A quota belongs to the account, whichever step or object runs into it.
		if class.Counterpart == classify.Cloud && class.Mode == classify.Exhausted && class.Term != strings.ToLower(class.Term) {
			phase, role = "any step", pick(strings.HasPrefix(role, "Quota"), role, "account")
		}
	case reason == "":
		words = plainWords(classify.Gist(clue.Text.Text, class.At), signatureWords)
	}
	return redact.Text(strings.TrimRight(strings.Join([]string{phase, cmp.Or(role, "-"), cmp.Or(reason, "-"), words}, " | "), " |-"))
}

// classKey is the reason and the message of a recognised error. Its term is message enough, unless that is too broad.
func classKey(class classify.Class, text string) (reason, words string) {
	reason = strings.TrimSpace(string(class.Counterpart) + " " + string(class.Mode))
	words = strings.Trim(logline.Squeeze(strings.ReplaceAll(class.Term, "…", " ")), ` :("`)
	switch {
	case class.Counterpart == classify.Runner:
		reason = string(class.Counterpart) // its mode is often on another line
	case class.Counterpart == classify.Compiler && class.Term == "":
		words = diagnosticWords(text)
	case class.Counterpart == classify.Cloud && (class.Mode == classify.Invalid || class.Mode == ""):
		// InvalidParameterValue and its like stand for any number of faults.
		words += " " + plainWords(classify.Gist(text[min(class.At+len(class.Term), len(text)):], 0), signatureWords/2)
	case class.Term == "panic: ", class.Term == "fatal error: ", class.Subject == "" && strings.HasSuffix(class.Term, "denied the request"):
		words = plainWords(text[class.At:], signatureWords)
	}
	return reason, words
}

// diagnosticWords is the start of a compiler's message, whose identifiers are the same in every run.
func diagnosticWords(text string) string {
	const enough = 2
	fields := strings.Fields(text)
	place := slices.IndexFunc(fields, func(field string) bool { return strings.Count(field, ":") >= 3 })
	return strings.Join(fields[place+1:min(place+1+enough, len(fields))], " ")
}

// roleOf is what stays of a subject from one run to the next.
func roleOf(subject string, controlPlane bool) string {
	kind, _, name := classify.SplitSubject(subject)
	switch {
	case kind == "":
		return name
	case isWorkload(kind):
		component, _ := classify.Component(name)
		return "workload " + component
	case kind == "Node", kind == "InstanceGroup", strings.HasSuffix(kind, "Machine"), strings.HasSuffix(kind, "machine"):
		return strings.ToLower(kind) + pick(controlPlane || classify.IsControlPlane(name), " control-plane", " worker")
	}
	switch kind {
	case "Image":
		name, _, _ = strings.Cut(path.Base(name), "@")
		name, _, _ = strings.Cut(name, ":")
		return kind + " " + withoutNumbers(name)
	case "URL":
		return kind + " " + withoutNumbers(path.Base(name))
	case "Module":
		name, _, _ = strings.Cut(name, "@")
		return kind + " " + name
	case "User":
		return kind + " " + withoutNumbers(name[strings.LastIndexByte(name, ':')+1:])
	case "Flag", "Variable", "FeatureGate", "Field", "Quota", "Command", "Target", "Script", "File", "Webhook", "Lease", "Package",
		"ComponentStatus", "CustomResourceDefinition", "Test", "Service":
		return kind + " " + name
	}
	return kind
}

// withoutNumbers drops the parts of a name that hold a version, a date or an id.
func withoutNumbers(name string) string {
	var kept []string
	for _, part := range strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '.' || r == '_' }) {
		if !strings.ContainsFunc(part, unicode.IsDigit) {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "-")
}

// plainWords returns the first limit words of text that are words of a language:
// nothing quoted, and no name, path, address or number.
func plainWords(text string, limit int) string {
	var words []string
	quoted, named := false, false
	for field := range strings.FieldsSeq(text) {
		inQuotes := named || quoted || strings.Contains(field, `"`) || strings.HasPrefix(field, "'")
		quoted = quoted != (strings.Count(field, `"`)%2 == 1)
		named = !named && (field == "cluster" || field == "namespace") // either may have a word for a name
		word := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if inQuotes || word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' }) {
			continue
		}
		if words = append(words, word); len(words) == limit {
			break
		}
	}
	return strings.Join(words, " ")
}

// ErrorKey is the same for the same error in another run.
func ErrorKey(text string) string {
	const errorWords = 24
	return sign(plainWords(strings.ReplaceAll(text, `="`, " "), errorWords))
}
