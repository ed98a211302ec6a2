package explain

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/cause"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/format/kube"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/order"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// maxQuotable is how much of a dump is kept in order to quote its lines as they stand.
const maxQuotable = 2 << 20

// dump is a file of Kubernetes objects.
type dump struct {
	name    string
	objects []kube.Object
	head    []byte
}

// headWriter keeps the start of what is written to it.
type headWriter struct{ head *[]byte }

func (w headWriter) Write(p []byte) (int, error) {
	*w.head = append(*w.head, p[:min(len(p), maxQuotable-len(*w.head))]...)
	return len(p), nil
}

func (b *batch) dump(name string) *dump {
	d := &dump{name: name}
	b.open(name, kube.MaxBytes, func(r io.Reader) error {
		b.s.parsing <- struct{}{}
		defer func() { <-b.s.parsing }()
		read := kube.Read
		if path.Base(name) == "events.log" {
			read = kube.ReadEventLog
		}
		objects, damage, err := read(io.TeeReader(r, headWriter{&d.head}))
		if d.objects = objects; damage != "" {
			b.s.note(kube.Note(name, damage))
		}
		return err
	})
	return d
}

func (b *batch) dumps(names []string) []*dump {
	dumps := make([]*dump, len(names))
	for i, name := range names {
		dumps[i] = b.dump(name)
	}
	return dumps
}

// passage returns a value as the lines of the file that hold it, since YAML folds a long message.
func (d *dump) passage(text kube.Text) logline.Passage {
	const mostLines = 40
	words := strings.Fields(text.Value)
	var lines []logline.Line
	number, seen := 0, 0
	for line := range bytes.Lines(d.head) {
		if number++; number < text.Line {
			continue
		}
		fields := len(bytes.Fields(line))
		if len(lines) > 0 && (seen >= len(words) || len(lines) == mostLines || startsKey(line, words[seen:])) {
			break
		}
		if len(lines) == 0 && len(words) > 0 {
			fields -= keyFields(line)
		}
		seen += fields
		lines = append(lines, logline.Line{Artifact: d.name, Number: number, Text: string(bytes.TrimSpace(logline.Clip(line, 8<<10)))})
	}
	passage := logline.Join(lines...)
	if len(words) > 0 && !strings.Contains(passage.Text, strings.Trim(words[0], `"'`)) || len(lines) == 0 {
		// The value lies beyond what was kept, or on one line with everything else.
		return logline.Join(logline.Line{Artifact: d.name, Number: text.Line, Text: text.Value})
	}
	return passage
}

// keyFields counts the words of "- message:" before a value.
func keyFields(line []byte) int {
	fields := bytes.Fields(line)
	key := slices.IndexFunc(fields[:min(len(fields), 2)], func(field []byte) bool { return bytes.HasSuffix(field, []byte(":")) })
	if key < 0 || bytes.Equal(fields[0], []byte("*")) {
		return 0
	}
	return key + 1
}

// startsKey reports whether line starts another field, rather than going on with the words that remain.
func startsKey(line []byte, remaining []string) bool {
	word, _ := logline.Field(bytes.TrimSpace(line))
	return (bytes.HasSuffix(word, []byte(":")) || string(word) == "-") && !slices.Contains(remaining, string(word))
}

func subjectOf(object *kube.Object) string {
	return strings.ReplaceAll(object.Kind+"/"+object.Namespace+"/"+object.Name, "//", "/")
}

// statement is a clue from a reason and its message. Either may be empty.
func (d *dump) statement(subject, reason string, reasonLine int, message kube.Text) cause.Clue {
	if message.Value == "" {
		message = kube.Text{Value: reason, Line: reasonLine}
	}
	clue := cause.ClueOf(subject, d.passage(message))
	if !clue.Class.Stated && isInfrastructure(subject) {
		clue.Class = cloudIfFailed(clue)
	}
	if !clue.Class.Known() {
		if byReason := classify.Of(reason); byReason.Known() {
			clue.Class, clue.Class.At = byReason, 0
		}
	}
	return clue
}

// cloudIfFailed reads a provider's own failure as the cloud's answer, whatever shape that has.
func cloudIfFailed(clue cause.Clue) classify.Class {
	kind, _, _ := classify.SplitSubject(clue.Subject)
	lower := strings.ToLower(clue.Text.Text)
	says := func(word string) bool { return strings.Contains(lower, word) }
	// The bootstrap data comes from Kubernetes, and not from the cloud.
	if !hasCloud(kind) || !slices.ContainsFunc([]string{"fail", "error", "unable", "unexpected"}, says) || says("bootstrap") || says("secret") {
		return clue.Class
	}
	return classify.OfCloudCall(clue.Text.Text)
}

func hasCloud(kind string) bool {
	kind = strings.ToLower(kind)
	return !strings.HasPrefix(kind, "docker") && !strings.HasPrefix(kind, "dev") && !strings.HasPrefix(kind, "inmemory")
}

