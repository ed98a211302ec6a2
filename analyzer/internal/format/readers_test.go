package format_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/format"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
)

// sampleLogs has every format, also as a paste.
func sampleLogs(t *testing.T) []string {
	t.Helper()
	names, err := filepath.Glob("../../../testdata/runs/*/build-log.txt")
	if err != nil || len(names) == 0 {
		t.Fatalf("found %d logs: %v", len(names), err)
	}
	logs := runtest.Samples()
	for _, name := range names {
		log, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		logs = append(logs, string(log), strings.ReplaceAll(string(log), "\n", " "))
	}
	return logs
}

// readEither reads a log as usual, and as a job would whose readers see every record and that neither remembers nor borrows a line.
func readEither(start func(string) *format.Job, log string) (usual, plain *fold.Log) {
	quick, slow := start("log"), start("log")
	slow.ShowEverything()
	scanner := logline.NewScanner(strings.NewReader(log))
	scanner.Lend(quick.Release)
	for rec := scanner.Next(); rec != nil; rec = scanner.Next() {
		own := rec.With(string(rec.Text))
		own.Lent = false
		slow.Read(own)
		quick.Read(rec)
	}
	return quick.Finish(), slow.Finish()
}

func TestReadersAreListedForAllThatTheyRead(t *testing.T) {
	for _, log := range sampleLogs(t) {
		for _, start := range []func(string) *format.Job{format.NewJob, format.NewComponent} {
			if usual, plain := readEither(start, log); !reflect.DeepEqual(usual, plain) {
				t.Errorf("a reader misses a line of the log that starts %.120q", log)
			}
		}
	}
}

// A line is first met where it means nothing, or with other digits, and later where it counts.
func TestWhatIsRememberedOfAShapeChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, log := range sampleLogs(t) {
		shuffled := strings.SplitAfter(log+"\n", "\n")
		random.Shuffle(len(shuffled), reflect.Swapper(shuffled))
		long := strings.Repeat("\n", logline.ShortText+1) + runtest.OtherDigits(random, strings.Join(shuffled, "")) +
			log + "\n" + runtest.OtherDigits(random, log) + "\n" + log
		for _, start := range []func(string) *format.Job{format.NewJob, format.NewComponent} {
			if usual, plain := readEither(start, long); !reflect.DeepEqual(usual, plain) {
				t.Errorf("a remembered line is read differently in the log that starts %.120q", log)
			}
		}
	}
}

func TestLentMessagesOutliveTheScannersBuffers(t *testing.T) {
	// These lines are known to a reader, so they push no message out of a window or a tail.
	known := strings.Repeat("--- PASS: TestDrawers (0.00s)\n", logline.MaxRecord/8)
	const waiting = "INFO: waiting for the till to open\n"
	log := strings.Repeat(waiting+"+ open-till now\n"+known, fold.MinRounds)
	for name, log := range map[string]string{"lines": log, "paste": strings.ReplaceAll(log, "\n", " ")} {
		usual, plain := readEither(format.NewJob, log)
		if len(plain.Loops) != 1 || len(plain.Steps[0].Tail) == 0 {
			t.Fatalf("%s: got %d loops and a tail of %d lines, want both", name, len(plain.Loops), len(plain.Steps[0].Tail))
		}
		if !reflect.DeepEqual(usual, plain) {
			t.Errorf("%s: got %d loops, and the last line is %q", name, len(usual.Loops), usual.Steps[0].Last().Text)
		}
	}
}

func TestKubetestsProgramsAreKnownByTheirWholeNames(t *testing.T) {
	const nearMisses = "./kubetest3 failed: permission denied\nRunning clusterloader3 now\n"
	exact := strings.ReplaceAll(nearMisses, "3", "2")
	log, _ := readEither(format.NewJob, strings.Repeat("\n", logline.ShortText+1)+nearMisses+exact)
	if len(log.Steps) != 2 || log.Steps[1].Kind != fold.Suite {
		t.Fatalf("got %d steps, want the start and the tests", len(log.Steps))
	}
	if errors := log.Steps[0].Errors; len(errors) != 1 || !strings.Contains(errors[0].Lines[0].Text, "kubetest3") {
		t.Errorf("got %d errors, want that of the other program alone", len(errors))
	}
}
