package store

import (
	"context"
	"database/sql"
	"time"
)

// This file holds what River has no call for, and so all that knows River's tables.

// Backlog is the unfinished tasks of one queue.
type Backlog struct {
	Queue  string
	Tasks  int
	Oldest time.Time
}

// Backlogs returns one for each queue that has unfinished tasks.
func (s *Store) Backlogs(ctx context.Context) ([]Backlog, error) {
	return collect(ctx, s.reader, func(rows *sql.Rows, b *Backlog) error { return rows.Scan(&b.Queue, &b.Tasks, &b.Oldest) }, `
		SELECT oldest.queue, open.tasks, oldest.created_at
		FROM (SELECT count(*) AS tasks, min(id) AS id FROM river_job
			WHERE state IN ('available', 'retryable', 'running', 'scheduled') GROUP BY queue) AS open
		JOIN river_job AS oldest ON oldest.id = open.id`)
}

// Replica is a process that works on the queue.
type Replica struct {
	ID string
	// Beats rises for as long as it lives. Unlike a time, it needs no agreement between clocks.
	Beats int64
}

// Beat shows that a replica lives.
func (s *Store) Beat(ctx context.Context, id string) error {
	return s.exec(ctx, `INSERT INTO replicas (id, beats) VALUES ($1, 0) ON CONFLICT (id) DO UPDATE SET beats = replicas.beats + 1`, id)
}

// Replicas returns those that have not been buried.
func (s *Store) Replicas(ctx context.Context) ([]Replica, error) {
	return collect(ctx, s.reader, func(rows *sql.Rows, r *Replica) error { return rows.Scan(&r.ID, &r.Beats) }, `SELECT id, beats FROM replicas`)
}

// Release makes a running task available again, unless a later attempt has it by now.
func (tx Tx) Release(ctx context.Context, task int64, attempt int) error {
	_, err := tx.ExecContext(ctx, `UPDATE river_job SET state = 'available' WHERE id = $1 AND attempt = $2 AND state = 'running'`, task, attempt)
	return err
}

// Bury forgets a dead replica, and ends its term if it led the queue's upkeep.
func (tx Tx) Bury(ctx context.Context, id string) error {
	if _, err := tx.ExecContext(ctx, `DELETE FROM river_leader WHERE leader_id = $1`, id); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `DELETE FROM replicas WHERE id = $1`, id)
	return err
}
