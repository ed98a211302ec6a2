package fold_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// play folds rounds that are ten seconds apart. Each lists the subjects that it
// shows, as "a" or "a=reason". "?" hides all others, and "!label" labels the round.
func play(t *testing.T, outcome report.Outcome, rounds ...string) report.Loop {
	t.Helper()
	builder := fold.NewBuilder("log", nil)
	loop := builder.NewLoop("test", fold.Validation)
	for i, words := range rounds {
		round := fold.Round{Line: i + 1, Time: logline.TimeOfDay(int64(10*i - 20))}
		for word := range strings.FieldsSeq(words) {
			switch subject, reason, _ := strings.Cut(word, "="); word[0] {
			case '?':
				round.Hides = func(string) bool { return true }
			case '!':
				round.Label = word[1:]
			default:
				loop.See([]byte(subject), []byte(reason), &logline.Record{Line: i + 1, Msg: []byte(word)})
			}
		}
		loop.EndRound(round)
	}
	builder.CloseLoop(loop, outcome)
	written := loop.Report(nil)
	runtest.CheckLoop(t, written)
	return written
}

func times(n int, rounds ...string) []string { return slices.Repeat(rounds, n) }

func TestHiddenIsNotCleared(t *testing.T) {
	for _, c := range []struct {
		name    string
		outcome report.Outcome
		rounds  []string
		end     report.End
		spans   string
	}{
		{"shown to the end", report.Failed, []string{"a", "a", "a"}, report.Open, "1-3"},
		{"absent", report.Failed, []string{"a", "b", "b"}, report.Cleared, "1-1"},
		{"hidden", report.Failed, []string{"a", "? b", "? b"}, report.Unseen, "1-1 ?2-3"},
		{"hidden, then absent", report.Failed, []string{"a", "? b", "b"}, report.Cleared, "1-1 ?2-2"},
		{"hidden, then shown", report.Failed, []string{"a", "?", "a"}, report.Open, "1-1 ?2-2 3-3"},
		{"absent, then hidden", report.Failed, []string{"a", "b", "?"}, report.Cleared, "1-1"},
		{"back again", report.Failed, []string{"a", "b", "a"}, report.Open, "1-1 3-3"},
		{"another reason", report.Failed, []string{"a=pending", "a=pending", "a=crashing"}, report.Open, "1-2 3-3"},
		{"hidden in a loop that passed", report.Passed, []string{"a", "?", "?"}, report.Cleared, "1-1 ?2-3"},
	} {
		a := play(t, c.outcome, c.rounds...).Conditions[0]
		var spans []string
		for _, s := range a.Spans {
			spans = append(spans, fmt.Sprintf("%s%d-%d", map[bool]string{true: "?"}[s.Hidden], s.First.Round, s.Last.Round))
		}
		if got := strings.Join(spans, " "); a.End != c.end || got != c.spans {
			t.Errorf("%s: got %s with spans %s, want %s with %s", c.name, a.End, got, c.end, c.spans)
		}
	}
}

func TestPhases(t *testing.T) {
	loop := play(t, report.Failed, slices.Concat(times(7, "!unreachable ?"), []string{"a b c d", "a b c", "a b c", "a b"}, times(20, "a"))...)
	if got := runtest.PhaseRounds(loop); !slices.Equal(got, []int{7, 4, 20}) {
		t.Fatalf("got phases of %v rounds", got)
	}
	if loop.Phases[0].End != report.Cleared || loop.Phases[1].End != report.Cleared || loop.Phases[2].End != report.Open {
		t.Errorf("only the last phase should be open: %+v", loop.Phases)
	}
	if !loop.Timed || loop.First.Clock != "23:59:40" || loop.Last.Seconds != 300 {
		t.Errorf("across midnight, the loop lasts from %+v to %+v", loop.First, loop.Last)
	}
}

func TestEndlessFlappingStaysShort(t *testing.T) {
	for _, flap := range [][]string{{"a", "b"}, {"a", "!unreachable ?"}, {"a=1", "a=2", "?"}} {
		loop := play(t, report.Failed, slices.Concat(times(2000, flap...), times(10, "a=last"))...)
		a := loop.Conditions[0]
		if len(loop.Phases) > 20 || len(a.Spans) > 50 {
			t.Errorf("%q: %d phases and %d spans", flap, len(loop.Phases), len(a.Spans))
		}
		if last := a.Spans[len(a.Spans)-1]; a.Spans[0].First.Round != 1 || last.First.Round != loop.Rounds-9 || last.Reason != "last" {
			t.Errorf("%q: the first or the last span was lost: %+v", flap, a.Spans)
		}
	}
}

func TestFullTableKeepsWhatIsStillFailing(t *testing.T) {
	const rounds, perRound = 30, 1000
	var script []string
	for round := range rounds {
		script = append(script, "early "+runtest.Repeat(perRound, func(i int) string { return fmt.Sprintf("brief-%d-%d ", round, i) }))
	}
	loop := play(t, report.Failed, append(script, "early late")...)
	open := runtest.Ends(loop)
	maps.DeleteFunc(open, func(_ string, end report.End) bool { return end == report.Cleared })
	if want := (map[string]report.End{"early": report.Open, "late": report.Open}); !maps.Equal(open, want) {
		t.Errorf("still failing: %v", open)
	}
	if got := len(loop.Conditions) + loop.ConditionsOmitted; got != rounds*perRound+2 || loop.ConditionsOmitted == 0 {
		t.Errorf("%d conditions are shown and %d omitted", len(loop.Conditions), loop.ConditionsOmitted)
	}
}
