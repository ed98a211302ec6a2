// Package testenv finds what some tests need from the machine. Where it is
// missing the test is skipped, except in CI, where a skip would hide a fault.
package testenv

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Program returns the path of the first of the named programs that is on PATH.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	missing(t, strings.Join(names, " or ")+" is not on PATH")
	return ""
}

// Postgres returns the URL of a PostgreSQL server whose user may create databases.
func Postgres(t testing.TB) string {
	t.Helper()
	url := os.Getenv("LEADLINE_TEST_POSTGRES")
	if url == "" {
		missing(t, "LEADLINE_TEST_POSTGRES is not set")
	}
	return url
}

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s, and CI must run every test", what)
	}
	t.Skipf("%s; .ci/run sets it up", what)
}
