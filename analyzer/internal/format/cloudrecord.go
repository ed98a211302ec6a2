package format

import (
	"io"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

// CloudCall is a call that a cloud's own record shows being refused or, with no Refusal, going through.
type CloudCall struct {
	Operation string
	Time      logline.Time
	// Refusal is the part of the record that gives the error's code and message.
	Refusal logline.Passage
	// Names are those of the given names that the record holds.
	Names []string
}

var (
	callName = pattern.New(`"eventName": ?"(\w+)"|"operationName": \{[^}]*?"value": "([^"]+)"`)
	callTime = pattern.New(`"event(?:Time|Timestamp)": ?"([^"]+)"`)
	refusal  = pattern.New(`"errorCode": ?"[^"]+"(?:, ?"errorMessage": ?".*?"[,}])?|"statusMessage": "\{.*?"error".*?\}"`)
)

// ReadCloudRecord reads the calls that name any of names: from CloudTrail's events, which the AWS
// provider's tests save as a YAML list, or from Azure's activity log, which is a series of JSON objects.
func ReadCloudRecord(artifact string, r io.Reader, names []string) (calls []CloudCall, err error) {
	const mostCalls, mostLines = 20_000, 400
	var lines []logline.Line
	var text strings.Builder
	end := func() {
		if call := readCall(lines, text.String(), names); call.Names != nil && len(calls) < mostCalls {
			calls = append(calls, call)
		}
		lines = lines[:0]
		text.Reset()
	}
	scanner := logline.NewScanner(logline.Decode(r))
	for rec := scanner.Next(); rec != nil; rec = scanner.Next() {
		if rec.Indent == 0 && (rec.Starts("- ") || rec.Starts("{")) && (len(lines) == 0 || lines[len(lines)-1].Number != rec.Line) {
			end()
		}
		if len(lines) < mostLines {
			lines = append(lines, rec.Keep(artifact))
			text.WriteString(lines[len(lines)-1].Text + " ")
		}
	}
	end()
	return calls, scanner.Err()
}

func readCall(lines []logline.Line, text string, names []string) (call CloudCall) {
	for _, name := range names {
		if Mentions(text, name) {
			call.Names = append(call.Names, name)
		}
	}
	if call.Names == nil {
		return call
	}
	if name := callName.FindStringSubmatch(text); name != nil {
		call.Operation = name[1] + name[2]
	}
	if when := callTime.FindStringSubmatch(text); when != nil {
		call.Time = logline.Parse(0, 0, when[1]).Time
	}
	if strings.Contains(text, `"errorCode"`) || strings.Contains(text, `"statusMessage"`) {
		whole := logline.Join(lines...)
		if at := refusal.FindStringIndex(whole.Text); at != nil {
			call.Refusal = whole.Slice(at[0], at[1])
		}
	}
	return call
}

// Mentions reports whether text holds name. It does not take "e2e-12" for "e2e-1", though it takes "e2e-1-md-0".
func Mentions(text, name string) bool {
	for _, rest, found := strings.Cut(text, name); found && name != ""; _, rest, found = strings.Cut(rest, name) {
		if rest == "" || rest[0]-'a' >= 26 && !logline.IsDigit(rest[0]) {
			return true
		}
	}
	return false
}
