package artifact

import (
	"io"
	"io/fs"
)

// Screened is a file system whose files Open passes through Screen, once they are inflated.
type Screened struct {
	fs.FS
	Screen func(io.Reader) io.Reader
}

// Find keeps the cheap search of the file system within.
func (s Screened) Find(dir, pattern string, limit int) ([]string, error) {
	return Find(s.FS, dir, pattern, limit)
}

func screen(fsys fs.FS, file io.ReadCloser) io.ReadCloser {
	screened, ok := fsys.(Screened)
	if !ok {
		return file
	}
	return struct {
		io.Reader
		io.Closer
	}{screened.Screen(file), file}
}
