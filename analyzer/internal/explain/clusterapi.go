package explain

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/cause"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const clustersFolder = "artifacts/clusters"

// specDump is the listing of what Cluster API's test framework dumped for one spec.
type specDump struct {
	// resources are the objects in the spec's namespace, and controllers the logs of the management clusters.
	resources, controllers []string
	// cluster holds the files of the workload cluster: its machines' logs, its pods and its nodes.
	cluster []string
	// clusterctl holds that program's own logs, if it is what failed.
	clusterctl []string
}

// clusterAPI follows a wait from the spec's namespace down to the deepest statement that is more than another wait.
func (s *search) clusterAPI() {
	dump, found := s.listSpecDump()
	switch {
	case len(s.lead.Suspects) > 0:
		s.specWorkload(dump)
	case found:
		s.specCluster(dump)
	case s.lead.Namespace != "":
		s.point(nil, path.Join(clustersFolder, "bootstrap/resources", s.lead.Namespace)+"/", "the conditions of the cluster's objects")
	}
}

func (s *search) listSpecDump() (dump specDump, found bool) {
	var clusters, top []string
	b := s.batch()
	b.folders(&clusters, clustersFolder)
	b.folders(&top, artifacts)
	b.wait()
	if len(clusters) == 0 && !slices.Contains(top, "artifacts/bootstrap") {
		return dump, false
	}
	// Metal3 leaves out the "clusters" level.
	clusters = append(clusters, where(top, func(folder string) bool { return folder == "artifacts/bootstrap" })...)
	managers := where(clusters, func(folder string) bool { return path.Base(folder) == "bootstrap" })
	workloads := where(clusters, func(folder string) bool { return !slices.Contains(managers, folder) })
	if s.lead.Cluster != "" {
		// A spec that makes a second management cluster names it after its namespace.
		spec := s.lead.Namespace[:max(strings.LastIndexByte(s.lead.Namespace, '-'), 0)]
		managers = append(managers, first(where(workloads, func(folder string) bool {
			return spec != "" && strings.Contains(spec, "upgrade") && strings.HasPrefix(path.Base(folder), spec) && path.Base(folder) != s.lead.Cluster
		}), 1)...)
		workloads = where(workloads, func(folder string) bool { return path.Base(folder) == s.lead.Cluster })
	} else if len(workloads) > 1 {
		workloads = nil // nothing ties any of them to this failure
	}
	if s.lead.Stage == report.Teardown && slices.Contains(top, "artifacts/clusters-afterDeletionTimedOut") {
		managers = slices.Insert(managers, 0, "artifacts/clusters-afterDeletionTimedOut/bootstrap")
	}

	resources, controllers := make([][]string, len(managers)), make([][]string, len(managers))
	b = s.batch()
	for i, manager := range managers {
		b.find(&resources[i], path.Join(manager, "resources", s.lead.Namespace), "*")
		b.find(&controllers[i], manager, "manager.log")
	}
	if s.lead.Clusterctl && len(managers) > 0 {
		b.find(&dump.clusterctl, managers[len(managers)-1], "clusterctl-*.log")
	}
	for _, folder := range first(workloads, 1) {
		b.find(&dump.cluster, folder, "*")
	}
	b.wait()
	if i := slices.IndexFunc(resources, func(files []string) bool { return len(files) > 0 }); i >= 0 {
		dump.resources = resources[i]
	}
	if s.lead.Namespace == "" && len(machineFolders(dump.resources, "resources")) > 1 {
		dump.resources = nil
	}
	dump.controllers = slices.Concat(controllers...)
	return dump, len(dump.resources)+len(dump.controllers)+len(dump.cluster)+len(dump.clusterctl) > 0
}

// specWorkload explains a Deployment or a DaemonSet that a spec waited for.
func (s *search) specWorkload(dump specDump) {
	const mostPods, mostLogs = 3, 4
	w := newWorkload(s.lead.Suspects[0].Subject)
	_, namespace, _ := classify.SplitSubject(w.subject)
	var managed, managedLogs []string
	b := s.batch()
	if namespace != "" {
		b.find(&managed, path.Join(clustersFolder, "bootstrap/resources", namespace), "*")
		b.find(&managedLogs, path.Join(clustersFolder, "bootstrap/logs", namespace), "*")
	}
	b.wait()
	files := slices.Concat(dump.cluster, managed, managedLogs, where(dump.controllers, func(file string) bool { return !slices.Contains(managedLogs, file) }))
	pods := where(under(files, "/Pod/"), func(file string) bool { return w.owns(strings.TrimSuffix(path.Base(file), ".yaml")) })
	logs := w.logsAmong(files, mostLogs)
	b = s.batch()
	w.dumps = b.dumps(slices.Concat(first(pods, mostPods), named(under(files, "/"+namespace+"/"), "events.log")))
	w.logs = b.logs(logs, logFilter{})
	kubelets := b.logs(first(named(dump.cluster, "kubelet.log"), 2), logFilter{})
	b.wait()

	if s.add(w.explain()...); s.explained() {
		return
	}
	if clue, found := bestReason(kubelets, about(w.subject), func(c cause.Candidate) bool { return isStated(c) && w.owns(podInLine(c.Clue.Text.Text)) }); found {
		s.add(onMachine(clue, ""))
		return
	}
	s.point(slices.Concat(logs, pods), path.Join(s.clusterFolder(), "resources", namespace, "Pod")+"/", "the status and events of its pods")
}

