package redact

import (
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/sieve"
)

const (
	// maxKey is longer than any real variable's name, and bounds the look back.
	maxKey = 80
	// maxInnocentValue is longer than any path or name that follows a secret's key.
	maxInnocentValue = 512
)

// keyEndings are the last words of the keys whose value may be a secret.
var keyEndings = []string{
	"password", "passwd", "passphrase", "pass", "pwd", "_pw", "psk", "_pat", "token", "secret", "credential", "credentials", "creds",
	"user-data", "user_data", "userdata", "custom-data", "custom_data", "customdata",
	"key", "key-data", "keydata", "key_data", "b64", "base64", "signature", "sig", "auth", "authorization", "cookie", "_session", "session-id",
}

// afterKey starts every separator, enclosure and suffix that a key's value may follow.
var afterKey = newCharset(" \t\\\"',=:%>&|_")

// Most keys are a map's or a taint's. These words, before "key", make one secret.
var secretKeyKinds = []string{
	"secret", "access", "account", "api", "private", "certificate", "encryption", "signing", "auth", "client", "license", "subscription",
	"shared", "master", "application", "consumer", "storage",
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
	// spaced marks a blank before the value.
	spaced bool
	// inSentence marks a key that follows a word, and last a value that ends the line.
	inSentence, last bool
	// qualified marks a variable whose name goes on, as DB_PASSWORD_PROD does.
	qualified bool
}

// assignedValue finds the secret in key=value, key: value, --key value and "key": "value".
func assignedValue(s string, ending span) span {
	keyEnd, qualified := skipKeySuffix(s, ending)
	if urlSafe.at(s, keyEnd) {
		return span{}
	}
	a := assignment{key: keyBefore(s, ending.end), ending: ending.of(s), qualified: qualified}
	if !a.namesSecret() {
		return span{}
	}
	keyStart := ending.end - len(a.key)
	start, loose, found := skipSeparator(s, keyEnd, strings.HasPrefix(a.key, "-"))
	if !found {
		if v := valueBeforeName(s, keyStart); v.found() && a.with(v.of(s)).holdsSecret() {
			return v
		}
		return a.unseparatedValue(s, keyEnd)
	}
	if a.endsIn("authorization") {
		if credentials, found := skipScheme(s, start); found {
			start, loose, a.ending = credentials, false, "password"
		}
	}
	v := readValue(s, start)
	switch {
	case startsWithRemark(s[start:]), !v.quoted && endsName(s, span{keyStart, keyEnd}, v.span):
		return span{}
	case loose && !v.quoted && strings.HasSuffix(v.of(s), "=") && quoteChars.at(s, v.end) && isWordy(strings.TrimSuffix(v.of(s), "=")):
		return span{} // Another key follows, as in: Pod "get-token": Phase="Pending".
	case digits.all(v.of(s)) && strings.HasPrefix(s[v.end:], " bytes"):
		return span{} // kubectl describes a Secret by its sizes.
	case a.isVariable() && before(s, keyStart, 1) == "'" && s[start-1] == '=' && v.end > start:
		v.end = quotedEnd(s, v.end, '\'', 0) // A shell's trace: export 'PASSWORD=two words'.
	case a.endsIn("cookie") && !v.quoted:
		v.end = cookiesEnd(s, v.end)
	case loose && !v.quoted && isBlockHeader(s[v.start:v.end]):
		v, loose = blockOnOneLine(s, v.end), false
	case loose && !v.quoted && a.endsIn("password", "passphrase") && blanks.all(s[:keyStart]) && isPhrase(s[v.start:]):
		v.end = len(s) // YAML's plain scalar runs to the end of its line.
	}
	a.value, a.last = s[v.start:v.end], v.end == len(s)
	a.loose, a.spaced = loose && !v.quoted, blanks.at(s, start-1)
	a.inSentence = blanks.at(s, keyStart-1) && letters.at(s, keyStart-2)
	quotedError := loose && v.quoted && a.quotesError()
	if len(a.value) > maxInnocentValue || (a.holdsSecret() && !quotedError) {
		return v.span
	}
	return span{}
}

func (a assignment) with(value string) assignment {
	a.value = value
	return a
}

