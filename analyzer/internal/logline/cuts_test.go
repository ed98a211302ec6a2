package logline_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
)

// following returns the records of a scanner whose leader reads so many records for each of its own.
func following(leaderText, text string, pace int) (records []string) {
	leader, follower := logline.NewScanner(strings.NewReader(leaderText)), logline.NewScanner(strings.NewReader(text))
	follower.Follow(leader)
	for {
		for range pace {
			leader.Next()
		}
		rec := follower.NextUnparsed()
		if rec == nil {
			return records
		}
		records = append(records, string(rec.Text))
	}
}

func TestAFollowerCutsAPasteAsItWouldAlone(t *testing.T) {
	for _, sample := range runtest.Samples() {
		paste := strings.ReplaceAll(sample, "\n", " ")
		alone := following(paste, paste, 0)
		for _, pace := range []int{1, 7} {
			if got := following(paste, paste, pace); !slices.Equal(got, alone) {
				t.Errorf("at a pace of %d got %q, want %q", pace, got, alone)
			}
		}
	}
}

func TestAFollowerLosesNothingOfATextThatHasChanged(t *testing.T) {
	const before, after = "STEP: one STEP: a much longer step than any that is left", "STEP: one STEP: two"
	if got := strings.Join(following(before, after, 7), " "); got != after {
		t.Errorf("got %q", got)
	}
}
