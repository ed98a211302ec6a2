package logline_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
)

// checkMemos reads a text again and again with other digits, far enough into a log for its shapes to be remembered.
func checkMemos(t *testing.T, text string) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	log := strings.Repeat("start\n", logline.ShortText) + text + "\n"
	for range 8 {
		log += runtest.OtherDigits(random, text) + "\n" + text + "\n"
	}
	describe := func(r *logline.Record) string {
		return fmt.Sprintf("%q %v %t", [][]byte{r.Text, r.Msg, r.Word, r.Rest, r.Unit, r.Source}, []int{r.Line, r.Part, r.Indent, int(r.Level), int(r.Severity()), int(r.Time), r.Stream}, r.Pasted)
	}
	var remembering, forgetting logline.Templater
	scanner, plain := logline.NewScanner(strings.NewReader(log)), logline.NewScanner(strings.NewReader(log))
	plain.RememberNothing()
	for want := plain.Next(); want != nil; want = plain.Next() {
		got := scanner.Next()
		if got == nil || got.Seq >= logline.ShortText && describe(got) != describe(want) {
			t.Fatalf("got  %s\nwant %s", describe(got), describe(want))
		}
		if remembering.Wording(got) != forgetting.Wording(want) {
			t.Fatalf("the wording of %q is that of another line", got.Msg)
		}
	}
}

func FuzzMemos(f *testing.F) {
	for _, sample := range runtest.Samples() {
		f.Add(sample)
		f.Add(strings.ReplaceAll(sample, "\n", " "))
	}
	for _, header := range []string{"", "10:00:01 ", "2025-02-26T10:00:00.512Z ", "[2025-02-26T10:00:00.512Z] ", "Feb  3 10:00:01 node kubelet[12]: ", "Feb 13 10:00:01.5: ",
		"E0203 04:52:50.571878    6103 a.go:184] ", "10:00:01 I0203 10:00:02.5 1 a.go:1] ", "[3] ", "INFO[2025-02-26T10:00:00Z] ", "ERRO[0012] ", "\x1b[31m"} {
		f.Add(header + "checked 9 drawers, 3 failed\n" + header + "got 404 from ec2, exit status 1\r\n" + header + "dial tcp 10.0.0.1:443: refused\n" +
			header + `{"level":"error","ts":1740564000.5,"msg":"no"}`)
	}
	// A header is told from Go's zero time by its digits, and a paste's line must not be taken for one that is a byte longer.
	dated := strings.Repeat("seen 0001-01-01T00:00:00Z "+strings.Repeat("word ", 30), 4)
	f.Add(dated + "\n" + strings.ReplaceAll(dated, "0001", "2025"))
	f.Add("\r" + strings.Repeat("=", 41) + "\n" + strings.ReplaceAll(dated, "0001", "2025") + strings.Repeat("=", 40))
	f.Fuzz(checkMemos)
}
