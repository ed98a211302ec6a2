package analyzer_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	producersModule = "../testdata/producers"
	producedJUnit   = "junit_01.xml"
	// producedNoise is logged by a test that passes in every scenario.
	producedNoise = "connection refused"
)

// scenario is a way in which a real producer fails, and the diagnosis that it should get.
type scenario struct {
	name     string
	args     []string
	category report.Category
	subject  string
	// quote is a regular expression that matches one of the first three quotes.
	quote string
	// tests is nil where the producer's own counts are open to interpretation.
	tests *report.Tests
}

func TestRealGinkgo(t *testing.T) {
	t.Parallel()
	ginkgo := producerTool(t, "ginkgo")
	suite := filepath.Join(t.TempDir(), "suite.test")
	mustProduce(t, "go", "test", "-c", "-o", suite, "./suite")

	oneFailed := &report.Tests{Passed: 1, Failed: 1, Skipped: 1}
	for _, s := range []scenario{
		{"assertion", nil, report.TestFailure, "propagates labels", "the zone label was not copied", oneFailed},
		{"eventually", []string{"-v"}, report.TestFailure, "updates its revision", "revision annotation was not raised", oneFailed},
		{"wrapped-error", []string{"--procs=2", "-v", "--trace"}, report.CloudCapacity, "", "VcpuLimitExceeded", oneFailed},
		{"panic", nil, report.TestFailure, "records its owners", "assignment to entry in nil map", oneFailed},
		{"suite-timeout", []string{"--timeout=1s"}, report.Timeout, "", "A suite timeout occurred", oneFailed},
		{"flake", []string{"-v"}, report.None, "", "", &report.Tests{Passed: 1, Skipped: 1, Flaky: 1}},
		{"before-suite", []string{"--procs=3"}, report.CIInfrastructure, "", "Cannot connect to the Docker daemon", nil},
		{"after-each", []string{"-vv"}, report.Teardown, "", "waiting for cluster deletion timed out", oneFailed},
	} {
		for name, flag := range map[string]string{"colour": "--no-color=false", "plain": "--no-color"} {
			t.Run(s.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				out := t.TempDir()
				args := slices.Concat(s.args, []string{flag, "--output-dir=" + out, "--junit-report=" + producedJUnit, suite})
				log := produce(t, []string{"SCENARIO=" + s.name}, ginkgo, args...)
				if name == "colour" && !strings.Contains(log, "\x1b[") {
					t.Fatalf("Ginkgo printed no colour:\n%s", log)
				}
				s.checkEveryForm(t, log, filepath.Join(out, producedJUnit))
			})
		}
	}
}

func TestRealGoTest(t *testing.T) {
	t.Parallel()
	gotestsum := producerTool(t, "gotestsum")
	unit := func(test string, flags ...string) []string {
		return append(flags, "-count=1", "-run=TestHealthy|"+test, "./unit")
	}
	oneFailed := &report.Tests{Passed: 1, Failed: 1}
	for _, s := range []scenario{
		{"subtest", unit("TestSubnets"), report.TestFailure, "TestSubnets", "got 2 subnets, want 3", nil},
		{"panic", unit("TestOwners"), report.TestFailure, "TestOwners", "assignment to entry in nil map", oneFailed},
		{"timeout", unit("TestHangs", "-timeout=500ms"), report.Timeout, "", "test timed out after 500ms", nil},
		// gotestsum leaves the compiler's message out of its JUnit file.
		{"build", []string{"./broken"}, report.Build, "", `undefined: defaultZones|\[build failed\]`, nil},
		{"race", unit("TestCounter", "-race"), report.TestFailure, "TestCounter", "DATA RACE|race detected", oneFailed},
	} {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			var env []string
			if slices.Contains(s.args, "-race") {
				if _, err := exec.LookPath(mustProduce(t, "go", "env", "CC")); err != nil {
					t.Skip("the race detector needs a C compiler")
				}
				env = []string{"CGO_ENABLED=1"}
			}
			t.Run("go test", func(t *testing.T) {
				uncounted := s // Without -v, go test does not name the tests that pass.
				uncounted.tests = nil
				log := produce(t, env, "go", slices.Concat([]string{"test"}, s.args)...)
				uncounted.check(t, fstest.MapFS{analyzer.BuildLog: {Data: []byte(log)}})
			})
			junit := filepath.Join(t.TempDir(), producedJUnit)
			flags := []string{"--format=standard-verbose", "--no-color=false", "--junitfile=" + junit, "--"}
			s.checkEveryForm(t, produce(t, env, gotestsum, slices.Concat(flags, s.args)...), junit)
		})
	}
}

