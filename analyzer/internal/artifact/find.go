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
	// Folders returns, sorted, the paths of the folders directly in dir: at most limit of them.
	Folders(dir string, limit int) ([]string, error)
}

// Folders lists as a Finder does, reading the directory if fsys is not one.
func Folders(fsys fs.FS, dir string, limit int) (found []string, err error) {
	if finder, ok := fsys.(Finder); ok {
		return finder.Folders(dir, limit)
	}
	entries, err := fs.ReadDir(fsys, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.IsDir() && len(found) < limit {
			found = append(found, path.Join(dir, entry.Name()))
		}
	}
	return found, err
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
