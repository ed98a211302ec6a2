package synthetic

import (
	"fmt"
	"slices"
	"time"

	"github.com/leadline-ci/leadline/analyzer/report"
)

const cluster = "e2e-bench.k8s.local"

// Kops is a job that changes and validates a cluster until its log has size bytes. In the last validation the pod network is stuck.
func Kops(size int) Run {
	return Run{Name: "kops", Want: report.Networking, files: map[string]func(*printer){BuildLog: func(p *printer) { p.kopsJob(size) }}}
}

// KopsPasted is Kops with a space in place of each newline.
func KopsPasted(size int) Run {
	return Run{Name: "kops, newlines lost", Want: report.Networking, files: map[string]func(*printer){BuildLog: func(p *printer) {
		p.newline = " "
		p.kopsJob(size)
	}}}
}

func (p *printer) kopsJob(size int) {
	for p.written < size {
		p.kopsUpdate()
		p.kopsValidate(false)
	}
	p.kopsUpdate()
	p.kopsValidate(true)
	p.klog('I', "local.go:42", "⚙️ /workspace/kops delete cluster --name %s --yes", cluster)
	p.line("Deleted cluster: %q", cluster)
	p.line("Error: exit status 1")
	p.line("+ EXIT_VALUE=1")
}

func (p *printer) kopsUpdate() {
	const tasks, atOnce = 120, 20
	p.klog('I', "local.go:42", "⚙️ /workspace/kops update cluster --name %s --yes", cluster)
	for done := 0; done < tasks; done += atOnce {
		p.klog('I', "executor.go:113", "Tasks: %d done / %d total; %d can run", done, tasks, atOnce)
		for range atOnce {
			task := p.pick("Subnet", "SecurityGroupRule", "LaunchTemplate", "IAMRole", "ManagedFile", "Keypair") + "/" + p.suffix(6) + "." + cluster
			p.klog('I', "executor.go:194", `Executing task %q: {"Name":%[1]q,"Lifecycle":"Sync","ID":null,"Tags":{"KubernetesCluster":%q}}`, task, cluster)
			p.klog('I', "request_logger.go:45", "AWS request: %s took %dms", p.pick("ec2/DescribeSubnets", "ec2/CreateTags", "iam/GetRole", "s3/PutObject"), p.random.IntN(900))
		}
		p.klog('W', "executor.go:141", `error running task "AutoscalingGroup/nodes.%s" (9m%ds remaining to succeed): api error ValidationError: Invalid IAM Instance Profile name`, cluster, p.random.IntN(60))
	}
	p.klog('I', "executor.go:113", "Tasks: %d done / %[1]d total; 0 can run", tasks)
	p.line("Cluster changes have been applied to the cloud.")
}

// kopsValidate prints rounds in which one node after another joins and gets its network. If it is stuck, the last never does.
func (p *printer) kopsValidate(stuck bool) {
	const nodes, blindRounds, stuckRounds = 24, 6, 60
	p.klog('I', "local.go:42", "⚙️ /workspace/kops validate cluster --name %s --wait 15m", cluster)
	p.line("Validating cluster %s", cluster)
	for range blindRounds {
		p.retry(fmt.Sprintf(`unexpected error during validation: error listing nodes: Get "https://api.%s/api/v1/nodes": dial tcp %s:443: %s`,
			cluster, p.address(), p.pick("connect: connection refused", "i/o timeout")))
	}
	var machines, agents []string
	for range nodes {
		machines, agents = append(machines, fmt.Sprintf("i-%017x", p.random.Uint64())), append(agents, "cilium-"+p.suffix(5))
	}
	slices.Sort(machines)
	slices.Sort(agents)
	for joined := 1; joined <= nodes; joined++ {
		p.failedRound(machines, joined, agents[joined-1:min(joined+2, nodes)])
	}
	if !stuck {
		p.nodeTables(machines)
		p.line("Your cluster %s is ready", cluster)
		return
	}
	for range stuckRounds {
		p.failedRound(machines, nodes, agents[nodes-1:])
	}
	p.line("Error: validation failed: wait time exceeded during validation")
}

func (p *printer) failedRound(machines []string, joined int, agents []string) {
	p.nodeTables(machines[:joined])
	p.line("VALIDATION ERRORS")
	p.line("KIND\tNAME\t\t\tMESSAGE")
	for _, machine := range machines[joined:] {
		p.line("Machine\t%s\tmachine %[1]q has not yet joined cluster", machine)
	}
	for _, agent := range agents {
		p.line("Pod\tkube-system/%s\tsystem-node-critical pod %[1]q is not ready (cilium-agent)", agent)
	}
	p.line("")
	p.line("Validation Failed")
	p.retry("cluster not yet healthy")
}

func (p *printer) nodeTables(nodes []string) {
	p.line("INSTANCE GROUPS")
	p.line("NAME\t\tROLE\tMACHINETYPE\tMIN\tMAX\tSUBNETS")
	p.line("control-plane-a\tControlPlane\tc6i.large\t1\t1\teu-west-1a")
	p.line("nodes-a\t\tNode\tt3.large\t23\t23\teu-west-1a")
	p.line("")
	p.line("NODE STATUS")
	p.line("NAME\t\t\tROLE\tREADY")
	p.line("%s\tcontrol-plane\tTrue", nodes[0])
	for _, node := range nodes[1:] {
		p.line("%s\tnode\tTrue", node)
	}
	p.line("")
}

func (p *printer) retry(why string) {
	p.now = p.now.Add(10 * time.Second)
	p.klog('W', "validate_cluster.go:238", "(will retry): %s", why)
}