// valueBeforeName finds the value in {"value":"secret","name":"DB_PASSWORD"}, where the variable's name starts at i.
func valueBeforeName(s string, i int) span {
	head := before(s, i, maxInnocentValue)
	members, isName := strings.CutSuffix(kindGlue.trimEnd(head), "name")
	if !isName {
		return span{}
	}
	key := strings.LastIndex(members, `"value`)
	if key < 0 || !strings.HasSuffix(blanks.trimEnd(strings.TrimRight(members[:key], `\`)), "{") {
		return span{}
	}
	start, _, found := skipSeparator(members, key+len(`"value`), false)
	if v, offset := readValue(members, start), i-len(head); found && v.quoted && v.end < len(members) && nameValue.all(members[v.end:]) {
		return span{offset + v.start, offset + v.end}
	}
	return span{}
}

// isPhrase recognises several words with a digit among them, and none of the marks of an error or of further keys.
func isPhrase(text string) bool {
	const longest = 120
	return len(text) <= longest && strings.Contains(text, " ") && strings.ContainsAny(text, digitChars) && !strings.ContainsAny(text, ":=#([<{") && !strings.HasSuffix(text, " bytes")
}

// keyBefore returns the key that ends at i.
func keyBefore(s string, i int) string {
	head := before(s, i, maxKey)
	start := dotted.skipBack(head, len(head))
	if backslashes.at(head, start-1) && strings.HasPrefix(head[start:], "n") {
		start++
	}
	return head[start:]
}

var (
	// formSuffixes say in which form a variable holds its secret.
	formSuffixes = []string{"_value", "_base64", "_base", "_b64", "_encoded", "_json", "_content", "_string"}
	// aboutSuffixes end the variables that say something about a secret.
	aboutSuffixes = []string{"_ID", "_NAME", "_NAMESPACE", "_FILE", "_PATH", "_DIR", "_URL", "_URI", "_ARN", "_REF", "_TYPE", "_SHA", "_USER", "_USERNAME"}
)

// skipKeySuffix passes what may follow a key's last word, as in PASSWORD_2 and SECRET_KEY_BASE. Other words make the key qualified.
func skipKeySuffix(s string, ending span) (keyEnd int, qualified bool) {
	const maxDigits = 2
	i := ending.end
	if !strings.HasPrefix(s[i:], "_") {
		return i, false
	}
	end := urlSafe.skip(upTo(s, i, maxKey), i)
	switch suffix := s[i:end]; {
	case containsFold(formSuffixes, suffix), len(suffix) <= 1+maxDigits && digits.all(suffix[1:]):
		return end, false
	case variableChars.all(s[ending.start:end]) && !slices.Contains(aboutSuffixes, suffix[strings.LastIndexByte(suffix, '_'):]):
		return end, true
	}
	return i, false
}

// wordGaps stand between the words of a command, the members of a printed list, or the cells of a table.
var wordGaps = newCharset(" \t'\",|")

// unseparatedValue finds the secret in <key>value</key>, in netrc, in SQL and, if it looks random, in "key value".
func (a assignment) unseparatedValue(s string, keyEnd int) span {
	v, found := enclosedValue(s, keyEnd)
	if !found {
		start := blanks.skip(s, keyEnd)
		word := wordGaps.skip(s, keyEnd)
		if strings.HasPrefix(s[word:], "is ") {
			word += len("is ")
		}
		v = span{word, token68.skip(s, word)}
		found = word > keyEnd && mixesCasesAndDigits(s[v.start:v.end]) && (v.end == len(s) || wordGaps.at(s, v.end) || strings.HasPrefix(s[v.end:], ": "))
		lead := before(s, keyEnd-len(a.key), maxKey)
		if start > keyEnd && (a.key == "password" && endsInNetrcEntry(lead) || a.key == "PASSWORD" && strings.HasPrefix(s[start:], "'")) {
			v, found = readValue(s, start).span, true
		}
	}
	if found {
		if a.value = s[v.start:v.end]; a.holdsSecret() {
			return v
		}
	}
	return span{}
}

// endsInNetrcEntry recognises "login bot " and "machine example.test ", which a password follows.
func endsInNetrcEntry(s string) bool {
	s = blanks.trimEnd(strings.TrimSuffix(blanks.trimEnd(s), `\`))
	start := lastIn(s, &blankSet) + 1
	word, lead := s[start:], blanks.trimEnd(s[:start])
	if entry, isLogin := strings.CutSuffix(lead, "login"); isLogin {
		// "login with password failed" is a sentence.
		return strings.Contains(entry, "machine") || strings.Contains(entry, "default") || blanks.all(entry) && !containsFold(wordsAfterLogin, word)
	}
	return strings.HasSuffix(lead, "machine") && strings.Contains(word, ".")
}

var wordsAfterLogin = []string{"with", "using", "by", "via", "and", "or", "failed:", "failed,"}

// assignsSecret says whether key=value would be masked.
func assignsSecret(key, value string) bool {
	return slices.ContainsFunc(keyEndings, func(ending string) bool {
		a := assignment{key: key, ending: before(key, len(key), len(ending)), value: value}
		return hasSuffixFold(key, ending) && a.namesSecret() && a.holdsSecret()
	})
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
	case a.endsIn("pwd", "psk"):
		// A pod's generated name may end in any three consonants.
		generated := strings.Contains(a.key, "-") && nameChars.all(a.key) && !strings.HasPrefix(a.key, "-") && alnum.at(a.key, len(a.key)-len("pwd")-1)
		return a.key != "PWD" && a.key != "OLDPWD" && !generated
	case a.endsIn("pass"):
		// Not "bypass", but openssl's "pass:" and keytool's -storepass.
		joined := letters.at(a.key, len(a.key)-len("pass")-1) && a.ending != "Pass"
		return (!joined || a.qualifiedBy("store", "key", "ssh", "db", "require", "admin", "root")) &&
			!a.qualifiedBy("last", "first", "proxy", "must", "should", "ssl")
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
	case !a.endsIn("password", "passwd", "passphrase", "pwd") && (isAddress(a.value) || isVersion(a.value)):
		return false
	case a.qualified:
		return mixesCasesAndDigits(a.value) || a.endsIn("password") && !isWordy(a.value) && !digits.all(a.value)
	case strings.EqualFold(a.key, "pass"):
		// Tests announce and count their passes.
		return !digits.all(a.value) && len(a.value) > len("yes") && (!a.loose || !a.spaced || a.key == "pass" && !a.inSentence && !isWordy(a.value))
	case hasSuffixFold(a.ending, "data") && !sieve.HasPrefix(a.ending, "key"):
		return isEncoded(a.value)
	case a.endsIn("auth") && a.isVariable() && mixesCasesAndDigits(a.value) && measure(a.value).changes*3 >= len(a.value):
		return true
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
	return a.endsIn("secret", "credential", "credentials", "creds") && !a.isVariable() && !a.qualifiedBy("client", "credential", "amz", "goog") && isObjectName(a.value)
}

// quotesError recognises `failed to get token: "connection refused"`.
func (a assignment) quotesError() bool {
	return a.inSentence && !a.endsIn("password", "passphrase") && (strings.Contains(a.value, " ") || isWordy(a.value))
}
