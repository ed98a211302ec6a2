package format

import (
	"bytes"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// shell reads what the scripts round a job print: bash's trace, make, the Go
// toolchain, and the runners of the kubekins and krte images.
type shell struct {
	job *Job
	// trap is the function that the script has asked to be run when it exits.
	trap string
}

func (s *shell) read(rec *logline.Record) fold.Use {
	switch rec.Msg[0] {
	case '+':
		if command, traced := tracedCommand(rec.Msg); traced {
			return s.trace(rec, command)
		}
	case 'm', 'g':
		if rec.Starts("go: downloading ") {
			return echoed(rec)
		}
		if starts(rec.Rest, "*** ") && has(rec.Word, "make") {
			return s.makeError(rec)
		}
	case 'C':
		if rec.Starts("Cleaning up after docker") {
			s.job.begin("aftermath", fold.Aftermath)
			return fold.Spent
		}
	case 'w':
		if _, code, found := cut(rec.Msg, "wrapper.sh] [TEST] Test Command exit code: "); found {
			return s.exit(rec, code)
		}
	}
	if rec.Level == logline.Plain && len(rec.Word) > len("a.go:1:1") && ends(rec.Word, ":") && sourcePosition(rec.Word) == 2 {
		return fold.Erred // a compiler's or a linter's
	}
	return fold.Foreign
}

// tracedCommand reads "+ make test" and "++ jobs -p", and traces whose PS4 adds a place: "+(lib.sh:12): main(): make".
func tracedCommand(msg []byte) (command []byte, traced bool) {
	rest := bytes.TrimLeft(msg, "+")
	if starts(rest, "(") {
		if _, command, traced = cut(rest, "(): "); !traced {
			_, command, traced = cut(rest, "): ")
		}
		return command, traced
	}
	// Kubernetes' scripts start their own messages with three.
	return bytes.TrimLeft(rest, " "), starts(rest, " ") && len(msg)-len(rest) != len("+++")
}

func (s *shell) trace(rec *logline.Record, command []byte) fold.Use {
	word := firstField(command)
	if _, code, found := cut(word, "EXIT_VALUE="); found {
		return s.exit(rec, code)
	}
	switch name := string(baseName(word)); {
	case name == "true", name == ":":
		s.job.Ignore()
	case name == "trap" && has(command, " EXIT"):
		s.trap = string(bytes.Trim(firstField(command[len("trap "):]), `'";`))
	case name == "exit" && s.job.Step().Kind == fold.Teardown && s.job.Verdict.Outcome == report.Passed && !ends(command, " 0"):
		s.job.fail()
	case has(word, "="), slices.Contains(chores, name):
	case name == s.trap:
		s.job.begin("clean-up", fold.Teardown)
		s.job.exiting = true
	case s.job.Step().Kind <= fold.Suite && isExitHandler(word):
		s.job.begin("clean-up", fold.Teardown)
	default:
		s.job.Command(rec)
		s.job.Hear(speakerOf(command))
		if s.job.Step().Kind == fold.Script && s.job.Verdict.Outcome == report.Passed && startsWork(word) {
			s.job.Verdict = fold.Verdict{} // what passed was not the whole job
		}
	}
	return echoed(rec)
}

// chores are commands that a script runs after a failure as well, so they do not show that it got past one.
var chores = []string{
	"echo", "printf", "exit", "return", "set", "local", "export", "trap", "[", "[[", "'['", "wait", "sleep", "date",
	"rm", "kill", "jobs", "popd", "cat", "ls", "tail", "mkdir", "read", "unset", "test",
}

// echoed is the use of a command's echo, which in a paste runs on into what the command printed.
func echoed(rec *logline.Record) fold.Use {
	if rec.Pasted {
		return fold.Checked
	}
	return fold.Spent
}

func startsWork(word []byte) bool {
	return ends(word, ".sh") || string(word) == "make" || string(word) == "go" || ends(word, "ginkgo")
}

// isExitHandler knows the names that scripts give the function which their EXIT trap calls.
func isExitHandler(word []byte) bool {
	word = bytes.ToLower(baseName(word))
	for _, name := range []string{"cleanup", "clean_up", "clean-up", "teardown", "tear_down", "exit-handler", "exit_handler", "on_exit", "log-dump", "dump_", "dump-"} {
		if has(word, name) {
			return true
		}
	}
	return string(word) == "finish"
}

func (s *shell) exit(rec *logline.Record, code []byte) fold.Use {
	outcome := report.Failed
	if string(firstField(code)) == "0" {
		outcome = report.Passed
	}
	s.job.Exit = fold.Verdict{Outcome: outcome, Line: rec.Keep(s.job.Artifact), Seq: rec.Seq}
	s.job.begin("aftermath", fold.Aftermath)
	return fold.Spent
}

var makeTarget = pattern.New(`\*\*\* \[(?:\S+:\d+: )?([\w./-]+)\]`)

// makeError reads "make: *** [Makefile:12: test] Error 1" and "make: *** No rule to make target 'x'.  Stop.".
func (s *shell) makeError(rec *logline.Record) fold.Use {
	if ends(rec.Msg, "(ignored)") || has(rec.Msg, "Waiting for unfinished jobs") {
		return fold.Spent
	}
	// A recipe that cleans up after its work has failed reports that failure only then.
	if s.job.Step().Kind == fold.Teardown && !s.job.strict && s.job.Verdict.Outcome != report.Passed {
		s.job.Conclude(report.Failed, rec)
		return fold.Erred
	}
	if step := s.job.Step(); step.Kind == fold.Script {
		step.Name = "make"
		if target := makeTarget.FindSubmatch(rec.Msg); target != nil {
			step.Name += " " + string(target[1])
			step.Speaker = makeSpeaker(target[1])
		}
	}
	s.job.fail()
	return fold.Erred
}
