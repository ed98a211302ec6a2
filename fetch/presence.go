package fetch

import (
	"context"
	"io/fs"

	"golang.org/x/sync/errgroup"

	"github.com/leadline-ci/leadline/analyzer/report"
)

const opensAtOnce = 8

// Has reports whether each of the named files is still in the run.
func (r *Run) Has(ctx context.Context, names []string) (bool, error) {
	err := openAll(r.FS(ctx), names)
	return err == nil, errUnless(err, fs.ErrNotExist)
}

// Remote says, without a request, whether a run is read from a store. It is false for one in a local folder, or that is not allowed.
func (c *Client) Remote(run report.Location) bool {
	scheme, name, dir := run.Split()
	b, err := c.bucketFor(report.BucketAt(scheme, name), dir)
	_, local := b.(*folderBucket)
	return err == nil && !local
}

// Public reports whether anyone can read each of the named files of a run, by trying with no credentials.
// Each is tried because access may be granted by object. Nothing shows who may read a local folder, so that is never public.
func (c *Client) Public(ctx context.Context, run *Run, names []string) (bool, error) {
	if !c.Remote(run.Location) || len(names) == 0 {
		return false, nil
	}
	b, err := c.anonymous.bucket(run.bucket.location())
	if err != nil {
		return false, err
	}
	err = openAll(b.files(ctx, run.place.dir), names)
	return err == nil, errUnless(errUnless(err, fs.ErrNotExist), ErrDenied)
}

func openAll(files fs.FS, names []string) error {
	var group errgroup.Group
	group.SetLimit(opensAtOnce)
	for _, name := range names {
		group.Go(func() error {
			_, err := fs.Stat(files, name)
			return err
		})
	}
	return group.Wait()
}
