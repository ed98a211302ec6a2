package redact

import (
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/sieve"
)

// This file recognises what often follows a word such as "token", and is no secret.

var (
	versionChars = newCharset(digitChars + ".")
	hostName     = newCharset(lowerLetters + digitChars + "-.")
	ipv6Chars    = newCharset(digitChars + "abcdef:[]")
	// remarks stand in brackets where Terraform and its like do not show a value.
	remarks     = []string{"(known after apply)", "(sensitive", "(write-only", "(not set)", "(none)", "(empty)", "(null)", "(nil)", "(hidden)", "(redacted)"}
	movingTags  = []string{"latest", "stable", "main", "master", "dev", "canary", "nightly", "alpine"}
	topLevel    = []string{".com", ".io", ".net", ".org", ".dev", ".local", ".internal", ".svc", ".test"}
	maxPortText = len("65535")
)

func startsWithRemark(s string) bool {
	for _, remark := range remarks {
		if sieve.HasPrefix(s, remark) {
			return true
		}
	}
	return false
}

func isPort(v string) bool { return v != "" && len(v) <= maxPortText && digits.all(v) }

// isVersion recognises v2, 1.4.2, v1.30.0-rc.1 and v20260101-0a1b2c3.
func isVersion(v string) bool {
	bare := strings.TrimPrefix(v, "v")
	number := bare[:versionChars.skip(bare, 0)]
	rest := bare[len(number):]
	return digits.at(number, 0) && (bare != v || strings.Contains(number, ".")) && (rest == "" || strings.IndexByte("-+_", rest[0]) >= 0)
}

// isAddress recognises an IP address, a host's name or an image's, each with any port, path or tag.
func isAddress(v string) bool {
	v = strings.TrimRight(v, ":.")
	if strings.Contains(v, "::") && ipv6Chars.all(v) {
		return true
	}
	host := v[:hostName.skip(v, 0)]
	rest := v[len(host):]
	if after, hasColon := strings.CutPrefix(rest, ":"); hasColon {
		port, _, _ := strings.Cut(after, "/")
		return host != "" && (isPort(port) || isTag(after))
	}
	if rest != "" && rest[0] != '/' {
		return false
	}
	if _, tag, tagged := strings.Cut(rest, ":"); tagged && isTag(tag) || versionChars.all(host) && strings.Count(host, ".") == 3 {
		return true
	}
	dot := strings.LastIndexByte(host, '.')
	return dot > 0 && containsFold(topLevel, host[dot:])
}

func isTag(v string) bool {
	v, _, pinned := strings.Cut(strings.TrimRight(v, ":."), "@sha256:")
	return pinned || isVersion(v) || containsFold(movingTags, v)
}

// endsName says whether the key, its colon and its value are one name: a host and its port, an image and its tag, or part of an ARN.
func endsName(s string, key, v span) bool {
	if v.start != key.end+1 || s[key.end] != ':' {
		return false
	}
	lead := s[:key.start]
	port, _, _ := strings.Cut(strings.TrimRight(v.of(s), ":."), "/")
	switch {
	case strings.HasSuffix(lead, "//"):
		return isPort(port)
	case strings.HasSuffix(lead, "/"):
		return dotted.all(strings.TrimRight(port, ":")) && !mixesCasesAndDigits(port) || isTag(v.of(s))
	case strings.HasSuffix(lead, ":") && digits.at(s, key.start-2):
		return key.of(s) == "secret"
	}
	return hostName.all(key.of(s)) && (isTag(v.of(s)) || isPort(port) && !hasSuffixFold(key.of(s), "password"))
}
