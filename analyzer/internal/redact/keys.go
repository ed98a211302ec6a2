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
	"password", "passwd", "passphrase", "_pass", "pwd", "_pat", "token", "secret", "credential", "credentials", "credentials_json",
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
	keyEnd := skipKeySuffix(s, ending.end)
	if urlSafe.at(s, keyEnd) {
		return span{}
	}
	head := before(s, ending.end, maxKey)
	keyStart := ending.end - len(head) + dotted.skipBack(head, len(head))
	a := assignment{key: s[keyStart:ending.end], ending: s[ending.start:ending.end]}
	if !a.namesSecret() {
		return span{}
	}
	start, loose, found := skipSeparator(s, keyEnd, strings.HasPrefix(a.key, "-"))
	if !found {
		return a.unseparatedValue(s, keyEnd)
	}
	if a.endsIn("authorization") {
		if credentials, found := skipScheme(s, start); found {
			start, loose, a.ending = credentials, false, "password"
		}
	}
	v := readValue(s, start)
	switch {
	case a.isVariable() && before(s, keyStart, 1) == "'" && s[start-1] == '=' && v.end > start:
		v.end = quotedEnd(s, v.end, '\'', 0) // A shell's trace: export 'PASSWORD=two words'.
	case a.endsIn("cookie") && !v.quoted:
		v.end = cookiesEnd(s, v.end)
	case loose && !v.quoted && isBlockHeader(s[v.start:v.end]):
		v, loose = blockOnOneLine(s, v.end), false
	}
	a.value, a.last = s[v.start:v.end], v.end == len(s)
	a.loose = loose && !v.quoted
	a.inSentence = blanks.at(s, keyStart-1) && letters.at(s, keyStart-2)
	quotedError := loose && v.quoted && a.quotesError()
	if len(a.value) > maxInnocentValue || (a.holdsSecret() && !quotedError) {
		return v.span
	}
	return span{}
}

// skipKeySuffix passes what may follow a key's last word, as in PASSWORD_2 and SECRET_KEY_BASE.
func skipKeySuffix(s string, i int) int {
	const maxDigits = 2
	for _, suffix := range []string{"_value", "_base"} {
		if hasPrefixFold(s[i:], suffix) {
			return i + len(suffix)
		}
	}
	if strings.HasPrefix(s[i:], "_") && digits.at(s, i+1) {
		return digits.skip(upTo(s, i+1, maxDigits), i+1)
	}
	return i
}

// unseparatedValue finds the secret in <key>value</key> and, if it looks random, in "key value".
func (a assignment) unseparatedValue(s string, keyEnd int) span {
	v, found := enclosedValue(s, keyEnd)
	if !found {
		start := blanks.skip(s, keyEnd)
		v = span{start, token68.skip(s, start)}
		found = start > keyEnd && mixesCasesAndDigits(s[v.start:v.end]) && (v.end == len(s) || blanks.at(s, v.end))
	}
	if found {
		if a.value = s[v.start:v.end]; a.holdsSecret() {
			return v
		}
	}
	return span{}
}

func (a assignment) isVariable() bool { return !strings.ContainsAny(a.key, lowerLetters) }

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
		return a.qualifiedBy(secretKeyKinds...) || a.key == "tls.key" || (a.isVariable() && a.key != a.ending && !a.qualifiedBy("public", "pub", "cache"))
	case a.endsIn("sig"):
		return a.key == a.ending
	case a.endsIn("auth"):
		return a.key == a.ending || strings.HasSuffix(a.key, "_"+a.ending)
	case a.endsIn("pwd"):
		return a.key != "PWD" && a.key != "OLDPWD"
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
	case a.endsIn("sig", "signature", "auth", "authorization", "cookie", "b64", "base64", "_pat"), a.endsIn("key") && !a.qualifiedBy(secretKeyKinds...):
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
	return a.endsIn("secret", "credential", "credentials") && !a.isVariable() && !a.qualifiedBy("client", "credential", "amz", "goog") && isObjectName(a.value)
}

// quotesError recognises `failed to get token: "connection refused"`.
func (a assignment) quotesError() bool {
	return a.inSentence && !a.endsIn("password", "passphrase") && (strings.Contains(a.value, " ") || isWordy(a.value))
}