// providersFault places a provider's own failure that is in no vocabulary: by its mode, or else with the cloud that it drives.
func providersFault(clue cause.Clue) report.Category {
	kind, _, _ := classify.SplitSubject(clue.Subject)
	likely := classify.Likely(clue.Text.Text).Category
	if !isInfrastructure(clue.Subject) || !hasCloud(kind) || strings.Contains(strings.ToLower(clue.Text.Text), "bootstrap") {
		return likely
	}
	return cmp.Or(likely, report.CloudAPI)
}

// isInfrastructure reports whether a subject is a provider's own object, such as an AWSMachine or an AzureCluster.
func isInfrastructure(subject string) bool {
	kind, _, _ := classify.SplitSubject(subject)
	kind = strings.ToLower(kind)
	for _, suffix := range []string{"machine", "cluster", "machinepool", "vm", "server", "managedcontrolplane", "host"} {
		if len(kind) > len(suffix) && strings.HasSuffix(kind, suffix) {
			return true
		}
	}
	return false
}

// conditionClue returns what an object's unhealthy conditions say: a stated cause if any gives one, or else the most particular.
func (d *dump) conditionClue(object *kube.Object) (best cause.Clue, found bool) {
	bestRank := 0
	for _, c := range object.Conditions {
		if !c.Unhealthy() {
			continue
		}
		clue := d.statement(subjectOf(object), cmp.Or(c.Reason, c.Type), c.Line, c.Message)
		telling := !isMereWait(c) && c.Message.Value != ""
		rank := order.Rank(clue.Class.Stated, telling, c.Message.Value != "" && !isSummary(c))
		if !clue.Class.Stated {
			describeCondition(&clue, object, c, telling)
		}
		if !found || rank < bestRank {
			best, bestRank, found = clue, rank, true
		}
	}
	return best, found
}

// describeCondition puts a condition that states no known cause into words. telling means that it is more than a wait.
func describeCondition(clue *cause.Clue, object *kube.Object, c kube.Condition, telling bool) {
	reason, _, _ := strings.Cut(c.Reason, " @ ")
	clue.State = c.Type + " " + reason
	clue.Says = strings.TrimSpace(fmt.Sprintf("%s %s has %s=%s", object.Kind, object.Name, c.Type, c.Status))
	if words := cmp.Or(classify.Gist(logline.Squeeze(c.Message.Value), 0), reason); words != "" {
		clue.Says += " (" + words + ")"
	}
	// A topology that cannot be reconciled, or a provider's own failure, is a cause in whatever words.
	failed := telling && (c.Type == kube.Failure || c.Severity == "Error" || strings.HasSuffix(c.Reason, "Failed"))
	if failed && c.Type == "TopologyReconciled" {
		clue.Category = cmp.Or(clue.Class.Category, report.Configuration)
	} else if failed && isInfrastructure(clue.Subject) {
		clue.Category = cmp.Or(clue.Class.Category, providersFault(*clue))
	}
	clue.Final = clue.Category != ""
	if !telling || clue.Class.Mode == classify.Unready {
		clue.Class = classify.Class{At: clue.Class.At}
	}
}

// isMereWait reports whether a condition only says that its object waits for something else.
func isMereWait(c kube.Condition) bool {
	return c.Severity == "Info" || isSummary(c) || strings.HasPrefix(c.Reason, "WaitingFor") || strings.HasPrefix(c.Reason, "Scaling") ||
		strings.Contains(c.Message.Value, "Waiting for") || strings.HasPrefix(c.Message.Value, "Minimum availability") ||
		strings.HasSuffix(c.Message.Value, " is false") || c.Type == "RemoteConnectionProbe" && !strings.Contains(c.Message.Value, "last succeeded")
}

func isSummary(c kube.Condition) bool {
	return strings.HasSuffix(c.Message.Value, " completed") || strings.HasPrefix(c.Message.Value, "* ")
}

// eventClue returns the latest warning about the named object that says something, unless a much later event shows that it moved on.
func (d *dump) eventClue(subject, name string) (best cause.Clue, found bool) {
	var events []*kube.Event
	for _, object := range d.objects {
		if object.Event != nil && object.Event.Object.Name == name {
			events = append(events, object.Event)
		}
	}
	slices.SortStableFunc(events, func(a, b *kube.Event) int { return a.Last.Compare(b.Last) })
	scheduled := false
	for _, event := range slices.Backward(events) {
		switch {
		case event.Reason == "Started", event.Reason == "Pulled", strings.HasPrefix(event.Reason, "SuccessfulCreate"):
			return best, found // whatever kept it from starting is over
		case event.Reason == "Scheduled":
			scheduled = true
		case event.Type == "Normal", scheduled && event.Reason == "FailedScheduling":
		default:
			clue := d.statement(subject, event.Reason, event.Message.Line, event.Message)
			if clue.Class.Stated {
				return clue, true
			}
			if !found && clue.Class.Known() {
				best, found = clue, true
			}
		}
	}
	return best, found
}
