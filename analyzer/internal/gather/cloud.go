package gather

import (
	"io"
	"path"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/format"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// cloudRecord is what a cloud itself says happened.
type cloudRecord struct {
	calls []format.CloudCall
	// instances is the line that opens kops's list of instances, and controlPlane whether one has that role.
	instances    logline.Line
	controlPlane bool
}

// cloudRecords takes the calls for the spec's cluster that AWS or Azure refused, and kops's list of instances if the control plane is not in it.
func cloudRecords(s *search) []candidate.Candidate {
	return append(s.refusedCalls(), s.missingInstance()...)
}

func (s *search) refusedCalls() (found []candidate.Candidate) {
	const grace = 20
	var clusters []string
	for _, scope := range s.files.scopes {
		clusters = append(clusters, scope.cluster)
	}
	for _, name := range s.files.where(func(name string) bool {
		return s.scope.cluster != "" && (path.Base(name) == "cloudtrail-events.yaml" || inFolder(name, "azure-activity-logs") && inFolder(name, s.scope.cluster))
	}) {
		record := ask(s, s.files.calls, name, maxLogBytes, func(record *cloudRecord, r io.Reader) (err error) {
			record.calls, err = format.ReadCloudRecord(name, r, clusters)
			return err
		})
		// Only the last call of each kind tells how things stood.
		var last []format.CloudCall
		for _, call := range record.calls {
			if !slices.Contains(call.Names, s.scope.cluster) || s.scope.until.Known() && call.Time.Since(s.scope.until) > grace {
				continue
			}
			if i := slices.IndexFunc(last, func(known format.CloudCall) bool { return known.Operation == call.Operation }); i < 0 {
				last = append(last, call)
			} else if call.Time.Since(last[i].Time) > 0 {
				last[i] = call
			}
		}
		for _, call := range last {
			// A provider looks for a resource before it makes it, so most reads fail at first.
			reads := strings.HasPrefix(call.Operation, "Describe") || strings.HasPrefix(call.Operation, "Get")
			c := s.hear(call.Refusal, candidate.Subject{}, candidate.Speaker{Name: call.Operation, Role: candidate.CloudDriver, Place: candidate.InSideLog})
			if c.Mark, c.Depth = candidate.Erred, ofProvider; call.Refusal.Text != "" && (!reads || c.Reading.Category == report.Permissions) {
				found = append(found, c)
			}
		}
	}
	return found
}

// missingInstance is for AWS, where kops only creates autoscaling groups, so that a launch which the cloud refuses shows nowhere else.
func (s *search) missingInstance() (found []candidate.Candidate) {
	if s.floor != candidate.APIServerRuns && s.floor != candidate.BootstrapperStarts || len(s.Logs) > 0 {
		return nil
	}
	for _, name := range first(s.files.named("toolbox-dump.yaml"), 1) {
		record := ask(s, s.files.calls, name, maxLogBytes, func(record *cloudRecord, r io.Reader) error { return record.readInventory(name, r) })
		if record.instances.Number > 0 && !record.controlPlane {
			c := s.hear(logline.Join(record.instances), candidate.Subject{}, candidate.Speaker{Place: candidate.InTable})
			c.State, c.Mark, c.Depth = "the cloud launched no control-plane machine", candidate.Erred, ofProvider
			c.Reading.Says, c.Reading.Category = candidate.Silence, report.APIServer
			found = append(found, c)
		}
	}
	return found
}

func (record *cloudRecord) readInventory(name string, r io.Reader) error {
	scanner := logline.NewScanner(logline.Decode(r))
	for rec := scanner.Next(); rec != nil; rec = scanner.Next() {
		if rec.Indent == 0 && string(rec.Word) == "instances:" {
			record.instances = rec.Keep(name)
		} else if string(rec.Word) == "-" && candidate.NamedForControlPlane(strings.ToLower(string(rec.Rest))) {
			record.controlPlane = true
		}
	}
	return scanner.Err()
}
