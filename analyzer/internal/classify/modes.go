package classify

import (
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

// mode is how a counterpart failed. Where one link has the words of several, the earliest here counts.
type mode int

const (
	noMode mode = iota
	exhausted
	denied
	unreachable
	faulty
	conflict
	missing
	// rejected is a program's own verdict on its input, where invalid may be passed on from another.
	rejected
	invalid
	expired
	unready
)

// The words for each mode, from errno texts, Go's net and tls packages, HTTP and gRPC codes, and validation.
var modes = []struct {
	mode    mode
	phrases phrases
}{
	{exhausted, phrases{
		"quota", "rate limit ", "rate exceeded", "too many requests", "throttl", "limit reached", "exceed …limit",
		"maximum number of", "insufficient", "sufficient capacity", "no…capacity available", "not have enough resources", "not enough", "exhausted", "no valid host",
		"no more…available", "out of capacity", "cannot reserve", "limit_exceeded", "resource_unavailable", "error 429",
	}},
	{denied, phrases{
		"not authorized", "unauthorized", "unauthenticated", "access denied", "access is denied", "permission…denied", "does not have…permission",
		"does not have…access", "required '…' permission", "forbidden", "authentication failed", "authentication required", "unable to authenticate", "credentials", "could not read username",
		"token…expired", "security token", "privilege", "disallowed by", "policy does", "error 403", "got 401", "got 403",
	}},
	{unreachable, phrases{
		"connection refused", "was refused", "no such host", "could not resolve", "does not resolve", "name resolution", "server misbehaving", "tls handshake timeout",
		"i/o timeout", "no route to host", "network is unreachable", "connection reset", "connection timed out", "connection lost",
		"client.timeout exceeded", "broken pipe", "unexpected eof", ": eof", "x509: ", "unknown authority", "tls: ", "no endpoints available", "code = unavailable",
		"connect: permission denied", "get \"http…context deadline exceeded", "post \"http…context deadline exceeded",
	}},
	{faulty, phrases{"internal server error", "bad gateway", "service unavailable", "gateway time", "returned 50", "got 50"}},
	{conflict, phrases{"already exist", "in use", "being used", "has dependen"}},
	{missing, phrases{
		"not found", "does not exist", "do not exist", "doesn't exist", "no such file", "could not find", "couldn't find", "cannot find", "unable to find",
		"failed to find", "found no ", "no …found", "missing", " 404", "not present",
	}},
	{invalid, phrases{"invalid", "not supported"}},
	{rejected, phrases{
		"unsupported", "does not support", "unknown ", "unrecognized", "not recognized", "not valid", "not a valid", "incompatible",
		"not compatible", "cannot be ", "immutable", "must ", "required", "requires ", "not allowed", "no longer", "deprecated", "malformed", "to parse",
		"error parsing", "cannot parse", "to decode", "not set", "not specified", "not configured", "not enabled", "not implemented", "please specify",
		"please set", "overlap", "too long", "mismatch", "does not match", "doesn't match", "expect ", "expected…got", "expected…but", "should be", "can only", "only support", "can not ", "please use", "multiple", "duplicate", "mutually exclusive", "misconfigur", "is different from", "conflicts with",
	}},
	{expired, phrases{"deadline exceeded", "timed out", "timeout", "did not complete in", "in time"}},
	{unready, phrases{"not ready", "notready", "not healthy", "unhealthy", "not available", "waiting for", "isn't running", "not running"}},
}

// The words inside an error code that give its mode, so that an unseen FooLimitExceeded is still a shortage.
var codeWords = []struct {
	mode  mode
	words []string
}{
	{denied, []string{
		"denied", "unauthorized", "authorized", "forbidden", "auth", "authorization", "authentication", "expired token", "token id", "token expired", "credential", "credentials", "signature", "permission", "permissions",
		"unrecognized client", "access key", "disallowed", "opt in", "request expired",
	}},
	{exhausted, []string{"quota", "limit", "insufficient", "capacity", "throttling", "exhausted", "too many", "allocation failed", "allocation request", "sku not available", "max"}},
	{conflict, []string{"dependency", "in use", "exists", "duplicate"}},
	{missing, []string{"not found", "no such"}},
	{invalid, []string{"invalid", "unsupported", "not supported", "validation", "malformed"}},
}

var codeWord = pattern.New(`[A-Z]?[a-z]+|[A-Z]+\b|[A-Z]+_`)

func modeOfCode(code string) mode {
	words := " " + strings.ToLower(strings.ReplaceAll(strings.Join(codeWord.FindAllString(code, -1), " "), "_", "")) + " "
	for _, m := range codeWords {
		if slices.ContainsFunc(m.words, func(word string) bool { return strings.Contains(words, " "+word+" ") }) {
			return m.mode
		}
	}
	return noMode
}

var briefs = []struct {
	brief   string
	phrases phrases
}{
	{"refused", phrases{"connection refused", "was refused"}},
	{"name not resolved", phrases{"no such host", "server misbehaving"}},
	{"TLS", phrases{"tls handshake", "x509:", "tls: "}},
	{"lost connection", phrases{"connection lost", "connection reset", "broken pipe", "eof"}},
	{"timeout", phrases{"timeout exceeded", "i/o timeout", "timed out", "deadline exceeded"}},
	{"no route", phrases{"no route to host", "network is unreachable"}},
	{"unauthorized", phrases{"unauthorized"}},
}

// Brief names an error in a word or two, for counting the rounds of a loop.
func Brief(text string) string {
	if code := parse(text, false).Code; code != "" {
		return code
	}
	lower := strings.ToLower(text)
	for _, b := range briefs {
		if slices.ContainsFunc(b.phrases, func(phrase string) bool { return strings.Contains(lower, phrase) }) {
			return b.brief
		}
	}
	return "error"
}
