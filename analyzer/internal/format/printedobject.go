package format

import (
	"bytes"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/format/kube"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// printedObject shrinks an object that was printed as YAML or JSON to its kind, its
// name, its failing conditions and whatever else its status says in words. An object
// without conditions is a manifest, which was printed to be read, and stays.
type printedObject struct {
	job         *Job
	first, last int
	// indent is that of the object's own keys, or -1 before the first.
	indent int
	// nameIndent is that of the keys of its metadata.
	nameIndent int
	json       bool
	// section is the key of the object's own that the line lies under.
	section string
	// spared are the records that stay, and wordsIndent the indent of a key whose value may go on below it, or -1.
	spared      []int
	wordsIndent int

	// listIndent is that of the key "conditions" while its list goes on, or -1.
	listIndent int
	condition  kube.Condition
	// conditionSeqs are the records that tell the condition under way.
	conditionSeqs []int
	conditions    int
}

var (
	objectKeys = []string{"apiVersion", "kind", "metadata", "spec", "status"}
	wordyKeys  = []string{"phase", "reason", "message", "exitCode", "failureReason", "failureMessage", "errorReason", "errorMessage"}
)

func trimPrintedObjects(j *Job) {
	p := &printedObject{job: j}
	j.trim(p, "{a", &p.first)
}

func (p *printedObject) read(rec *logline.Record) {
	if p.first >= 0 && p.take(rec) {
		return
	}
	p.finish()
	if json := string(rec.Msg) == "{"; !rec.Pasted && (json || rec.Starts("apiVersion: ")) {
		*p = printedObject{job: p.job, first: rec.Seq, last: rec.Seq, json: json, indent: rec.Indent, wordsIndent: -1, listIndent: -1}
		if json {
			p.indent = -1
		}
	}
}

func (p *printedObject) take(rec *logline.Record) bool {
	if len(rec.Msg) == 0 {
		return true
	}
	text, isItem := bytes.CutPrefix(rec.Msg, []byte("- "))
	rawKey, value, _ := cut(text, ":")
	key, indent := string(bytes.Trim(rawKey, `"`)), rec.Indent+len(rec.Msg)-len(text)
	if p.indent < 0 {
		p.indent = indent
	}
	switch {
	case p.json && indent < p.indent && rec.Msg[0] == '}':
		p.last = rec.Seq
		p.finish()
		return true
	case rec.Level != logline.Plain || rec.Pasted || rec.Indent < p.indent:
		return false
	case indent == p.indent && (!p.json || rec.Msg[0] == '"'):
		if !slices.Contains(objectKeys, key) || key == "apiVersion" && !p.json {
			return false
		}
		p.section = key
	}
	p.last = rec.Seq
	if p.listIndent >= 0 && indent <= p.listIndent {
		p.endCondition()
		p.listIndent = -1
	}
	if p.wordsIndent >= 0 && rec.Indent > p.wordsIndent {
		p.spare(rec.Seq)
		return true
	}
	if p.wordsIndent = -1; p.listIndent >= 0 && (isItem || rec.Msg[0] == '{') {
		p.endCondition()
	}
	p.field(rec.Seq, key, string(bytes.Trim(value, ` "',`)), indent)
	return true
}

func (p *printedObject) field(seq int, key, value string, indent int) {
	if p.section == "metadata" && p.nameIndent == 0 && indent > p.indent {
		p.nameIndent = indent
	}
	switch {
	case key == "kind" && indent == p.indent, p.section == "metadata" && (key == "name" || key == "namespace") && indent == p.nameIndent:
		p.spare(seq)
	case p.section != "status":
	case key == "conditions":
		p.listIndent = indent
	case slices.Contains(wordyKeys, key):
		p.spare(seq)
		if p.wordsIndent = indent; key == "reason" && p.listIndent >= 0 {
			p.condition.Reason = value
		}
	case p.listIndent < 0:
	case key == "type":
		p.condition.Type = value
		p.spare(seq)
	case key == "status":
		p.condition.Status = value
		p.spare(seq)
	case key == "severity":
		p.condition.Severity = value
		p.spare(seq)
	}
}

// spare keeps a line, or one of a condition only if that turns out to be failing.
func (p *printedObject) spare(seq int) {
	if p.listIndent >= 0 {
		p.conditionSeqs = append(p.conditionSeqs, seq)
	} else {
		p.spared = append(p.spared, seq)
	}
}

func (p *printedObject) endCondition() {
	if p.condition.Status != "" {
		p.conditions++
	}
	if p.condition.Status == "" || p.condition.Unhealthy() {
		p.spared = append(p.spared, p.conditionSeqs...)
	}
	p.condition, p.conditionSeqs = kube.Condition{}, p.conditionSeqs[:0]
}

func (p *printedObject) finish() {
	if p.first < 0 {
		return
	}
	if p.endCondition(); p.conditions > 0 {
		for _, seq := range p.spared {
			p.job.Spare(seq)
		}
		p.job.Summarise(p.first, p.last, "an object, cut down to its name, its state and any failing conditions")
	}
	p.first = -1
}
