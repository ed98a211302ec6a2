package prow

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// maxCommas bounds the members of a file, which take far more memory than
	// their text. A real podinfo.json has a few thousand.
	maxCommas = 50_000
	// maxDepth is encoding/json's own limit.
	maxDepth = 10_000
)

// A file is one of Prow's files, decoded. If it is missing or damaged, content is zero.
type file[T any] struct {
	source
	content T
}

type source struct {
	name string
	// data is nil for a missing file.
	data []byte
}

func parse[T any](name string, data []byte, notes *[]report.Note) file[T] {
	f := file[T]{source: source{name, data}}
	if data == nil {
		return f
	}
	note := func(kind report.NoteKind, message string) {
		*notes = append(*notes, report.Note{Kind: kind, Artifact: name, Message: message})
	}
	if len(data) > MaxBytes {
		note(report.OverLimit, fmt.Sprintf("is over the limit of %d MiB, and was not read", MaxBytes>>20))
		return f
	}
	if bytes.Count(data, []byte(",")) > maxCommas {
		note(report.OverLimit, fmt.Sprintf("has over %d values, and was not read", maxCommas))
		return f
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	err := json.Unmarshal(text, &f.content)
	mismatch, wrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err == nil, wrongType && mismatch.Field != "":
		// A field of another type, as older writers have, leaves the rest usable.
		f.data = text
	case len(bytes.TrimSpace(text)) == 0:
		note(report.Damaged, "is empty")
	case wrongType:
		note(report.Damaged, "is not the JSON that Prow writes")
	case strings.Contains(err.Error(), "exceeded max depth"):
		note(report.OverLimit, fmt.Sprintf("nests over %d deep, and was not read", maxDepth))
	default:
		note(report.Damaged, "is not valid JSON")
	}
	return f
}

// A text is a JSON string as the file spells it, so that it can be found there again.
type text struct{ spelled string }

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		t.spelled = string(data[1 : len(data)-1])
	}
	return nil
}

// String returns the text decoded, redacted and cut to the length of a quote.
func (t text) String() string {
	decoded := t.spelled
	if strings.Contains(decoded, `\`) {
		_ = json.Unmarshal([]byte(`"`+t.spelled+`"`), &decoded)
	}
	return redact.Quote(decoded)
}

func (t text) empty() bool { return t.spelled == "" }

// lines splits a command's output, leaving out blank lines and the secrets that span several.
func (t text) lines() []text {
	var lines []text
	var secrets redact.Lines
	for line := range strings.SplitSeq(t.spelled, `\n`) {
		if line = strings.TrimSpace(secrets.Text(line)); line != "" {
			lines = append(lines, text{line})
		}
	}
	return lines
}

// quote finds the first member with this value, and quotes it with its key.
func (s source) quote(value text) []report.Evidence {
	const maxKey = 32
	whole := `"` + value.spelled + `"`
	at := bytes.Index(s.data, []byte(whole))
	if value.empty() || at < 0 {
		return nil
	}
	start := at
	lead := s.data[max(0, at-maxKey):at]
	if key, isMember := bytes.CutSuffix(bytes.TrimRight(lead, " "), []byte(`":`)); isMember && bytes.Contains(key, []byte(`"`)) {
		start -= len(lead) - bytes.LastIndexByte(key, '"')
	}
	return s.evidence(start, string(s.data[start:at])+whole)
}

// quoteLine quotes one of a value's lines.
func (s source) quoteLine(value, line text) []report.Evidence {
	at := bytes.Index(s.data, []byte(value.spelled))
	if line.empty() || at < 0 {
		return nil
	}
	return s.evidence(at, line.spelled)
}

func (s source) evidence(offset int, quote string) []report.Evidence {
	return []report.Evidence{{Artifact: s.name, Line: 1 + bytes.Count(s.data[:offset], []byte("\n")), Text: redact.Quote(quote)}}
}