var passedSuiteNode = regexp.MustCompile(`<testcase name="\[\w+Suite\][^>]* status="passed"`)

// checkEveryForm analyses the log alone, the JUnit file alone, and both.
func (s scenario) checkEveryForm(t *testing.T, log, junitPath string) {
	t.Helper()
	junit, err := os.ReadFile(junitPath)
	if err != nil {
		t.Fatalf("%v; the producer printed:\n%s", err, log)
	}
	const junitName = "artifacts/" + producedJUnit
	logFile, junitFile := &fstest.MapFile{Data: []byte(log)}, &fstest.MapFile{Data: junit}
	for name, run := range map[string]fstest.MapFS{
		"log":   {analyzer.BuildLog: logFile},
		"junit": {junitName: junitFile},
		"both":  {analyzer.BuildLog: logFile, junitName: junitFile},
	} {
		counted := s
		if name != "log" && s.tests != nil {
			// JUnit, like Spyglass, counts each run of a suite's own nodes as a test.
			counted.tests = new(*s.tests)
			counted.tests.Passed += len(passedSuiteNode.FindAll(junit, -1))
		}
		t.Run(name, func(t *testing.T) { counted.check(t, run) })
	}
}

func (s scenario) check(t *testing.T, run fstest.MapFS) {
	t.Helper()
	t.Cleanup(func() {
		if !t.Failed() {
			return
		}
		for name, file := range run {
			t.Logf("%s:\n%s", name, file.Data)
		}
	})
	got, err := (&analyzer.Analyzer{}).Analyze(t.Context(), run)
	if err != nil {
		t.Fatal(err)
	}
	if got.Category != s.category {
		t.Errorf("category = %s (%s), want %s", got.Category, got.Summary, s.category)
	}
	if s.tests != nil && got.Tests != *s.tests {
		t.Errorf("tests = %+v, want %+v", got.Tests, *s.tests)
	}
	wantFailures := 1
	if s.category == report.None {
		wantFailures = 0
	}
	if len(got.Failures) != wantFailures {
		t.Fatalf("got %d failures, want %d: %+v", len(got.Failures), wantFailures, got.Failures)
	}
	for _, failure := range got.Failures {
		s.checkFailure(t, failure)
	}
}

func (s scenario) checkFailure(t *testing.T, got report.Failure) {
	t.Helper()
	if !strings.Contains(got.Subject, s.subject) {
		t.Errorf("subject = %q, want it to hold %q", got.Subject, s.subject)
	}
	quotes := got.Evidence[:min(3, len(got.Evidence))]
	quoted := func(pattern string) bool {
		match := regexp.MustCompile(pattern).MatchString
		return slices.ContainsFunc(quotes, func(quote report.Evidence) bool { return match(quote.Text) })
	}
	if !quoted(s.quote) || quoted(producedNoise) {
		t.Errorf("evidence = %+v, want %q and not %q", quotes, s.quote, producedNoise)
	}
}

// producerTool builds a tool of the producers' module, or finds it in Go's cache, and returns its path.
func producerTool(t *testing.T, name string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("builds and runs other programs")
	}
	return mustProduce(t, "go", "tool", "-n", name)
}

func producerCommand(t *testing.T, env []string, program string, args []string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = producersModule
	cmd.Env = append(cmd.Environ(), env...)
	return cmd
}

// mustProduce returns the standard output of a command that has to succeed.
func mustProduce(t *testing.T, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := producerCommand(t, nil, program, args)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// produce returns all that a command prints, whatever its exit status.
func produce(t *testing.T, env []string, program string, args ...string) string {
	t.Helper()
	out, err := producerCommand(t, env, program, args).CombinedOutput()
	if exit := new(exec.ExitError); err != nil && !errors.As(err, &exit) {
		t.Fatal(err)
	}
	return string(out)
}
