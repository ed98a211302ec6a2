package fetch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// maxLinkBytes is as much of a link object as Deck reads.
const maxLinkBytes = 4096

// Run is a run's folder in a bucket.
type Run struct {
	// Job and BuildID come from the path, and are empty for a folder outside Prow's layout.
	Job     string
	BuildID string
	// Location identifies the run, whichever way it was named.
	Location report.Location
	// URL is the run's Spyglass page.
	URL string

	bucket bucket
	place  place
	// top is nil unless the folder was listed to find the run.
	top listing
}

// FS gives the run's files. Reading them ends with ctx. A file that is not
// there is fs.ErrNotExist; a fault is ErrDenied or ErrUnavailable.
func (r *Run) FS(ctx context.Context) FS {
	return jobFS{r.bucket.runFiles(ctx, r.place.dir, r.top), r.Job}
}

// Glance is FS without the listing that shows whether a file was since rewritten, so a file may be an hour old.
func (r *Run) Glance(ctx context.Context) FS { return r.bucket.files(ctx, r.place.dir) }

// jobFS tells the analyzer's rules of the job that a run's path names.
type jobFS struct {
	FS
	job string
}

func (f jobFS) Job() string { return f.job }

// Stamp records where a report's run was read from. The path outranks the artifacts, which the job wrote.
func (r *Run) Stamp(run *report.Run) {
	run.Location, run.URL = r.Location, r.URL
	run.Job, run.BuildID = cmp.Or(r.Job, run.Job), cmp.Or(r.BuildID, run.BuildID)
}

// Check says, without a request, whether the client may read what ref names.
// It is nil for a reference that names no bucket.
func (c *Client) Check(ref Ref) error {
	if ref.Bucket == "" {
		return nil
	}
	_, err := c.bucketFor(ref.Bucket, placeOf(ref.Path).dir)
	return err
}

// Resolve finds the run that ref names, or the run that holds the file it
// names. That takes one round of storage requests, after Deck's answer for a
// bare build ID or a UUID.
func (c *Client) Resolve(ctx context.Context, ref Ref) (*Run, error) {
	switch {
	case ref.Bucket != "":
		return c.resolvePath(ctx, ref.Bucket, ref.Path)
	case ref.Job != "":
		return c.resolveJob(ctx, ref.Job, ref.BuildID)
	case ref.UUID != "":
		return c.resolveUUID(ctx, ref.UUID)
	default:
		return c.resolveBuildID(ctx, ref.BuildID)
	}
}

// Locate is Resolve for a run that is known to exist, such as one that Runs
// listed. A path costs no request, and a link one.
func (c *Client) Locate(ctx context.Context, ref Ref) (*Run, error) {
	if at := placeOf(ref.Path); ref.Bucket != "" && !at.link {
		return c.runAt(ref.Bucket, at)
	}
	return c.Resolve(ctx, ref)
}

// RunAt is Locate for a location, such as a report's.
func (c *Client) RunAt(ctx context.Context, location report.Location) (*Run, error) {
	ref, err := RefAt(location)
	if err != nil {
		return nil, err
	}
	return c.Locate(ctx, ref)
}

func (c *Client) runAt(bucketAt report.Location, at place) (*Run, error) {
	if err := checkPath(bucketAt, segments(at.dir)); err != nil {
		return nil, err
	}
	b, err := c.bucketFor(bucketAt, at.dir)
	if err != nil {
		return nil, err
	}
	location := b.location().Join(at.dir)
	return &Run{
		Job: at.job, BuildID: at.buildID, Location: location, URL: c.DeckURL() + location.SpyglassPath(),
		bucket: b, place: at,
	}, nil
}

func (c *Client) resolvePath(ctx context.Context, bucketAt report.Location, objectPath string) (*Run, error) {
	run, err := c.runAt(bucketAt, placeOf(objectPath))
	if err != nil {
		return nil, err
	}
	if run.place.link {
		return c.followLink(ctx, run)
	}
	isRun, holdsRuns := false, false
	run.top = listing{}
	err = run.bucket.list(ctx, run.place.dir, span{}, func(entry string, generation int64) bool {
		if len(run.top) < maxTopNames {
			run.top[entry] = generation
		}
		isRun = isRun || run.BuildID != "" || marksRun(entry)
		holdsRuns = holdsRuns || entry == latestBuild || entryBuildID(entry) != ""
		return !isRun || len(run.top) < maxTopNames
	})
	switch {
	case err != nil:
		return nil, err
	case isRun:
		return run, nil
	case holdsRuns:
		return nil, errorf(ErrBadRef, "unsupported reference: %s holds many runs; %s", run.Location, jobAdvice)
	default:
		return nil, noSuchRun(run.Location)
	}
}

func noSuchRun(where report.Location) error {
	return errorf(ErrNotFound, "no such run: %s; check the reference (old runs expire, and a run has no files until its pod starts)", where)
}

// followLink reads the link object that stands for a presubmit in its job's index.
func (c *Client) followLink(ctx context.Context, link *Run) (*Run, error) {
	body, err := readSmall(link.bucket.files(ctx, path.Dir(link.place.dir)), link.BuildID+linkSuffix)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, noSuchRun(link.Location)
	}
	if err != nil {
		return nil, err
	}
	// Any job can write a link, so it may only lead to the run whose name it bears.
	target, err := ParseRef(body)
	at := placeOf(target.Path)
	if err != nil || at.link || at.job != link.Job || at.buildID != link.BuildID {
		return nil, errorf(ErrNotFound, "no such run: the link %s does not lead to its run; give the run's Spyglass URL", link.Location+linkSuffix)
	}
	return c.runAt(target.Bucket, at)
}

// readSmall gives the text of an object that only names a run.
func readSmall(files fs.FS, name string) (string, error) {
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	body, err := io.ReadAll(io.LimitReader(file, maxLinkBytes))
	return strings.TrimSpace(string(body)), err
}

// resolveJob tries each place where the run could be, all at once.
func (c *Client) resolveJob(ctx context.Context, job, buildID string) (*Run, error) {
	if _, err := jobRef(job, buildID); err != nil {
		return nil, err
	}
	places := c.jobsNamed(job, periodicsDir, linksDir, batchesDir)
	runs, errs := make([]*Run, len(places)), make([]error, len(places))
	var group errgroup.Group
	for i, at := range places {
		group.Go(func() error {
			runs[i], errs[i] = c.resolvePath(ctx, at.Bucket, path.Join(at.Dir, buildID))
			return errUnless(errs[i], ErrNotFound)
		})
	}
	fault := group.Wait()
	if run := cmp.Or(runs...); run != nil {
		return run, nil
	}
	// A place that could not be read may hold the run, so this is no proof that there is none.
	if fault != nil {
		return nil, fault
	}
	return nil, errorf(ErrNotFound, "no such run: %s/%s is not in %s; check the name and ID, or give --bucket", job, buildID, c.Searched())
}

func errUnless(err, kind error) error {
	if errors.Is(err, kind) {
		return nil
	}
	return err
}

// entryBuildID is the run that an entry of a job's folder stands for, or empty.
func entryBuildID(entry string) string {
	for _, suffix := range []string{"/", linkSuffix} {
		if id, ok := strings.CutSuffix(entry, suffix); ok && isBuildID(id) {
			return id
		}
	}
	return ""
}
