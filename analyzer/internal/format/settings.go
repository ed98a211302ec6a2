package format

import (
	"bytes"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/cmdline"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
)

// Settings is told what a log says that the job ran, and with what. The texts have been through redact.
type Settings interface {
	Command(command cmdline.Command, line int)
	Version(name, value string, line int)
	Kernel(version string, line int)
}

// NewSettingsJob starts reading a job's log for its settings as well.
func NewSettingsJob(artifact string, to Settings) *Job {
	j := NewJob(artifact)
	// They may stand anywhere from the first record on.
	j.trimmers.add(&settings{job: j, to: to, seen: map[string]bool{}}, anything, new(0))
	return j
}

// maxCommandBytes bounds the different command lines that are parsed. A scenario job has a hundredth of it.
const maxCommandBytes = 4 << 20

// settings sees each record after the readers, and so knows the step that it is in.
type settings struct {
	job       *Job
	to        Settings
	seen      map[string]bool
	seenBytes int
	// recipe is a command that make is echoing over several lines, from recipeLine.
	recipe     []byte
	recipeLine int
}

func (s *settings) finish() { s.endRecipe() }

func (s *settings) read(rec *logline.Record) {
	if len(s.recipe) > 0 {
		s.addToRecipe(rec.Msg)
		return
	}
	if len(rec.Msg) == 0 || s.version(rec) {
		return
	}
	// What a job runs to clear up or to look round depends on how it fared.
	if kind := s.job.Step().Kind; kind == fold.PreClean || kind == fold.Dump || kind == fold.Aftermath {
		return
	}
	if line, quoted := commandLine(rec); len(line) > 0 {
		s.command(line, quoted, rec.Line)
	} else if startsRecipe(rec) {
		s.recipeLine = rec.Line
		s.addToRecipe(rec.Msg)
	}
}

// startsRecipe recognises a command as make echoes it, bare. Cluster API's suites are all started so:
//
//	/home/prow/go/src/sigs.k8s.io/cluster-api/hack/tools/bin/ginkgo -v --trace \
func startsRecipe(rec *logline.Record) bool {
	if rec.Level != logline.Plain || rec.Indent > 0 || !has(rec.Msg, " -") {
		return false
	}
	return starts(rec.Rest, "-") && (has(rec.Word, "bin/") || string(rec.Word) == "ginkgo") && !has(rec.Word, ":") || rec.Starts("go test ") ||
		has(rec.Word, "=") && has(rec.Rest, "/ginkgo")
}

// maxRecipe is many times the longest in a provider's Makefile.
const maxRecipe = 16 << 10

