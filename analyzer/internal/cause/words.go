package cause

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// display writes a subject as a person would: "Pod coredns-5d4-mrggv".
func display(subject string) string {
	kind, _, name := classify.SplitSubject(subject)
	return strings.TrimSpace(kind + " " + name)
}

func quoteName(name string) string {
	const longest = 140
	return `"` + fold.Abridge(redact.Text(name), longest) + `"`
}

func count(n int, noun string) string {
	return fmt.Sprintf("%d %s%s", n, noun, pick(n == 1, "", "s"))
}

// clause puts a clue into words that can follow "because": what went wrong, and then the input's own words.
func clause(clue Clue) string {
	if clue.Says != "" {
		return clue.Says
	}
	gist := classify.Gist(clue.Text.Text, clue.Class.At)
	who := display(clue.Subject)
	if clue.Subject == "" || clue.Subject == "Pod" || clue.Subject == fold.APIServer {
		who = pick(isWorkloadSubject(clue.Class.Subject), display(clue.Class.Subject), "")
	}
	if what := meaning(clue, who); what != "" {
		return fmt.Sprintf("%s (%s)", what, gist)
	}
	return gist
}

func isWorkloadSubject(subject string) bool {
	kind, _, _ := classify.SplitSubject(subject)
	return isWorkload(kind)
}

// meaning says in plain words what a class means for who, which may be empty.
func meaning(clue Clue, who string) string {
	class := clue.Class
	forWho := pick(who == "", "", " for "+who)
	switch class.Counterpart {
	case classify.Cloud:
		cloud := cmp.Or(class.Provider, "the cloud")
		return cloud + map[report.Category]string{
			report.CloudCapacity: " had no quota or capacity", report.Permissions: " denied access", report.CloudAPI: " returned an error",
		}[class.Category] + forWho
	case classify.Kubernetes:
		return pick(class.Mode == classify.Denied, "the Kubernetes API denied access", "the Kubernetes API did not answer") + forWho
	case classify.Registry:
		return "an image could not be pulled" + forWho
	case classify.Webhook:
		return "webhook " + strings.TrimPrefix(cmp.Or(class.Subject, "of an add-on"), "Webhook/") + " could not be called"
	case classify.Host:
		return "a download failed" + forWho
	case classify.Compiler:
		return "the source did not build or verify"
	case classify.Runner:
		return pick(who == "", "the CI environment is at fault", "the CI machine failed "+who)
	case classify.Scheduler:
		return cmp.Or(who, "a pod") + " cannot be scheduled"
	case classify.Input:
		return "the configuration was rejected" + pick(who == "", "", " by "+who)
	case classify.Network:
		return "pod networking failed" + forWho
	case classify.Etcd:
		return "etcd is not healthy" + forWho
	case classify.Process:
		if class.Mode == classify.Conflict {
			return cmp.Or(who, "a pod") + " could not be evicted"
		}
		return cmp.Or(who, "a program") + pick(class.Mode == classify.Crashed, " crashed", " did not become ready")
	case classify.Test:
		return "a check failed"
	case classify.Machine:
		return "a machine has no working node"
	}
	return pick(who == "", "", who+pick(clue.Final, " stopped with an error", " reported an error"))
}

// summary is one sentence: the symptom, then the deepest clue.
func (c *Case) summary() string {
	deepest := c.deepest()
	opening, cause, explained := c.opening, clause(deepest), len(c.clues) > 1
	switch several := len(c.tests) > 1; {
	case strings.HasPrefix(opening, `Test "`) && !explained:
		return pick(several, count(len(c.tests), "test"), opening) + " " + cause + "."
	case explained && c.stalled != "":
		opening = pick(several, "In "+count(len(c.tests), "test")+" "+c.stalled, strings.ToUpper(c.stalled[:1])+c.stalled[1:])
	case several:
		opening = count(len(c.tests), "test") + " failed"
	case strings.HasPrefix(opening, `Test "`):
		opening = oneTestFailed
	case explained && !deepest.Explains() && c.loop != nil:
		cause = clause(c.clues[0]) + "; " + cause
	}
	if c.category == report.Unknown && deepest.Says == "" {
		return fmt.Sprintf("%s for a reason that is not clear; the last error was: %s.", opening, classify.Gist(deepest.Text.Text, deepest.Class.At))
	}
	return fmt.Sprintf("%s: %s.", opening, cause)
}
