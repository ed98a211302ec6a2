package format

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/format/kube"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

// status reads the conditions of an object that was printed as YAML or JSON, or by "kubectl describe".
// It goes by keys alone, since a paste seldom holds a whole or well-indented object.
type status struct {
	job        *Job
	kind, name string
	// lastSeq is the last record with a key of a condition, and indent is that of the key.
	lastSeq, indent int
	open            bool
	condition       kube.Condition
	message, reason []logline.Line
	inMessage       bool
}

func (s *status) underway() bool { return s.open || s.inMessage }

func (s *status) read(rec *logline.Record) fold.Use {
	const longestKey, longestMessage = 24, 20
	if s.inMessage && rec.Indent > s.indent && rec.Seq == s.lastSeq+1 && rec.Level == logline.Plain && len(s.message) < longestMessage {
		s.message, s.lastSeq = append(s.message, rec.Keep(s.job.Artifact)), rec.Seq
		return fold.Spent
	}
	if s.inMessage = false; s.open && rec.Seq > s.lastSeq+2 {
		s.finish()
		s.open = false
	}
	colon := bytes.IndexByte(rec.Msg[:min(len(rec.Msg), longestKey)], ':')
	if colon < len("kind") || rec.Level != logline.Plain || rec.Pasted && !s.open && !rec.Starts("- lastTransitionTime") {
		return fold.Foreign
	}
	if s.job.ginkgo.inSuite() {
		return fold.Unread
	}
	key, isItem := bytes.CutPrefix(rec.Msg[:colon], []byte("- "))
	if isItem && s.open {
		s.finish()
	}
	indent := rec.Indent + colon - len(key)
	return s.field(rec, bytes.Trim(key, `"`), indent, rec.Msg[colon+1:])
}

func (s *status) field(rec *logline.Record, key []byte, indent int, rest []byte) fold.Use {
	value := func() string { return string(bytes.Trim(rest, " \t\"',")) }
	use := fold.Unread
	switch string(key) {
	case "kind", "Kind":
		if rec.Indent == 0 {
			s.kind = value()
		}
		return use
	case "name", "Name":
		if rec.Indent <= 2 && indent == rec.Indent {
			s.name = value()
		}
		return use
	case "conditions", "Conditions", "lastTransitionTime", "Last Transition Time":
	case "failureMessage", "Failure Message", "errorMessage", "Error Message":
		s.finish()
		s.condition = kube.Condition{Type: kube.Failure, Status: "True", Severity: "Error"}
		s.message, s.inMessage, use = []logline.Line{rec.Keep(s.job.Artifact)}, value() != "", fold.Spent
	default:
		if !s.open {
			return use
		}
		use = s.conditionField(rec, strings.ToLower(string(key)), value())
	}
	s.open, s.lastSeq, s.indent = true, rec.Seq, indent
	return use
}

// conditionField starts another condition when a key comes again.
func (s *status) conditionField(rec *logline.Record, key, value string) fold.Use {
	set := func(field *string) {
		if *field != "" {
			s.finish()
		}
		*field = value
	}
	switch key {
	case "type":
		set(&s.condition.Type)
	case "status":
		set(&s.condition.Status)
	case "severity":
		set(&s.condition.Severity)
	case "reason":
		set(&s.condition.Reason)
		s.reason = []logline.Line{rec.Keep(s.job.Artifact)}
	case "message":
		if s.message != nil { // which may be empty
			s.finish()
		}
		s.condition.Message.Value = value
		s.message, s.inMessage = []logline.Line{rec.Keep(s.job.Artifact)}, true
	default:
		return fold.Unread
	}
	return fold.Spent
}

func (s *status) finish() {
	lines := s.message
	if lines == nil || s.reason != nil && s.condition.SumsUp() {
		lines = s.reason
	}
	// A container's state has a reason and no status.
	if c := s.condition; lines != nil && (c.Unhealthy() || c.Status == "" && c.Reason != "Completed") {
		s.job.AddState(fold.State{Subject: cmp.Or(s.kind, "Object") + "/" + s.name, Reason: c.Reason, Lines: lines, Severe: c.Failed()})
	}
	s.condition, s.message, s.reason = kube.Condition{}, nil, nil
}

// describeTree reads "clusterctl describe cluster", whose rows are objects or, below them, conditions:
//
//	└─Machine/demo-md-0-x7k2p  False  Error  InstanceProvisionFailed  4m  1 of 2 completed
//	  ├─ScalingUp  True  ScalingUp  72s  Scaling up from 0 to 1 replicas
type describeTree struct {
	job     *Job
	subject string
	// lastSeq is the last record of the latest row, which is the job's last state if continued is set.
	lastSeq   int
	continued bool
}

var (
	treeObject = pattern.New(`^(?:[├└]─)?(?:\w+ - )?([A-Z]\w+)[/ ]((?:[a-z0-9-]+/)?[a-z0-9][a-z0-9.-]*)`)
	treeSource = pattern.New(` @ (\w+/\S+)`)
	treeStatus = pattern.New(`^(?:[├└]─(\w+) +)?.*?(?:(\w+): )?\b(True|False|Unknown) +(?:(Info|Warning|Error) +)?(\S+)?`)
)

func (t *describeTree) underway() bool { return t.lastSeq >= t.job.Records }

func (t *describeTree) read(rec *logline.Record) fold.Use {
	const messageColumn, longestMessage = 40, 12
	j := t.job
	isRow := rec.Starts("├─") || rec.Starts("└─") || rec.Starts("Cluster/") || rec.Starts("Cluster ") && has(firstField(rec.Rest), "/")
	if !isRow {
		if t.subject == "" || rec.Seq != t.lastSeq+1 || len(rec.Text)-len(rec.Msg) < messageColumn || rec.Level != logline.Plain {
			return fold.Foreign
		}
		if t.lastSeq = rec.Seq; t.continued && len(j.States[len(j.States)-1].Lines) < longestMessage {
			last := &j.States[len(j.States)-1]
			last.Lines = append(last.Lines, rec.Keep(j.Artifact))
		}
		return fold.Spent
	}
	object, status := treeObject.FindSubmatch(rec.Msg), treeStatus.FindSubmatch(rec.Msg)
	if object == nil && status == nil {
		return fold.Unread
	}
	t.lastSeq, t.continued = rec.Seq, false
	if object != nil {
		t.subject = string(object[1]) + "/" + string(object[2])
	}
	if status != nil {
		subject := cmp.Or(t.subject, "Object/") // a paste may start below the object's own row
		if source := treeSource.FindSubmatch(rec.Msg); source != nil && t.subject == "" {
			subject = string(source[1])
		}
		c := kube.Condition{Type: cmp.Or(string(status[2]), string(status[1])), Status: string(status[3]), Severity: string(status[4]), Reason: string(status[5])}
		if t.continued = c.Unhealthy(); t.continued {
			j.AddState(fold.State{Subject: subject, Reason: c.Reason, Lines: []logline.Line{rec.Keep(j.Artifact)}, Severe: c.Failed()})
		}
	}
	return fold.Spent
}
