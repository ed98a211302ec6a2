package format_test

import (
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

func TestReadersAreListedForAllThatTheyRead(t *testing.T) {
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
	read := func(job *format.Job, log string) *fold.Log {
		scanner := logline.NewScanner(strings.NewReader(log))
		for rec := scanner.Next(); rec != nil; rec = scanner.Next() {
			job.Read(rec)
		}
		return job.Finish()
	}
	for _, log := range logs {
		for _, start := range []func(string) *format.Job{format.NewJob, format.NewComponent} {
			unlisted := start("log")
			if unlisted.ShowEverything(); !reflect.DeepEqual(read(start("log"), log), read(unlisted, log)) {
				t.Errorf("a reader misses a line of the log that starts %.120q", log)
			}
		}
	}
}
