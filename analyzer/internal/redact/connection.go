package redact

import "strings"

var authorityChars = newCharset(alnumChars + "-._~%!$&*+,;=:@^()[]|")

// urlPassword finds the secret in https://user:secret@host and https://secret@host.
func urlPassword(s string, anchor span) span {
	const minBareToken = 20
	authority := s[anchor.end:authorityChars.skip(s, anchor.end)]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return unescapedPassword(s, anchor.end, authority)
	}
	user, password, hasPassword := strings.Cut(authority[:at], ":")
	switch {
	case len(user) >= minBareToken && urlSafe.all(user) && !hasPassword:
		return span{anchor.end, anchor.end + at}
	case password == "x-oauth-basic" && user != Mask:
		return span{anchor.end, anchor.end + len(user)}
	case !hasPassword || isPlaceholder(password) || password == "x-oauth-basic" || strings.HasPrefix(authority[at:], "@sha256:"):
		return span{}
	}
	return span{anchor.end + len(user) + 1, anchor.end + at}
}

// passwordAsPort finds what Go's URL parser quotes of a password that holds a slash: invalid port ":secret" after host.
func passwordAsPort(s string, anchor span) span {
	end := quotedEnd(upTo(s, anchor.end, maxKey), anchor.end, '"', 0)
	if !strings.HasPrefix(s[end:], `" after host`) || !strings.Contains(before(s, anchor.start, commandReach), "@") || isPlaceholder(s[anchor.end:end]) {
		return span{}
	}
	return span{anchor.end, end}
}

// schemelessPassword finds the secret in GOVC_URL=user:secret@host.
func schemelessPassword(s string, anchor span) span {
	const reach = 200
	return urlPassword(upTo(s, anchor.end, reach), anchor)
}

// unescapedPassword finds a password whose / or # seems to end the authority that starts at i. What follows a host's colon is a port.
func unescapedPassword(s string, i int, authority string) span {
	const reach = 128
	user, start, _ := strings.Cut(authority, ":")
	if !dotted.all(user) || !alnum.at(start, 0) || digits.all(start) {
		return span{}
	}
	rest, _, _ := strings.Cut(upTo(s, i+len(authority), reach)[i+len(authority):], " ")
	at := strings.IndexByte(rest, '@')
	if at < 0 || strings.ContainsAny(rest[:at], `"'\:`) || strings.HasPrefix(rest[at:], "@sha256:") {
		return span{}
	}
	return span{i + len(user) + 1, i + len(authority) + at}
}

var (
	hostChars = newCharset(alnumChars + "-.")
	wordEnds  = newCharset(" \t\"'`")
	// principals stand before a mail address, as in serviceAccount:ci@example.test.
	principals = []string{"mailto", "serviceAccount", "group", "ssh"}
)

// nextConnectionPassword finds the secret in a connection string with no scheme:
// app:secret@tcp(db:3306)/app, app:secret@db:5432 and jdbc:oracle:thin:app/secret@db.
func nextConnectionPassword(s string, from int) span {
	const reach = 200
	for at := from; ; at++ {
		next := strings.IndexByte(s[at:], '@')
		if next < 0 {
			return span{}
		}
		at += next
		if blanks.at(s, at+1) {
			continue // Ginkgo dates each step so
		}
		driver := strings.HasPrefix(s[at:], "@tcp(") || strings.HasPrefix(s[at:], "@unix(") || strings.HasPrefix(s[at:], "@(")
		if !driver && !startsWithServer(upTo(s, at, reach)[at+1:]) {
			continue
		}
		start := at
		for start > max(from, at-reach) && !wordEnds[s[start-1]] {
			start--
		}
		user, password, _ := strings.Cut(s[start:at], ":")
		if _, login, isOracle := strings.Cut(s[start:at], "oracle:thin:"); isOracle {
			user, password, _ = strings.Cut(login, "/")
		}
		user = user[strings.LastIndexAny(user, "=([")+1:]
		if user == "" || strings.HasPrefix(password, "//") || isPlaceholder(password) ||
			!driver && (!dotted.all(user) || containsFold(principals, user) || strings.Contains(password, "/")) {
			continue
		}
		return span{at - len(password), at}
	}
}

// startsWithServer recognises host:port and host/database, but not what follows the @ of an image or a module.
func startsWithServer(s string) bool {
	s = strings.TrimPrefix(s, "//")
	end := hostChars.skip(s, 0)
	if end == 0 || isVersion(s[:end]) && !isAddress(s[:end]) {
		return false
	}
	if strings.HasPrefix(s[end:], ":") {
		return isPort(s[end+1 : alnum.skip(upTo(s, end+1, maxPortText+1), end+1)])
	}
	return strings.HasPrefix(s[end:], "/") && letters.at(s, end+1)
}
