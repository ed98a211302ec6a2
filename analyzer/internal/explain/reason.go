package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/cause"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// reason returns the standing error that says most about why a program or a machine failed.
// accept, if not nil, chooses among the errors.
func (l *sideLog) reason(subject string, accept func(cause.Candidate) bool) (cause.Clue, bool) {
	var best cause.Candidate
	bestRank := 0
	for _, c := range l.standing {
		if rank := rankReason(c); rank > 0 && rank >= bestRank && (accept == nil || accept(c)) {
			best, bestRank = c, rank
		}
	}
	clue := best.Clue
	if bestRank == 0 {
		return clue, false
	}
	if clue.Class.Counterpart == classify.Scheduler {
		subject = "Pod/" + cmp.Or(podInLine(clue.Text.Text), objectName(subject))
	}
	clue.Subject, clue.Final = subject, best.Level == logline.Fatal || isLastWords(best)
	if clue.Beside = cause.Beside(best, slices.DeleteFunc(slices.Clone(l.standing), isConsequence)); !clue.Class.Stated {
		clue.Class = classify.Class{At: clue.Class.At}
	}
	return clue, true
}

// rankReason is 0 for an error that only follows from something else: an API that does not answer, a network that is not up.
func rankReason(c cause.Candidate) int {
	final := c.Level == logline.Fatal || isLastWords(c)
	class := c.Clue.Class
	switch {
	case c.InPassing() && !final, awaitsKubeadm(c):
		return 0
	case class.Stated && final:
		return 4
	case class.Stated && !isStartUpRefusal(c):
		return 3
	case final && class.Category != report.APIServer && !classify.TimedOut(c.Clue.Text.Text):
		return 2
	case final:
		return 1
	}
	return 0
}

// isLastWords knows how Kubernetes' own programs and nodeup report the error that stops them.
func isLastWords(c cause.Candidate) bool {
	text := c.Lines[0].Text
	return strings.Contains(text, `"command failed"`) || strings.Contains(text, "got error running nodeup") || strings.Contains(text, "error execution phase")
}

// isStartUpRefusal knows the refusals that a node gets until it has registered.
func isStartUpRefusal(c cause.Candidate) bool {
	return strings.Contains(c.Clue.Text.Text, "system:anonymous") || c.Clue.Class.Counterpart == classify.Kubernetes && c.Count < 2
}

// bestReason returns the first log's reason that states a cause, or else the first that is a program's last words.
func bestReason(logs []*sideLog, subject func(*sideLog) string, accept func(cause.Candidate) bool) (best cause.Clue, found bool) {
	for _, log := range logs {
		clue, ok := log.reason(subject(log), accept)
		if ok && clue.Class.Stated {
			return clue, true
		}
		if ok && !found {
			best, found = clue, true
		}
	}
	return best, found
}

func about(subject string) func(*sideLog) string { return func(*sideLog) string { return subject } }

// awaitsKubeadm knows the error with which the kubelet exits until kubeadm has written its configuration.
func awaitsKubeadm(c cause.Candidate) bool {
	text := c.Clue.Text.Text
	return strings.Contains(text, "/var/lib/kubelet/config.yaml") && !strings.Contains(text, "decod") && !strings.Contains(text, "unmarshal")
}

// isConsequence knows the errors of any machine whose cluster is not up.
func isConsequence(c cause.Candidate) bool {
	class := c.Clue.Class
	return !class.Stated && (class.Category == report.APIServer || class.Counterpart == classify.Network) || awaitsKubeadm(c) || isAboutAddon(c) ||
		strings.Contains(c.Clue.Text.Text, "node") && strings.Contains(c.Clue.Text.Text, "not found")
}

// hints quotes the last errors of the suspect's own logs, for when none of them explains anything.
func (s *search) hints() (quotes []report.Evidence) {
	const most = 2
	for _, log := range s.logs {
		for _, c := range slices.Backward(log.standing) {
			if len(quotes) < most && !isConsequence(c) && !c.InPassing() {
				quotes = append(quotes, c.Clue.Text.Quote(c.Clue.Class.At))
			}
		}
	}
	return quotes
}
