package report

import (
	"io/fs"
	"net/url"
	"strings"
)

// Location is a place in a bucket, such as a run's folder or a job's, as SCHEME://BUCKET/PATH, in which nothing is escaped.
// It is the same text in JSON and in the database. It is empty for what was not read from a bucket.
type Location string

// BucketAt gives the place of a whole bucket.
func BucketAt(scheme, name string) Location { return Location(scheme + "://" + name) }

func (l Location) String() string { return string(l) }

// Split gives the scheme of l's store, the bucket's name, and the path within it. All are empty if l has no scheme.
func (l Location) Split() (scheme, bucket, path string) {
	scheme, rest, ok := strings.Cut(string(l), "://")
	if !ok {
		return "", "", ""
	}
	bucket, path, _ = strings.Cut(rest, "/")
	return scheme, bucket, path
}

// Join gives the place of a path below l.
func (l Location) Join(path string) Location {
	if path == "" {
		return l
	}
	return l + "/" + Location(path)
}

// Below gives l's path within a folder. It is false if l lies elsewhere.
func (l Location) Below(folder Location) (path string, ok bool) {
	if path, ok = strings.CutPrefix(string(l), string(folder)+"/"); !ok {
		return "", false
	}
	return path, true
}

// SpyglassPath is the escaped path of the run's page, on Deck and on leadline's service alike. It is empty if l is.
func (l Location) SpyglassPath() string {
	scheme, rest, ok := strings.Cut(string(l), "://")
	if !ok {
		return ""
	}
	return (&url.URL{Path: "/view/" + scheme + "/" + rest}).EscapedPath()
}

// ArtifactURL is where a browser gets one of the run's files, if its bucket is public. It is empty but for
// Google Cloud Storage: the host of another store, such as S3, depends on its region or its operator.
func (l Location) ArtifactURL(artifact string) string {
	rest, ok := strings.CutPrefix(string(l), "gs://")
	if !ok || !fs.ValidPath(artifact) {
		return ""
	}
	return (&url.URL{Scheme: "https", Host: "storage.googleapis.com", Path: "/" + rest + "/" + artifact}).String()
}
