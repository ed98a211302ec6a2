package main

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/internal/testenv/githubtest"
)

// secretsTable reads one of the analyzer's tables, in which secrets stand between « and », and ⏎ is a line break.
func secretsTable(t *testing.T, name string) (rows []string) {
	t.Helper()
	text, err := os.ReadFile("../../analyzer/testdata/secrets/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.SplitSeq(string(text), "\n") {
		if row != "" && !strings.HasPrefix(row, "#") {
			rows = append(rows, strings.ReplaceAll(row, "⏎", "\n"))
		}
	}
	return rows
}

func TestServeCommentsAndStoresNoSecret(t *testing.T) {
	p := withProw(t)
	s := p.serve("--history", "0")
	forms := secretsTable(t, "forms.txt")
	rows := slices.Concat(forms, secretsTable(t, "ordinary.txt"))
	var runs []prowRun
	for i, row := range rows {
		r := prowRun{"pull-build", i + 1, i + 1}
		p.github.SetPull(r.pullName(), githubtest.Pull{SHA: r.sha()})
		text := strings.NewReplacer("«", "", "»", "", "\n", "\n        ").Replace(row)
		runs = append(runs, p.upload(r, "FAILURE", "--- FAIL: TestLogin (0.01s)\n    a_test.go:3: got\n        "+text+"\nFAIL\ta\t0.1s\n"))
	}
	s.send("failure", runs...)
	s.drain()

	var secrets []string
	for i, r := range runs {
		if i >= len(forms) {
			wantText(t, p.comment(r), []string{rows[i]}, []string{"REDACTED"})
			continue
		}
		var own []string
		for _, marked := range strings.Split(rows[i], "«")[1:] {
			secret, _, _ := strings.Cut(marked, "»")
			own = append(own, secret)
		}
		wantText(t, p.comment(r), []string{"TestLogin"}, own)
		stored := s.get(r.route())
		s.want(stored, http.StatusOK, "TestLogin")
		wantText(t, stored.body, nil, own)
		secrets = append(secrets, own...)
	}

	// What was deleted or has not left the write-ahead log counts too.
	s.kill()
	database, err := os.ReadFile(p.database)
	if err != nil {
		t.Fatal(err)
	}
	recent, _ := os.ReadFile(p.database + "-wal")
	onDisk := string(database) + string(recent)
	if !strings.Contains(onDisk, "[REDACTED]") {
		t.Error("the database's files have no mask, so they cannot be searched as text")
	}
	for _, secret := range secrets {
		if strings.Contains(onDisk, secret) {
			t.Errorf("the database holds %q", secret)
		}
	}
}
