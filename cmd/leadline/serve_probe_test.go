package main

import (
	"database/sql"
	"net/http"
	"testing"

	"github.com/leadline-ci/leadline/internal/store/storetest"
)

func TestServeIsNotReadyWithBrokenTables(t *testing.T) {
	t.Parallel()
	for _, kind := range storetest.Kinds() {
		t.Run(kind.Name, func(t *testing.T) {
			p := newProw(t, kind.New(t))
			s := p.serve()
			// A queue that has not started yet would end the process.
			s.send("failure", p.fail(prowRun{"pull-build", 1, 7}))
			s.drain()
			db, err := sql.Open(kind.Driver, p.database)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = db.Close() }()
			alter := func(change string) {
				// SQLite turns away a second writer.
				s.await(change, func() bool {
					_, err := db.ExecContext(t.Context(), "ALTER TABLE "+change)
					return err == nil
				})
			}
			for harm, repair := range map[string]string{
				"reports RENAME TO lost":             "lost RENAME TO reports",
				"river_job RENAME TO lost":           "lost RENAME TO river_job",
				"checks RENAME COLUMN state TO lost": "checks RENAME COLUMN lost TO state",
			} {
				alter(harm)
				s.want(s.get("/readyz"), http.StatusServiceUnavailable, "database")
				s.want(s.get("/healthz"), http.StatusOK, "ok")
				alter(repair)
				s.want(s.get("/readyz"), http.StatusOK, "ok")
			}
		})
	}
}
