package analyzer_test

import (
	"encoding/binary"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
)

func addSampleLogs(f *testing.F) {
	for _, log := range runtest.Samples() {
		f.Add(log)
		f.Add(strings.ReplaceAll(log, "\n", " "))
	}
	f.Add("  : a colon is all of the first word")
}

// FuzzAnalyze runs every format's reader. runtest checks the quotes, phases and spans of each report.
func FuzzAnalyze(f *testing.F) {
	addSampleLogs(f)
	f.Fuzz(func(t *testing.T, log string) {
		first, second := runtest.AnalyzeLog(t, log), runtest.AnalyzeLog(t, log)
		if !reflect.DeepEqual(first, second) {
			t.Errorf("the same log gave two reports:\n%+v\n%+v", first, second)
		}
		// A run that is known to have failed is searched further than a lone log.
		runtest.Analyze(t, runtest.FailedRun(log))
	})
}

// FuzzFold has runtest check that every line comes out once and in order, and that each loop opens once.
func FuzzFold(f *testing.F) {
	addSampleLogs(f)
	f.Fuzz(func(t *testing.T, log string) { runtest.Fold(t, log) })
}

// FuzzMixedFormats spends its bytes on choosing whole lines, and where to cut them, so that one
// reader's state meets another's lines far sooner than by changing text.
func FuzzMixedFormats(f *testing.F) {
	var lines []string
	for _, log := range runtest.Samples() {
		var choices []byte
		for line := range strings.Lines(log) {
			choices = append(binary.BigEndian.AppendUint16(choices, uint16(len(lines))), math.MaxUint8)
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
		f.Add(choices, "\n")
		f.Add(choices, " ")
	}
	f.Fuzz(func(t *testing.T, choices []byte, separator string) {
		var log strings.Builder
		for ; len(choices) >= 3; choices = choices[3:] {
			line := lines[int(binary.BigEndian.Uint16(choices))%len(lines)]
			log.WriteString(line[:min(len(line), int(choices[2]))] + separator)
		}
		runtest.Analyze(t, runtest.FailedRun(log.String()))
		runtest.Fold(t, log.String())
	})
}
