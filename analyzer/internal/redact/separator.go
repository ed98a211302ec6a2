package redact

import (
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/sieve"
)

var (
	quoteChars = newCharset(`\"'`)
	nameValue  = newCharset(`\"', `)
)

// skipSeparator returns where the value starts, for a key that ends at i.
func skipSeparator(s string, i int, flag bool) (start int, loose, found bool) {
	const reach = 64
	s = upTo(s, i, reach)
	// A container's variable: {"name":"DB_PASSWORD","value":"..."}.
	named := false
	next := nameValue.skip(s, i)
	if strings.HasPrefix(s[next-1:], `\n`) {
		next = nameValue.skip(s, next+1)
	}
	if sieve.HasPrefix(s[next:], "value") && (strings.Contains(s[i:next], ",") || followsName(s, i)) {
		named, i = followsName(s, i), next+len("value")
	}
	afterQuote := quoteChars.skip(s, i)
	separator := blanks.skip(s, afterQuote)
	switch rest := s[separator:]; {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "://"):
		return 0, false, false
	case strings.HasPrefix(rest, "=>"):
		return blanks.skip(s, separator+len("=>")), false, true
	case strings.HasPrefix(rest, "=") && separator == afterQuote:
		return separator + 1, false, true
	case strings.HasPrefix(rest, "="):
		return blanks.skip(s, separator+1), false, true
	case strings.HasPrefix(rest, ":"):
		start = blanks.skip(s, separator+1)
		// In `reading "my-token": denied`, the quoted word is no key.
		return start, !named && (afterQuote == i || !quoteChars.at(s, start)), true
	case sieve.HasPrefix(rest, "%3D"):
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

// followsName recognises "name: DB_PASSWORD", where the key ends at i, in YAML that has lost its line breaks.
func followsName(s string, i int) bool {
	head := before(s, i, maxKey)
	return strings.HasSuffix(head[:dotted.skipBack(head, len(head))], "name: ")
}

var wordsAfterFlags = []string{"flag", "option", "argument", "is", "was", "has", "must", "and", "or", "to", "via", "not", "cannot", "requires", "string"}

var schemeOpeners = newCharset(`\"'[`)

// skipScheme passes the scheme of an Authorization header.
func skipScheme(s string, i int) (int, bool) {
	const reach = 32
	s = upTo(s, i, reach)
	i = schemeOpeners.skip(s, i)
	for _, scheme := range []string{"bearer ", "basic ", "token ", "negotiate ", "sharedkey "} {
		if sieve.HasPrefix(s[i:], scheme) {
			// "authorization: token has expired" is a sentence.
			next := i + len(scheme)
			return next, scheme == "basic " || strings.HasPrefix(s[next:], Mask) || !isWordy(s[next:token68.skip(s, next)])
		}
	}
	return 0, false
}

// enclosures are what stands between a key and its value, and after the value, in XML and in escaped JSON.
var enclosures = [][2]string{
	{">", "</"}, {"%22%3A%22", "%22"},
	{"&quot;:&quot;", "&quot;"}, {"&quot;: &quot;", "&quot;"}, {"&#34;:&#34;", "&#34;"}, {"&#34;: &#34;", "&#34;"},
}

// enclosedValue reads the value of a key that ends at i, if it is in one of the enclosures.
func enclosedValue(s string, i int) (span, bool) {
	for _, enclosure := range enclosures {
		if rest, opens := strings.CutPrefix(s[i:], enclosure[0]); opens {
			// The next key's enclosure ends the search, which keeps a line's time linear.
			length := strings.IndexAny(rest, enclosure[0][:1]+enclosure[1][:1])
			if enclosure[0][0] == enclosure[1][0] {
				length = strings.Index(rest, enclosure[1])
			}
			start := i + len(enclosure[0])
			return span{start, start + length}, length > 0 && strings.HasPrefix(rest[length:], enclosure[1])
		}
	}
	return span{}, false
}