func (s *settings) addToRecipe(line []byte) {
	line, continued := bytes.CutSuffix(line, []byte(`\`))
	if s.recipe = append(append(s.recipe, line...), ' '); !continued || len(s.recipe) > maxRecipe {
		s.endRecipe()
	}
}

func (s *settings) endRecipe() {
	if len(s.recipe) > 0 {
		s.command(s.recipe, true, s.recipeLine)
		s.recipe = nil
	}
}

// commandLine returns the command that rec echoes, and whether its words are quoted as for a shell.
func commandLine(rec *logline.Record) (line []byte, quoted bool) {
	switch word := rec.Word; {
	case word[0] == '+':
		command, traced := tracedCommand(rec.Msg)
		if traced {
			return command, true
		}
	case starts(word, "⚙"):
		return rec.Rest, false
	case string(word) == "INFO:" && starts(rec.Rest, "clusterctl "):
		return rec.Rest, false
	case rec.Level != logline.Plain && (word[0] == '/' || starts(word, "kops") || string(word) == "clusterctl") && has(rec.Rest, " --"):
		return rec.Msg, false // kubetest2's deployers log each command bare
	case rec.Starts("Running ginkgo test as "):
		// Running ginkgo test as /path/ginkgo [--nodes=25 /path/e2e.test -- --provider=aws]
		_, arguments, _ := cut(rec.Msg, " [")
		return append([]byte("ginkgo "), bytes.TrimSuffix(arguments, []byte("]"))...), false
	case ends(word, ":") && starts(rec.Rest, "Running: "):
		return rec.Rest[len("Running: "):], false
	case string(word) == "Running:":
		return rec.Rest, false
	case starts(word, "wrapper.sh]"):
		return between(rec.Msg, "Running Test Command: `", "` ..."), true
	}
	return nil, false
}

// tools work on text and files. Their flags are a script's own business, and often its data.
var tools = []string{
	"awk", "basename", "cd", "chmod", "cp", "cut", "declare", "dirname", "find", "getopts", "grep", "head", "jq", "ln", "mktemp", "mv",
	"pushd", "seq", "shopt", "sort", "sed", "tar", "tee", "touch", "tr", "type", "uniq", "wc", "which", "xargs", "yq",
}

// A script's other variables are its counters and results.
var versionVariable = pattern.New(`^[A-Z0-9_]*(VERSION|IMAGE)[A-Z0-9_]*$`)

func (s *settings) command(echoed []byte, quoted bool, number int) {
	if s.seenBytes >= maxCommandBytes || s.seen[string(echoed)] {
		return
	}
	s.seen[string(echoed)], s.seenBytes = true, s.seenBytes+len(echoed)
	line := redact.Text(string(echoed))
	commands := [][]string{strings.Fields(line)}
	if quoted {
		commands = cmdline.Script(line)
	}
	for _, words := range commands {
		switch command := cmdline.Parse(words); {
		case command.Program() == "":
			for _, variable := range command.Flags {
				if versionVariable.MatchString(variable.Name) && variable.Value != `""` {
					s.to.Version(variable.Name, variable.Value, number)
				}
			}
		case !slices.Contains(chores, command.Program()) && !slices.Contains(tools, command.Program()):
			s.to.Command(command, number)
		}
	}
}

// A versionLine starts with its clue, and its pattern has the version and perhaps what it is of.
type versionLine struct {
	clue, name string
	pattern    *pattern.Pattern
}

var versionLines = []versionLine{
	// kubetest2-kops: curl https://storage.googleapis.com/k8s-staging-kops/kops/releases/1.35.0-alpha.2+a1b2c3d/linux/amd64/kops
	{"curl ", "kops", pattern.New(`^curl \S+/(?P<version>[^/\s]+)/[a-z]+/\w+/kops$`)},
	// kubetest2's tester: Test package version was not specified. Defaulting to version from stable-1.34.txt: v1.34.3
	{"Test package version ", "e2e tests", pattern.New(`Defaulting to version from \S+: (?P<version>\S+)`)},
	// Kubernetes' e2e suite: e2e test version: v1.34.3
	{"e2e test version: ", "e2e tests", pattern.New(`^e2e test version: (?P<version>\S+)`)},
	{"kube-apiserver version: ", "Kubernetes", pattern.New(`^kube-apiserver version: (?P<version>\S+)`)},
	// Cluster API's ci-e2e-lib.sh: + KUBERNETES_VERSION="stable-1.34" resolved to "v1.34.3"
	{"+ KUBERNETES", "", pattern.New(`^\+ (?P<of>\w+)="[^"]*" resolved to "(?P<version>[^"]+)"`)},
	// Its framework: Creating the workload cluster with name "a" using the "b" template (Kubernetes v1.34.3, 1 control-plane machines, …
	{"Creating the workload cluster ", "Kubernetes", pattern.New(`\(Kubernetes (?P<version>[^\s,]+),`)},
	// clusterctl: Installing provider="infrastructure-aws" version="v2.9.1" targetNamespace="capa-system"
	{"Installing ", "provider", pattern.New(`^Installing [Pp]rovider="(?P<of>[^"]+)" [Vv]ersion="(?P<version>[^"]+)"`)},
	{"Installing cert-manager ", "cert-manager", pattern.New(`[Vv]ersion="(?P<version>[^"]+)"`)},
	// kind: • Ensuring node image (kindest/node:v1.34.0) 🖼
	{"Ensuring node image ", "kind's node image", pattern.New(`\((?P<version>\S+)\)`)},
}

var kernelBanner = pattern.New(`^(?:kernel: )?(?:\[[ \d.]+\] )?Linux version (\d\S+)`)

func (s *settings) version(rec *logline.Record) bool {
	said := rec.Msg
	if word := string(rec.Word); word == "INFO:" || word == "•" || word == "✓" {
		said = rec.Rest
	}
	for _, a := range versionLines {
		if !starts(said, a.clue) {
			continue
		}
		if found := a.pattern.FindStringSubmatch(redact.Text(string(said))); found != nil {
			name := a.name
			if of := a.pattern.SubexpIndex("of"); of > 0 {
				name = strings.TrimSpace(found[of] + " " + name)
			}
			s.to.Version(name, found[a.pattern.SubexpIndex("version")], rec.Line)
			return true
		}
	}
	if rec.Seq < logline.ShortText {
		if banner := kernelBanner.FindSubmatch(said); banner != nil {
			s.to.Kernel(redact.Text(string(banner[1])), rec.Line)
		}
	}
	return false
}
