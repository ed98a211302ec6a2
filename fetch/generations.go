package fetch

import (
	"context"
	"maps"
	"path"
	"strings"

	"cloud.google.com/go/storage"
)

// Prow rewrites the files at the top of a run: crier prowjob.json at each change of state, and an
// interrupted pod its log and finished.json. It sets no Cache-Control, so a public object that is read
// by name may be an hour old. A listing is always current, and a generation never changes.

// listing gives the generations of files, by their paths in a run. One that it lacks is read by name.
type listing map[string]int64

// maxTopNames is one page of a listing. Prow writes a dozen names at the top of a run.
const maxTopNames = 1000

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
	maps.Copy(listed, g.found)
	g.found = listed
}

// generation is that of a file as it was listed, or zero.
func (g *gcsFS) generation(name string) (int64, error) {
	if g.top != nil && !strings.Contains(name, "/") {
		top, err := g.top()
		return top[name], err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.found[name], nil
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
