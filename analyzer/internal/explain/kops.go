package explain

import (
	"cmp"
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/cause"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	artifacts   = "artifacts"
	clusterInfo = "artifacts/cluster-info"
)

// controlPlaneLogs are found on no other machine.
var controlPlaneLogs = []string{
	"etcd.log", "kube-apiserver.log", "kube-controller-manager.log", "kube-scheduler.log", "kops-controller.log", "kops-channels.log",
}

// applierLogs are those of what installs the add-ons, in older and newer releases.
var applierLogs = []string{"protokube.log", "kops-channels.log"}

// kopsDump is the listing of what "kops toolbox dump" left, as far as the suspect points into it.
type kopsDump struct {
	// cluster holds the files of cluster-info, and machines those of the machines' folders that were listed.
	cluster, machines []string
	// own are the folders that may be the suspect's, and controlPlane those of the control plane.
	own, controlPlane []string
}

// kops follows the top suspect of a validation loop.
func (s *search) kops() {
	suspect := s.lead.Suspects[0]
	dump := s.listKopsDump(suspect)
	switch kind, _, _ := classify.SplitSubject(suspect.Subject); {
	case kind == "", suspect.ControlPlane && kind != "Node" && len(s.lead.ControlPlane) == 0:
		s.kopsControlPlane(dump, suspect)
	case kind == "Machine", kind == "InstanceGroup":
		s.kopsMachine(dump, suspect)
	case kind == "Node":
		s.kopsNode(dump, suspect)
	default:
		s.kopsPod(dump, suspect)
	}
	if s.explained() || strings.HasPrefix(suspect.Subject, "Pod/") && s.lead.Stage == report.Workload {
		return
	}
	if clue, found := s.sweep(slices.Concat(dump.machines, dump.cluster), suspect.Subject); found {
		s.trail.Clues, s.trail.Pointers = append(s.trail.Clues, clue), nil
	}
}

func (s *search) listKopsDump(suspect cause.Suspect) kopsDump {
	const mostOwn, mostControlPlane = 2, 3
	var dump kopsDump
	var folders []string
	_, namespace, name := classify.SplitSubject(suspect.Subject)
	b := s.batch()
	b.folders(&folders, artifacts)
	b.find(&dump.cluster, path.Join(clusterInfo, cmp.Or(namespace, "kube-system")), "*")
	b.wait()
	folders = where(folders, func(folder string) bool { return folder != clusterInfo })

	// A machine that never became a node has its address for a name.
	unmatched := where(folders, func(folder string) bool {
		_, err := netip.ParseAddr(path.Base(folder))
		return err == nil
	})
	dump.own = where(folders, func(folder string) bool { return strings.HasSuffix(name, path.Base(folder)) })
	if len(dump.own) == 0 && !strings.HasPrefix(suspect.Subject, "Pod/") {
		dump.own = first(unmatched, mostOwn+mostControlPlane)
	}
	likely := where(folders, func(folder string) bool {
		return classify.IsControlPlane(folder) || slices.Contains(s.lead.ControlPlane, path.Base(folder))
	})
	if len(likely) == 0 {
		likely = first(folders, 2*mostControlPlane)
	}
	listed := slices.Compact(slices.Sorted(slices.Values(slices.Concat(dump.own, first(likely, 2*mostControlPlane)))))
	listings := make([][]string, len(listed))
	b = s.batch()
	for i, folder := range listed {
		b.find(&listings[i], folder, "*.log")
	}
	b.wait()
	for i, folder := range listed {
		dump.machines = append(dump.machines, listings[i]...)
		if classify.IsControlPlane(folder) || slices.Contains(s.lead.ControlPlane, path.Base(folder)) ||
			len(named(listings[i], controlPlaneLogs...)) > 0 {
			dump.controlPlane = append(dump.controlPlane, folder)
		}
	}
	return dump
}

func (d kopsDump) onControlPlane(bases ...string) (files []string) {
	for _, folder := range first(d.controlPlane, 1) {
		files = append(files, named(inFolder(d.machines, folder), bases...)...)
	}
	return files
}

// componentOf names the program that wrote one of a control-plane machine's logs.
func componentOf(log *sideLog) string {
	return "Pod/" + strings.TrimSuffix(path.Base(log.name), ".log")
}

