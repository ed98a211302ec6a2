// Package cause decides why a run failed. It asks first which line, and then what to call it.
//
// The symptom is each failed test, or else the first step whose failure the job
// did not tolerate. Each becomes a Case: a chain of clues from the symptom to
// the deepest statement that explains it. A case that ends in a mere state, such
// as "not ready", has a Lead, which the caller may follow into the artifacts.
package cause

import (
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Clue is one statement on the way from a symptom to its cause.
type Clue struct {
	// Subject is what the statement is about, as Kind/name.
	Subject string
	Text    logline.Passage
	Class   classify.Class
	// Says puts the statement as a clause. If it is empty, the class and the text give one.
	Says string
	// State, if set, is the subject's state in a few stable words, such as "not ready".
	State string
	// Category overrides that of the class, where the source of a statement tells more than its words.
	Category report.Category
	// Final marks the last words of a program that stopped, which give its reason even in no known vocabulary.
	Final bool
	// Beside are other errors that stood with it in its file.
	Beside []report.Evidence
	// Loose marks a statement that was found near the suspect, and not by following it.
	Loose bool
}

// ClueOf classifies a statement about subject.
func ClueOf(subject string, text logline.Passage) Clue {
	return Clue{Subject: subject, Text: text, Class: classify.Of(text.Text)}
}

// Explains reports whether the clue gives a cause, and not only a state.
func (c Clue) Explains() bool { return c.Class.Stated || c.Final }

// Case is one symptom with what is known of its cause.
type Case struct {
	// Lead is nil if the artifacts have nothing to add.
	Lead *Lead

	step string
	// opening starts the summary: "The cluster never came up".
	opening string
	// stalled says what a test waited for, and opens the summary once the reason for that is known.
	stalled string
	// clues run from the symptom to the cause. There is at least one.
	clues      []Clue
	category   report.Category
	confidence report.Confidence
	// controlPlane marks a subject that is a control-plane machine, whatever its name says.
	controlPlane bool
	// identity, if set, stands for the subject in the signature.
	identity string
	generic  bool
	// also are further lines to quote, after those of the cause.
	also, hints []report.Evidence
	remarks     []string
	pointers    []report.Pointer
	tests       []string
	// loop is the one that the case was read from, or nil.
	loop *fold.Loop
	// setUp marks a failure that kept all tests from running, and late one that only ran out of time.
	setUp, late bool
}

// Family is the kind of job whose artifacts a lead points into.
type Family int

// The families.
const (
	Kops Family = iota
	ClusterAPI
)

// Lead says what was stuck when a wait gave up.
type Lead struct {
	Family Family
	// Stage is the category of the wait itself.
	Stage report.Category
	// Suspects are in order of suspicion. A Cluster API lead may have none.
	Suspects []Suspect
	// Namespace and Cluster are those of a Cluster API spec, where known.
	Namespace, Cluster string
	// ControlPlane names the control-plane nodes of a kops cluster, where known.
	ControlPlane []string
	GaveUp       logline.Time
	// Clusterctl means that clusterctl failed, so its own log may say more.
	Clusterctl bool
}

// Suspect is an object that was still failing.
type Suspect struct {
	Subject, Reason string
	ControlPlane    bool
}

// Trail is what following a lead found.
type Trail struct {
	// Clues go on from the case's last.
	Clues []Clue
	// Hints are errors that stood to the end on the suspect, without explaining anything.
	Hints []report.Evidence
	// Pointers name the files that would tell more.
	Pointers []report.Pointer
}

// Deepen takes in what following the case's lead found.
func (c *Case) Deepen(trail Trail) {
	c.hints = trail.Hints
	if len(trail.Clues) == 0 {
		c.pointers = append(c.pointers, trail.Pointers...)
		return
	}
	c.pointers = trail.Pointers
	// A job that ran out of time keeps that as its cause unless something states another.
	if deepest := trail.Clues[len(trail.Clues)-1]; c.late && !deepest.Explains() {
		return
	}
	for _, clue := range trail.Clues {
		c.follow(clue)
	}
}

// follow adds a clue that explains the one before, and lets it decide the category if it can.
func (c *Case) follow(clue Clue) {
	c.clues = append(c.clues, clue)
	category := categoryOf(clue)
	if c.category == report.Teardown && category != report.Permissions {
		category = report.Teardown
	}
	if category != "" {
		c.category, c.confidence = category, report.Medium
	}
	// A crash is a cause only if it is known what crashed.
	if clue.Class.Stated && !clue.Loose && (clue.Class.Counterpart != classify.Process || subjectOf(clue) != "") {
		c.confidence = report.High
	}
	if clue.Explains() || clue.Class.Known() {
		c.late, c.generic, c.identity = false, false, ""
	}
}

func categoryOf(clue Clue) report.Category {
	// A program that stops because it rejects its input was configured wrongly.
	if likely := classify.Likely(clue.Text.Text); clue.Final && !clue.Class.Known() && likely.Category == report.Configuration && !isNetworkAgent(clue.Subject) {
		return likely.Category
	}
	if clue.Category != "" {
		return clue.Category
	}
	kind, _, name := classify.SplitSubject(subjectOf(clue))
	// A crash or a stall belongs to whatever the workload is for.
	if isWorkload(kind) && (clue.Class.Counterpart == classify.Process || !clue.Class.Known() && clue.Final) {
		return classify.CategoryOf(name)
	}
	return clue.Class.Category
}

// isNetworkAgent reports whether subject is a pod whose failure, for whatever reason, leaves the cluster without a network.
func isNetworkAgent(subject string) bool {
	kind, _, name := classify.SplitSubject(subject)
	return isWorkload(kind) && classify.CategoryOf(name) == report.Networking
}

// subjectOf prefers what an error names, such as an image or a flag, to the object that reported it.
func subjectOf(clue Clue) string {
	named, _, _ := classify.SplitSubject(clue.Class.Subject)
	if clue.Subject == "" || clue.Subject == "Pod" && named != "" || named != "" && !isWorkload(named) && named != "Host" {
		return clue.Class.Subject
	}
	return clue.Subject
}

func isWorkload(kind string) bool {
	return kind == "Pod" || kind == "Deployment" || kind == "DaemonSet"
}

func (c *Case) deepest() Clue { return c.clues[len(c.clues)-1] }

// subject is that of the deepest clue that has one.
func (c *Case) subject() string {
	for i := len(c.clues) - 1; i >= 0; i-- {
		if subject := subjectOf(c.clues[i]); subject != "" {
			return subject
		}
	}
	return ""
}

// open starts a case from its symptom, which has the given category unless its own words say better.
func open(step, opening string, symptom Clue, category report.Category, confidence report.Confidence) *Case {
	c := &Case{step: step, opening: opening, category: category, confidence: confidence}
	c.follow(symptom)
	return c
}
