package redact

import (
	"slices"
	"strings"
)

const (
	// maxKey is longer than any real variable's name, and bounds the look back.
	maxKey = 80
	// maxInnocentValue is longer than any path or name that follows a secret's key.
	maxInnocentValue = 512
)

// keyEndings are the last words of the keys whose value may be a secret.
var keyEndings = []string{
	"password", "passwd", "passphrase", "_pass", "_pwd", "token", "secret", "credential", "credentials", "credentials_json",
	"key", "key-data", "keydata", "key_data", "b64", "base64", "signature", "sig", "auth", "authorization", "cookie",
}

// Most keys are a map's or a taint's. These words, before "key", make one secret.
var secretKeyKinds = []string{
	"secret", "access", "account", "api", "private", "certificate", "encryption", "signing", "auth", "client", "license", "subscription",
}

// notSecrets are values that say something about a secret, rather than being one.
var notSecrets = []string{
	"true", "false", "on", "off", "enabled", "disabled",
	"null", "nil", "none", "unset", "empty", "missing", "required", "invalid", "expired", "unknown",
	"eof", "timeout", "unauthorized", "forbidden", "denied", "redacted", "censored", "data+omitted",
}

// An assignment is a key and its value, in any of the usual spellings.
type assignment struct {
	key, ending, value string
	// loose marks key: value without quotes, which is also how errors are wrapped.
	loose bool
	// inSentence marks a key that follows a word, and last a value that ends the line.
	inSentence, last bool
}

// assignedValue finds the secret in key=value, key: value, --key value and "key": "value".
func assignedValue(s string, ending span) span {
	if urlSafe.at(s, ending.end) {
		return span{}
	}
	head := before(s, ending.end, maxKey)
	keyStart := ending.end - len(head) + dotted.skipBack(head, len(head))
	a := assignment{key: s[keyStart:ending.end], ending: s[ending.start:ending.end]}
	start, loose, found := skipSeparator(s, ending.end, strings.HasPrefix(a.key, "-"))
	if !found || !a.namesSecret() {
		return span{}
	}
	if a.endsIn("authorization") {
		if credentials, found := skipScheme(s, start); found {
			start, loose, a.ending = credentials, false, "password"
		}
	}
	v := readValue(s, start)
	a.value, a.last = s[v.start:v.end], v.end == len(s)
	a.loose = loose && !v.quoted
	a.inSentence = blanks.at(s, keyStart-1) && letters.at(s, keyStart-2)
	quotedError := loose && v.quoted && a.quotesError()
	if len(a.value) > maxInnocentValue || (a.holdsSecret() && !quotedError) {
		return v.span
	}
	return span{}
}

func (a assignment) endsIn(endings ...string) bool { return containsFold(endings, a.ending) }

func containsFold(list []string, s string) bool {
	return slices.ContainsFunc(list, func(member string) bool { return strings.EqualFold(member, s) })
}

// qualifiedBy says whether one of the words stands right before the key's ending.
func (a assignment) qualifiedBy(words ...string) bool {
	rest := strings.TrimRight(a.key[:len(a.key)-len(a.ending)], "_-.")
	return slices.ContainsFunc(words, func(word string) bool {
		return strings.EqualFold(before(rest, len(rest), len(word)), word)
	})
}

func (a assignment) namesSecret() bool {
	switch {
	case a.endsIn("key"):
		return a.qualifiedBy(secretKeyKinds...)
	case a.endsIn("sig", "auth"):
		return a.key == a.ending
	case a.endsIn("_pass"):
		return !a.qualifiedBy("last", "first", "proxy", "must")
	case a.endsIn("token"):
		return !a.qualifiedBy("page", "next", "continuation")
	}
	return true
}

func (a assignment) holdsSecret() bool {
	const minRandom = 16
	switch {
	case isPlaceholder(a.value) || isPath(a.value) || containsFold(notSecrets, strings.TrimSuffix(a.value, ".")):
		return false
	case a.endsIn("sig", "signature", "auth", "authorization", "cookie", "b64", "base64"):
		return len(a.value) >= minRandom && !isWordy(a.value) && !isObjectName(a.value)
	case a.namesObject():
		return false
	case a.loose && isWordy(a.value):
		// "password: swordfish", but not "failed to get token: connection refused".
		return a.last && !strings.HasSuffix(a.value, ":") && (!a.inSentence || a.endsIn("password", "passphrase"))
	}
	return true
}

// namesObject recognises secret="namespace/name", where the secret is a Kubernetes object.
func (a assignment) namesObject() bool {
	variable := !strings.ContainsAny(a.key, lowerLetters)
	return a.endsIn("secret", "credential", "credentials") && !variable && !a.qualifiedBy("client", "credential", "amz", "goog") && isObjectName(a.value)
}

// quotesError recognises `failed to get token: "connection refused"`.
func (a assignment) quotesError() bool {
	return a.inSentence && !a.endsIn("password", "passphrase") && (strings.Contains(a.value, " ") || isWordy(a.value))
}

var (
	quoteChars = newCharset(`\"'`)
	nameValue  = newCharset(`\"', `)
)

// skipSeparator returns where the value starts, for a key that ends at i.
func skipSeparator(s string, i int, flag bool) (start int, loose, found bool) {
	const reach = 64
	s = upTo(s, i, reach)
	// A container's variable: {"name":"DB_PASSWORD","value":"..."}.
	if next := nameValue.skip(s, i); strings.Contains(s[i:next], ",") && hasPrefixFold(s[next:], "value") {
		i = next + len("value")
	}
	afterQuote := quoteChars.skip(s, i)
	separator := blanks.skip(s, afterQuote)
	switch rest := s[separator:]; {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "://"):
		return 0, false, false
	case strings.HasPrefix(rest, "=") && separator == afterQuote:
		return separator + 1, false, true
	case strings.HasPrefix(rest, "="):
		return blanks.skip(s, separator+1), false, true
	case strings.HasPrefix(rest, ":"):
		start = blanks.skip(s, separator+1)
		// In `reading "my-token": denied`, the quoted word is no key.
		return start, afterQuote == i || !quoteChars.at(s, start), true
	case hasPrefixFold(rest, "%3D"):
		return separator + len("%3D"), false, true
	case flag && strings.HasPrefix(rest, ",") && afterQuote > i:
		start = blanks.skip(s, separator+1) // "--token", "value"
	case flag && separator > afterQuote:
		start = separator
	default:
		return 0, false, false
	}
	// "the --token flag is required" is a sentence.
	word := s[start:letters.skip(s, start)]
	anotherFlag := strings.HasPrefix(s[quoteChars.skip(s, start):], "-")
	return start, false, !anotherFlag && !containsFold(wordsAfterFlags, word)
}

var wordsAfterFlags = []string{"flag", "option", "argument", "is", "was", "has", "must", "and", "or", "to", "via", "not", "cannot", "requires", "string"}

var schemeOpeners = newCharset(`\"'[`)

// skipScheme passes the scheme of an Authorization header.
func skipScheme(s string, i int) (int, bool) {
	const reach = 32
	s = upTo(s, i, reach)
	i = schemeOpeners.skip(s, i)
	for _, scheme := range []string{"bearer ", "basic ", "token ", "negotiate ", "sharedkey "} {
		if hasPrefixFold(s[i:], scheme) {
			// "authorization: token has expired" is a sentence.
			next := i + len(scheme)
			return next, scheme == "basic " || strings.HasPrefix(s[next:], Mask) || !isWordy(s[next:token68.skip(s, next)])
		}
	}
	return 0, false
}
