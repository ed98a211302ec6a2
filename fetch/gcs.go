package fetch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/leadline-ci/leadline/analyzer/report"

	"cloud.google.com/go/auth"
	"cloud.google.com/go/storage"
	"github.com/googleapis/gax-go/v2"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/iterator"
	"google.golang.org/api/option"
)

const (
	// maxAttempts bounds the library's retries, which otherwise end only with the context.
	maxAttempts = 4
	// listTimeout and readTimeout end a call whose server trickles. They allow
	// MaxListed names, and a log of a gigabyte at 5 Mbit/s.
	listTimeout = 3 * time.Minute
	readTimeout = 30 * time.Minute
	// pageSize asks for as many names as storage will give at once; it lowers the number as it sees fit.
	pageSize = 10_000
)

const gcsScheme = "gs"

var gcs = store{title: "Google Cloud Storage", scheme: gcsScheme, formerScheme: "gcs", inURL: gcsPath, connect: connectGCS}

func connectGCS(transport http.RoundTripper, config Config) (connection, error) {
	authorized, err := authorizedClient(transport, config)
	if err != nil {
		return nil, err
	}
	// The client is made on first use, which a local run never comes to.
	made := sync.OnceValues(func() (*storage.Client, error) { return newStorageClient(context.Background(), authorized) })
	return func(name string) (bucket, error) {
		client, err := made()
		if err != nil {
			return nil, errorf(ErrUnavailable, "storage cannot be used: %v", err)
		}
		return &gcsBucket{handle: client.Bucket(name), private: config.Private()}, nil
	}, nil
}

func newStorageClient(ctx context.Context, httpClient *http.Client) (*storage.Client, error) {
	// Any credentials are in httpClient. Without this option the library would look for its own.
	client, err := storage.NewClient(ctx, option.WithoutAuthentication(), option.WithHTTPClient(httpClient))
	if err != nil {
		return nil, err
	}
	client.SetRetry(storage.WithMaxAttempts(maxAttempts),
		storage.WithBackoff(gax.Backoff{Initial: 200 * time.Millisecond, Max: 2 * time.Second, Multiplier: 2}))
	return client, nil
}

// gcsRoutes are what gcsweb, Gubernator and the Cloud console put before BUCKET/PATH.
var gcsRoutes = [][]string{{"gcs"}, {"build"}, {"storage", "browser", "_details"}, {"storage", "browser"}}

// gcsPath finds the bucket and path in the address of a site that shows Google Cloud Storage.
func gcsPath(u pastedURL) (bucket string, path []string, ok bool) {
	if bucket, ok := strings.CutSuffix(u.host, ".storage.googleapis.com"); ok {
		return bucket, u.path, true
	}
	switch u.host {
	case "storage.googleapis.com", "storage.cloud.google.com":
		return u.after(nil)
	case "console.cloud.google.com":
		// The console keeps its state in the path: DIR;tab=objects.
		path, _, _ := strings.Cut(strings.Join(u.path, "/"), ";")
		u.path = segments(path)
	}
	return u.afterAny(gcsRoutes)
}

type gcsBucket struct {
	handle  *storage.BucketHandle
	private bool
}

func (b *gcsBucket) location() report.Location {
	return report.BucketAt(gcsScheme, b.handle.BucketName())
}

func (b *gcsBucket) files(ctx context.Context, dir string) FS {
	return &gcsFS{ctx: ctx, bucket: b, dir: dir}
}

func (b *gcsBucket) runFiles(ctx context.Context, dir string, top listing) FS {
	g := &gcsFS{ctx: ctx, bucket: b, dir: dir, listed: maps.Clone(top)}
	if top == nil {
		g.top = sync.OnceValues(g.listTop)
	}
	return g
}

func (b *gcsBucket) list(ctx context.Context, dir string, within span, yield func(string, int64) bool) error {
	query := &storage.Query{Prefix: dir + "/", Delimiter: "/"}
	if within.start != "" {
		query.StartOffset = query.Prefix + within.start
	}
	if within.end != "" {
		query.EndOffset = query.Prefix + within.end
	}
	return b.query(ctx, query, yield)
}

// query yields the names that storage lists, less the query's prefix. A folder has no generation.
func (b *gcsBucket) query(ctx context.Context, query *storage.Query, yield func(name string, generation int64) bool) error {
	query.Projection = storage.ProjectionNoACL
	if err := query.SetAttrSelection([]string{"Name", "Generation"}); err != nil {
		return err
	}
	bounded, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	objects := b.handle.Objects(bounded, query)
	objects.PageInfo().MaxSize = pageSize
	for range MaxListed {
		object, err := objects.Next()
		if errors.Is(err, iterator.Done) {
			return nil
		}
		if err != nil {
			return b.explain(ctx, query.Prefix, err)
		}
		// Some tools store an empty object for the folder itself.
		if name := strings.TrimPrefix(object.Name+object.Prefix, query.Prefix); name != "" && !yield(name, object.Generation) {
			return nil
		}
	}
	return errorf(ErrBadRef, "%s lists more than %d names, which is leadline's limit", b.location().Join(query.Prefix), MaxListed)
}

// explain turns the library's error into one of ours, unless the caller gave up first.
func (b *gcsBucket) explain(ctx context.Context, object string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if errors.Is(err, storage.ErrBucketNotExist) {
		return errorf(ErrNotFound, "no such bucket: %s; check its spelling", b.location())
	}
	if refusal, ok := errors.AsType[*auth.Error](err); ok && refusal.Response != nil && !refusal.Temporary() {
		return errorf(ErrDenied, "access denied: Google refused the storage credentials (HTTP %d); renew them", refusal.Response.StatusCode)
	}
	reason := err.Error()
	if api, ok := errors.AsType[*googleapi.Error](err); ok {
		// The body may be a proxy's whole page.
		reason = fmt.Sprintf("HTTP %d %s", api.Code, http.StatusText(api.Code))
		if api.Code == http.StatusUnauthorized || api.Code == http.StatusForbidden {
			return b.denied(reason)
		}
	} else if request, ok := errors.AsType[*url.Error](err); ok {
		reason = request.Err.Error()
	}
	return errorf(ErrUnavailable, "storage failed while reading %q (%s); check the network and try again",
		b.location().Join(object), strings.Join(strings.Fields(reason), " "))
}

func (b *gcsBucket) denied(reason string) error {
	if b.private {
		return errorf(ErrDenied, "access denied to %s (%s); give the credentials' account the Storage Object Viewer role there", b.location(), reason)
	}
	return errorf(ErrDenied, "access denied to %s (%s); it is not public, so give --gcs-credentials-file or --gcs-default-credentials", b.location(), reason)
}
