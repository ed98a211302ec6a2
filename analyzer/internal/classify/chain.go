// Package classify reads an error from the right. It splits the text into its
// chain, finds the root by grammar alone, and only then asks a vocabulary who
// failed and how. So a new phrase can change an error's category, but never its root.
package classify

import (
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

func anyOf(patterns ...string) string { return "(?:" + strings.Join(patterns, "|") + ")" }

var (
	// opener is what comes before an error without being part of it.
	opener = pattern.New("^" + anyOf(
		`\[ERROR \b`, `\[Channel #[^\]]*\] ?`, `\[[A-Za-z][\w/ :.-]*\]:? `, `\S+\.go:\d+(?::\d+)?:? `, `\(will retry\): `, `[*'>|:❌✗-]-? ?`, `(?:ERROR|INFO|WARN|V\d) `, `\{ ?`, `\.{3,}`, `\d \[\b`,
		`(?:- )?"?(?:(?:failure|error|Failure |Error )?[mM]essage|[rR]eason|note)"?: ['"]?`, // a status's key
		`(?:Timed out|Failed) after [\d.]+s\. ?`, `Error Trace: .*? Error: `,                // Gomega and testify
		`Warning \w+ [\d<]\S* (?:\(x[^)]*\) )?\S+?(?:, \S+)? `, `(?:\S+ )?\d\w* (?:\(x[^)]*\) )?Warning \w+ \S+ `, // an event's columns
		`(?:Pod|Node|Machine|InstanceGroup|ComponentStatus) [^\s"]*[\d/-]\S* `,              // kops's validation table
		`(?:[├└]─|Cluster/).*?\b(?:True|False|Unknown) (?:\S+ ){1,4}?(?:\d+[smhd])+(?: |$)`, // clusterctl's tree
	) + "+")
	// err="…" in klog and logfmt, "error"="…" in klogr, "err":"…" in JSON. Each form has its own end.
	errorField   = pattern.New(`(?:^|[ ,{])(?:"?(?:err|error|cause|Cause|panic)(?:"?=|": ?)|"stderr": ?)["<]`)
	messageField = pattern.New(`\b(?:msg|message)(?:"?=|": ?)"|^"`)
	pairEnd      = pattern.New(`" "?[\w./-]+"?=|"$`)
	blockEnd     = pattern.New(` > \w+=| >$`)
	memberEnd    = pattern.New(`", ?"[\w/ .-]+":|" ?\}$|"$`)
	// A cloud's answer holds its words in a field of their own.
	answerField = pattern.New(`"(?:message|errorMessage|error_description|faultstring)": ?"|\bMessage(?:=|: )"`)
	answerEnd   = pattern.New(`", ?"\w+":|" ?\}|"+ "?\w+"?=|",? ?$|", \w+:`)
	answerStart = pattern.New(` -{8}|\{| (?:Status|Code)=|"errorCode"|"statusMessage"`)
	// trailer is what follows an error.
	trailer = pattern.OneOf("", "",
		`,? [sS]tatus [cC]ode: \d+[,;] [rR]equest`, `[,.]? (?:Request|Trace|Correlation) ID:`, ` -{8}`, ` (?:More )?[dD]etails:`, `\. Encoded authorization`,
		` preemption: `, `\. (?:Please (?:visit|see|refer|check|try|retry|contact|wait)|For more|Additional|You can|Learn more|Read more|See |To )`, ` Usage: `, ` \[signal `, ` (?:Read|Write) at 0x`, ` goroutine \d`, ` \[recovered`,
		`: [A-Z]{2,}(?: [A-Z]{2,}){3}`, `:? <(?:html|!DOCTYPE)`, // a table, or a proxy's page
		` on \S+\.tf line `, ` \{ RespMetadata`, ` Test: Test`, ` \w+\.\w+/\S+ /\S+\.go:\d`, ` Code: \w+ Message:`, ` \( """`, ` error details: `, ` Command Output: `, `: [*&]?\w+\.\w+ ?\{`,
	)
)

// split returns the links of an error's chain, the outermost first.
func split(text string) (links []candidate.Span) {
	body := candidate.Span{From: len(opener.FindString(text)), To: len(text)}
	if body.From == body.To {
		body.From = 0
	}
	said, failure := field(text, candidate.Span{To: len(text)}, messageField), field(text, body, errorField)
	switch structured := strings.Contains(text, `="`) || strings.Contains(text, "=<") || strings.Contains(text, `"level"`) || strings.Contains(text, `"msg"`); {
	case failure.To > failure.From && failure.Of(text) != "nil>":
		if !structured || said.To == 0 || said.From == failure.From {
			said = candidate.Span{From: body.From, To: body.From + strings.IndexAny(body.Of(text), `{="<`)}
		}
		links, body = appendLinks(nil, text, candidate.Span{From: said.From, To: min(said.To, max(failure.From, said.From+80))}), failure
	case structured && said.To > said.From && !strings.HasSuffix(text[:said.From], `"message":"`) && !strings.HasSuffix(text[:said.From], `"message": "`):
		body = said
	}
	if answers := answerField.FindAllStringIndex(body.Of(text), -1); answers != nil {
		answer := candidate.Span{From: body.From + answers[len(answers)-1][1], To: body.To}
		links = appendLinks(links, text, cutAt(text, candidate.Span{From: body.From, To: body.From + answers[0][0]}, answerStart))
		if code := lastCode(text[:answer.From]); code.To > 0 {
			links = append(slices.DeleteFunc(links, func(link candidate.Span) bool { return link.To > code.From }), code)
		}
		body = cutAt(text, answer, answerEnd)
	}
	if links = appendLinks(links, text, cutAt(text, body, trailer)); len(links) == 0 {
		return []candidate.Span{{To: len(text)}}
	}
	return links
}

// field returns the value of the first field within the span that key finds, or the zero Span.
func field(text string, within candidate.Span, key *pattern.Pattern) candidate.Span {
	at := key.FindStringIndex(within.Of(text))
	if at == nil {
		return candidate.Span{}
	}
	value := candidate.Span{From: within.From + at[1], To: within.To}
	switch opening := text[within.From+at[0] : value.From]; {
	case strings.HasSuffix(opening, "<"):
		return cutAt(text, value, blockEnd)
	case strings.Contains(value.Of(text), `" Message="`):
		return value
	case !strings.Contains(opening, ":"):
		return cutAt(text, value, pairEnd)
	}
	// The quotes of an answer that the value holds have lost their escapes.
	if answer := answerField.FindStringIndex(value.Of(text)); answer != nil && strings.Contains(value.Of(text)[:answer[0]], "{") {
		return value
	}
	return cutAt(text, value, memberEnd)
}

func cutAt(text string, span candidate.Span, end *pattern.Pattern) candidate.Span {
	if at := end.FindStringIndex(span.Of(text)); at != nil {
		span.To = span.From + at[0]
	}
	return span
}

// joint parts two links. Go's wrappers end in a colon; the SDKs and gRPC have joints of their own.
var joint = pattern.OneOf("", "",
	`: desc = "?`, ` \{ ?Addr: "`, `", ServerName: .*?\. Err: `, `:(?: |$)`, `, api error `, `, https response error `, `\. Example error: `, `, error: `,
	`; stderr=`, ` desc = "?`, `\) when calling the \w+ operation[^:]*: `, `(?:An )?error occurred \(`,
)

func appendLinks(links []candidate.Span, text string, span candidate.Span) []candidate.Span {
	const mostLinks = 60
	from := span.From
	for _, at := range append(joint.FindAllStringIndex(span.Of(text), mostLinks), []int{span.To - span.From, 0}) {
		link := text[from:max(span.From+at[0], from)]
		start := from + len(link) - len(strings.TrimLeft(link, ` [*`))
		trimmed := strings.TrimRight(text[start:from+len(link)], ` .,;\`)
		if !strings.Contains(link, "[") {
			trimmed = strings.TrimSuffix(trimmed, "]")
		}
		if !strings.Contains(trimmed, " '") {
			trimmed = strings.TrimRight(trimmed, ` .,;'\`) // YAML's own quote
		}
		if strings.Trim(trimmed, `"[]{}()`) != "" {
			links = append(links, candidate.Span{From: start, To: start + len(trimmed)})
		}
		from = span.From + at[1]
	}
	return links
}

var (
	framedCode = pattern.New(`(?:api error |ERROR CODE: |\bCode="|error occurred \(|^ERROR: \(|"(?:code|errorCode|type)": ?"|RequestID: \S*, )([A-Z][a-zA-Z0-9]+(?:\.[A-Z]\w+)*)\b`)
	bareCode   = pattern.New(`^(?:(?:[A-Z]+[a-z0-9]+){2,}[A-Z]*|[A-Z]\w+(?:\.[A-Z][a-z]\w+)+|[A-Z]+(?:_[A-Z]+)+)$`)
)

// lastCode finds the innermost error code that a cloud's SDK or command line frames as one.
func lastCode(text string) candidate.Span {
	all := framedCode.FindAllStringSubmatchIndex(text, -1)
	if all == nil {
		return candidate.Span{}
	}
	return candidate.Span{From: all[len(all)-1][2], To: all[len(all)-1][3]}
}
