package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

//go:embed migrations/*.sql
var migrations embed.FS

var (
	// ErrNewer means that a later release has migrated the database.
	ErrNewer = errors.New("the database was written by a newer leadline")
	// ErrInUse means that another process has the SQLite file.
	ErrInUse = errors.New("another leadline is using the database")
)

const (
	// sqliteReaders bounds memory: each connection has a page cache of its own.
	sqliteReaders = 4
	// With one for the queue's notifications, five replicas fit PostgreSQL's default of 100 connections.
	postgresWriters = 10
	postgresReaders = 6
	connectTimeout  = 10 * time.Second
	// migrationLock names a PostgreSQL advisory lock: "leadline" in ASCII.
	migrationLock = 0x6c6561646c696e65
)

func (s *Store) openSQLite(ctx context.Context, path string) error {
	if u, err := url.Parse(path); err == nil && u.Host != "" {
		return fmt.Errorf("%s:// is not a supported database: give a file's path or a postgres:// URL", u.Scheme)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// Reports may be private, and SQLite would make the file readable by everyone.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Close(), s.lockFile(ctx, path+".lock")); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	// Without _txlock, a transaction that reads before it writes fails as soon as it meets another.
	// An acknowledged event must outlast a power cut, so each commit is flushed; on macOS that takes fullfsync too.
	s.writer, err = s.sqlitePool(path, 1,
		"_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=foreign_keys(1)&_txlock=immediate")
	if err != nil {
		return err
	}
	if s.reader, err = s.sqlitePool(path, sqliteReaders, "_pragma=query_only(1)"); err != nil {
		return err
	}
	s.driver = riversqlite.New(s.writer)
	s.startBatcher()
	if err := s.migrate(ctx, goose.DialectSQLite3); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (s *Store) sqlitePool(path string, size int, options string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(filepath.ToSlash(path))+"?_pragma=busy_timeout(2000)&"+options)
	if err != nil {
		return nil, err
	}
	return s.pool(db, size), nil
}

func (s *Store) pool(db *sql.DB, size int) *sql.DB {
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	s.closers = append(s.closers, db.Close)
	return db
}

// lockFile keeps other processes out until Close, or until this one dies. An open
// transaction on an empty database is a file lock that works wherever SQLite does.
func (s *Store) lockFile(ctx context.Context, path string) error {
	db, err := s.sqlitePool(path, 1, "_pragma=journal_mode(OFF)&_txlock=exclusive")
	if err != nil {
		return err
	}
	tx, err := db.BeginTx(context.WithoutCancel(ctx), nil)
	if failure, ok := errors.AsType[*sqlite.Error](err); ok && failure.Code() == sqlite3.SQLITE_BUSY {
		return fmt.Errorf("%w: give this one its own --database, or use PostgreSQL for several replicas", ErrInUse)
	}
	if err != nil {
		return err
	}
	s.closers = append(s.closers, tx.Rollback)
	return nil
}

func (s *Store) openPostgres(ctx context.Context, address string) error {
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		return err
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	s.writer = s.pool(stdlib.OpenDB(*config.ConnConfig), postgresWriters)
	s.reader = s.pool(stdlib.OpenDB(*config.ConnConfig), postgresReaders)

	config.MaxConns = 1
	listener, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, func() error { listener.Close(); return nil })
	s.driver, s.commit = riverdatabasesql.NewWithPgxListener(s.writer, listener), s.transact

	// Replicas start together. The transaction only holds the lock that makes them take turns.
	return s.transact(ctx, func(tx Tx) error {
		if _, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, int64(migrationLock)); err != nil {
			return err
		}
		return s.migrate(ctx, goose.DialectPostgres)
	})
}

// migrate checks the versions of both schemas, ours and River's, before it changes either.
func (s *Store) migrate(ctx context.Context, dialect goose.Dialect) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	ours, err := goose.NewProvider(dialect, s.writer, files)
	if err != nil {
		return err
	}
	have, known, err := ours.GetVersions(ctx)
	if err != nil {
		return err
	}
	if have > known {
		return fmt.Errorf("%w (schema %d; this one knows %d): upgrade leadline", ErrNewer, have, known)
	}
	queue, err := rivermigrate.New(s.driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if err := s.checkQueueVersion(ctx, len(queue.AllVersions())); err != nil {
		return err
	}
	if _, err := ours.Up(ctx); err != nil {
		return err
	}
	_, err = queue.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

func (s *Store) checkQueueVersion(ctx context.Context, known int) error {
	exists, err := s.driver.GetExecutor().TableExists(ctx, &riverdriver.TableExistsParams{Table: "river_migration"})
	if err != nil || !exists {
		return err
	}
	var have int
	if err := s.writer.QueryRowContext(ctx, `SELECT coalesce(max(version), 0) FROM river_migration`).Scan(&have); err != nil {
		return err
	}
	if have > known {
		return fmt.Errorf("%w (queue schema %d; this one knows %d): upgrade leadline", ErrNewer, have, known)
	}
	return nil
}
