package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// Input is what a person asked for on the command line: a run, or one file on its own.
type Input struct {
	FS fs.FS
	// Log is the file in FS that was named, or else the build log.
	Log string
	// Alone says that Log is all there is.
	Alone bool
	// Run is nil unless the input is a run in a bucket.
	Run *Run

	// place is what a local folder's path says of the run.
	place place
	close func() error
}

// Close releases a local file or the copy of a pipe.
func (in *Input) Close() error {
	if in.close == nil {
		return nil
	}
	return in.close()
}

// Stamp names a run after its local folder, where its own files do not: the folder may have been renamed.
func (in *Input) Stamp(run *report.Run) {
	run.Job, run.BuildID = cmp.Or(run.Job, in.place.job), cmp.Or(run.BuildID, in.place.buildID)
}

// Open takes whatever ParseRef does, and also a local folder, a file, a pipe,
// or "-" for stdin. A local path wins over a reference that is spelled alike.
// A server must not call it.
func (c *Client) Open(ctx context.Context, text string, stdin io.Reader) (*Input, error) {
	if text == "-" {
		return spool(stdin, "stdin")
	}
	info, statErr := os.Stat(text)
	switch {
	case statErr == nil && info.IsDir():
		return openFolder(text)
	case statErr == nil:
		return openFile(text, info)
	}
	ref, err := ParseRef(text)
	switch {
	case err == nil:
		return c.openRemote(ctx, ref)
	case isURL(text) || text == "":
		return nil, err
	case errors.Is(statErr, fs.ErrPermission):
		return nil, statErr
	default:
		return nil, errorf(ErrNotFound, "no such file or folder: %q; for a run on Prow, %s", text, refForms)
	}
}

func (c *Client) openRemote(ctx context.Context, ref Ref) (*Input, error) {
	run, err := c.Resolve(ctx, ref)
	if errors.Is(err, ErrNotFound) && ref.Bucket != "" && ref.BuildID == "" {
		if input := c.openObject(ctx, ref); input != nil {
			return input, nil
		}
	}
	if err != nil {
		return nil, err
	}
	input := &Input{FS: run.FS(ctx), Log: buildLog, Run: run}
	if rest := placeOf(ref.Path).rest; path.Ext(rest) == ".txt" || path.Ext(rest) == ".log" {
		input.Log = rest
	}
	return input, nil
}

// openObject is the object that ref names, which lies in no run, or nil.
func (c *Client) openObject(ctx context.Context, ref Ref) *Input {
	b, err := c.bucketFor(ref.Bucket, ref.Path)
	if err != nil {
		return nil
	}
	input := &Input{FS: b.files(ctx, path.Dir(ref.Path)), Log: path.Base(ref.Path), Alone: true}
	if _, err := fs.Stat(input.FS, input.Log); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return input
}

// openFolder takes a run's folder, or its artifacts folder or any below that.
func openFolder(name string) (*Input, error) {
	given, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	for _, dir := range []string{given, aboveArtifacts(given)} {
		files := folderFS{base: dir, dir: "."}
		entries, err := files.entries()
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(entries, marksRun) {
			continue
		}
		if _, err := fs.Stat(files, buildLog); errors.Is(err, fs.ErrNotExist) && slices.Contains(entries, buildLog) {
			return nil, fmt.Errorf("%q is not a plain file of the run, and links that leave a run are not followed; give that file's own path",
				filepath.Join(name, buildLog))
		}
		input := &Input{FS: files, Log: buildLog}
		if at := placeOf(filepath.ToSlash(dir)); at.rest == "" && jobName.MatchString(at.job) {
			input.place = at
		}
		return input, nil
	}
	return nil, errorf(ErrNotFound, "no such run: %q holds no %s, finished.json or %s/; give a run's folder, or one file", name, buildLog, artifactsDir)
}

// aboveArtifacts is the parent of the nearest artifacts folder that dir is or lies in, or else dir.
func aboveArtifacts(dir string) string {
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		if filepath.Base(at) == artifactsDir {
			return filepath.Dir(at)
		}
	}
	return dir
}
