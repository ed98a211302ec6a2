package classify

import (
	"regexp"
	"strings"
)

const (
	gistLength  = 200
	enoughWords = 70
)

func anyOf(patterns ...string) string { return "(?:" + strings.Join(patterns, "|") + ")" }

var (
	// err="…" in klog and logfmt, "error"="…" in klogr, "err":"…" in JSON.
	errorField = regexp.MustCompile(`\b(?:err|error)"?[=:]["<]`)
	msgField   = regexp.MustCompile(`\b(?:msg|message)"?[=:] ?"`)
	// kops says how long it will go on retrying before it gives the error.
	taskWrapper = regexp.MustCompile(`Example error: |remaining to succeed\): |nodeup \(will retry in \w+\): `)
	yamlQuoted  = regexp.MustCompile(`^(?:- )?\w+: '`)
	azure       = regexp.MustCompile(`"message": ?"`)

	// opener is what comes before an error without being part of it.
	opener = regexp.MustCompile("^" + anyOf(
		`\[[A-Z]+\] `, `(?:Error|ERROR|error|INFO|FAIL|fatal|message|Reason): `, `\S+\.go:\d+: `, `\(will retry\): `,
		`[*'] ?`, `- `, // YAML and lists
		`code = \w+ desc = `, `[\w-]+, api error `, // gRPC and AWS
		`Warning \w+ \d\w* (?:\(x[^)]*\) )?\S+ `, `(?:\S+ )?\d\w* (?:\(x[^)]*\) )?Warning \w+ \S+ `, // the columns of an event
	) + "+")
	// trailer is what follows one.
	trailer = regexp.MustCompile(anyOf(
		`" [\w."]+="`, `" \w+=`, `","[\w-]+":`, `" ?\}`, ` > \w+=`, `"$`, // the next field of a structured line
		`,? status code: \d+, request`, `,? [Rr]equest ?[Ii][Dd]:`, ` -{8}`, // a cloud's details
		` preemption: `, `\. (?:Please|For more|Additional|You can)`,
	))
)

// Gist returns the part of an error that tells its cause: from the clause that
// holds text[at], without the wrappers before it and the fields after it.
func Gist(text string, at int) string {
	if yamlQuoted.MatchString(text) {
		text = strings.TrimSuffix(text, "'")
	}
	at = min(max(at, 0), len(text))
	start := 0
	if field := errorField.FindStringIndex(text); field != nil && (field[1] <= at || at == 0) {
		start = field[1]
	} else if field := msgField.FindStringIndex(text); field != nil && (field[1] <= at || at == 0) {
		start = field[1]
	}
	if task := taskWrapper.FindStringIndex(text); task != nil && (task[1] <= at || at == 0) {
		start = task[1]
	}
	at = max(at, start)
	end := len(text)
	if after := trailer.FindStringIndex(text[at:]); after != nil && after[0] > 0 {
		end = at + after[0]
	}
	// Azure gives its code and its words apart.
	if field := azure.FindStringIndex(text[end:]); field != nil && strings.HasPrefix(text[end:], " ----") {
		return shorten(text[at:end] + ": " + Gist(text[end+field[1]:], 0))
	}
	// The deciding clause, and as many before it as it takes to make sense.
	for from := at; from > start; from -= len(": ") {
		from = start + strings.LastIndex(text[start:from], ": ") + len(": ")
		if from < start+len(": ") {
			break
		}
		if end-from >= enoughWords {
			start = from
			break
		}
	}
	if at-start > 2*gistLength {
		start = strings.LastIndexByte(text[:at], ' ') + 1
	}
	return shorten(opener.ReplaceAllString(strings.TrimSpace(text[start:end]), ""))
}

// Opening returns the start of a text whose point comes first, as in a test's own message.
func Opening(text string) string {
	text, _, _ = strings.Cut(opener.ReplaceAllString(text, ""), ` ( """`) // a diff
	if len(text) <= gistLength {
		return strings.TrimRight(text, " .:,")
	}
	return strings.ToValidUTF8(strings.TrimRight(text[:max(strings.LastIndexByte(text[:gistLength], ' '), 1)], " .:,"), "") + " …"
}

// shorten keeps both ends of a long error, since Go wraps errors from the left and leaves the root on the right.
func shorten(text string) string {
	if quote := strings.Index(text, `", "`); quote > 0 {
		text = text[:quote]
	}
	text = strings.TrimRight(strings.ReplaceAll(text, "''", "'"), " .:,")
	// A field's closing quote may have been a quoted last word's too.
	if last := text[strings.LastIndexByte(text, ' ')+1:]; strings.Count(text, `"`)%2 == 1 && strings.HasPrefix(last, `"`) {
		text += `"`
	}
	if len(text) <= gistLength {
		return text
	}
	root := strings.LastIndex(text, ": ")
	if root < 0 || len(text)-root > gistLength/2 {
		root = len(text)
	}
	head := text[:gistLength-(len(text)-root)]
	if space := strings.LastIndexByte(head, ' '); space > 0 {
		head = head[:space]
	}
	return strings.ToValidUTF8(strings.TrimRight(head, " .:,"), "") + " …" + text[root:]
}
