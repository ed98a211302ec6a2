package logline_test

import (
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

func TestTemplate(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"attempt 9 of 30", "attempt 10 of 30", true},
		{"waited 2.5s", "waited 1m4.003s", true},
		{"waited 95ms", "waited 412.5ms", true},
		{"next try at 10:00:59", "next try at 10:01:00", true},
		{"dial tcp 10.0.0.7:443", "dial tcp 172.16.31.200:443", true},
		{"request 3f2a9c1e-77aa-4b0c-9d11-0a1b2c3d4e5f", "request b07c55d2-1c0e-4f6a-8e2b-ffeeddccbbaa", true},
		{"object at 0xc000a41b30", "object at 0xc0012ff000", true},
		{"name\tready", "name      ready", true},
		{"node-1 is down", "node-2 is down", false},
		{"pod cilium-x7k2p restarted", "pod cilium-b9q4z restarted", false},
		{"got status 403", "got status 503", false},
		{"status is Pending", "status is Running", false},
		{"copy a to b", "copy b to a", false},
		{"calling ec2", "calling s3", false},
	} {
		if got := new(logline.Templater).Template([]byte(c.a)) == new(logline.Templater).Template([]byte(c.b)); got != c.same {
			t.Errorf("%q and %q share a template: %t", c.a, c.b, got)
		}
	}
}

func TestTemplateNeedsAWord(t *testing.T) {
	for _, msg := range []string{"", "-----", "12 34.5", "}"} {
		if new(logline.Templater).Template([]byte(msg)) != 0 {
			t.Errorf("%q has a template", msg)
		}
	}
}

func TestExitCodesAndDialledPortsTellMessagesApart(t *testing.T) {
	var templater logline.Templater
	same := func(a, b string) bool { return templater.Template([]byte(a)) == templater.Template([]byte(b)) }
	if same("step 1 exited with code 0", "step 2 exited with code 137") || same("dial tcp 10.0.0.1:443: refused", "dial tcp 10.0.0.1:2379: refused") {
		t.Error("different failures have one template")
	}
	if !same("step 1 exited with code 0", "step 2 exited with code 0") || !same("dial tcp 10.0.0.1:443: refused", "dial tcp 10.9.0.77:443: refused") {
		t.Error("repeats have different templates")
	}
}
