package fetch

import (
	"context"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"testing/fstest"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// This file is a whole store, mem://, as another would be written. store_test.go uses it.

func init() { stores = append(stores, memory) }

var memory = store{
	title: "memory", scheme: "mem",
	connect: func(http.RoundTripper, Config) (connection, error) {
		return func(name string) (bucket, error) { return memoryBucket(name), nil }, nil
	},
}

// InMemory holds the store's objects, as BUCKET/PATH.
var InMemory = fstest.MapFS{}

type memoryBucket string

func (b memoryBucket) location() report.Location { return report.BucketAt("mem", string(b)) }

func (b memoryBucket) files(_ context.Context, dir string) FS {
	return memoryFS(path.Join(string(b), dir))
}

func (b memoryBucket) runFiles(ctx context.Context, dir string, _ listing) FS {
	return b.files(ctx, dir)
}

func (b memoryBucket) list(_ context.Context, dir string, _ span, yield func(string, int64) bool) error {
	entries, err := InMemory.ReadDir(path.Join(string(b), dir))
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		if !yield(name, 0) {
			break
		}
	}
	return errUnless(err, fs.ErrNotExist)
}

type memoryFS string

func (m memoryFS) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, missing(name)
	}
	return InMemory.Open(path.Join(string(m), name))
}

func (m memoryFS) Find(dir, pattern string, limit int) (found []string, err error) {
	err = fs.WalkDir(m, dir, func(name string, entry fs.DirEntry, err error) error {
		if matched, _ := path.Match(pattern, path.Base(name)); err == nil && matched && !entry.IsDir() {
			found = append(found, name)
		}
		return errUnless(err, fs.ErrNotExist)
	})
	slices.Sort(found)
	return found[:min(len(found), limit)], err
}
