package redact

import (
	"slices"
	"strings"
)

// secretReaders are the commands and flags that take a secret on standard input.
var secretReaders = []string{"base64", "-stdin", "--with-token", "chpasswd", "sudo -S", "--passphrase-fd"}

func readsSecret(command string) bool {
	return slices.ContainsFunc(secretReaders, func(reader string) bool { return strings.Contains(command, reader) })
}

// echoedValue finds the secret in "echo secret | docker login --password-stdin" and "echo secret > db-password".
func echoedValue(s string, anchor span) span {
	i := anchor.end
	for _, option := range []string{"-n ", "-e ", "-ne ", "-en ", "%s ", `'%s' `, `"%s" `, `'%s\n' `, `"%s\n" `} {
		if strings.HasPrefix(s[i:], option) {
			i += len(option)
		}
	}
	s = upTo(s, i, maxInnocentValue)
	v := readValue(s, i)
	rest, _, _ := strings.Cut(s[argumentGaps.skip(s, v.end):], ";")
	piped := strings.HasPrefix(rest, "|") && !strings.HasPrefix(rest, "||")
	switch {
	case isPlaceholder(v.of(s)):
		return span{}
	case piped && strings.Contains(rest, "chpasswd"):
		return passwordOfPair(s, v.span)
	case piped && readsSecret(rest), isGenerated(v.of(s)), strings.HasPrefix(rest, ">") && namesPasswordFile(rest):
		return v.span
	}
	return span{}
}

func namesPasswordFile(redirection string) bool {
	file, _, _ := strings.Cut(strings.TrimLeft(redirection, `> "'`), " ")
	file = strings.TrimRight(file, `"'`)
	return hasSuffixFold(file, "password") || hasSuffixFold(file, "token")
}

// hereString finds the secret in "base64 -d <<< secret".
func hereString(s string, anchor span) span {
	if strings.HasPrefix(s[anchor.end:], "<") {
		return span{}
	}
	s = upTo(s, anchor.end, maxInnocentValue)
	v := readValue(s, blanks.skip(s, anchor.end))
	if !isPlaceholder(v.of(s)) && (isGenerated(v.of(s)) || readsSecret(before(s, anchor.start, maxKey)) || readsSecret(upTo(s, v.end, maxKey)[v.end:])) {
		return v.span
	}
	return span{}
}

// testedValue finds the secret in the trace of a script that checks its variables: [[ -z secret ]].
func testedValue(s string, anchor span) span {
	const mostOperands = 8
	s = upTo(s, anchor.end, commandReach)
	i := anchor.end
	for range mostOperands {
		i = argumentGaps.skip(s, i)
		word := span{i, i}
		for word.end < len(s) && !wordEnds[s[word.end]] {
			word.end++
		}
		if isGenerated(word.of(s)) {
			return word
		}
		if i = word.end; strings.HasPrefix(word.of(s), "]") || strings.HasSuffix(word.of(s), "[") {
			break
		}
	}
	return span{}
}

// isGenerated recognises a password or a token that a machine made up, where a script's variable stood.
func isGenerated(v string) bool {
	const shortest = 12
	if len(v) < shortest || strings.ContainsAny(v, " /.:=${[") {
		return false
	}
	t := measure(v)
	return t.upper*8 >= len(v) && t.lower*8 >= len(v) && t.changes*5 >= len(v) && t.inWords*2 <= len(v) && t.inHumps*4 <= len(v)*3 &&
		t.separators*10 <= len(v) && !isWordy(v)
}

var sedDelimiters = newCharset("/|#@")

// substitutedValue finds the secret that a script puts into a template: sed -i s/DB_PASSWORD/secret/g.
func substitutedValue(s string, anchor span) span {
	if alnum.at(s, anchor.start-1) {
		return span{}
	}
	s = upTo(s, anchor.end, commandReach)
	for i := anchor.end - 1; i+len("s/") < len(s) && !strings.HasPrefix(s[i:], "sed "); i++ {
		if s[i] != 's' || !sedDelimiters[s[i+1]] || !argumentGaps[s[i-1]] && s[i-1] != ';' {
			continue
		}
		delimiter := s[i+1 : i+2]
		placeholder, rest, _ := strings.Cut(s[i+len("s/"):], delimiter)
		replacement, _, closed := strings.Cut(rest, delimiter)
		start, key := len(s)-len(rest), strings.TrimSuffix(strings.Trim(placeholder, `\${}<>%@_`), "_PLACEHOLDER")
		if closed && mixesCasesAndDigits(replacement) && assignsSecret(key, replacement) {
			return span{start, start + len(replacement)}
		}
	}
	return span{}
}
