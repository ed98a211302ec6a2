package classify

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// How each cloud's SDK and command line frame an error.
var cloudShapes = []struct {
	provider string
	phrases  phrases
}{
	{"AWS", phrases{
		"api error ", "operation error …statuscode", "operation error …exceeded maximum", "status code: …request id",
		"an error occurred (…when calling", "requesterror: send request failed", "arn:aws:…not authorized",
		"launching ec2 instance failed", "aws::…create_failed",
	}},
	{"GCP", phrases{"googleapi: ", "error: (gcloud.", "accessdeniedexception: 403", "serviceexception: ", "compute.googleapis.com", "quota '…exceeded"}},
	{"Azure", phrases{"error code: …---", "response …error code: ", "management.azure.com", "code=\"…message=\"", "autorest/azure", "error: (…code: "}},
	{"OpenStack", phrases{
		"expected http response code", "bad request with: [", "request forbidden: [", "resource not found: [", "neutronerror",
		"no valid host was found", "computefault", "overlimit", "quota exceeded for",
	}},
	{"DigitalOcean", phrases{"api.digitalocean.com"}},
	{"Hetzner", phrases{"hcloud: ", "api.hetzner.cloud", "(resource_unavailable", "(resource_limit_exceeded", "(rate_limit_exceeded"}},
	{"vSphere", phrases{"serverfaultcode", "insufficient disk space on datastore", "govmomi", "vsphere ha", "vcenter"}},
}

// Where an error code stands, most explicit first. The last is a bare "Code: text", as AWS's first SDK prints.
var codeShapes = []struct {
	gate    string
	pattern *regexp.Regexp
}{
	{"api error ", regexp.MustCompile(`api error ([\w.]+):`)},
	{"ERROR CODE: ", regexp.MustCompile(`ERROR CODE: (\w+)`)},
	{`Code="`, regexp.MustCompile(`Code="(\w+)"`)},
	{"error occurred (", regexp.MustCompile(`error occurred \(([\w.]+)\)`)},
	{`"code"`, regexp.MustCompile(`"code": ?"([A-Za-z]\w+)"`)},
	{`"type"`, regexp.MustCompile(`NeutronError": ?\{.*?"type": ?"(\w+)"`)},
	{"googleapi: ", regexp.MustCompile(`googleapi: .*?(?:: ([A-Z]+(?:_[A-Z]+)+)\b|, ([a-z]+(?:[A-Z][a-z]+)+)(?:"|$| ))`)},
	{"_", regexp.MustCompile(`\b((?:[A-Z]+_)+(?:EXCEEDED|EXHAUSTED|DENIED)\w*)|\(([a-z]+(?:_[a-z]+)+)[,)]`)},
	{": ", regexp.MustCompile(`(?:^|[ "'(\[=])((?:[A-Z]+[a-z0-9]+){2,}[A-Z]*(?:\.[A-Z]\w+)?|[A-Z]\w+(?:\.[A-Z][a-z]\w+)+|Throttling|Unsupported|Blocked): [A-Za-z'"]`)},
}

// The words inside a code that give its mode. Go's DeadlineExceeded, among others, has none.
var codeWords = []struct {
	mode  Mode
	words []string
}{
	{Exhausted, []string{
		"quota", "limit", "insufficient", "capacity", "throttling", "throttled", "exhausted", "stockout", "too many",
		"allocation failed", "sku not available", "overconstrained", "max", "slow down", "resource unavailable", "is full",
		"address generation failure",
	}},
	{Denied, []string{
		"denied", "unauthorized", "forbidden", "auth", "authorization", "authentication", "token", "credentials", "signature",
		"permission", "permissions", "unrecognized client", "access key", "disallowed", "opt in required", "not permitted",
	}},
	{Conflict, []string{"dependency", "in use", "exists", "duplicate", "conflict", "in progress"}},
	{Missing, []string{"not found", "no such"}},
	{Faulty, []string{"internal", "unavailable"}},
	{Invalid, []string{"invalid", "unsupported", "validation", "malformed", "bad request"}},
}

