// Package fetch turns a reference into a run's files, and a job into its runs.
// It reads the stores that store.go lists, or local folders laid out like a bucket, and
// asks Deck about bare IDs. It connects to no other host.
package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// The defaults are those of prow.k8s.io.
const (
	DefaultBucket  = "kubernetes-ci-logs"
	DefaultDeckURL = "https://prow.k8s.io"
	// formerBucket was copied to DefaultBucket and closed in October 2024, with no redirect.
	formerBucket = "kubernetes-jenkins"
)

// Config says where a Client looks. The zero value reads prow.k8s.io anonymously.
type Config struct {
	// Buckets are where JOB/BUILD_ID is looked up, in order. Each is NAME, or
	// NAME=DIR to read a local folder instead. NAME may start with a SCHEME:// and end in a /PREFIX.
	Buckets []string
	// Restricted refuses every other bucket with ErrNotAllowed.
	Restricted bool
	DeckURL    string
	// Storage is read anonymously unless one of these two is set.
	CredentialsFile    string
	DefaultCredentials bool
	// StallTimeout is how long a server may stay silent; zero means DefaultStallTimeout.
	StallTimeout time.Duration
}

// Private says whether a client may read what the public cannot.
func (c Config) Private() bool { return c.CredentialsFile != "" || c.DefaultCredentials }

// Client finds runs. It is safe for concurrent use.
type Client struct {
	roots      []root
	restricted bool
	deck       *url.URL
	transport  *transport
	// anonymous never has credentials.
	storage, anonymous connections
}

// root is one entry of Config.Buckets.
type root struct {
	bucket         report.Location
	prefix, folder string
}

func (r root) location() report.Location { return r.bucket.Join(r.prefix) }

// NewClient checks the configuration and loads any credentials. It sends no request to storage or Deck.
func NewClient(config Config) (*Client, error) {
	c := &Client{restricted: config.Restricted}
	if len(config.Buckets) == 0 {
		config.Buckets = []string{DefaultBucket}
	}
	for _, spec := range config.Buckets {
		r, err := parseRoot(spec)
		if err != nil {
			return nil, fmt.Errorf("--bucket %q: %w", spec, err)
		}
		c.roots = append(c.roots, r)
	}
	var err error
	if c.deck, err = parseDeckURL(cmp.Or(config.DeckURL, DefaultDeckURL)); err != nil {
		return nil, err
	}
	c.transport = newTransport(cmp.Or(config.StallTimeout, DefaultStallTimeout))
	if c.storage, err = connectAll(c.transport, config); err != nil {
		return nil, err
	}
	if c.anonymous, err = connectAll(c.transport, Config{}); err != nil {
		return nil, err
	}
	return c, nil
}

// Traffic counts the requests sent and the bytes received so far.
func (c *Client) Traffic() (requests, received int64) {
	return c.transport.requests.Load(), c.transport.received.Load()
}

// DeckURL is the base of links, with no trailing slash.
func (c *Client) DeckURL() string { return c.deck.String() }

// Roots are the configured buckets, each with its prefix.
func (c *Client) Roots() []report.Location {
	roots := make([]report.Location, len(c.roots))
	for i, r := range c.roots {
		roots[i] = r.location()
	}
	return roots
}

func parseRoot(spec string) (root, error) {
	name, folder, local := strings.Cut(spec, "=")
	bucket, prefix, hasScheme := splitLocation(name)
	if !hasScheme {
		bucket, prefix, _ = splitLocation(plainBucket(name).String())
	}
	if !isBucket(bucket) || slices.ContainsFunc(prefix, isBadSegment) {
		return root{}, errors.New("want a bucket's name in lower case, or NAME=DIR")
	}
	if info, err := os.Stat(folder); local && (err != nil || !info.IsDir()) {
		return root{}, errors.New("no such folder")
	}
	return root{bucket: bucket, prefix: strings.Join(prefix, "/"), folder: folder}, nil
}

func parseDeckURL(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(text, "/"))
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") || u.User != nil || u.RawQuery+u.Fragment != "" {
		return nil, fmt.Errorf("--deck-url: want an address such as %s, with no password or query", DefaultDeckURL)
	}
	return u, nil
}

// bucketFor is the one way to storage, so that nothing passes the allow-list by.
func (c *Client) bucketFor(at report.Location, path string) (bucket, error) {
	if at == plainBucket(formerBucket) && !slices.ContainsFunc(c.roots, func(r root) bool { return r.bucket == at }) {
		at = plainBucket(DefaultBucket)
	}
	for _, r := range c.roots {
		if r.bucket != at || (r.prefix != "" && !strings.HasPrefix(path+"/", r.prefix+"/")) {
			continue
		}
		if r.folder != "" {
			return &folderBucket{standsFor: at, folder: r.folder}, nil
		}
		return c.storage.bucket(at)
	}
	if c.restricted {
		return nil, errorf(ErrNotAllowed, "bucket not allowed: %s is outside this service's --bucket list", at.Join(path))
	}
	return c.storage.bucket(at)
}

// plainBucket is the place of a bucket that is named without a scheme.
func plainBucket(name string) report.Location { return report.BucketAt(gcsScheme, name) }

// ReadsFolder says whether a local folder stands in for any bucket.
func (c *Client) ReadsFolder() bool {
	return slices.ContainsFunc(c.roots, func(r root) bool { return r.folder != "" })
}

// Searched names the configured buckets, for a message.
func (c *Client) Searched() string {
	names := make([]string, len(c.roots))
	for i, r := range c.roots {
		names[i] = r.location().String()
	}
	return strings.Join(names, ", ")
}