// kopsControlPlane looks at everything that must run before the API answers under its name, in that order.
func (s *search) kopsControlPlane(dump kopsDump, suspect cause.Suspect) {
	const mostMachines = 2
	folders := dump.controlPlane
	if len(folders) == 0 {
		folders = dump.own // nodeup never got as far as writing a control plane's logs
	}
	b := s.batch()
	var boots [][]*sideLog
	for _, folder := range first(folders, mostMachines) {
		boots = append(boots, b.logs(bootLogsAmong(inFolder(dump.machines, folder)), logFilter{}))
	}
	servers := b.logs(dump.onControlPlane("etcd.log", "kube-apiserver.log"), logFilter{})
	instances := b.inventory()
	var later []*sideLog
	var dns *workload
	if suspect.Subject == fold.APIName {
		publishers := slices.Concat([]string{"kube-controller-manager.log", "kube-scheduler.log"}, applierLogs, []string{"dns-controller.log", "external-dns.log"})
		later = b.logs(dump.onControlPlane(publishers...), logFilter{})
		dns = s.readKopsPod(b, dump, "Pod/kube-system/"+pickDNSController(dump))
	}
	b.wait()

	for i, boot := range boots {
		if clue, found := bootReason(boot, "Machine/"+path.Base(folders[i])); found && (clue.Class.Stated || len(servers) == 0) {
			s.add(clue)
			return
		}
	}
	if clue, found := bestReason(slices.Concat(servers, later), componentOf, func(c cause.Candidate) bool { return !isAboutAddon(c) }); found {
		if !clue.Class.Stated && clue.Subject == "Pod/kube-apiserver" || clue.Class.Counterpart == classify.Process {
			clue.Category = report.APIServer
		}
		s.add(onMachine(clue, report.APIServer))
		return
	}
	if dns != nil {
		if s.add(dns.explain()...); len(s.trail.Clues) > 0 {
			return
		}
	}
	if clue, missing := instances.missingControlPlane(); missing && len(dump.controlPlane) == 0 {
		s.add(clue)
		s.point([]string{toolboxDump}, "", "its autoscaling group's name; the cloud's record of that group says why no launch succeeded")
		return
	}
	if len(folders) == 0 {
		s.point(nil, "artifacts/<control-plane machine>/", "whether the machine was launched and booted; no machine's logs were dumped")
		return
	}
	telling := slices.Concat(dump.onControlPlane("kube-apiserver.log", "etcd.log"), inFolder(dump.machines, folders[0]))
	s.point(telling, path.Join(folders[0], "kube-apiserver.log"), "whether the API server started")
}

func pickDNSController(dump kopsDump) string {
	if len(under(dump.cluster, "/external-dns")) > 0 || len(dump.onControlPlane("external-dns.log")) > len(dump.onControlPlane("dns-controller.log")) {
		return "external-dns"
	}
	return "dns-controller"
}

// kopsMachine reads a machine that never joined, and then kops-controller, which it has to ask.
func (s *search) kopsMachine(dump kopsDump, suspect cause.Suspect) {
	const mostMachines = 2
	folders := where(dump.own, func(folder string) bool { return suspect.ControlPlane || !slices.Contains(dump.controlPlane, folder) })
	b := s.batch()
	var boot []*sideLog
	for _, folder := range first(folders, mostMachines) {
		boot = append(boot, b.logs(bootLogsAmong(inFolder(dump.machines, folder)), logFilter{})...)
	}
	controller := b.logs(slices.Concat(dump.onControlPlane("kops-controller.log"), newWorkload("Pod/kops-controller").logsAmong(dump.cluster, 1)), logFilter{})
	b.wait()

	own, found := bootReason(boot, suspect.Subject)
	if found {
		s.add(own)
	}
	if own.Class.Stated && !strings.Contains(own.Text.Text, "kops-controller") {
		return
	}
	for _, log := range controller {
		for _, c := range slices.Backward(log.standing) {
			if strings.Contains(c.Clue.Text.Text, "bootstrap") {
				c.Clue.Subject, c.Clue.Final, c.Clue.Category = "Pod/kops-controller", true, cmp.Or(c.Clue.Class.Category, s.lead.Stage)
				c.Clue.Says = "kops-controller turns the machines away (" + classify.Gist(c.Clue.Text.Text, c.Clue.Class.At) + ")"
				s.add(c.Clue)
				return
			}
		}
	}
	if !found {
		s.point(bootLogsAmong(inFolder(dump.machines, cmp.Or(first(folders, 1)...))), "artifacts/<the machine's address>/kops-configuration.log",
			"nodeup's last error; if the machine does not exist, the cloud's own record of the launch")
	}
}

