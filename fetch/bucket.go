package fetch

import (
	"context"
	"io/fs"
)

// MaxListed bounds one listing, and with it time and memory. A job that runs
// every five minutes leaves half as many runs in a year, and a run far fewer files.
const MaxListed = 200_000

// bucket is a store with Prow's layout, remote or local.
type bucket interface {
	name() string
	// files is the tree below dir.
	files(ctx context.Context, dir string) FS
	// runFiles is files for a run's folder, whose files may have been rewritten. Its top is nil unless just listed.
	runFiles(ctx context.Context, dir string, top listing) FS
	// list yields what lies directly in dir, folders with a trailing slash, until yield returns false.
	// It may leave out names beyond the span. A missing dir is empty.
	list(ctx context.Context, dir string, within span, yield func(entry string, generation int64) bool) error
}

// span is the names from start and before end, compared as text. An empty bound is open.
type span struct{ start, end string }

// FS is a run's files as they are stored, so perhaps gzipped. It is safe for concurrent use.
type FS interface {
	fs.FS
	// Find returns, sorted, the paths of the files at any depth below dir whose
	// base name matches the path.Match pattern: at most limit of them.
	// A missing dir has no files.
	Find(dir, pattern string, limit int) ([]string, error)
}

func missing(name string) error { return &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist} }
