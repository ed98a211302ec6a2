package artifact

import (
	"errors"
	"io/fs"
	"path"
	"slices"
)

// Finder is a file system that can search a tree more cheaply than by walking it.
type Finder interface {
	// Find returns, sorted, the paths of the files at any depth below dir whose
	// base name matches the path.Match pattern: at most limit of them.
	// A missing dir has no files.
	Find(dir, pattern string, limit int) ([]string, error)
}

// Find searches as a Finder does, walking the tree if fsys is not one.
func Find(fsys fs.FS, dir, pattern string, limit int) ([]string, error) {
	if finder, ok := fsys.(Finder); ok {
		return finder.Find(dir, pattern, limit)
	}
	var found []string
	err := fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || entry.IsDir() || name == dir {
			return err
		}
		matches, err := path.Match(pattern, entry.Name())
		if matches {
			found = append(found, name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	// A walk's order is not a bucket's, and both must give the same files.
	slices.Sort(found)
	return found[:min(limit, len(found))], nil
}
