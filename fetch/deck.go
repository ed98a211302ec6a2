package fetch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"time"

	"github.com/googleapis/gax-go/v2"
	"go.yaml.in/yaml/v3"
)

const (
	// maxDeckListBytes is many times the two days of jobs that prow.k8s.io remembers, less their pod specs.
	maxDeckListBytes = 256 << 20
	// maxProwJobBytes is above what etcd stores for one object.
	maxProwJobBytes = 4 << 20
	deckTimeout     = 2 * time.Minute
	deckRetryPause  = 100 * time.Millisecond
)

// prowJob is what is read of a run that Deck remembers, from JSON or from YAML.
type prowJob struct {
	Spec   struct{ Job string }
	Status struct {
		State string
		// URL and BuildID are empty until the run has a pod.
		URL     string
		BuildID string `json:"build_id" yaml:"build_id"`
	}
}

// ref names the run's folder, by its Spyglass URL where Deck gives one.
func (p prowJob) ref() Ref {
	if ref, err := ParseRef(p.Status.URL); err == nil && ref.Bucket != "" {
		return ref
	}
	return Ref{Job: p.Spec.Job, BuildID: p.Status.BuildID}
}

// prowJobs lists the runs that Deck remembers: on prow.k8s.io those of the
// last 48 hours, and the latest of each periodic. Deck has no paging.
func (c *Client) prowJobs(ctx context.Context) ([]prowJob, error) {
	var jobs []prowJob
	query := url.Values{"omit": {"annotations,labels,decoration_config,pod_spec"}}
	err := c.askDeck(ctx, "prowjobs.js", query, func(body io.Reader) (err error) {
		jobs, err = decodeProwJobs(io.LimitReader(body, maxDeckListBytes))
		return err
	})
	if errors.Is(err, ErrNotFound) {
		return nil, errorf(ErrUnavailable, "%s has no list of jobs; check that --deck-url is a Deck", c.DeckURL())
	}
	return jobs, err
}

// decodeProwJobs reads {"items":[…]} an item at a time, since the whole runs to tens of megabytes.
func decodeProwJobs(body io.Reader) ([]prowJob, error) {
	decoder := json.NewDecoder(body)
	for previous := json.Token(nil); previous != "items"; {
		var err error
		if previous, err = decoder.Token(); err != nil {
			return nil, err
		}
	}
	if opening, err := decoder.Token(); err != nil || opening == nil {
		return nil, err
	}
	var jobs []prowJob
	for decoder.More() {
		var object prowJob
		if err := decoder.Decode(&object); err != nil {
			return nil, err
		}
		jobs = append(jobs, object)
	}
	_, err := decoder.Token()
	return jobs, err
}

const forgottenAdvice = "it forgets runs after a few days, so give JOB/BUILD_ID or the Spyglass URL"

func (c *Client) resolveUUID(ctx context.Context, id string) (*Run, error) {
	var object prowJob
	err := c.askDeck(ctx, "prowjob", url.Values{"prowjob": {id}}, func(body io.Reader) error {
		if yaml.NewDecoder(io.LimitReader(body, maxProwJobBytes)).Decode(&object) != nil || object.Spec.Job == "" {
			return errors.New("not a ProwJob")
		}
		return nil
	})
	if errors.Is(err, ErrNotFound) {
		return nil, errorf(ErrNotFound, "no such run: %s does not know ProwJob %s; %s", c.DeckURL(), id, forgottenAdvice)
	}
	if err != nil {
		return nil, err
	}
	if object.Status.BuildID == "" {
		return nil, errorf(ErrNotFound, "no such run: ProwJob %s is in state %q and has had no pod, so it has no files", id, object.Status.State)
	}
	return c.Resolve(ctx, object.ref())
}

func (c *Client) resolveBuildID(ctx context.Context, id string) (*Run, error) {
	refs := c.findLocally(id)
	if len(refs) == 0 {
		jobs, err := c.prowJobs(ctx)
		if err != nil {
			return nil, err
		}
		for _, job := range jobs {
			if job.Status.BuildID == id && job.Spec.Job != "" {
				refs = append(refs, job.ref())
			}
		}
	}
	switch len(refs) {
	case 0:
		return nil, errorf(ErrNotFound, "no such run: %s does not know build %s; %s", c.DeckURL(), id, forgottenAdvice)
	case 1:
		return c.Resolve(ctx, refs[0])
	default:
		return nil, errorf(ErrBadRef, "unsupported reference: %d jobs have a build %s; give JOB/BUILD_ID", len(refs), id)
	}
}

// findLocally searches the buckets that are folders, which unlike storage can be searched by ID.
func (c *Client) findLocally(id string) []Ref {
	var refs []Ref
	for _, r := range c.roots {
		if r.folder == "" || !isBuildID(id) {
			continue
		}
		for _, pattern := range []string{periodicsDir + "/*/", "pr-logs/pull/*/*/", "pr-logs/pull/*/*/*/"} {
			// Glob fails only on a bad pattern, and then Deck is asked.
			matches, _ := fs.Glob(os.DirFS(r.folder), path.Join(r.prefix, pattern+id))
			for _, match := range matches {
				if placeOf(match).buildID == id {
					refs = append(refs, Ref{Bucket: r.bucket, Path: match})
				}
			}
		}
	}
	return refs
}

// askDeck hands the body of one of Deck's pages to read, trying again after a fault. A 404 is a bare ErrNotFound.
func (c *Client) askDeck(ctx context.Context, page string, query url.Values, read func(io.Reader) error) error {
	bounded, cancel := context.WithTimeout(ctx, deckTimeout)
	defer cancel()
	address := c.deck.JoinPath(page)
	address.RawQuery = query.Encode()
	for attempt := 1; ; attempt++ {
		status, err := c.getOnce(bounded, address.String(), read)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case status == http.StatusNotFound:
			return ErrNotFound
		case status >= http.StatusMultipleChoices && status <= http.StatusForbidden:
			return errorf(ErrDenied, "access denied to %s (%v); check --deck-url, or give JOB/BUILD_ID, which needs no Deck", c.DeckURL(), err)
		case attempt == maxAttempts || gax.Sleep(bounded, deckRetryPause<<attempt) != nil:
			return errorf(ErrUnavailable, "asking %s failed (%v); try again, or give JOB/BUILD_ID, which needs no Deck", c.DeckURL(), err)
		}
	}
}

// getOnce follows no redirect: Deck sends none, and a login proxy's would lead to another host.
func (c *Client) getOnce(ctx context.Context, address string, read func(io.Reader) error) (status int, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, err
	}
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return 0, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return response.StatusCode, fmt.Errorf("HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	if err := read(response.Body); err != nil {
		return response.StatusCode, fmt.Errorf("unreadable answer: %w", err)
	}
	return response.StatusCode, nil
}
