package kube

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/leadline-ci/leadline/analyzer/internal/artifact"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const machine = `apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  deletionTimestamp: "2026-02-04T10:00:00Z"
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/control-plane: ""
  managedFields:
  - fieldsV1:
      f:status: {}
  name: cp-1
  namespace: ns
  ownerReferences:
  - kind: KubeadmControlPlane
    name: cp
spec:
  bootstrap:
    configRef: {kind: KubeadmConfig, name: cp-1}
  infrastructureRef: {kind: AWSMachine, name: cp-1}
  providerID: aws:///a/i-1
status:
  addresses:
  - address: 10.0.0.1
  conditions:
  - lastTransitionTime: "2026-02-04T09:00:00Z"
    message: |-
      * NodeHealthy:
        - items: none
    reason: NotReady
    status: "False"
    type: Ready
  deprecated:
    v1beta1:
      conditions:
      - message: 'failed to run: it''s over
          the limit'
        severity: Error
        status: "False"
        type: InfrastructureReady
      failureMessage: gone, password=hunter2
  nodeRef:
    name: node-1
  phase: Deleting
`

const pods = `apiVersion: v1
items:
- metadata:
    name: a
  spec:
    containers:
    - name: app
      args:
      - --v=2
    nodeName: node-1
  status:
    containerStatuses:
    - lastState:
        terminated: {exitCode: 2, message: "boom ]}", reason: Error}
      name: app
      restartCount: 3
      state:
        waiting: {reason: CrashLoopBackOff}
    initContainerStatuses:
    - {name: setup, ready: true, state: {running: {}}}
    podIP: 10.1.0.1

# The second.
- metadata:
    name: b
  status: {message: low on disk, phase: Failed, reason: Evicted}
kind: PodList
metadata: {}
`

const events = `items:
  - count: 4
    involvedObject: {kind: Pod, name: a, namespace: ns}
    lastTimestamp: "2026-02-04T09:00:00Z"
    message: no room
    metadata: {name: a.1}
    reason: FailedScheduling
    type: Warning
  - eventTime: "2026-02-04T08:00:00.000000Z"
    metadata: {name: a.2}
    note: pulled
    regarding: {kind: Pod, name: a}
    series: {count: 2, lastObservedTime: "2026-02-04T09:00:00.000000Z"}
