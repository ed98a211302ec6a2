package main

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/leadline-ci/leadline/internal/testenv/gcstest"
)

// Against storage, latency outweighs CPU, so a large run must cost few requests and fewer rounds of them.
func TestLargeRunCostsFewRequests(t *testing.T) {
	const (
		artifacts, maxRequests, maxRounds = 5000, 60, 12

		bucket, dir = "ci-logs", "logs/capa-e2e/1"
	)
	storage := gcstest.Start(t)
	names := storage.PutFolder(t, bucket, dir, "../../testdata/runs/capi-instance-quota")
	for n := range artifacts {
		name := []string{
			"clusters/bootstrap/resources/spec-%[1]d/Machine/machine-%[2]d.yaml",
			"clusters/bootstrap/resources/spec-%[1]d/AWSMachine/machine-%[2]d.yaml",
			"clusters/bootstrap/resources/quick-start-mglflv/ConfigMap/settings-%[1]d-%[2]d.yaml",
			"clusters/workload-%[1]d/machines/machine-%[2]d/kubelet.log",
			"clusters/workload-%[1]d/logs/kube-system/pod-%[2]d/container.log",
		}[n%5]
		names = append(names, dir+"/artifacts/"+fmt.Sprintf(name, n/100, n))
	}
	listing := gcstest.Listing(names)
	storage.Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		// Requests that are sent together must all arrive before the first is answered.
		time.Sleep(100 * time.Millisecond)
		listing(w, r, next)
	})

	var output strings.Builder
	root := newRootCommand()
	root.SetArgs([]string{"analyze", "--bucket", bucket, "capa-e2e/1"})
	root.SetOut(&output)
	root.SetErr(t.Output())
	if err := root.ExecuteContext(t.Context()); err != nil || !strings.Contains(output.String(), "VcpuLimitExceeded") {
		t.Fatalf("the cause in the artifacts was not found: %v\n%s", err, &output)
	}
	requests := storage.TakeRequests()
	rounds := slices.MaxFunc(requests, func(a, b gcstest.Request) int { return cmp.Compare(a.Depth, b.Depth) }).Depth
	t.Logf("%d requests in %d rounds", len(requests), rounds)
	if len(requests) > maxRequests || rounds > maxRounds {
		t.Errorf("want at most %d in %d: %v", maxRequests, maxRounds, requests)
	}
}
