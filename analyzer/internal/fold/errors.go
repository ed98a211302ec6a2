package fold

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

const (
	// maxErrors is the size at which a step's table of errors is thinned.
	maxErrors = 600
	// maxContinuation holds Azure's multi-line errors and the head of a stack trace.
	maxContinuation  = 24
	maxContinuedLine = 600
)

// errorTable gathers the error-looking lines of one step, one entry for each template.
type errorTable struct {
	artifact   string
	entries    []*Error
	byTemplate map[uint64]*Error
	// open is the error that the next line may continue, and indent that of its first line.
	open   *Error
	indent int
	// announced means that open's last line ended by announcing more.
	announced bool
	// quoting means that a quotation is open, as when a terminal broke a long line.
	quoting bool
}

func (t *errorTable) add(rec *logline.Record, template uint64) *Error {
	entry := t.byTemplate[template]
	if entry == nil {
		if len(t.entries) >= maxErrors {
			t.keep(thin(t.entries, maxErrors/2))
		}
		if t.byTemplate == nil {
			t.byTemplate = map[uint64]*Error{}
		}
		entry = &Error{Template: template, First: rec.Time, Source: sourceFile(rec.Source)}
		t.byTemplate[template] = entry
		t.entries = append(t.entries, entry)
	}
	if len(entry.Lines) > 0 && entry.Lines[0].Text == string(rec.Msg) {
		entry.Lines, entry.Lines[0].Number, entry.Lines[0].Part = entry.Lines[:1], rec.Line, rec.Part
	} else {
		entry.Lines = append(entry.Lines[:0], rec.Keep(t.artifact))
	}
	// Without a header the words give the level, and those are the template's.
	if entry.Count == 0 || entry.Logged || rec.Level != logline.Plain {
		entry.Level, entry.Logged = rec.Severity(), rec.Level != logline.Plain
	}
	entry.Count++
	entry.Last, entry.FirstSeq, entry.Seq, entry.Ignored = rec.Time, rec.Seq, rec.Seq, false
	t.open, t.indent, t.announced = entry, rec.Indent, announces(rec.Msg)
	t.quoting = rec.Level != logline.Plain && oddQuotes(rec.Msg)
	return entry
}

func sourceFile(source []byte) string {
	file, _, _ := bytes.Cut(source[bytes.LastIndexByte(source, ' ')+1:], []byte(":"))
	return string(file)
}

func announces(msg []byte) bool { return logline.HasSuffix(msg, ":") || logline.HasSuffix(msg, "=<") }

// continues adds rec to the error before it if it is a further line of that error.
func (t *errorTable) continues(rec *logline.Record) bool {
	if t.open == nil || len(rec.Msg) == 0 {
		return false
	}
	if rec.Level != logline.Plain || rec.Source != nil || rec.Starts("[ERROR ") || !t.announced && !t.quoting && rec.Indent <= t.indent && !isErrorTail(rec) || len(t.open.Lines) > maxContinuation {
		t.open = nil
		return false
	}
	line := logline.Line{Artifact: t.artifact, Number: rec.Line, Part: rec.Part, Text: string(logline.Clip(rec.Msg, maxContinuedLine*4/len(t.open.Lines)+maxContinuedLine))}
	t.open.Lines, t.open.Seq, t.announced = append(t.open.Lines, line), rec.Seq, announces(rec.Msg)
	t.quoting = t.quoting && (!oddQuotes(rec.Msg) || len(rec.Msg) == len(t.open.Lines[1].Text) && len(rec.Msg) >= narrowestTerminal)
	return true
}

const narrowestTerminal = 80

func oddQuotes(msg []byte) bool {
	return (bytes.Count(msg, []byte(`"`))-bytes.Count(msg, []byte(`\"`)))%2 == 1
}

// isErrorTail knows the lines that the SDKs of AWS, Azure and OpenStack, and Go's runtime, put after an error without indenting them.
func isErrorTail(rec *logline.Record) bool {
	switch rec.Msg[0] {
	case '{', '}', '[', ']':
		return len(rec.Msg) == 1 || bytes.Contains(rec.Msg, []byte(`": {"`)) && bytes.Contains(rec.Msg, []byte(`"message": "`))
	case '"':
		return rec.Pasted && bytes.HasSuffix(rec.Word, []byte(`":`))
	case '-':
		return len(rec.Msg) == 80 && rec.Starts("----")
	}
	return rec.Starts("RESPONSE ") || rec.Starts("ERROR CODE: ") || rec.Starts("status code: ") || rec.Starts("caused by: ") ||
		rec.Starts("[signal ") || rec.Starts("More details:") || rec.Starts("Details:") || rec.Starts("Reason: ") && rec.Pasted
}

func (t *errorTable) keep(entries []*Error) {
	t.entries = entries
	clear(t.byTemplate)
	for _, entry := range entries {
		t.byTemplate[entry.Template] = entry
	}
}

// take empties the table and returns at most limit of its errors, in order of last occurrence.
func (t *errorTable) take(limit int) []*Error {
	entries := thin(t.entries, limit)
	t.keep(nil)
	return entries
}

// since returns copies of the errors that occurred from record seq on.
func (t *errorTable) since(seq, limit int) []*Error {
	var recent []*Error
	for _, entry := range t.entries {
		if entry.Seq >= seq {
			recent = append(recent, entry)
		}
	}
	recent = thin(recent, limit)
	for i, entry := range recent {
		duplicate := *entry
		duplicate.Lines = slices.Clone(entry.Lines)
		recent[i] = &duplicate
	}
	return recent
}

// thin cuts entries down to limit, in order of last occurrence. A flood of
// errors must not push out those that decide a diagnosis, so it keeps the
// earliest, the fatal and the repeating as well as the latest.
func thin(entries []*Error, limit int) []*Error {
	slices.SortStableFunc(entries, func(a, b *Error) int { return cmp.Compare(a.Seq, b.Seq) })
	if len(entries) <= limit {
		return entries
	}
	share := limit / 6
	earliest, fatal, repeating, latest := share, share, share, limit-3*share
	kept := make([]*Error, 0, limit)
	for i, entry := range slices.Backward(entries) {
		switch {
		case latest > 0:
			latest--
		case i < earliest:
		case entry.Level == logline.Fatal && fatal > 0:
			fatal--
		case entry.Count > 1 && repeating > 0:
			repeating--
		default:
			continue
		}
		kept = append(kept, entry)
	}
	slices.Reverse(kept)
	return kept
}
