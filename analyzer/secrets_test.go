package analyzer_test

import (
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/internal/runtest"
	"github.com/leadline-ci/leadline/analyzer/report"
)

func secretsTable(t *testing.T, name string, atLeast int) (rows []string) {
	t.Helper()
	text, err := os.ReadFile("testdata/secrets/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.SplitSeq(string(text), "\n") {
		if row != "" && !strings.HasPrefix(row, "#") {
			rows = append(rows, strings.ReplaceAll(row, "⏎", "\n"))
		}
	}
	if len(rows) < atLeast {
		t.Fatalf("%s has %d rows, want at least %d", name, len(rows), atLeast)
	}
	return rows
}

func unmark(form string) (text string, secrets []string) {
	parts := strings.Split(strings.ReplaceAll(form, "»", "«"), "«")
	for i := 1; i < len(parts); i += 2 {
		secrets = append(secrets, parts[i])
	}
	return strings.Join(parts, ""), secrets
}

func indented(text, by string) string { return by + strings.ReplaceAll(text, "\n", "\n"+by) }

// runsThatPrint puts text where a report will quote it.
func runsThatPrint(text string) map[string]runtest.Files {
	return map[string]runtest.Files{
		"last words": runtest.FailedRun(text + "\n"),
		"an error":   runtest.FailedRun("starting\nError: could not run\n" + indented(text, "  ") + "\n"),
		"a loop":     runtest.FailedRun(strings.Repeat(text+"\n", 12)),
		"a Go test":  runtest.FailedRun("--- FAIL: TestLogin (0.01s)\n    a_test.go:3: got\n" + indented(text, "        ") + "\nFAIL\ta\t0.1s\n"),
		"JUnit": runtest.FailedRun("").With("artifacts/junit.xml",
			`<testsuite><testcase name="logs in"><failure>`+strings.ReplaceAll(html.EscapeString(text), "\n", "&#xA;")+`</failure></testcase></testsuite>`),
	}
}

// allText returns every string of a JSON value, one to a line.
func allText[T any](t *testing.T, value T) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	tokens := json.NewDecoder(strings.NewReader(string(encoded)))
	for token, err := tokens.Token(); err == nil; token, err = tokens.Token() {
		if text, isText := token.(string); isText {
			all.WriteString(text + "\n")
		}
	}
	return all.String()
}

// everythingShown is all that the analyzer says of a run.
func everythingShown(t *testing.T, files runtest.Files) string {
	t.Helper()
	a := analyzer.Analyzer{Why: true}
	rep, err := a.Analyze(t.Context(), files.FS())
	if err != nil {
		t.Fatal(err)
	}
	errorLines, err := a.ErrorLines(t.Context(), files.FS())
	if err != nil {
		t.Fatal(err)
	}
	return allText(t, rep) + allText(t, errorLines)
}

func wantNoPiece(t *testing.T, where, shown string, secrets ...string) {
	t.Helper()
	const piece = 5
	for _, secret := range secrets {
		for i := 0; i+piece <= len(secret); i++ {
			if at := strings.Index(shown, secret[i:i+piece]); at >= 0 && !strings.Contains(secret[i:i+piece], " ") {
				t.Errorf("%s shows %q of %q:\n%s", where, secret[i:i+piece], secret, shown[max(at-100, 0):min(at+60, len(shown))])
				return
			}
		}
	}
}

func checkForms(t *testing.T, forms []string) {
	for _, form := range forms {
		text, secrets := unmark(form)
		reached := false
		for place, files := range runsThatPrint(text) {
			shown := everythingShown(t, files)
			reached = reached || strings.Contains(shown, redact.Mask)
			wantNoPiece(t, fmt.Sprintf("the report of %q in %s", form, place), shown, secrets...)
			wantNoPiece(t, fmt.Sprintf("the fold of %q in %s", form, place), allText(t, runtest.Fold(t, files[analyzer.BuildLog])), secrets...)
		}
		if !reached {
			t.Errorf("no report has a mask for %q", form)
		}
	}
}

func TestNoFormOfSecretIsShown(t *testing.T) { checkForms(t, secretsTable(t, "forms.txt", 80)) }

func TestOrdinaryTextIsShown(t *testing.T) {
	for _, line := range secretsTable(t, "ordinary.txt", 30) {
		log := "Error: " + line + "\n"
		if cause := runtest.Cause(t, runtest.Analyze(t, runtest.FailedRun(log))); !runtest.Quotes(cause, line) {
			t.Errorf("%q is quoted as %+v", line, cause.Evidence)
		}
		if kept := runtest.Fold(t, line+"\n").Kept; len(kept) != 1 || kept[0] != line {
			t.Errorf("%q is folded to %q", line, kept)
		}
	}
}

