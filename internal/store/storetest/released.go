package storetest

import (
	"database/sql"
	"embed"
	"testing"
)

//go:embed testdata/*.sql
var dumps embed.FS

// Released returns a database as the first release left it, and the JSON of its reports by location.
// The runs are those of the project's testdata/bucket, under the name example-ci-logs.
func (k Kind) Released(t testing.TB) (database string, reports map[string]string) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dump, err := dumps.ReadFile("testdata/schema-1." + k.Name + ".sql")
	check(err)
	database = k.New(t)
	db, err := sql.Open(k.Driver, database)
	check(err)
	defer func() { _ = db.Close() }()
	_, err = db.ExecContext(t.Context(), string(dump))
	check(err)

	rows, err := db.QueryContext(t.Context(), `SELECT location, body FROM reports`)
	check(err)
	defer func() { _ = rows.Close() }()
	reports = map[string]string{}
	for rows.Next() {
		var location, body string
		check(rows.Scan(&location, &body))
		reports[location] = body
	}
	check(rows.Err())
	return database, reports
}
