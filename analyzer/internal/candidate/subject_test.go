package candidate_test

import (
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
)

func TestWorkloadIsSharedByItsPods(t *testing.T) {
	for pod, want := range map[string]string{
		"coredns-5d4dd4b4db-mrggv":           "coredns",
		"coredns-autoscaler-7f8b9-x7k2p":     "coredns-autoscaler",
		"kube-apiserver-i-0123456789abcdef0": "kube-apiserver",
		"basket-api-6c9f7d8b5-zxcvb":         "basket-api",
		"basket-api":                         "basket-api",
	} {
		if got := candidate.Object("Pod", "", pod).Workload(); got != want {
			t.Errorf("the workload of %q is %q, want %q", pod, got, want)
		}
	}
}
