package store

import (
	"context"
	"database/sql"
	"time"
)

// WatchedRun is a run that polling has seen.
type WatchedRun struct {
	BuildID string
	Seen    time.Time
	// Done means that it needs no further look.
	Done bool
}

// Watched returns the runs that polling remembers in a job's gs:// folder, newest first.
func (s *Store) Watched(ctx context.Context, folder string) ([]WatchedRun, error) {
	return collect(ctx, s.reader, func(rows *sql.Rows, run *WatchedRun) error {
		var seenAt int64
		err := rows.Scan(&run.BuildID, &seenAt, &run.Done)
		run.Seen = fromUnix(seenAt)
		return err
	}, `SELECT build_id, seen_at, done FROM watched WHERE folder = $1 ORDER BY length(build_id) DESC, build_id DESC`, folder)
}

// Watch remembers a run, or that it is done.
func (tx Tx) Watch(ctx context.Context, folder string, run WatchedRun) error {
	_, err := tx.ExecContext(ctx, `
		INSERT INTO watched (folder, build_id, seen_at, done) VALUES ($1, $2, $3, $4)
		ON CONFLICT (folder, build_id) DO UPDATE SET done = watched.done OR $4`, folder, run.BuildID, run.Seen.Unix(), run.Done)
	return err
}

// Unwatch forgets a run.
func (s *Store) Unwatch(ctx context.Context, folder, buildID string) error {
	return s.exec(ctx, `DELETE FROM watched WHERE folder = $1 AND build_id = $2`, folder, buildID)
}
