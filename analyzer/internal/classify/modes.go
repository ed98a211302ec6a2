package classify

// The words for each mode, from errno texts, Go's net and tls packages, HTTP and gRPC codes.
var (
	unreachableWords = phrases{
		"connection refused", "was refused", "no such host", "could not resolve", "temporary failure in name resolution",
		"temporary failure resolving", "server misbehaving", "tls handshake timeout", "i/o timeout", "no route to host",
		"network is unreachable", "connection reset", "connection timed out", "operation timed out", "client connection lost",
		"client.timeout exceeded", "broken pipe", "unexpected eof", ": eof", "certificate has expired", "signed by unknown authority",
		"certificate is valid for", "x509:", "tls: ", "goaway", "no endpoints available", "failed to connect to", "code = unavailable",
		"context deadline exceeded", "code = deadlineexceeded",
	}
	exhaustedWords = phrases{
		"quota", "rate limit", "ratelimit", "rate exceeded", "too many requests", "toomanyrequests", "throttl", "limit exceeded",
		"limit reached", "limit of", "reached…limit", "exceed…limit", "maximum number of", "insufficient…capacity",
		"sufficient capacity", "not have enough resources", "not enough…available", "out of stock", "stockout", "exhausted",
		"no valid host", "no more ip addresses", "insufficient disk space", "insufficient resources", "insufficient free",
		"available…resources…insufficient", "capacity restrictions", "error 429", "statuscode: 429", "status code: 429", "response 429",
	}
	deniedWords = phrases{
		"not authorized", "unauthorized", "access denied", "accessdenied", "permission denied", "permission…denied",
		"does not have…permission", "does not have…access", "does not have authorization", "required '…' permission", "forbidden",
		"authentication failed", "authentication required", "requires authentication", "unable to authenticate",
		"invalid authentication", "invalid credentials", "invalid_grant", "invalid_client", "aadsts", "incorrect user name or password",
		"token…expired", "security token", "unauthenticated", "permissiondenied", "policy does not allow", "policy doesn't allow",
		"error 401", "error 403", "status code: 401", "status code: 403", "statuscode: 401", "statuscode: 403", "statuscode=401",
		"statuscode=403", "response 401", "response 403", "got 401", "got 403",
	}
	missingWords = phrases{
		"manifest unknown", "404 not found", "not found", "notfound", "does not exist", "no such file", "could not find",
		"unable to find", "unable to locate", "unknown revision", "returned 404", "error: 404", "error 404", "status 404", "code 404",
		"got 404",
	}
	faultyWords = phrases{
		"internal server error", "bad gateway", "service unavailable", "gateway timeout", "gateway time-out", "internal error",
		"backend error", "returned 50", "error: 50", "error 50", "status 50", "code 50", "code: 50", "got 50", "response 50",
	}
	conflictWords = phrases{"already exists", "already in use", "in use by", "conflict", "has dependencies", "dependent object", "got 409"}
	invalidWords  = phrases{
		"invalid reference format", "checksum mismatch", "hash did not match", "bad request", "unprocessable", "invalid",
		"not supported", "unsupported", "not valid",
	}
)

var modeWords = []struct {
	mode  Mode
	words phrases
}{
	{Exhausted, exhaustedWords}, {Denied, deniedWords}, {Unreachable, unreachableWords}, {Faulty, faultyWords},
	{Conflict, conflictWords}, {Missing, missingWords}, {Invalid, invalidWords},
}

func modeOf(lower string) (mode Mode, term string, at int) {
	for _, m := range modeWords {
		if term, at := m.words.find(lower); at >= 0 {
			return m.mode, term, at
		}
	}
	return "", "", -1
}

var briefs = []struct {
	brief string
	words phrases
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
	lower := lowerASCII(text)
	if code, _ := cloudCode(text); code != "" {
		return code
	}
	for _, b := range briefs {
		if b.words.in(lower) {
			return b.brief
		}
	}
	if mode, _, _ := modeOf(lower); mode != "" {
		return string(mode)
	}
	return "error"
}
