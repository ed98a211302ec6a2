package logline

import (
	"bytes"
	"unicode"
)

// Text copied from a web page has spaces where its newlines were. The lines are
// recovered by looking, at each word, for something that programs print only at
// the start or the end of a line. Each is written as a form.
var pasteForms = indexForms(map[formKind][]string{mayBeHeader: headerStarts(), isWholeLine: wholeLines, opensLine: lineStarts, closesLine: lineEnds})

var (
	lineStarts = []string{
		// Spyglass, the shell, make and Prow.
		"... skipping 0 line", "+ *", "++ *", "+++ *", "$ *", "make: ", "make[0]: ", "bash: ", "/bin/sh: ",
		"*: line 0: ", `{"component":`, `{"level":`, `{"ts":`, `time="0-`, "level=", "Traceback (most", "subprocess.",
		"Cleaning up after docker", "Stopping Docker", "Done cleaning up", "Done setting up", "================",
		"Error: ", "ERROR: ", "error: ", "error *ing ", "fatal: ", "WARNING: ", "Warning: ", "panic: ", "fatal error: ", "go: ", "curl: (",
		"E: ", "Err:0 ", "Error from server", "Unable to connect to the server", "The connection to the server",
		"Error response from daemon", "Cannot connect to the Docker", "exec /", "CONFLICT (", "Automatic merge", "# *",
		"Verifying *", "SUCCESS verify", "FAILED verify", "FAILED TESTS", "*.go:0:0: ", "*.go:0: ", "^C",
		// kops.
		"Validating cluster ", "INSTANCE GROUPS", "NODE STATUS", "VALIDATION ERRORS", "KIND NAME MESSAGE",
		`Machine * machine "`, `Node * node "`, `Node * master "`, `Node * control-plane node "`, `Pod * * pod "`,
		`InstanceGroup * InstanceGroup "`, `ComponentStatus * component "`, "dns apiserver Validation", "Validation Failed",
		"Validation failed: ", "Your cluster * is ready", "Cluster is starting.", "TYPE NAME ID", "Not all resources deleted",
		"*:* ok ", "*:* still has dependencies", "*:* error deleting resources", "Deleted cluster: ",
		"No cloud resources to delete", "not making progress deleting", "Not making progress deleting",
		"error running tasks: ", "master not healthy after", "control-plane node not healthy after",
		"error validating cluster ", "evicting pod ", "error when evicting ",
		// Ginkgo, Gomega and go test.
		"[0] ", "Running Suite: ", "Random Seed: ", "------------------------------ ", "STEP: ", "INFO: ", "FAIL: ", "• ", "•! ", "•... ",
		"Failure [0.", "↺ ", "[FAILED] ", "[PANICKED] ", "[TIMEDOUT] ", "[INTERRUPTED] ", "[ABORTED] ", "[FAIL] ", "[Fail] ",
		"[PANICKED!] ", "[Panic!] ", "[Timeout...] ", "[SynchronizedBeforeSuite] ", "[SynchronizedAfterSuite] ",
		"[ReportAfterSuite] ", "In [", "Timeline >>", "<< Timeline", "Captured StdOut/", "<< Captured ", "Begin Captured ",
		"<< End Captured ", "Attempt #0 ", "Full Stack Trace", "Summarizing 0 Failure", "Ran 0 of 0 Specs", "SUCCESS! -", "FAIL! -",
		"Ginkgo ran 0 ", "Failed to compile ", "0 issues: ", "stdout: ", "Test Suite ", "Automatically polling progress", "Progress Report for Ginkgo", "This is the Progress Report",
		"At [By Step] ", "Spec Goroutine", "There were additional failures", "Timed out after 0.", "Failed after 0.",
		"Unexpected error: ", "Expected success, but", "Expected error: ", "Expected <", `{ "metadata":`, `{ "kind":`,
		"Failed to get logs for ", "=== RUN ", "=== CONT ", "=== NAME ", "=== PAUSE ", "=== FAIL: ", "--- FAIL: ", "--- PASS: ",
		"--- SKIP: ", "FAIL ", "PASS ", "ok * 0.", "ok * (cached)", "goroutine 0 [", "[signal ", "exit status 0 FAIL",
		// kind, clusterctl and kubectl.
		`Creating cluster "`, `Deleting cluster "`, "✓ ", "✗ ", "Set kubectl context", "Command Output: ", "Fetching providers",
		"Installing cert-manager", "Installing provider=", "Installing Provider=", "Waiting for cert-manager", "Performing move",
		"Creating *=", "Patching *=", "Deleting *=", "Retrying with backoff", "Your management cluster has",
		"NAME READY ", "NAMESPACE NAME ", "NAME STATUS ", "* 1/0 * 0 ", "Name: ", "Namespace: ", "Reason: ", "Exit Code: ",
		"Events: ", "Warning * 0", "Normal * 0", "0* Warning ", "0* Normal ", "kubectl describe ", "kubectl get ", "kubectl logs ",
		"* status: *", `* "*" deleted `, "├─", "└─", "│ ",
		// Ansible.
		"TASK [", "PLAY RECAP ", "...ignoring ", "ok: [", "changed: [", "FAILED - RETRYING: ",
		// kubeadm, klog without its header, and an object's conditions.
		"[init] ", "[preflight] ", "[certs] ", "[kubeconfig] ", "[kubelet-*] ", "[control-plane*] ", "[wait-control-plane] ", "[etcd] ", "[check-etcd] ",
		"[api-check] ", "[apiclient] ", "[discovery] ", "[upgrade*] ", "[reset] ", "[ERROR ", "[WARNING ", "To see the stack trace", "*.go:0] ",
		"- lastTransitionTime: ", "reason: * severity: ", `reason: * status: "`, `status: "True" `, `status: "False" `, `status: "Unknown" `,
		OwnLine,
	}
	lineEnds = []string{
		"... skipping 0 lines ... ", "------------------------------ ", "[0.0 seconds] ", "(0.0s) ", "to be true ", "to be false ",
		"} occurred ", "] occurred ", "to have occurred ", "*.go:0 ", "@ 0/0/0 * ", "exit status 0 ", "Error 0 ", "Stop. ",
		"command not found ", "Timeline >> ", "<< Timeline ", "Output >> ", "StdErr Output ", "not yet healthy ", "during validation ",
		"reattempting deletion ", "dependencies, will retry ", "resources deletion ", "Validation Failed ", "can run ",
		"0 Skipped ", "Suite Passed ", "Suite Failed ", "(ignored) ", "+ true ", `* "*" deleted `,
		// A CRD's schema, in the diff of a generated file.
		"type: string ", "type: object ", "type: integer ", "type: boolean ", "type: array ",
		// Go's own errors, to which nothing is added on the right.
		"TLS handshake timeout ", "i/o timeout ", "connect: connection refused ", "no such host ",
	}
	// wholeLines are a line if they start one.
	wholeLines = []string{
		"- lastTransitionTime: * ", "observedGeneration: 0 ", "reason: * ", "severity: * ", `status: "*" `, "type: * ", "PASS ", "^C ",
	}
)

