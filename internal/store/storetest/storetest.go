// Package storetest gives tests empty databases of both kinds.
package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/leadline-ci/leadline/internal/store"
	"github.com/leadline-ci/leadline/internal/testenv"
)

// Kind is one kind of database.
type Kind struct {
	Name string
	// Driver is its name in database/sql, for tests that go behind the store's back.
	Driver string
	// New returns what store.Open takes, for an empty database that lasts as long as the test.
	New func(testing.TB) string
}

// Kinds lists both.
func Kinds() []Kind { return []Kind{{"sqlite", "sqlite", SQLite}, {"postgres", "pgx", Postgres}} }

// SQLite returns the path of a file that does not exist yet.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "leadline.db") }

// Postgres returns the URL of an empty schema, which is far quicker to make than a database.
func Postgres(t testing.TB) string {
	t.Helper()
	server := testenv.Postgres(t)
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	exec := func(statement string) {
		ctx := context.Background()
		conn, err := pgx.Connect(ctx, server)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = conn.Close(ctx) }()
		if _, err := conn.Exec(ctx, statement); err != nil {
			t.Fatal(err)
		}
	}
	schema := "test_" + strings.ToLower(rand.Text()[:10])
	exec("CREATE SCHEMA " + schema)
	t.Cleanup(func() { exec("DROP SCHEMA " + schema + " CASCADE") })
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String()
}

// Open opens a database until the test ends.
func Open(t testing.TB, database string) *store.Store {
	t.Helper()
	db, err := store.Open(t.Context(), database)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}
