package classify_test

import (
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// The codes are made up, so only their shape and words can place them.
var cloudErrors = []struct {
	text, provider, code string
	want                 report.Category
}{
	{"operation error EC2: CreateWidget, https response error StatusCode: 400, RequestID: 1a2b, api error WidgetLimitExceeded: No more.", "AWS", "WidgetLimitExceeded", report.CloudCapacity},
	{"api error InsufficientWidgetCapacity: Try another zone.", "AWS", "InsufficientWidgetCapacity", report.CloudCapacity},
	{"api error WidgetAccessDenied: No.", "AWS", "WidgetAccessDenied", report.Permissions},
	{"api error InsufficientWidgetPermissions: No.", "AWS", "InsufficientWidgetPermissions", report.Permissions},
	{"api error WidgetIsSulking: Later.", "AWS", "WidgetIsSulking", report.CloudAPI},
	{"creating widget: InvalidWidgetID.NotFound: The widget is gone status code: 400, request id: 1a2b", "AWS", "InvalidWidgetID.NotFound", report.CloudAPI},
	{"An error occurred (TooManyWidgets) when calling the CreateWidget operation: No.", "AWS", "TooManyWidgets", report.CloudCapacity},
	{"googleapi: Error 403: Quota 'WIDGETS' exceeded. Limit: 8.0 in region us-east1., widgetQuotaExceeded", "GCP", "widgetQuotaExceeded", report.CloudCapacity},
	{"googleapi: Error 503: WIDGET_POOL_EXHAUSTED - none in this zone", "GCP", "WIDGET_POOL_EXHAUSTED", report.CloudCapacity},
	{"googleapi: Error 403: Required 'compute.widgets.create' permission for 'projects/p'", "GCP", "", report.Permissions},
	{"googleapi: Error 400: The widget is busy, widgetNotReady", "GCP", "widgetNotReady", report.CloudAPI},
	{`PUT https://management.azure.com/w -------- RESPONSE 409: 409 Conflict ERROR CODE: WidgetQuotaReached -------- { "message": "None left." }`, "Azure", "WidgetQuotaReached", report.CloudCapacity},
	{`Code="WidgetAuthorizationFailed" Message="Not for this client."`, "Azure", "WidgetAuthorizationFailed", report.Permissions},
	{`Code="WidgetNotAllowed" Message="It would exceed the approved widget quota."`, "Azure", "WidgetNotAllowed", report.CloudCapacity},
	{`Code="WidgetInternalError" Message="Something broke."`, "Azure", "WidgetInternalError", report.CloudAPI},
	{`Expected HTTP response code [201] when accessing [POST https://net.example/v2.0/widgets], but got 409 instead: {"NeutronError": {"type": "WidgetOverQuota", "message": "No."}}`, "OpenStack", "WidgetOverQuota", report.CloudCapacity},
	{`Request forbidden: [POST https://compute.example/widgets], error message: Policy doesn't allow widgets:create`, "OpenStack", "", report.Permissions},
	{`Expected HTTP response code [200] when accessing [GET https://lb.example/v2/widgets], but got 502 instead`, "OpenStack", "", report.CloudAPI},
	{`POST https://api.digitalocean.com/v2/widgets: 422 (request "1a2b") creating this widget will exceed your widget limit`, "DigitalOcean", "", report.CloudCapacity},
	{`GET https://api.digitalocean.com/v2/widgets: 401 (request "1a2b") Unable to authenticate you`, "DigitalOcean", "", report.Permissions},
	{"hcloud: no more widgets (widget_limit_exceeded)", "Hetzner", "widget_limit_exceeded", report.CloudCapacity},
	{"ServerFaultCode: Insufficient resources to satisfy the widget level", "vSphere", "", report.CloudCapacity},
	{"ServerFaultCode: The widget is in the wrong state", "vSphere", "", report.CloudAPI},
}

func TestUnseenCloudErrors(t *testing.T) {
	for _, c := range cloudErrors {
		// Callers wrap an error in their own words.
		for _, text := range []string{c.text, "failed to reconcile the cluster: step 3: " + c.text} {
			got := classify.Of(text)
			if got.Category != c.want || got.Provider != c.provider || !got.Stated {
				t.Errorf("Of(%q) = %+v, want a stated %s from %s", text, got, c.want, c.provider)
			}
			if c.code != "" && (got.Term != c.code || !strings.HasPrefix(text[got.At:], c.code)) {
				t.Errorf("Of(%q) points to %q at %d, want %s", text, got.Term, got.At, c.code)
			}
		}
	}
}

func TestInnermostCounterpartDecides(t *testing.T) {
	for _, c := range []struct {
		text    string
		want    report.Category
		subject string
	}{
		{`Post "https://10.0.0.1:6443/apis/apps/v1": dial tcp 10.0.0.1:6443: connect: connection refused`, report.APIServer, ""},
		{`Error from server: failed calling webhook "w.example.io": Post "https://gate.shop.svc:443/v": connect: connection refused`, report.Webhook, "Webhook/gate"},
		{`admission webhook "w.example.io" denied the request: size must be odd`, report.Configuration, ""},
		{`Code="VMExtensionError" Message="failed to pull image "reg.example/pause:9": not found"`, report.ImagePull, "Image/reg.example/pause:9"},
		{`failed to pull image "reg.example/a:1": write /var/lib/containerd/x: no space left on device`, report.CIInfrastructure, ""},
		{`go: example.org/m@v1.2.3: reading https://proxy.example/example.org/m/@v/v1.2.3.zip: 403 Forbidden`, report.Download, "Module/example.org/m@v1.2.3"},
		{`pods is forbidden: User "ci" cannot list resource "pods" in API group ""`, report.Permissions, "User/ci"},
		{`0/4 nodes are available: 4 Insufficient memory.`, report.Scheduling, ""},
		{`pkg/a/b.go:12:3: undefined: widget`, report.Build, "File/pkg/a/b.go"},
		{`Error: unknown flag: --widgets`, report.Configuration, "Flag/--widgets"},
		{`exit status 1`, "", ""},
		{`context deadline exceeded`, "", ""},
		{`ModuleNotFoundError: No module named 'yaml'`, "", ""},
	} {
		if got := classify.Of(c.text); got.Category != c.want || c.subject != "" && got.Subject != c.subject {
			t.Errorf("Of(%q) = %+v, want %q about %q", c.text, got, c.want, c.subject)
		}
	}
}

func TestAStateIsNoCause(t *testing.T) {
	for _, text := range []string{"ImagePullBackOff", "back-off restarting failed container", "cni plugin not initialized", "Unable to connect to the server: EOF"} {
		if got := classify.Of(text); !got.Known() || got.Stated {
			t.Errorf("Of(%q) = %+v, want a known state", text, got)
		}
	}
}

func TestBareStatusIsTheCloudsOnlyInACloudCall(t *testing.T) {
	const text = "creating the router: Internal Server Error"
	if plain, call := classify.Of(text), classify.OfCloudCall(text); plain.Known() || call.Category != report.CloudAPI {
		t.Errorf("Of = %+v, OfCloudCall = %+v", plain, call)
	}
}

func TestGistKeepsTheCause(t *testing.T) {
	wrappers := strings.Repeat("failed to reconcile another layer: ", 12)
	for _, c := range []struct{ text, keeps, drops string }{
		{wrappers + "api error WidgetLimitExceeded: No more.", "WidgetLimitExceeded: No more", wrappers},
		{`"Reconciler error" err="WidgetLimitExceeded: No more" controller="widget"`, "WidgetLimitExceeded: No more", "controller="},
		{"WidgetLimitExceeded: No more status code: 400, request id: 1a2b", "No more", "1a2b"},
		{cloudErrors[11].text, "None left", "--------"},
	} {
		if got := classify.Gist(c.text, classify.Of(c.text).At); !strings.Contains(got, c.keeps) || strings.Contains(got, c.drops) {
			t.Errorf("Gist(%q) = %q, want %q without %q", c.text, got, c.keeps, c.drops)
		}
	}
}

func TestTroubledNeedsAWord(t *testing.T) {
	var spotter classify.Spotter
	for line, want := range map[string]bool{
		"the upload failed":                true,
		"WidgetLimitExceeded: No more":     true,
		`level=info error="no route"`:      true,
		"go: added github.com/pkg/errors":  false,
		"ginkgo --fail-fast --timeout=10m": false,
		"12 passed, 0 failed":              false,
		"failureThreshold: 3":              false,
	} {
		if got := spotter.Troubled([]byte(line)); got != want {
			t.Errorf("Troubled(%q) = %t", line, got)
		}
	}
}

func TestMessenger(t *testing.T) {
	for text, want := range map[string]bool{
		"Error: exit status 1":                    true,
		"make[1]: *** [Makefile:3: test] Error 2": true,
		"Test Suite Failed":                       true,
		"exit status 1: no space left on device":  false,
		"Error: unknown flag: --widgets":          false,
	} {
		if got := classify.Messenger(text); got != want {
			t.Errorf("Messenger(%q) = %t", text, got)
		}
	}
}

func TestComponentIsSharedByAWorkloadsPods(t *testing.T) {
	for pod, want := range map[string]string{
		"coredns-5d4dd4b4db-mrggv":           "coredns",
		"coredns-autoscaler-7f8b9-x7k2p":     "coredns-autoscaler",
		"kube-apiserver-i-0123456789abcdef0": "kube-apiserver",
		"basket-api-6c9f7d8b5-zxcvb":         "basket-api",
		"basket-api":                         "basket-api",
	} {
		if got, _ := classify.Component(pod); got != want {
			t.Errorf("Component(%q) = %q, want %q", pod, got, want)
		}
	}
}