// headerStarts are the forms with which startsHeader and startsMessage can be true.
func headerStarts() []string {
	forms := []string{"1111-1", "1111/1", "[1", "D1", "E1", "F1", "I1", "P1", "W1", "DEBU[", "INFO[", "WARN[", "ERRO[", "FATA["}
	for _, month := range months {
		forms = append(forms, string(month[:])+" ")
	}
	for capital := 'A'; capital <= 'Z'; capital++ {
		forms = append(forms, `"`+string(capital))
	}
	return forms
}

// pastedLineEnd returns the length of the first original line in text.
func pastedLineEnd(text []byte) int {
	var header Record
	msg := header.takeHeaders(text)
	return len(text) - len(msg) + messageEnd(msg)
}

func messageEnd(text []byte) int {
	// A form that starts the line is not searched for further starts.
	protected := 0
	for f := range pasteForms.all(text) {
		switch ahead := text[f.start:]; {
		case f.kind == closesLine:
			if !HasPrefix(text[f.end:], "@ ") {
				return f.end
			}
		case f.start == 0:
			if f.kind == isWholeLine {
				return f.end
			}
			if f.kind == opensLine && protected == 0 {
				protected = f.end
			}
		case f.kind == opensLine:
			if word, _ := Field(ahead); f.start >= protected && !joins(wordBefore(text, f.start), word) {
				return f.start
			}
		case f.kind == mayBeHeader:
			if startsHeader(ahead) && !leadsToTime(wordBefore(text, f.start)) || ahead[0] == '"' && startsMessage(wordBefore(text, f.start), ahead) {
				return f.start
			}
		}
	}
	return len(text)
}

func wordBefore(text []byte, start int) []byte {
	text = trimRight(text[:start])
	return text[WordStart(text, len(text)):]
}

// startsMessage reports whether text starts with the quoted message of a structured line, after the last pair of the one before.
func startsMessage(previous, text []byte) bool {
	if len(text) < len(`"A"`) || text[0] != '"' || text[1] < 'A' || text[1] > 'Z' || !bytes.Contains(previous, []byte(`="`)) || previous[len(previous)-1] != '"' {
		return false
	}
	const longestMessage = 200
	_, rest, _ := bytes.Cut(text[1:min(len(text), longestMessage)], []byte(`" `))
	pair, _ := Field(rest)
	return bytes.Contains(pair, []byte("="))
}

