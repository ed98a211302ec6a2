// Package suite is a Ginkgo suite that fails in the way that $SCENARIO names.
package suite

import (
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var scenario = os.Getenv("SCENARIO")

func TestSuite(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "producer-e2e")
}

var _ = SynchronizedBeforeSuite(func() {
	By("Setting up the bootstrap cluster")
	if scenario == "before-suite" {
		err := errors.New("Cannot connect to the Docker daemon at unix:///var/run/docker.sock")
		Expect(err).NotTo(HaveOccurred(), `Failed to create kind cluster "bootstrap"`)
	}
}, func() {})

var _ = Describe("A workload cluster", func() {
	It("tolerates a slow start", func() {
		GinkgoWriter.Println("INFO: will retry: dial tcp 192.0.2.10:6443: connect: connection refused")
	})

	It("runs on Windows", func() {
		Skip("no Windows nodes")
	})

	if addSpecs, ok := scenarios[scenario]; ok {
		addSpecs()
	}
})

var scenarios = map[string]func(){
	"assertion": func() {
		It("propagates labels", func() {
			By("Reading the labels")
			Expect([]string{"tier=web"}).To(ContainElement("zone=west"), "the zone label was not copied")
		})
	},
	"eventually": func() {
		It("updates its revision", func() {
			By("Checking the revision annotation")
			revision := func() int { return 1 }
			Eventually(revision, 50*time.Millisecond).Should(Equal(2), "the revision annotation was not raised")
		})
	},
	"wrapped-error": func() {
		It("adds a machine", func() {
			By("Creating an instance")
			err := errors.New("api error VcpuLimitExceeded: You have requested more vCPU capacity than your current vCPU limit of 8 allows")
			err = fmt.Errorf("failed to scale up: %w", fmt.Errorf("failed to run instance: %w", err))
			Expect(err).NotTo(HaveOccurred())
		})
	},
	"panic": func() {
		It("records its owners", func() {
			var owners map[string]int
			owners["machine"]++
		})
	},
	"suite-timeout": func() {
		It("runs the long test", func(ctx SpecContext) {
			By("Running the long test")
			<-ctx.Done()
		})
	},
	"flake": func() {
		attempts := 0
		It("works the second time", FlakeAttempts(2), func() {
			attempts++
			Expect(attempts).To(Equal(2))
		})
	},
	"after-each": func() {
		Context("when it is done", func() {
			It("serves traffic", func() { By("PASSED!") })
			AfterEach(func() {
				By("Deleting the cluster")
				deleted := func() bool { return false }
				Eventually(deleted, 50*time.Millisecond).Should(BeTrue(), "waiting for cluster deletion timed out")
			})
		})
	},
}
