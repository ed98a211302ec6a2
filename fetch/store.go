package fetch

import (
	"net/http"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// stores lists every kind of storage that can be read.
var stores = []store{gcs}

// store is a kind of storage that Prow uploads to.
type store struct {
	// title is its name in a message.
	title string
	// scheme starts its locations, and follows /view/ on Deck. So may formerScheme, if set, in old links.
	scheme, formerScheme string
	// inURL, if set, finds the bucket's name and the path in the address of a site that shows the store.
	inURL func(pastedURL) (name string, path []string, ok bool)
	// connect sends no request, and its buckets send theirs through transport. It uses no credentials unless
	// config.Private says so, since what was read without them is quoted in public comments.
	connect func(transport http.RoundTripper, config Config) (connection, error)
}

// connection gives a store's bucket by its name, with no request.
type connection func(name string) (bucket, error)

// connectAll gives a connection for each scheme.
func connectAll(transport http.RoundTripper, config Config) (connections, error) {
	all := connections{}
	for _, s := range stores {
		var err error
		if all[s.scheme], err = s.connect(transport, config); err != nil {
			return nil, err
		}
	}
	return all, nil
}

type connections map[string]connection

func (c connections) bucket(at report.Location) (bucket, error) {
	scheme, name, _ := at.Split()
	open, known := c[scheme]
	if !known {
		return nil, errUnknownStore()
	}
	return open(name)
}

func errUnknownStore() error {
	var titles []string
	for _, s := range stores {
		titles = append(titles, s.title)
	}
	return errorf(ErrBadRef, "unsupported reference: only runs in %s can be read", strings.Join(titles, " or "))
}

func isScheme(text string) bool {
	return slices.ContainsFunc(stores, func(s store) bool { return s.scheme == text })
}

// splitLocation reads SCHEME://BUCKET/PATH. It is false unless the scheme is a store's.
func splitLocation(text string) (bucket report.Location, path []string, ok bool) {
	scheme, name, rest := report.Location(text).Split()
	return report.BucketAt(scheme, name), segments(rest), isScheme(scheme)
}

// ParseSpyglass reads SCHEME/BUCKET/PATH, which is what follows /view/ on Deck. It checks only the scheme.
func ParseSpyglass(source string) (report.Location, error) {
	scheme, rest, _ := strings.Cut(source, "/")
	for _, s := range stores {
		if scheme != "" && (scheme == s.scheme || scheme == s.formerScheme) {
			return report.Location(s.scheme + "://" + rest), nil
		}
	}
	return "", errUnknownStore()
}
