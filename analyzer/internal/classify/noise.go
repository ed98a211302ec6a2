package classify

import (
	"regexp"
	"strings"
)

// LogCollection is the noise of gathering logs, which a job starts only once its work is over.
const LogCollection = "log collection"

// Error-looking lines that healthy runs print too, and that never are a cause.
var noises = []struct {
	name    string
	phrases phrases
}{
	{LogCollection, phrases{
		"failed to get logs for", "failed to get infrastructure logs", "error starting logs stream", "error while streaming logs",
		"stopped streaming logs", "periodic dumpspecresources", "error dumping ", "could not dump node",
		"dumping cluster logs at the start", "error listing nodes in cluster", "scp: ", "gcloud.compute.scp", "error getting pod logs",
		"failed to collect", "failed to dump", "error collecting", "cat: /proc/", "error fetching activity logs",
		"error describing pod", "unable to collect", "failed to get…: exit status", "dumping node not registered",
	}},
	{"metadata look-up", phrases{"failed to get external ip from"}},
	{"no earlier cluster", phrases{"cluster.kops.k8s.io…not found", "cluster not found \""}},
	{"kubectl without a cluster", phrases{"localhost:8080 was refused", "http://localhost:8080/api"}},
	{"notices", phrases{
		"ca private key was not found", "no host aliases were added", "error checking control plane running version",
		"log.setlogger(...) was never called", "[warning] unable to load image", "but this clusterclass does not exist",
		"not found, installing", "warning: …is deprecated", "gossip is deprecated", "has been deprecated, ",
		"ignoring daemonset-managed", "unable to find image…locally", "unable to get…ssh key",
	}},
	{"Docker shutting down", phrases{"refused to die"}},
	{"connection probes", phrases{"http: tls handshake error"}},
}

// Noise names the kind of harmless line that text is, or returns nothing.
// It goes by the line's start, since a real error may quote a harmless one, or run into one in a paste.
func Noise(text string) string {
	const start = 400
	lower := lowerASCII(text[:min(len(text), start)])
	for _, noise := range noises {
		if noise.phrases.in(lower) {
			return noise.name
		}
	}
	return ""
}

var messengerWords = phrases{
	"traceback (most recent call last)", "calledprocesserror", "returned non-zero exit status", "raise calledprocess",
	"wrapped process failed", "error executing test process", "failed to execute wrapped command", "test suite failed",
	"failed tests", "+++ error: ", "!!! error in", "!!! […call tree", "main process exited", "failed with result '",
	"one or more containers exited", "container test exited with code", "could not watch pod", "some steps failed",
	"step…failed after", "to see the stack trace of this error", "recipe for target", "command failed: exit",
	"error: command failed", "ginkgo ran", "there were failures detected", "exited with status", "exited with code",
	"exited with return code", "unable to run conformance tests", "encountered…errors: [error during",
	"process did not exit before", "process gracefully exited", "reporting job state", "fail: ci-", "fail: pull-",
	"cluster not yet healthy", "wait time exceeded during validation", "did not validate within", "no progress made",
	"step exited with non-zero status",
}

var exitStatus = regexp.MustCompile(`(?i)(?:exit (?:status|code):? \d+|\] Error \d+|^FAIL(?:ED)?)[\s."\]]*(?:\(ignored\)|: stderr:)?$`)

// Messenger reports whether text only passes on that something else failed.
func Messenger(text string) bool {
	const longestEnding = 48
	lower := lowerASCII(text)
	ending := text[max(len(text)-longestEnding, 0):]
	return exitStatus.MatchString(ending) || messengerWords.in(lower) || strings.HasPrefix(lower, "make") && strings.Contains(lower, "*** [")
}

var bareWaits = phrases{"timed out waiting for the condition", "context deadline exceeded", "timed out after", "timeout waiting", "timed out"}

// TimedOut reports whether text says that a wait ran out.
func TimedOut(text string) bool { return bareWaits.in(lowerASCII(text)) }

var (
	personalWords = phrases{" i ", " i'm ", " i've ", " my ", " probably ", " not sure ", " thanks", " anyone ", " lgtm "}
	// Now and then a program asks a question, and a cloud says "we".
	casualWords = phrases{
		" we ", " we're ", " we've ", " our ", "? ", " seems ", " looks like it", " maybe ", " think ", " guess ", " it's ", " that's ",
		" with `", " says `", " but it is ", " but this ",
	}
)

// Prose reports whether text reads like a person talking about an error, rather than a program reporting one.
func Prose(text string) bool { return Chatty(text) || !strings.Contains(text, ": ") }

// Chatty reports whether text has words that programs seldom use.
func Chatty(text string) bool { return Personal(text) || casualWords.in(" "+lowerASCII(text)+" ") }

// Personal reports whether text has words that only people use.
func Personal(text string) bool { return personalWords.in(" " + lowerASCII(text) + " ") }