// kopsNode reads a node's conditions, its kubelet, and whatever gives it a network.
func (s *search) kopsNode(dump kopsDump, suspect cause.Suspect) {
	name := objectName(suspect.Subject)
	b := s.batch()
	nodes := b.dump(path.Join(clusterInfo, "nodes.yaml"))
	var boot []*sideLog
	for _, folder := range first(dump.own, 1) {
		boot = b.logs(bootLogsAmong(inFolder(dump.machines, folder)), logFilter{})
	}
	cloud := b.logs(slices.Concat(first(where(dump.cluster, func(file string) bool { return strings.Contains(path.Dir(file), "cloud-") }), 3),
		dump.onControlPlane("kube-controller-manager.log")), logFilter{})
	applier := b.logs(dump.onControlPlane(applierLogs...), logFilter{})
	pods := b.dumps(named(dump.cluster, "pods.yaml", "events.yaml"))
	b.wait()

	for i := range nodes.objects {
		if node := &nodes.objects[i]; node.Name == name {
			node.Kind = "Node"
			if clue, found := nodes.conditionClue(node); found {
				clue.Category = classify.Of(clue.Text.Text).Category
				s.add(clue)
			}
		}
	}
	if clue, found := bootReason(boot, suspect.Subject); found && clue.Class.Stated {
		s.add(clue)
	} else if clue, found := bestReason(slices.Concat(cloud, applier), about(suspect.Subject), isStated); found {
		s.add(clue)
	} else if clues := s.systemPod(pods, dump.cluster); len(clues) > 0 {
		s.add(clues...)
	} else if len(nodes.head) == 0 {
		s.point(nil, nodes.name, "the conditions and taints of Node "+name)
	} else {
		s.point(bootLogsAmong(inFolder(dump.machines, cmp.Or(first(dump.own, 1)...))), path.Join(artifacts, name, "kubelet.log"), "why the node is not ready")
	}
}

func isStated(c cause.Candidate) bool { return c.Clue.Class.Stated }

func (s *search) readKopsPod(b *batch, dump kopsDump, subject string) *workload {
	const mostLogs = 5
	w := newWorkload(subject)
	w.dumps = b.dumps(named(dump.cluster, "pods.yaml", "events.yaml", "pods.json", "events.json"))
	w.logs = b.logs(w.logsAmong(dump.cluster, mostLogs), logFilter{})
	return w
}

// staticLog is the file in /var/log that holds a static pod's output.
func staticLog(component string) string {
	if component == "controller-manager" || component == "scheduler" {
		component = "kube-" + component // as a ComponentStatus names them
	}
	return strings.TrimSuffix(strings.Replace(component, "etcd-manager", "etcd", 1), "-main") + ".log"
}

// kopsPod reads a pod's status, events and logs, and failing those what the kubelet and the scheduler say of it.
func (s *search) kopsPod(dump kopsDump, suspect cause.Suspect) {
	b := s.batch()
	w := s.readKopsPod(b, dump, suspect.Subject)
	folders := slices.Concat(dump.own, dump.controlPlane)
	var files []string
	for _, folder := range first(folders, 1) {
		files = inFolder(dump.machines, folder)
	}
	onDisk := named(files, staticLog(w.component))
	w.logs = append(w.logs, b.logs(onDisk, logFilter{})...)
	kubelet := first(named(files, "kubelet.log", "journal.log"), 1)
	others := b.logs(slices.Concat(kubelet, dump.onControlPlane("kube-scheduler.log")), logFilter{})
	applier := b.logs(dump.onControlPlane(applierLogs...), logFilter{})
	b.wait()

	if s.add(w.explain()...); s.explained() {
		return
	}
	// The scheduler reports a pod that it cannot place as mere information.
	for _, log := range others {
		for _, c := range slices.Backward(log.standing) {
			if c.Clue.Class.Stated && strings.Contains(c.Clue.Text.Text, w.component) {
				c.Clue.Subject = suspect.Subject
				s.add(onMachine(c.Clue, ""))
				return
			}
		}
	}
	if clue, found := bestReason(applier, about(suspect.Subject), isStated); found {
		s.add(clue)
		return
	}
	_, namespace, _ := classify.SplitSubject(suspect.Subject)
	folder := path.Join(clusterInfo, cmp.Or(namespace, "kube-system"))
	if suspect.Reason == "pending" {
		s.point(named(dump.cluster, "pods.yaml"), path.Join(folder, "pods.yaml"), "why "+w.name+" is pending")
		return
	}
	s.point(slices.Concat(w.logsAmong(dump.cluster, 1), onDisk), path.Join(folder, w.name)+"/", "the last lines of its containers")
}
