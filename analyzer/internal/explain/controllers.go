package explain

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/cause"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/order"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// providerFirst orders controllers' logs from the one that talks to the cloud to the core, which only summarises.
func providerFirst(logs []string) []string {
	rank := func(file string) int {
		deployment := path.Base(path.Dir(path.Dir(file)))
		return order.Rank(!strings.HasPrefix(deployment, "capi-") && strings.HasPrefix(deployment, "cap"),
			strings.Contains(deployment, "control-plane"), strings.HasPrefix(deployment, "capi-controller"))
	}
	logs = slices.Clone(logs)
	slices.SortStableFunc(logs, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return logs
}

// controllerComplaint returns the weightiest error that a controller was still reporting about this spec's objects.
func (s *search) controllerComplaint(logs []*sideLog, chain []cause.Clue) (best cause.Clue, found bool) {
	bestRank := 0
	for _, log := range logs {
		for _, c := range slices.Backward(log.standing) {
			clue := c.Clue
			clue.Subject, clue.Final = classify.Reconciled(clue.Text.Text), c.Level == logline.Fatal
			if clue.Final || clue.Subject == "" && clue.Class.Counterpart == classify.Process {
				clue.Subject = "Deployment/" + path.Base(path.Dir(path.Dir(log.name)))
			} else if !clue.Class.Stated && isInfrastructure(clue.Subject) {
				clue.Class = cloudIfFailed(clue)
			}
			if c.Level < logline.Error && c.Level != logline.Plain && (!clue.Class.Stated || c.Count < 2) || isPassingComplaint(clue) || !s.concernsStage(clue.Subject) {
				continue
			}
			suspected := slices.ContainsFunc(chain, func(link cause.Clue) bool { return objectName(link.Subject) == objectName(clue.Subject) })
			rank := order.Rank(clue.Explains() && suspected, clue.Explains())
			if (clue.Explains() || c.Count > 1) && (!found || rank < bestRank) {
				if !clue.Class.Stated {
					clue.Class = classify.Class{At: clue.Class.At}
					if !clue.Final {
						clue.Category = providersFault(clue)
					}
				}
				best, bestRank, found = clue, rank, true
			}
		}
	}
	return best, found
}

// passingComplaints are what controllers say of every cluster that is not up yet.
var passingComplaints = []string{
	"the object has been modified", "Connect failed", "dataSecretName is nil", "connection to the workload cluster is down",
	"cluster accessor", `-kubeconfig" not found`,
}

func isPassingComplaint(clue cause.Clue) bool {
	return clue.Class.Category == report.APIServer ||
		slices.ContainsFunc(passingComplaints, func(phrase string) bool { return strings.Contains(clue.Text.Text, phrase) })
}

// concernsStage turns away a worker's error while the wait is for the control plane, which workers cannot hold up.
func (s *search) concernsStage(subject string) bool {
	name := objectName(subject)
	return s.lead.Stage != report.ControlPlane || !strings.Contains(name, "-md-") && !strings.Contains(name, "-mp-")
}

func eventAbout(events []*dump, chain []cause.Clue) (cause.Clue, bool) {
	for _, d := range events {
		for _, link := range slices.Backward(chain) {
			if clue, found := d.eventClue(link.Subject, objectName(link.Subject)); found && clue.Class.Stated {
				return clue, true
			}
		}
		// Without dumped objects, any event in the namespace is the spec's own.
		for _, object := range slices.Backward(d.objects) {
			if ref := object.Event.Object; isInfrastructure(ref.Kind + "/" + ref.Name) {
				if clue, found := d.eventClue(ref.Kind+"/"+ref.Name, ref.Name); found && clue.Class.Stated && (len(chain) == 0 || object.Event.Count > 1) {
					return clue, true
				}
			}
		}
	}
	return cause.Clue{}, false
}
