package fetch

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"
	"time"

	"cloud.google.com/go/storage"
)

// gcsFS costs one request to open a file, one listing to search a tree, and one for the top of a run that was not resolved.
type gcsFS struct {
	ctx    context.Context
	bucket *gcsBucket
	dir    string
	// top is nil unless dir is a run's folder that has yet to be listed.
	top func() (listing, error)

	mu sync.Mutex
	// listed is what resolving the run, and Find, have come upon.
	listed listing
}

// maxObjectName is storage's limit. It answers a longer name, or one with a line break, with 400 and not 404.
const maxObjectName = 1024

func isObjectName(name string) bool {
	return len(name) <= maxObjectName && !strings.ContainsAny(name, "\r\n")
}

func (g *gcsFS) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) || !isObjectName(path.Join(g.dir, name)) {
		return nil, missing(name)
	}
	file, err := g.openCurrent(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// open reads one generation of a file or, for zero, whichever its name leads to.
func (g *gcsFS) open(name string, generation int64) (*gcsFile, error) {
	object := path.Join(g.dir, name)
	// Stored bytes are fewer, have a checksum, and can be resumed where they broke off.
	handle := g.bucket.handle.Object(object).ReadCompressed(true)
	if generation != 0 {
		handle = handle.Generation(generation)
	}
	ctx, cancel := context.WithTimeout(withRequestCap(g.ctx), readTimeout)
	reader, err := handle.NewReader(ctx)
	if err != nil {
		cancel()
		if errors.Is(err, storage.ErrObjectNotExist) {
			return nil, missing(name)
		}
		return nil, g.bucket.explain(g.ctx, object, err)
	}
	return &gcsFile{fsys: g, object: object, reader: reader, cancel: cancel}, nil
}

// plainGlob matches the patterns that mean the same to path.Match and to storage.
var plainGlob = regexp.MustCompile(`^(\*?[\w.?-]+)+\*?$`)

func (g *gcsFS) Find(dir, pattern string, limit int) ([]string, error) {
	if _, err := path.Match(pattern, ""); err != nil {
		return nil, err
	}
	query := &storage.Query{Prefix: path.Join(g.dir, dir) + "/"}
	if !fs.ValidPath(dir) || !isObjectName(query.Prefix) || limit <= 0 {
		return nil, nil
	}
	if plainGlob.MatchString(pattern) {
		query.MatchGlob = "**/" + pattern
	}
	var found []string
	listed := listing{}
	err := g.bucket.query(g.ctx, query, func(name string, generation int64) bool {
		if matched, _ := path.Match(pattern, path.Base(name)); matched && fs.ValidPath(name) {
			found = append(found, path.Join(dir, name))
			listed[path.Join(dir, name)] = generation
		}
		return len(found) < limit
	})
	g.remember(listed)
	return found, err
}

// gcsFile is an object being read, and its own fs.FileInfo.
type gcsFile struct {
	fsys   *gcsFS
	object string
	reader *storage.Reader
	cancel context.CancelFunc
}

func (f *gcsFile) Read(p []byte) (int, error) {
	n, err := f.reader.Read(p)
	// A failed request can wrap io.EOF too, and must not pass for the file's end.
	if _, failed := errors.AsType[*url.Error](err); failed || (err != nil && !errors.Is(err, io.EOF)) {
		return n, f.fsys.bucket.explain(f.fsys.ctx, f.object, err)
	}
	return n, err
}

func (f *gcsFile) Close() error {
	defer f.cancel()
	return f.reader.Close()
}

func (f *gcsFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f *gcsFile) Name() string               { return path.Base(f.object) }
func (f *gcsFile) Size() int64                { return f.reader.Attrs.Size }
func (f *gcsFile) Mode() fs.FileMode          { return 0o444 }
func (f *gcsFile) ModTime() time.Time         { return f.reader.Attrs.LastModified }
func (f *gcsFile) IsDir() bool                { return false }
func (f *gcsFile) Sys() any                   { return nil }
