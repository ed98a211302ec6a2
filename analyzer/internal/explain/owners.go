package explain

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/cause"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/format/kube"
	"github.com/leadline-ci/leadline/analyzer/internal/order"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// depthOf is a kind's place in the chain of ownership, or 0 for one that has no status worth reading.
//
//	Cluster -> InfraCluster
//	        -> KubeadmControlPlane, MachineDeployment or MachinePool -> Machine -> InfraMachine, KubeadmConfig
func depthOf(kind string) int {
	switch {
	case kind == "Cluster":
		return 1
	case kind == "KubeadmControlPlane", kind == "MachineDeployment", kind == "MachinePool":
		return 2
	case kind == "Machine", kind == "MachineSet":
		return 3
	case strings.HasSuffix(kind, "VM"), kind == "BareMetalHost", strings.HasSuffix(kind, "Server"):
		return 5
	case isInfrastructure(kind + "/"), kind == "KubeadmConfig":
		return 4
	}
	return 0
}

// deepestFirst orders the dumped objects for reading: those that the wait was about, and among them the deepest.
func (s *search) deepestFirst(files []string) []string {
	kindOf := func(file string) string { return path.Base(path.Dir(file)) }
	files = where(files, func(file string) bool { return strings.HasSuffix(file, ".yaml") && depthOf(kindOf(file)) > 0 })
	// A namespace may hold several clusters.
	if own := under(files, "/"+s.lead.Cluster); s.lead.Cluster != "" && len(named(files, s.lead.Cluster+".yaml")) > 0 && len(under(files, "/Cluster/")) > 1 {
		files = own
	}
	aside := func(file string) int {
		kind := kindOf(file)
		offStage := depthOf(kind) >= 3 && !strings.HasSuffix(kind, "Cluster") && !s.onStage(path.Base(file))
		return order.Rank(!offStage && kind != "KubeadmConfig" && kind != "MachineSet", !offStage)
	}
	slices.SortStableFunc(files, func(a, b string) int {
		return cmp.Or(cmp.Compare(aside(a), aside(b)), cmp.Compare(depthOf(kindOf(b)), depthOf(kindOf(a))))
	})
	return files
}

// onStage reports whether a machine's name gives it the role that the wait was for.
func (s *search) onStage(name string) bool {
	return classify.IsControlPlane(name) == (s.lead.Stage != report.NodeJoin)
}

// link is an unhealthy object with what it says.
type link struct {
	object *kube.Object
	clue   cause.Clue
}

// ownerChain returns the deepest unhealthy object that matters to the wait, after its owner if that adds a step.
func (s *search) ownerChain(dumps []*dump) []cause.Clue {
	var links []link
	for _, d := range dumps {
		for i := range d.objects {
			object := &d.objects[i]
			object.Kind = cmp.Or(object.Kind, path.Base(path.Dir(d.name)))
			if clue, found := d.conditionClue(object); found && s.matters(object, clue) {
				links = append(links, link{object, clue})
			}
		}
	}
	if len(links) == 0 {
		return nil
	}
	// Infrastructure comes before any machine, so a cause there explains theirs.
	rank := func(l link) int {
		infrastructure := isInfrastructure(l.clue.Subject) && strings.HasSuffix(l.object.Kind, "Cluster")
		return order.Rank(l.clue.Class.Stated && infrastructure, l.clue.Class.Stated, l.clue.Final)
	}
	deepest := slices.MinFunc(links, func(a, b link) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(depthOf(b.object.Kind), depthOf(a.object.Kind)))
	})
	if depthOf(deepest.object.Kind) < 3 && !deepest.clue.Class.Known() && !deepest.clue.Final && s.lead.Stage != report.Teardown {
		return nil // it would only repeat the wait
	}
	for _, owner := range links {
		owns := slices.ContainsFunc(deepest.object.Owners, func(r kube.Ref) bool { return r.Kind == owner.object.Kind && r.Name == owner.object.Name })
		if owns && owner.object.Kind == "Machine" && !owner.clue.Class.Stated {
			return []cause.Clue{owner.clue, deepest.clue}
		}
	}
	return []cause.Clue{deepest.clue}
}

// matters leaves out the objects that only wait for the stage that stalled, and a deletion that began after the wait gave up.
func (s *search) matters(object *kube.Object, clue cause.Clue) bool {
	if s.lead.Stage == report.Teardown {
		return true
	}
	if object.Deleting && !clue.Class.Stated {
		return false
	}
	worker := strings.Contains(object.Name, "-md-") || strings.Contains(object.Name, "-mp-") || strings.Contains(object.Name, "worker")
	machine := depthOf(object.Kind) >= 3 && !strings.HasSuffix(object.Kind, "Cluster")
	switch s.lead.Stage {
	case report.ControlPlane, report.APIServer:
		return object.Labels.ControlPlane || !worker
	case report.Unknown:
		return !machine || clue.Explains()
	case report.NodeJoin:
		return worker || clue.Class.Stated || machine && !object.Labels.ControlPlane && !classify.IsControlPlane(object.Name)
	}
	return clue.Explains()
}
