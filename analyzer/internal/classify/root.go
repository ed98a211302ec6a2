package classify

import (
	"slices"
	"strings"
	"unicode"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

func whole(patterns ...string) *pattern.Pattern {
	return pattern.OneOf(`(?i)^["(\[]?`, `["\])]*$`, patterns...)
}

var (
	// plumbing is a link that a library adds to every error.
	plumbing = whole(
		`(?:received unexpected |rpc |runtime |connection |internal |original |unhandled |reconciler? )?err(?:or)?(?: occurred)?`, `fatal(?: error)?`, `(?:observed a )?panic`, `info`, `warning`, `fail`,
		`(?:command )?output|stderr|stdout|message|reason|caused by|code = \w+|transport|error while dialing.*|connect|getsockopt|read|net/http|googleapi`,
		`(?:dial|read|write) (?:tcp|udp)\d?(?: \S+)?`, `statuscode|requestid|hostid|\d+, requestid`, `<?nil>?`, `error from server(?: \(\w+\))?`,
		`\d+ errors? occurred`,
	)
	// A messenger passes on that something else failed.
	messenger = whole(
		`\*\*\* \[.*`, `make(?:\[\d+\])?`, `makefile:\d+`, `recipe for target.*`,
		`fail(?:ed)?(?: \S+){0,2}(?: \[\w+ failed\])?`, `(?:test suite|command|some steps|one or more \w+) (?:failed|exited).*`, `fail! -.*`, `traceback \(most recent call last\)`,
		`(?:subprocess\.|raise )calledprocesserror.*`, `main process exited.*`, `(?:\+\+\+|!!!) .*`,
		`step \S+ failed after .*`, `error executing test process`, `wrapped process failed`, `failed to execute wrapped command`, `(?:\d+ [a-z ]+, )*[1-9]\d* (?:\w+ )?fail(?:ed|ures?)?, .*`, `there were (?:additional )?failures detected.*`,
		`cluster not yet healthy`, `no progress made.*`, `action failed after \d+ attempts`, `(?:retry budget|retries|attempts) (?:exhausted|exceeded)(?: \(.*)?`, `.* ran out of (?:retries|attempts)`,
		`client rate limiter wait returned an error`, `context canceled`, `leader ?election lost`,
		`\+ EXIT_VALUE=\d+`, `something went wrong`, `encountered \d+ errors`, `error during [./]\S+.*`,
	)
	// closing is a messenger, or a place in a script, after any words.
	closing = whole(
		`.*\bexit(?:ed| status| code)(?: with)?(?: \S+){0,3}?:? \[?(?:\d+|0x[\da-f]+)\]?`, `.*\bexit(?:ed with(?: \S+){1,3}| code)`, `.*did not complete successfully`, `.*\] Error \d+`,
		`.*non-zero exit status.*`, `.*failed with result '.*`, `.* failed with error`, `.* line \d+`, `line \d+`,
	)
	// An attempt says what was being done. With nothing after it, the reason is elsewhere.
	attempt = whole(
		`(?:failed|unable|could not|couldn't|cannot|can't)(?: to)?(?: \S+){1,9}`, `error (?:\w+ing|execution|when|while)(?: \S+){0,9}`,
		`(?:\S+ ){0,4}(?:failed|aborted|failure)`, `(?:get|post|put|patch|delete|head) "?https?://\S+`,
	)
	reasoned = pattern.New(`(?i) (?:because|due to|but|as it|since|is|are|has|was|does|not|no) `)
	timeout  = whole(
		`(?:context |rate: .*context )?deadline exceeded`, `timed out(?: waiting for the condition(?: on \S+|, .*)?| after \S+)?`, `wait time exceeded.*`, `initial timeout of .*`,
		`(?:cluster )?did not validate within.*`, `.*would exceed context deadline`, `not making progress.*`,
	)
)

// IsPlumbing reports whether a link tells a reader nothing.
func IsPlumbing(link string) bool { return plumbing.MatchString(link) || passesOn(link) }

func passesOn(link string) bool { return messenger.MatchString(link) || closing.MatchString(link) }

// IsTimeout reports whether a link says only that time ran out.
func IsTimeout(link string) bool { return timeout.MatchString(link) }

// IsMessenger reports whether text only passes on that something else failed.
func IsMessenger(text string) bool { return parse(text, false).Says == candidate.Nothing }

// parse finds the root, and how much it says. An error's root is its last link that says something.
// A test's own sentence has its point first, so there it is the first such link.
func parse(text string, sentence bool) candidate.Reading {
	r := candidate.Reading{Links: split(text)}
	says := make([]candidate.Says, len(r.Links))
	for i, link := range r.Links {
		says[i] = saysOf(link.Of(text))
	}
	r.Root = len(says) - 1
	for r.Root > 0 && says[r.Root] == candidate.Nothing {
		r.Root--
	}
	if first := slices.Index(says, candidate.Reason); sentence && first >= 0 {
		r.Root = first
	}
	r.Says = says[r.Root]
	// A deadline cuts short whatever was under way, so what was waited for says more.
	for i := r.Root - 1; i >= 0 && r.Says == candidate.Timeout; i-- {
		if says[i] == candidate.Reason {
			r.Root = i
			break
		}
	}
	takeCode(&r, text)
	r.At, r.Deciding = r.Links[r.Root].From, r.Links[r.Root]
	return r
}

func saysOf(link string) candidate.Says {
	const longestShape = 400
	switch {
	case strings.HasPrefix(link, "Command '(") || strings.HasPrefix(link, "Command '["):
		return candidate.Nothing // Python's word for an exit status, however long
	case len(link) > longestShape:
		return candidate.Reason
	case timeout.MatchString(link):
		return candidate.Timeout
	case IsPlumbing(link) || len(Words(link)) == 0:
		return candidate.Nothing
	case attempt.MatchString(link) && !reasoned.MatchString(link):
		return candidate.Attempt
	}
	return candidate.Reason
}

// takeCode moves the root to an error code, since all that follows one is its own message.
func takeCode(r *candidate.Reading, text string) {
	code := lastCode(text[:r.Links[len(r.Links)-1].To])
	for i, link := range slices.Backward(r.Links) {
		// A bare code is followed by its message, which is the root of any but a test's own sentence.
		leads := i == r.Root-1 || i == r.Root && i == len(r.Links)-2
		switch {
		case code.To > 0 && link.From <= code.From && code.From < link.To:
			r.Links[i].From = code.From
			r.Root, r.Code, r.Says = i, code.Of(text), candidate.Reason
			return
		case code.To == 0 && i <= r.Root && (leads || strings.Contains(text[link.To:], "request id: ")) &&
			bareCode.MatchString(link.Of(text)) && !strings.HasSuffix(text[:link.From], "* ") && !strings.HasSuffix(text[:link.From], "[ERROR "):
			r.Root, r.Code, r.Says = i, link.Of(text), candidate.Reason
			return
		}
	}
}

// Words returns the words of text that are the same in every run: those of a language, flags, error codes and
// HTTP statuses. Whatever is quoted is left out, as are names, paths, addresses and numbers.
func Words(text string) (words []string) {
	quoted, named := false, false
	if strings.Count(text, `"`)%2 == 1 {
		text = strings.Trim(text, `"`)
	}
	for field := range strings.FieldsSeq(text) {
		hidden := named || quoted || strings.Contains(field, `"`) || strings.HasPrefix(field, "'") || field[0] == '(' && field[len(field)-1] == ')'
		quoted = quoted != (strings.Count(field, `"`)%2 == 1)
		named = field == "namespace" // which may have a word for a name
		word := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if constant.MatchString(word) || !hidden && (plainWord.MatchString(word) || strings.HasPrefix(field, "--") && word != "") {
			word, _, _ = strings.Cut(word, "=")
			words = append(words, word)
		}
	}
	return words
}

var (
	plainWord = pattern.New(`^(?:[\pL']+|[45][0-2]\d|x509|i/o|[A-Z][a-z]\w+(?:\.[A-Z][a-z]\w+)+)$`)
	// A quota's or a variable's name stays even in quotes.
	constant = pattern.New(`^[A-Z]{3,}(?:_[A-Z0-9]+)*$`)
)
