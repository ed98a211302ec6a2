package store_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/leadline-ci/leadline/github"
	"github.com/leadline-ci/leadline/internal/store"
	"github.com/leadline-ci/leadline/internal/store/storetest"
)

// Reports outlive their runs' files, so they cannot be made again.
func TestFirstDatabaseStaysReadable(t *testing.T) {
	const presubmit = "gs://example-ci-logs/pr-logs/pull/kops/18226/pull-kops-e2e-k8s-aws-calico/2138176033210241024"
	ctx, path := t.Context(), storetest.SQLite(t)
	raw := must(sql.Open("sqlite", path))
	must(raw.ExecContext(ctx, string(must(os.ReadFile("testdata/schema-1.sql")))))
	written := map[string][]byte{}
	for _, location := range []string{presubmit, "gs://example-ci-logs/logs/e2e-kops-aws-cni-cilium/2138201502496329728"} {
		var body []byte
		if err := raw.QueryRowContext(ctx, `SELECT body FROM reports WHERE location = $1`, location).Scan(&body); err != nil {
			t.Fatal(err)
		}
		written[location] = body
	}
	if err := raw.Close(); err != nil {
		t.Fatal(err)
	}

	db := storetest.Open(t, path)
	for location, body := range written {
		read := leaves("", must(json.Marshal(must(db.Load(ctx, location)).Report)), map[string]string{})
		for field, want := range leaves("", body, map[string]string{}) {
			if read[field] != want {
				t.Errorf("%s: %s was stored as %s, and reads as %s", location, field, want, read[field])
			}
		}
	}
	if got := must(db.Overview(ctx, time.Date(2026, 12, 31, 0, 0, 0, 0, time.UTC))); len(got.Causes) != len(written) {
		t.Errorf("overview: %+v", got)
	}
	checks := must(db.Checks(ctx, github.NewPullRequest("kubernetes", "kops", 18226), "abcdef012345"))
	if len(checks) != 1 || checks[0].State != store.Failed || checks[0].Location != presubmit {
		t.Errorf("checks: %+v", checks)
	}
	if got := must(db.Backlogs(ctx)); len(got) != 1 || got[0].Queue != "publish" {
		t.Errorf("queue: %+v", got)
	}
}

// leaves adds each value of a JSON document to found, by its path.
func leaves(path string, data json.RawMessage, found map[string]string) map[string]string {
	var (
		fields map[string]json.RawMessage
		items  []json.RawMessage
	)
	if json.Unmarshal(data, &fields) != nil && json.Unmarshal(data, &items) != nil {
		found[path] = string(data)
	}
	for name, value := range fields {
		leaves(path+"."+name, value, found)
	}
	for i, value := range items {
		leaves(fmt.Sprintf("%s[%d]", path, i), value, found)
	}
	return found
}