// joins reports whether next goes on with the line of word, although it looks like the start of another.
func joins(word, next []byte) bool {
	switch string(word) {
	case ":", "•", "[FAILED]", "[FAIL]", "[Fail]", "+", "$", "<<", "---", "===", "|", "&&", "=", "[manager]", "Class", "range", "Original":
		return true
	}
	if string(next) == "error:" && isPlainWord(word) || string(word) == "in" && next[0] == '[' {
		return true
	}
	if string(next) == "error" && (word[0] >= 'a' && isPlainWord(word) || word[len(word)-1] == ',') {
		return true // as in "unexpected error listing nodes"
	}
	if HasPrefix(word, `time="`) && HasPrefix(next, "level=") || word[len(word)-1] == ':' && skipDigits(word, 0) == len(word)-1 {
		return true // logrus's second pair, or what follows an exit status
	}
	if string(next) == "-" || string(next) == "[ERROR" {
		return false // an item below the line that announces it
	}
	// An object's dump follows its kind, "Deployment:", where the dump's own objects follow a quoted key.
	if string(next) == "{" {
		return bytes.HasSuffix(word, []byte(`":`)) || string(word) == "[" || string(word) == "},"
	}
	// What kubectl printed nothing of, Cluster API's tests announce all the same.
	return word[len(word)-1] == ':' && string(word) != "stdout:" && string(word) != "with:" && !IsDigit(word[max(len(word)-2, 0)])
}

// isPlainWord reports whether word could qualify the "error:" after it, as in "runtime error:" and "(original error:".
func isPlainWord(word []byte) bool {
	return !bytes.ContainsFunc(bytes.TrimPrefix(word, []byte("(")), func(r rune) bool { return !unicode.IsLetter(r) })
}

// leadsToTime reports whether a time after word is part of a sentence.
func leadsToTime(word []byte) bool {
	switch string(word) {
	case "at", "since", "until", "after", "before", "from", "to", "-", "is":
		return true
	}
	return word[len(word)-1] == ':' && bytes.Contains(bytes.ToLower(word), []byte("time"))
}

// startsHeader reports whether text starts with a time stamp that only a header would have.
func startsHeader(text []byte) bool {
	if len(text) < len("I0202 04:52:50") {
		return false
	}
	switch first := text[0]; {
	case first == '2':
		_, n := stamp(text)
		return n > len("0000-00-00") && !IsDigit(text[4]) && n < len(text) && isSpace(text[n]) && !fits(text[n:], " +0000")
	case first == '[':
		_, n := stamp(text[1:])
		return n > 0
	case first >= 'A' && first <= 'W' && (IsDigit(text[1]) || text[3] == ' ' || text[4] == '['):
		var header Record
		return header.takeHeader(text) > 0
	}
	return false
}

// looksPasted reports whether a line is really many. A line that is the whole
// input is taken for a paste without this test.
func looksPasted(line []byte) bool { return len(line) >= shortestPaste && holdsLines(line) }

const shortestPaste = 400

// pasteSigns seldom stand within a line.
var pasteSigns = indexForms(map[formKind][]string{mayBeHeader: headerStarts(), opensLine: {"STEP: ", "... skipping ", "Validation Failed", "--- FAIL: "}})

func holdsLines(line []byte) bool {
	const sample, enough = 4 << 10, 3
	if len(line) >= MaxRecord || gomegaValue(line) {
		return true
	}
	if manyBareLines(line) {
		return true
	}
	line = line[:min(len(line), sample)]
	signs := 0
	text := trimLeft(line)
	for f := range pasteSigns.all(text) {
		if rest := text[f.start:]; len(rest) < len(line) && (f.kind == opensLine || startsHeader(rest)) {
			if signs++; signs == enough {
				return true
			}
		}
	}
	return false
}

// manyBareLines finds the paste of a program that prints no headers. Other signs
// than headers also occur inside real lines, so it takes a longer line and more of them.
func manyBareLines(line []byte) bool {
	const shortest, sample, enough = 2 << 10, 16 << 10, 8
	line = trimLeft(line)
	if len(line) < shortest || line[0] == '{' || line[0] == '+' || startsHeader(line) {
		return false
	}
	lines := 0
	for line = line[:min(len(line), sample)]; len(line) > 0 && lines <= enough; lines++ {
		line = trimLeft(line[pastedLineEnd(line):])
	}
	return lines > enough
}

// gomegaValue reports whether line has a value on the same line as the words that Gomega prints above it.
func gomegaValue(line []byte) bool {
	if !bytes.Contains(line, []byte(">:")) {
		return false
	}
	for _, above := range []string{"Expected ", "Unexpected error: ", "got an error: "} {
		if _, rest, found := bytes.Cut(line, []byte(above)); found && HasPrefix(trimLeft(rest), "<") {
			return true
		}
	}
	return false
}
