package redact

import (
	"encoding/base64"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/sieve"
)

const (
	// minRandomBlob is the length from which random letters can be told from a name.
	minRandomBlob = 32
	// minOneCaseBlob is longer than the generated part of any cloud's names.
	minOneCaseBlob = 48
	// maxDigest is SHA-512 in hexadecimal.
	maxDigest = 128
	// Base64 that decodes to text is no chance from these lengths on, without and with padding.
	minEncodedText, minPaddedText = 16, 8
)

var (
	blobChars   = newCharset(alnumChars + "+/_-")
	hexDigits   = newCharset(digitChars + "abcdefABCDEF")
	notCapitals = newCharset(lowerLetters + digitChars + "+/_-")
	padding     = newCharset("=")
	// A path or a name may have a blob for one of its parts, so a run is searched in ever smaller alphabets.
	blobAlphabets = []*charset{blobChars, newCharset(alnumChars + "+/"), urlSafe, alnum}
)

// nextBlob finds opaque text, which tells a reader nothing whether it is a secret or not.
func nextBlob(s string, from int) span {
	for run := range denseRuns(s, from) {
		if blob := blobIn(s, run, blobAlphabets); blob.found() {
			return blob
		}
	}
	return span{}
}

// blobWithin looks at each run of the first alphabet in a part of s.
func blobWithin(s string, part span, alphabets []*charset) span {
	const shortest = minPaddedText - len("==")
	set, text := alphabets[0], s[:part.end]
	for i := part.start + shortest - 1; i < len(text); i += shortest {
		if !set[text[i]] {
			continue
		}
		run := span{part.start + set.skipBack(text[part.start:], i-part.start), set.skip(text, i)}
		if blob := blobIn(s, run, alphabets); blob.found() {
			return blob
		}
		i = run.end
	}
	return span{}
}

// blobIn returns the run of the first alphabet, or a part of it.
func blobIn(s string, run span, alphabets []*charset) span {
	if run.end-run.start < minRandomBlob && !padding.at(s, run.end) && !mayHoldEncodedText(run.of(s)) {
		return span{}
	}
	if backslashes.at(s, run.start-1) && strings.IndexByte("nrt", s[run.start]) >= 0 {
		run.start++
	}
	if run.end-run.start < minOneCaseBlob && notCapitals.all(run.of(s)) {
		return span{}
	}
	padded := span{run.start, padding.skip(upTo(s, run.end, 2), run.end)}
	if blobChars.at(s, padded.end) {
		padded = run // That was the = of an assignment.
	}
	switch opaque := isOpaque(padded.of(s)); {
	case opaque && !identifies(s, run.start):
		return padded
	case !opaque && len(alphabets) > 1 && !alnum.all(run.of(s)):
		if inner := blobWithin(s, run, alphabets[1:]); inner.found() && !identifies(s, run.start) {
			return inner
		}
	}
	return span{}
}

func isOpaque(v string) bool {
	switch {
	case hexDigits.all(v):
		return len(v) > maxDigest
	case len(v) >= minRandomBlob && looksRandom(v):
		return true
	}
	return (len(v) >= minEncodedText || len(v) >= minPaddedText && strings.HasSuffix(v, "=")) && isEncodedText(v)
}

// A texture counts what tells generated text from names, which have words and separators in them and change case seldom.
type texture struct {
	upper, lower, separators int
	// changes are from a lower-case letter to a capital, and between a letter and a digit.
	changes int
	// inWords are the letters in lower-case runs that are long enough for a word, and have its vowels or stand apart, as "kubectl-" does.
	inWords int
	// inHumps are the letters in a capital and at least two lower-case ones, as in CamelCase.
	inHumps int
}

var vowels = newCharset("aeiouy")

func measure(v string) (t texture) {
	for i := 0; i < len(v); i++ {
		c := v[i]
		if i > 0 && alnum[c] && alnum[v[i-1]] && (digits[c] != digits[v[i-1]] || lowerAlnum[v[i-1]] && !lowerAlnum[c]) {
			t.changes++
		}
		switch {
		case smallLetters[c]:
			end := smallLetters.skip(v, i)
			t.addRun(v, span{i, end})
			i = end - 1
		case letters[c]:
			t.upper++
		case c == '/', c == '-', c == '_':
			t.separators++
		}
	}
	return t
}