func TestAValueFoundOnceIsHiddenThroughoutTheReport(t *testing.T) {
	const failure = "Error: the vault refused %s for good\n"
	filler := runtest.Repeat(3000, func(i int) string { return fmt.Sprintf("copying file %d of the release to the staging folder\n", i) })
	for place, runWith := range map[string]func(secret string) runtest.Files{
		"long before": func(s string) runtest.Files {
			return runtest.FailedRun("+ export DB_PASSWORD=" + s + "\n" + filler + fmt.Sprintf(failure, s))
		},
		"after": func(s string) runtest.Files {
			return runtest.FailedRun(fmt.Sprintf(failure, s) + "DB_PASSWORD=" + s + "\n")
		},
		"in the job's variables": func(s string) runtest.Files {
			return runtest.FailedRun(fmt.Sprintf(failure, s)).With("prowjob.json", "{\"env\": [{\n\"name\": \"DB_PASSWORD\",\n\"value\": \""+s+"\"\n}]}")
		},
		"in a test that passed": func(s string) runtest.Files {
			return runtest.FailedRun(fmt.Sprintf(failure, s)).With("artifacts/junit.xml",
				`<testsuite><testcase name="a"><system-out>{&#34;password&#34;:&#34;`+s+`&#34;}</system-out></testcase></testsuite>`)
		},
	} {
		signatures := map[string]bool{}
		for _, secret := range []string{"pelicanwhisk", "walrusmango", "Kq3vX81mTz"} {
			rep := runtest.Analyze(t, runWith(secret))
			wantNoPiece(t, "a secret found "+place, allText(t, rep), secret)
			cause := runtest.Cause(t, rep)
			if signatures[cause.Signature] = true; !runtest.Quotes(cause, "refused "+redact.Mask+" for good") {
				t.Errorf("with a secret found %s, the evidence is %+v", place, cause.Evidence)
			}
		}
		if len(signatures) != 1 {
			t.Errorf("the signature changes with a secret found %s: %v", place, signatures)
		}
	}
}

func TestAValueFoundOnceIsHiddenFromThereOnInAFold(t *testing.T) {
	const secret = "pelicanwhisk"
	rounds := runtest.Repeat(4000, func(int) string { return "waiting for the vault to take " + secret + "\n" })
	folded := runtest.Fold(t, "DB_PASSWORD="+secret+"\n"+rounds+"gave up on "+secret+"\n")
	wantNoPiece(t, "the fold", allText(t, folded), secret)
	if len(folded.Loops) != 1 || folded.Kept[len(folded.Kept)-1] != "gave up on "+redact.Mask {
		t.Errorf("got %d loops and %q", len(folded.Loops), folded.Kept)
	}
}

func TestAWordThatIsMaskedOnceIsNotHiddenEverywhere(t *testing.T) {
	const failure = "Error: postgres refused webhook-server in pull-demo-e2e1"
	log := runtest.Lines("POSTGRES_PASSWORD=postgres", "token: webhook-server", "DB_PASSWORD=demo-e2e1", failure)
	rep := runtest.Analyze(t, runtest.FailedRun(log).With("prowjob.json", `{"spec":{"job":"pull-demo-e2e1"}}`))
	if cause := runtest.Cause(t, rep); !runtest.Quotes(cause, failure) || rep.Run.Job != "pull-demo-e2e1" {
		t.Errorf("the job is %q, and the evidence %+v", rep.Run.Job, cause.Evidence)
	}
}

func TestNoCutLeavesHalfASecret(t *testing.T) {
	const secret = "Kq3vX81mTzR7wYb2Nc5J"
	random := rand.New(rand.NewPCG(1, 2))
	// The analyzer cuts headlines, loops' messages, quotes, tests' output and kept lines near these lengths.
	for _, limit := range []int{report.MaxHeadline, 300, report.MaxQuote, 1200, 2 << 10, 8 << 10} {
		for _, form := range []string{"https://ci:%s@git.example/a", "ci:%s@tcp(db)/a", "echo %s | base64 -d", "%s"} {
			for range 4 {
				text := fmt.Sprintf(form, secret)
				lead := "Error: " + strings.Repeat([]string{"na,", "na "}[random.IntN(2)], limit/3)
				line := lead[:limit-strings.Index(text, secret)-len(secret)+random.IntN(len(secret))-1] + "=" + text + " was refused"
				if form == "%s" {
					line = "PASSWORD=" + secret + "\n" + line
				}
				for place, files := range runsThatPrint(line) {
					shown := everythingShown(t, files) + allText(t, runtest.Fold(t, files[analyzer.BuildLog]))
					wantNoPiece(t, fmt.Sprintf("%q near byte %d in %s", form, limit, place), shown, secret)
				}
			}
		}
	}
}

func TestSettingInASecretIsMaskedOnlyInPlace(t *testing.T) {
	rep := runtest.Analyze(t, runtest.FailedRun(runtest.Lines("+ kubectl create secret generic cloud --from-literal=location=westus2 --from-literal=size=Standard_D2s_v3",
		"Error: size Standard_D2s_v3 is not available in westus2")))
	if !strings.HasSuffix(rep.Summary, "size Standard_D2s_v3 is not available in westus2") {
		t.Errorf("got %s", rep.Summary)
	}
}

func TestAFoldHidesAValueAboveItsNameWhereverABufferEnds(t *testing.T) {
	const secret, buffer = "Zk8qLm3vTx9w", 64 << 10
	variable := "- value: " + secret + "\n  name: DB_PASSWORD\n"
	for before := buffer - len(variable) - 2; before <= buffer; before++ {
		log := strings.Repeat("x", before-1) + "\n" + variable + "done\n"
		if lines := runtest.Fold(t, log).Lines; strings.Contains(lines[1].Text, secret) {
			t.Fatalf("after %d bytes: got %q", before, lines[1].Text)
		}
	}
}