`

var nine = time.Date(2026, 2, 4, 9, 0, 0, 0, time.UTC)

var dumps = map[string][]Object{
	machine: {{
		Kind: "Machine", Namespace: "ns", Name: "cp-1", Line: 1, Labels: Labels{ControlPlane: true},
		Owners:   []Ref{{Kind: "KubeadmControlPlane", Name: "cp"}},
		Deleting: true, Node: "node-1", Phase: "Deleting",
		Conditions: []Condition{
			{Type: Failure, Status: "True", Severity: "Error", Message: Text{Value: "gone, password=" + redact.Mask, Line: 40}, Line: 40},
			{Type: "Ready", Status: "False", Reason: "NotReady", Message: Text{"* NodeHealthy:\n  - items: none", 27}, Line: 29, Since: nine},
			{Type: "InfrastructureReady", Status: "False", Severity: "Error", Message: Text{Value: "failed to run: it's over the limit", Line: 35}, Line: 39},
		},
	}},
	pods: {
		{Kind: "Pod", Name: "a", Line: 3, Node: "node-1", Containers: []Container{
			{Name: "setup", Ready: true, Line: 20},
			{
				Name: "app", Restarts: 3, Line: 15, Waiting: &State{Reason: "CrashLoopBackOff", Line: 18},
				LastTerminated: &State{Reason: "Error", Message: Text{Value: "boom ]}", Line: 14}, Line: 14},
			},
		}},
		{Kind: "Pod", Name: "b", Line: 24, Phase: "Failed", Conditions: []Condition{
			{Type: Failure, Status: "True", Reason: "Evicted", Severity: "Error", Message: Text{Value: "low on disk", Line: 26}, Line: 26},
		}},
	},
	events: {
		{Kind: "Event", Name: "a.1", Line: 2, Event: &Event{"Warning", "FailedScheduling", Text{Value: "no room", Line: 5}, Ref{"Pod", "ns", "a"}, 4, nine}},
		{Kind: "Event", Name: "a.2", Line: 9, Event: &Event{"", "", Text{Value: "pulled", Line: 11}, Ref{Kind: "Pod", Name: "a"}, 2, nine}},
	},
}

func readSound(t testing.TB, text string) []Object {
	t.Helper()
	objects, damage, err := Read(strings.NewReader(text))
	if damage != "" || err != nil {
		t.Fatalf("%.200q: %s %v", text, damage, err)
	}
	return objects
}

func TestYAML(t *testing.T) {
	for text, want := range dumps {
		utf16, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		for _, form := range []string{text, "\ufeff" + text, utf16, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSpace(text)} {
			if diff := cmp.Diff(want, readSound(t, form)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		}
	}
}

func asJSON(t testing.TB, text, indent string) string {
	t.Helper()
	var value any
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	encoded, err := json.MarshalIndent(value, "", indent)
	if err != nil {
		t.Fatal(err)
	}
	if indent == "" {
		return strings.ReplaceAll(string(encoded), "\n", "")
	}
	return string(encoded) + "\n"
}

func TestJSONGivesTheSameObjects(t *testing.T) {
	anyLine := cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == ".Line" }, cmp.Ignore())
	for text, want := range dumps {
		for _, indent := range []string{"", "\t", "    "} {
			if diff := cmp.Diff(slices.Concat(want, want), readSound(t, strings.Repeat(asJSON(t, text, indent), 2)), anyLine); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		}
	}
	text := asJSON(t, pods, "  ")
	line := readSound(t, text)[1].Conditions[0].Message.Line
	if got := strings.Split(text, "\n")[line-1]; !strings.Contains(got, "low on disk") {
		t.Errorf("line %d is %q", line, got)
	}
}

func TestShapesOfFile(t *testing.T) {
	const a, b = "metadata: {name: a}", `{"metadata": {"name": "b"}}`
	for text, want := range map[string]string{
		"---\n" + a + "\n---\n\nkind: Node\n" + a + "\n...\n": "/a:2 Node/a:5",
		a + "\n---\nkind: NodeList\nitems:\n- " + a + "\n":    "/a:1 Node/a:5",
		"kind: List\nitems: [" + b + "]":                      "/b:2",
		"# nodes\n- " + a + "\n-\n  " + a:                     "/a:2 /a:4",
		"items: []\nkind: List\n":                             "",
		`{"items": [], "kind": "List"}`:                       "",
		`{"kind":"NodeList","items":[` + b + ",\n" + b + "]}": "Node/b:1 Node/b:2",
		"\n[" + b + "]": "/b:2",
		`{"metadata":{"name":"a\/\ud83d\ude00"},"x":{"items":[]}}`: "/a/\uFFFD\uFFFD:1",
		"metadata:\n  name: \"a\x1b\x00\"":                         "/a:1",
	} {
		var got []string
		for _, o := range readSound(t, text) {
			got = append(got, fmt.Sprintf("%s/%s:%d", o.Kind, o.Name, o.Line))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func aliasBomb() string {
	text := "metadata: {name: a}\na0: &a0 [x, x, x, x]\n"
	for i := 1; i < 40; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d, *a%[2]d]\n", i, i-1)
	}
	return text + "status: {conditions: *a39}\n"
}

func TestAliasesAreNotFollowed(t *testing.T) {
	if objects := readSound(t, aliasBomb()); len(objects) != 1 || objects[0].Conditions != nil {
		t.Errorf("got %+v", objects)
	}
}

func TestDamageCostsOnlyItsItem(t *testing.T) {
	const good = "- metadata: {name: a}\n"
	for _, c := range []struct {
		text, says string
		kind       report.NoteKind
		objects    int
	}{
		{"\n", "is empty", report.Damaged, 0},
		{"The connection to the server was refused\n", "no Kubernetes objects", report.Damaged, 0},
		{"items:\n" + good + "- a: 'cut\n" + good, "line 3 that is not valid", report.Damaged, 2},
		{`{"items":[{"metadata":{"name":"a"}},`, "cut off", report.Damaged, 1},
		{`{"items":[{"metadata":{"name":"a"}},{"meta`, "not valid", report.Damaged, 1},
		{"- " + strings.Repeat("a", maxObjectBytes) + "\n" + good, "MiB", report.OverLimit, 1},
		{"- [" + strings.Repeat("a,", maxMarks) + "]\n" + good, "values", report.OverLimit, 1},
		{"- " + strings.Repeat("[", 20_000) + "\n" + good, "nested", report.OverLimit, 1},
		{strings.Repeat("[", 5_000_000), "MiB", report.OverLimit, 0},
	} {
		objects, damage, err := Read(strings.NewReader(c.text))
		if err != nil || len(objects) != c.objects || !strings.Contains(damage, c.says) || Note("f", damage).Kind != c.kind {
			t.Errorf("%.40q: got %d objects, %q, %v", c.text, len(objects), damage, err)
		}
	}
}

func TestFullTableStillTakesUnhealthyObjects(t *testing.T) {
	c := collector{kept: maxKeptBytes * 2 / 3}
	c.keep(Object{Name: "well", Phase: "Running"}, 1)
	c.keep(Object{Name: "stuck", Phase: "Pending"}, 1)
	if len(c.objects) != 1 || c.objects[0].Name != "stuck" || Note("f", c.damage).Kind != report.OverLimit {
		t.Errorf("got %+v, %q", c.objects, c.damage)
	}
}

func TestEndlessListIsGivenUp(t *testing.T) {
	c := collector{work: maxWork - parserWork, extract: node.object}
	_, damage, err := c.result(splitYAML(decode(strings.NewReader(strings.Repeat("- metadata: {name: a}\n", 9))), &c), "")
	if err != nil || len(c.objects) > 2 || Note("f", damage).Kind != report.OverLimit {
		t.Errorf("got %d objects, %q, %v", len(c.objects), damage, err)
	}
}

func TestReadErrors(t *testing.T) {
	for text, read := range map[string]func(io.Reader) ([]Object, string, error){pods: Read, asJSON(t, pods, " "): Read, eventRecords: ReadEventLog} {
		endingIn := func(err error) io.Reader { return io.MultiReader(strings.NewReader(text), iotest.ErrReader(err)) }
		if _, _, err := read(endingIn(io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("a storage fault gives %v", err)
		}
		for _, flaw := range []error{artifact.ErrTooLarge, artifact.ErrDamaged} {
			if objects, damage, err := read(endingIn(flaw)); err != nil || damage == "" || len(objects) != 2 {
				t.Errorf("%v gives %d objects, %q, %v", flaw, len(objects), damage, err)
			}
		}
	}
}

func TestUnhealthy(t *testing.T) {
	for c, want := range map[Condition]bool{
		{Type: "Ready", Status: "True"}:                          false,
		{Type: "Ready", Status: "False"}:                         true,
		{Type: "Ready", Status: "Unknown"}:                       true,
		{Type: "Ready", Status: "False", Reason: "PodCompleted"}: false,
		{Type: "Paused", Status: "False"}:                        false,
		{Type: "ScalingUp", Status: "True"}:                      true,
		{Type: "MemoryPressure", Status: "False"}:                false,
		{Type: "DiskPressure", Status: "Unknown"}:                false,
		{Type: "NetworkUnavailable", Status: "True"}:             true,
		{Type: "ReplicaFailure", Status: "True"}:                 true,
		{Type: "FrequentKubeletRestart", Status: "False"}:        false,
		{Type: "Deleting", Status: "False", Severity: "Warning"}: true,
		{Type: Failure, Status: "True", Severity: "Error"}:       true,
	} {
		if c.Unhealthy() != want {
			t.Errorf("%+v: want %t", c, want)
		}
	}
}

const eventRecords = `[New Event] ns/m.1
	resource: cluster.x-k8s.io/v1beta1/Machine/m
	reason: Failed
	message: first
	full: &v1.Event{}
[New Event] ns/p.1
	resource: v1/Pod/p
	reason: Pulled
	message: pulled
	full: &v1.Event{Message:"Count:9, Type:\"Warning\"", LastTimestamp:v1.Time{Time:time.Time{wall:0x0, ext:63905792400, loc:nil}}, Count:1, Type:"Normal"}
[Updated Event] ns/m.1
	resource: cluster.x-k8s.io/v1beta1/Machine/m
	reason: Failed
	message: refused: 400
	reason: quota
	full: &v1.Event{Reason:"Failed", LastTimestamp:time.Date(2026, time.February, 4, 9, 0, 0, 0, time.Local), Count:7, Type:"Warning"}
`

func TestEventLog(t *testing.T) {
	want := []Object{
		{Kind: "Event", Namespace: "ns", Name: "m.1", Line: 11, Event: &Event{"Warning", "Failed", Text{"refused: 400\n\treason: quota", 14}, Ref{"Machine", "ns", "m"}, 7, nine}},
		{Kind: "Event", Namespace: "ns", Name: "p.1", Line: 6, Event: &Event{"Normal", "Pulled", Text{"pulled", 9}, Ref{"Pod", "ns", "p"}, 1, nine}},
	}
	for text, want := range map[string][]Object{eventRecords: want, strings.ReplaceAll(eventRecords, "\n", "\r\n"): want, "": nil} {
		got, damage, err := ReadEventLog(strings.NewReader(text))
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" || damage != "" || err != nil {
			t.Errorf("%q, %v (-want +got):\n%s", damage, err, diff)
		}
	}
}

func fuzz(f *testing.F, read func(io.Reader) ([]Object, string, error), seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		objects, _, err := read(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		lines := 1 + strings.Count(text, "\n")
		for _, o := range objects {
			var messages []Text
			for _, c := range o.Conditions {
				messages = append(messages, c.Message)
			}
			if o.Event != nil {
				messages = append(messages, o.Event.Message)
			}
			for _, message := range append(messages, Text{Value: o.Name, Line: o.Line}) {
				first, _, _ := strings.Cut(message.Value, "\n")
				if message.Value != "" && (message.Line < 1 || message.Line > lines || redact.Text(first) != first) {
					t.Errorf("%+v is outside the file, or not clean", message)
				}
			}
		}
	})
}

func FuzzRead(f *testing.F) {
	fuzz(f, Read, machine, pods, events, asJSON(f, pods, " "), aliasBomb())
}

func FuzzReadEventLog(f *testing.F) {
	fuzz(f, ReadEventLog, eventRecords, "[New Event] ns/app:walrus@db/shop")
}

func BenchmarkReadList(b *testing.B) {
	item := "- " + strings.ReplaceAll(strings.TrimSpace(machine), "\n", "\n  ") + "\n"
	list := "items:\n" + strings.Repeat(item, 2000)
	for name, text := range map[string]string{"YAML": list, "JSON": asJSON(b, list, "    ")} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				readSound(b, text)
			}
		})
	}
}
