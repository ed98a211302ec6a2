package fetch

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"strings"

	"cloud.google.com/go/storage"
)

// Prow rewrites the files at the top of a run: crier prowjob.json at each change of state, and an
// interrupted pod its log and finished.json. It sets no Cache-Control, so a public object that is read
// by name may be an hour old. A listing is always current, and a generation never changes.

func (g *gcsFS) listTop() (listing, error) {
	top := listing{}
	err := g.bucket.list(g.ctx, g.dir, span{}, func(name string, generation int64) bool {
		top[name] = generation
		return len(top) < maxTopNames
	})
	return top, err
}

func (g *gcsFS) remember(listed listing) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.listed == nil {
		g.listed = listing{}
	}
	maps.Copy(g.listed, listed)
}

func (g *gcsFS) openCurrent(name string) (*gcsFile, error) {
	if g.top != nil && !strings.Contains(name, "/") {
		return g.openWhileListing(name)
	}
	g.mu.Lock()
	generation := g.listed[name]
	g.mu.Unlock()
	return g.openListed(name, generation)
}

// openWhileListing saves a round trip for each run of a history: what a name leads to is nearly always the listed generation.
func (g *gcsFS) openWhileListing(name string) (*gcsFile, error) {
	go func() { _, _ = g.top() }()
	file, err := g.open(name, 0)
	top, listErr := g.top()
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case listErr == nil && (top[name] == 0 || (err == nil && file.reader.Attrs.Generation == top[name])):
		return file, err
	case err == nil:
		_ = file.Close()
	}
	if listErr != nil {
		return nil, listErr
	}
	return g.openListed(name, top[name])
}

// openListed follows a file that was rewritten or deleted since it was listed.
func (g *gcsFS) openListed(name string, generation int64) (*gcsFile, error) {
	file, err := g.open(name, generation)
	if generation == 0 || !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	object := path.Join(g.dir, name)
	if generation, err = g.bucket.currentGeneration(g.ctx, object); err != nil {
		return nil, err
	}
	if generation == 0 {
		return nil, missing(name)
	}
	if file, err = g.open(name, generation); errors.Is(err, fs.ErrNotExist) {
		return nil, errorf(ErrUnavailable, "%q keeps changing while it is read; try again", g.bucket.location().Join(object))
	}
	return file, err
}

// currentGeneration lists one object, and is zero if there is none.
func (b *gcsBucket) currentGeneration(ctx context.Context, object string) (current int64, err error) {
	folder := path.Dir(object) + "/"
	err = b.query(ctx, &storage.Query{Prefix: folder, Delimiter: "/", StartOffset: object}, func(name string, generation int64) bool {
		if folder+name == object {
			current = generation
		}
		return false
	})
	return current, err
}