// Kubernetes reasons and Python exceptions have the shape of a cloud's codes.
var notCloudCodes = []string{
	"CrashLoopBackOff", "ImagePullBackOff", "ErrImagePull", "ContainersNotReady", "NetworkPluginNotReady", "KubeletNotReady",
	"ModuleNotFoundError", "FileNotFoundError", "PermissionError", "InvalidImageName", "InvalidDiskCapacity", "ServerFaultCode",
	"TokenExpirationSeconds", "LimitRange", "ResourceQuota", "PodSecurity", "MaxRetryError", "InternalIP", "InternalDNS",
}

// cloudCode finds an error code. Among bare codes, one whose words give a mode is preferred to a kind's name.
func cloudCode(text string) (code string, at int) {
	for i, shape := range codeShapes {
		if !strings.Contains(text, shape.gate) {
			continue
		}
		bare := i >= len(codeShapes)-2
		for _, match := range shape.pattern.FindAllStringSubmatchIndex(text, 8) {
			from, to := match[2], match[3]
			if from < 0 {
				from, to = match[4], match[5]
			}
			if found := text[from:to]; !bare || !slices.Contains(notCloudCodes, found) && modeOfCode(found) != "" {
				return found, from
			}
		}
	}
	return "", -1
}

func modeOfCode(code string) Mode {
	words := " " + spaceWords(code) + " "
	for _, m := range codeWords {
		for _, word := range m.words {
			if strings.Contains(words, " "+word+" ") {
				// "InsufficientPermissions" is no shortage.
				if m.mode == Exhausted && strings.Contains(words, " permission") {
					break
				}
				return m.mode
			}
		}
	}
	return ""
}

// spaceWords turns VcpuLimitExceeded and QUOTA_EXCEEDED into lower-case words.
func spaceWords(code string) string {
	var words strings.Builder
	runes := []rune(code)
	for i, r := range runes {
		startsWord := i > 0 && unicode.IsUpper(r) &&
			(unicode.IsLower(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1]) && unicode.IsUpper(runes[i-1]))
		if startsWord || r == '_' || r == '.' {
			words.WriteByte(' ')
		}
		if r != '_' && r != '.' {
			words.WriteRune(unicode.ToLower(r))
		}
	}
	return words.String()
}

func cloudError(text, lower string) Class {
	class := Class{Counterpart: Cloud, Stated: true, At: -1}
	for _, shape := range cloudShapes {
		if term, at := shape.phrases.find(lower); at >= 0 {
			class.Provider, class.Term, class.At = shape.provider, term, at
			break
		}
	}
	code, codeAt := cloudCode(text)
	class.Mode = modeOfCode(code)
	if class.Provider == "" && !speaksForItself(code, class.Mode) {
		return Class{}
	}
	// A vague code such as OperationNotAllowed, or GCP's 403, leaves it to the text to say "quota".
	if mode, term, at := modeOf(lower); mode != "" && (class.Mode == "" || mode == Exhausted && class.Mode != Denied) {
		class.Mode, class.Term, class.At, class.ModeAt = mode, term, at, at
	}
	if code != "" {
		class.Term, class.At, class.ModeAt = code, codeAt, cmp.Or(class.ModeAt, codeAt)
	}
	class.Category = cloudCategory(class.Mode)
	return class
}

// speaksForItself reports whether a code is a cloud's even without a cloud's framing around it.
func speaksForItself(code string, mode Mode) bool {
	return mode == Exhausted || mode == Denied ||
		mode != "" && (strings.Contains(code, ".") || strings.HasSuffix(code, "Exception") || strings.HasSuffix(code, "Violation"))
}

func cloudStatus(lower string) Class {
	mode, term, at := modeOf(lower)
	if mode == "" || term == "context deadline exceeded" {
		return Class{}
	}
	return Class{Category: cloudCategory(mode), Counterpart: Cloud, Mode: mode, Stated: true, Term: term, At: at, ModeAt: at}
}

func cloudCategory(mode Mode) report.Category {
	switch mode {
	case Exhausted:
		return report.CloudCapacity
	case Denied:
		return report.Permissions
	default:
		return report.CloudAPI
	}
}
