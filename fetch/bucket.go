package fetch

import (
	"context"
	"io/fs"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// MaxListed bounds one listing, and with it time and memory. A job that runs
// every five minutes leaves half as many runs in a year, and a run far fewer files.
const MaxListed = 200_000

// bucket has Prow's layout, in a store or in a local folder. A fault is ErrDenied or ErrUnavailable.
type bucket interface {
	location() report.Location
	// files is the tree below dir.
	files(ctx context.Context, dir string) FS
	// runFiles is files for a run's folder, whose files may have been rewritten. Its top is nil unless just listed.
	runFiles(ctx context.Context, dir string, top listing) FS
	// list yields what lies directly in dir, folders with a trailing slash, until yield returns false.
	// It may leave out names beyond the span. A missing dir is empty. A generation is zero unless runFiles needs it.
	list(ctx context.Context, dir string, within span, yield func(entry string, generation int64) bool) error
}

// span is the names from start and before end, compared as text. An empty bound is open.
type span struct{ start, end string }

// listing gives the generations of files, by their paths in a run. One that it lacks is read by name.
type listing map[string]int64

// maxTopNames is one page of a listing. Prow writes a dozen names at the top of a run.
const maxTopNames = 1000

// FS is a run's files as they are stored, so perhaps gzipped. It is safe for concurrent use.
type FS interface {
	fs.FS
	// Find returns, sorted, the paths of the files at any depth below dir whose
	// base name matches the path.Match pattern: at most limit of them.
	// A missing dir has no files.
	Find(dir, pattern string, limit int) ([]string, error)
}

func missing(name string) error { return &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist} }