// addRun takes a run of lower-case letters.
func (t *texture) addRun(v string, at span) {
	const shortestWord = 4
	run := at.of(v)
	if t.lower += len(run); letters.at(v, at.start-1) && len(run) > 1 {
		t.inHumps += 1 + len(run)
	}
	spoken := 0
	for i := range len(run) {
		if vowels[run[i]] {
			spoken++
		}
	}
	setApart := !alnum.at(v, at.start-1) && !alnum.at(v, at.end)
	if len(run) >= shortestWord && (spoken*4 >= len(run) || setApart) {
		t.inWords += len(run)
	}
}

func looksRandom(v string) bool {
	// Counting capitals costs far less than measuring, and rules most names out.
	n, capitals := len(v), 0
	for i := range n {
		if v[i]-'A' < 26 {
			capitals++
		}
	}
	if capitals*6 < n && strings.ContainsAny(v, "/-_") {
		return false
	}
	t := measure(v)
	if t.upper == 0 || t.lower == 0 {
		return n >= minOneCaseBlob && t.separators == 0 && t.changes*6 >= n && !hasDigest(v)
	}
	return t.upper*6 >= n && t.lower*8 >= n && t.changes*5 >= n && t.inWords*3 <= n && t.inHumps*8 <= n*5 &&
		t.separators*7 <= n && !hasDigest(v)
}

// hasDigest recognises a name that is mostly one hash, such as a container's.
func hasDigest(v string) bool {
	const shortestDigest = 32
	for i := 0; i < len(v); i++ {
		end := hexDigits.skip(v, i)
		if end-i >= shortestDigest && (end-i)*2 > len(v) {
			return true
		}
		i = end
	}
	return false
}

// textStarts are the letters with which three bytes of text start in base64.
var textStarts = newCharset("CDIJKLMNOPQRSTUVWXYZabcdef")

// mayHoldEncodedText is a quick test that most names fail: for text that is encoded without padding, anywhere in v.
func mayHoldEncodedText(v string) bool {
	for start := 0; start+minEncodedText <= len(v); start++ {
		fits := 0
		for fits < minEncodedText && textStarts[v[start+fits]] {
			fits += 4
		}
		if fits >= minEncodedText {
			return true
		}
	}
	return false
}

// isEncodedText says whether v is base64 that starts as ASCII text.
func isEncodedText(v string) bool {
	var encoded [64]byte
	var decoded [48]byte
	length := copy(encoded[:], strings.TrimRight(v, "="))
	for i := 0; i < length; i += 4 {
		if !textStarts[v[i]] {
			return false
		}
	}
	if len(v)%4 != 0 && strings.HasSuffix(v, "=") || !strings.ContainsAny(v, upperLetters) {
		return false
	}
	n, err := base64.RawStdEncoding.Decode(decoded[:], encoded[:length])
	for _, c := range decoded[:n] {
		if c-' ' > '~'-' ' && c != '\t' && c != '\n' && c != '\r' {
			return false
		}
	}
	return err == nil && n > 0
}

// isEncoded says whether v, which stands where base64 is usual, is base64 rather than a word or a number.
func isEncoded(v string) bool {
	const minBinary = 8
	return len(v)%4 == 0 && base64Chars.all(v) && !isPlaceholder(v) &&
		(isEncodedText(v) || strings.HasSuffix(v, "=") || len(v) >= minBinary && !isWordy(v) && !hexDigits.all(v) && !isPath(v))
}

// identifierLabels end the names of digests and request ids, without their separators.
var identifierLabels = []string{
	"requestid", "reqid", "hostid", "correlationid", "traceid", "trackingid", "operationid", "amzid2", "cfid", "azureref", "uploaderuploadid",
	"h1", "md5", "sha1", "sha256", "sha384", "sha512", "digest", "checksum", "hash", "etag", "fingerprint",
}

// identifies says whether the text at i is labelled as a digest or a request's id, which someone may need to look up.
func identifies(s string, i int) bool {
	const reach = 32
	if sieve.HasPrefix(s[i:], "sha") && digits.at(s, i+len("sha")) && strings.HasPrefix(s[digits.skip(s, i+len("sha")):], "-") {
		return true // npm's sha512-…
	}
	var letters [reach]byte
	label := letters[:0]
	for _, c := range []byte(before(s, i, reach)) {
		if alnum[c] {
			label = append(label, c|0x20)
		}
	}
	for _, ending := range identifierLabels {
		if len(label) >= len(ending) && string(label[len(label)-len(ending):]) == ending {
			return true
		}
	}
	return false
}
