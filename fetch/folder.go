package fetch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"syscall"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// folderBucket is a local folder laid out like a bucket.
type folderBucket struct {
	// standsFor is the bucket that is not read.
	standsFor report.Location
	folder    string
}

func (b *folderBucket) location() report.Location { return b.standsFor }

func (b *folderBucket) files(_ context.Context, dir string) FS {
	return folderFS{base: b.folder, dir: dir}
}

func (b *folderBucket) runFiles(ctx context.Context, dir string, _ listing) FS {
	return b.files(ctx, dir)
}

func (b *folderBucket) list(_ context.Context, dir string, _ span, yield func(string, int64) bool) error {
	names, err := folderFS{base: b.folder, dir: dir}.entries()
	for _, name := range names {
		if !yield(name, 0) {
			break
		}
	}
	return err
}

// folderFS is the regular files below dir, which lies in base. A run may come
// from anyone's archive, so a link that leaves it, a device or a pipe counts as missing.
type folderFS struct {
	// disk, if set, holds base.
	disk      *Confinement
	base, dir string
}

func (f folderFS) openRoot() (*os.Root, error) {
	base, err := f.disk.openRoot(f.base)
	if err != nil {
		return nil, err
	}
	defer func() { _ = base.Close() }()
	return base.OpenRoot(f.dir)
}

// isAbsent tells a name that leads to no file in the root from a fault of the disk or its permissions.
func isAbsent(err error) bool {
	errno, fromSystem := errors.AsType[syscall.Errno](err)
	return err != nil && (!fromSystem || errors.Is(err, fs.ErrNotExist) ||
		slices.Contains([]syscall.Errno{syscall.ENOTDIR, syscall.ELOOP, syscall.ENAMETOOLONG, syscall.EINVAL}, errno))
}

func (f folderFS) Open(name string) (fs.File, error) {
	file, err := f.open(name)
	if isAbsent(err) {
		return nil, missing(name)
	}
	return file, err
}

func (f folderFS) open(name string) (fs.File, error) {
	root, err := f.openRoot()
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	info, err := fs.Stat(root.FS(), name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return root.FS().Open(name)
}

func (f folderFS) Find(dir, pattern string, limit int) ([]string, error) {
	if _, err := path.Match(pattern, ""); err != nil {
		return nil, err
	}
	root, err := f.openRoot()
	if err != nil {
		return nil, unlessAbsent(err)
	}
	defer func() { _ = root.Close() }()
	var found []string
	err = fs.WalkDir(root.FS(), dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return unlessAbsent(err)
		}
		if matched, _ := path.Match(pattern, entry.Name()); matched && name != dir {
			if info, err := root.Stat(name); err == nil && info.Mode().IsRegular() {
				found = append(found, name)
			}
		}
		return nil
	})
	// Storage puts a-b before a/b and a walk does not, yet both must keep the same files.
	slices.Sort(found)
	return found[:min(len(found), max(limit, 0))], err
}

// entries names what lies directly in the folder, folders with a trailing slash.
func (f folderFS) entries() ([]string, error) {
	root, err := f.openRoot()
	if err != nil {
		return nil, unlessAbsent(err)
	}
	defer func() { _ = root.Close() }()
	entries, err := fs.ReadDir(root.FS(), ".")
	names := make([]string, len(entries))
	for i, entry := range entries {
		if names[i] = entry.Name(); entry.IsDir() {
			names[i] += "/"
		}
	}
	return names, err
}

func unlessAbsent(err error) error {
	if isAbsent(err) {
		return nil
	}
	return err
}
