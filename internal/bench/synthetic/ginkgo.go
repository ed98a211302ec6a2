package synthetic

import (
	"fmt"

	"github.com/leadline-ci/leadline/analyzer/report"
)

const ginkgoRule = "------------------------------"

// Ginkgo is a verbose e2e suite whose specs pass until its log has size bytes. The last cannot reach a webhook.
func Ginkgo(size int) Run {
	return Run{Name: "Ginkgo e2e", Want: report.Webhook, files: map[string]func(*printer){BuildLog: func(p *printer) { p.suite(size) }}}
}

func (p *printer) suite(size int) {
	p.line("Running Suite: Kubernetes e2e suite - /workspace/test/e2e")
	passed := 0
	for ; p.written < size; passed++ {
		p.timeline()
		p.line("• [%d.%03d seconds]", p.random.IntN(90), p.random.IntN(1000))
	}
	p.timeline()
	p.line("• [FAILED] [31.250 seconds]")
	p.line("[sig-apps] Deployment [It] should roll over")
	p.line("test/e2e/apps/deployment.go:132")
	p.line("")
	p.line(`  [FAILED] Internal error occurred: failed calling webhook "policy.example.io": Post "https://policy.guard.svc:443/check": no endpoints available for service "policy"`)
	p.line("  In [It] at: test/e2e/apps/deployment.go:140 @ %s", p.tick("01/02/06 15:04:05.000"))
	p.line(ginkgoRule)
	p.line("Ran %d of %[1]d Specs in 7200.000 seconds", passed+1)
	p.line("FAIL! -- %d Passed | 1 Failed | 0 Pending | 0 Skipped", passed)
	p.line("+ EXIT_VALUE=1")
}

// timeline has new names in every spec, a poll, and now and then an error that does no harm.
func (p *printer) timeline() {
	area := p.pick("pods", "configmap", "services", "deployment", "volumes", "dns", "statefulset", "job")
	namespace, pod := fmt.Sprintf("%s-%d", area, p.random.IntN(10_000)), "client-"+p.suffix(9)+"-"+p.suffix(5)
	p.line(ginkgoRule)
	p.line("[sig-%s] %s should %s [Conformance]", p.pick("node", "network", "storage", "apps"), area, p.pick("be updated", "survive a restart", "be deleted", "serve traffic"))
	p.line("test/e2e/%s/%[1]s.go:%d", area, p.random.IntN(900))
	p.step("Creating a kubernetes client")
	p.klog('I', "util.go:454", ">>> kubeConfig: /workspace/.kube/config")
	p.step("Waiting for a default service account to be provisioned in namespace")
	p.step("Creating pod " + pod)
	for poll := range p.random.IntN(12) {
		p.klog('I', "wait.go:211", `Pod %q: Phase="Pending", Reason="", readiness=false. Elapsed: %d.%06ds`, pod, 2*poll, p.random.IntN(1e6))
	}
	for range p.random.IntN(4) {
		target := p.address()
		p.klog('I', "builder.go:121", "Running '/workspace/kubectl --namespace=%s exec %s -- /bin/sh -x -c nc -v -t -w 2 %s 80'", namespace, pod, target)
		p.klog('I', "builder.go:146", `stderr: "+ nc -v -t -w 2 %s 80\n%s\n"`, target, p.pick("Connection succeeded!", "Connection succeeded!", "nc: connect failed: Connection refused"))
	}
	p.klog('I', "output.go:196", `Pod is &Pod{ObjectMeta:{%s  %s  %016x %d 0 map[app:%s] map[] [] []},Spec:PodSpec{RestartPolicy:Never,NodeName:i-%017x,},Status:PodStatus{Phase:Running,PodIP:%s,},}`,
		pod, namespace, p.random.Uint64(), p.random.IntN(1e6), area, p.random.Uint64(), p.address())
	p.step(fmt.Sprintf("Destroying namespace %q for this suite.", namespace))
}

func (p *printer) step(text string) { p.line("  STEP: %s @ %s", text, p.tick("01/02/06 15:04:05.000")) }