// specCluster explains a wait for a cluster's infrastructure, machines or deletion.
func (s *search) specCluster(dump specDump) {
	const mostControllers, mostObjects = 4, 14
	filter := logFilter{until: s.lead.GaveUp, shared: true}
	b := s.batch()
	controllers := b.logs(first(providerFirst(dump.controllers), min(mostControllers, s.requests/4)), filter)
	events := b.dumps(named(dump.resources, "events.log"))
	objects := b.dumps(first(s.deepestFirst(dump.resources), min(mostObjects, s.requests*2/3)))
	b.wait()

	chain := s.ownerChain(objects)
	if len(chain) > 0 && chain[len(chain)-1].Class.Stated {
		s.add(chain...)
		return
	}
	complaint, complained := s.controllerComplaint(controllers, chain)
	if !complaint.Explains() {
		if event, found := eventAbout(events, chain); found {
			complaint, complained = event, true
		}
	}
	if complaint.Explains() {
		s.add(append(chain, complaint)...)
		return
	}
	if len(chain) > 0 && chain[len(chain)-1].Final {
		s.add(chain...)
		return
	}
	if onMachine := s.specMachine(dump, chain); len(onMachine) > 0 {
		s.add(append(chain, onMachine...)...)
		return
	}
	if pods := s.specSystemPods(dump); len(pods) > 0 {
		s.add(append(chain, pods...)...)
		return
	}
	if s.lead.Stage != report.Teardown {
		if clue, found := s.sweep(slices.Concat(dump.cluster, dump.clusterctl), ""); found {
			s.add(append(chain, clue)...)
			return
		}
	}
	if s.add(chain...); complained {
		s.add(complaint)
	}
	s.pointIntoSpec(dump)
}

func (s *search) clusterFolder() string {
	return path.Join(clustersFolder, cmp.Or(s.lead.Cluster, "<cluster>"))
}

func (s *search) pointIntoSpec(dump specDump) {
	if s.lead.Stage == report.Teardown || s.lead.Stage == report.Unknown {
		s.point(providerFirst(dump.controllers), path.Join(clustersFolder, "bootstrap/logs/<provider>/manager.log"), "the provider's last lines about this cluster")
		return
	}
	s.point(bootLogsAmong(dump.cluster), path.Join(s.clusterFolder(), "machines/<machine>/kubelet.log"), "why the machine has no working node")
}

// specMachine reads the logs of the machine that has no working node.
func (s *search) specMachine(dump specDump, chain []cause.Clue) []cause.Clue {
	const mostMachines, mostPodLogs = 2, 2
	if s.lead.Stage == report.Teardown {
		return nil
	}
	folders := slices.Concat(machineFolders(dump.cluster, "machines"), machineFolders(dump.cluster, "machine-pools"))
	stuck := where(folders, func(folder string) bool {
		return slices.ContainsFunc(chain, func(link cause.Clue) bool { return objectName(link.Subject) == path.Base(folder) })
	})
	if len(stuck) == 0 {
		stuck = where(folders, func(folder string) bool {
			return classify.IsControlPlane(path.Base(folder)) == (s.lead.Stage != report.NodeJoin)
		})
	}
	if len(stuck) == 0 && s.lead.Stage != report.NodeJoin {
		stuck = folders // their names give no role
	}
	stuck = first(stuck, mostMachines)
	b := s.batch()
	boots := make([][]*sideLog, len(stuck))
	for i, folder := range stuck {
		boots[i] = b.logs(bootLogsAmong(under(dump.cluster, folder+"/")), logFilter{})
	}
	b.wait()

	var fallback []cause.Clue
	for i, boot := range boots {
		own, found := bootReason(boot, "Machine/"+path.Base(stuck[i]))
		if own.Class.Stated {
			return []cause.Clue{own}
		}
		if crash, looping := crashLooping(boot); looping {
			w := newWorkload(crash.Subject)
			w.crashing = true
			b = s.batch()
			w.logs = b.logs(w.logsAmong(under(dump.cluster, stuck[i]+"/"), mostPodLogs), logFilter{})
			b.wait()
			return append([]cause.Clue{crash}, w.explain()...)
		}
		if found && fallback == nil {
			fallback = []cause.Clue{own}
		}
	}
	return fallback
}

// specSystemPods looks, in the order in which they start, at the workload cluster's pods that its nodes need.
func (s *search) specSystemPods(listed specDump) []cause.Clue {
	const mostPods = 8
	partOf := func(file string) classify.Part {
		_, part := classify.Component(strings.TrimSuffix(path.Base(file), ".yaml"))
		return part
	}
	files := where(under(listed.cluster, "/Pod/"), func(file string) bool { return partOf(file) <= classify.PodNetwork })
	if s.lead.Stage == report.Teardown || len(files) == 0 {
		return nil
	}
	// Static pods are many and seldom at fault once their cluster could be dumped, so they are read last.
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(partOf(b), partOf(a)) })
	b := s.batch()
	dumps := b.dumps(first(files, min(mostPods, s.requests/2)))
	b.wait()
	return s.systemPod(dumps, listed.cluster)
}
