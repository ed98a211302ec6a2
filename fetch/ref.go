package fetch

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// MaxRefBytes bounds a reference. An object's name has at most 1,024 bytes,
// three times that when escaped, and a signed URL's query about as much again.
const MaxRefBytes = 8 << 10

// Ref names a remote run in one of four ways: by Bucket and Path, by Job and
// BuildID, by BuildID alone, or by UUID. It holds neither a host nor a local
// path, so whoever wrote it cannot choose what a server connects to.
type Ref struct {
	// Bucket has a scheme and no path.
	Bucket report.Location
	// Path is a run's folder, a link to one, or anything inside one.
	Path string
	// Job and BuildID are also set beside a Path that has Prow's layout.
	Job     string
	BuildID string
	UUID    string
}

var (
	bucketName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)
	// Prow's own rule for job names, less the two that would climb a path.
	jobName = regexp.MustCompile(`^\.*[A-Za-z0-9_-][A-Za-z0-9._-]*$`)
	uuid    = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	// A browser's address bar may be copied without its scheme.
	schemeless = regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9_-]+)+(:\d+)?/.*[/?]`)
)

var refForms = "give a run's Spyglass URL, " + plainBucket("BUCKET").Join("DIR").String() + ", JOB/BUILD_ID, a build ID or a ProwJob UUID"

// ParseRef reads a report.Location, any URL of a run, JOB/BUILD_ID, a build ID or a
// ProwJob UUID. It is safe for untrusted text. Client.Open also takes local paths.
func ParseRef(text string) (Ref, error) {
	text, err := trimPasted(text)
	if err != nil {
		return Ref{}, err
	}
	job, id, _ := strings.Cut(strings.TrimSuffix(text, "/"), "/")
	switch {
	case isBuildID(text):
		return Ref{BuildID: text}, nil
	case uuid.MatchString(text):
		return uuidRef(text)
	case jobName.MatchString(job) && isBuildID(id):
		return Ref{Job: job, BuildID: id}, nil
	case !isURL(text):
		return Ref{}, errorf(ErrBadRef, "unsupported reference: %s", refForms)
	}
	link, err := parseURL(text)
	if err != nil {
		return Ref{}, err
	}
	if bucket, path, ok := link.storagePath(); ok {
		return pathRef(bucket, path)
	}
	return link.deckRef()
}

// String gives the reference in a form that ParseRef reads back.
func (r Ref) String() string {
	switch {
	case r.Bucket != "":
		return r.Location().String()
	case r.Job != "":
		return r.Job + "/" + r.BuildID
	case r.UUID != "":
		return r.UUID
	default:
		return r.BuildID
	}
}

// RefAt is the reference to a location, which is checked as ParseRef checks any text.
func RefAt(location report.Location) (Ref, error) { return ParseRef(location.String()) }

// Location is empty unless the reference gives a bucket.
func (r Ref) Location() report.Location {
	if r.Bucket == "" {
		return ""
	}
	return r.Bucket.Join(r.Path)
}

// trimPasted removes what chat programs, editors and shells put around a reference.
func trimPasted(text string) (string, error) {
	if len(text) > MaxRefBytes {
		return "", errorf(ErrBadRef, "unsupported reference: it is longer than %d bytes", MaxRefBytes)
	}
	return strings.TrimFunc(text, isPadding), nil
}

func isPadding(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("<>\"'`\ufeff\u200b", r)
}

func isURL(text string) bool {
	return strings.Contains(text, "://") || schemeless.MatchString(text)
}

func uuidRef(text string) (Ref, error) {
	if !uuid.MatchString(text) {
		return Ref{}, errorf(ErrBadRef, "unsupported reference: the URL's prowjob is not a UUID")
	}
	return Ref{UUID: strings.ToLower(text)}, nil
}

func jobRef(job, id string) (Ref, error) {
	if !jobName.MatchString(job) || !isBuildID(id) {
		return Ref{}, errorf(ErrBadRef, "unsupported reference: the URL does not give a job's name and a build ID")
	}
	return Ref{Job: job, BuildID: id}, nil
}

func pathRef(bucket report.Location, path []string) (Ref, error) {
	if err := checkPath(bucket, path); err != nil {
		return Ref{}, err
	}
	ref := Ref{Bucket: bucket, Path: strings.Join(path, "/")}
	// A link that was copied from a sentence keeps its punctuation.
	if bare := strings.TrimRight(ref.Path, ".,;:!)"); isBuildID(bare[strings.LastIndexByte(bare, '/')+1:]) {
		ref.Path = bare
	}
	place := placeOf(ref.Path)
	ref.Job, ref.BuildID = place.job, place.buildID
	return ref, nil
}

func checkPath(bucket report.Location, path []string) error {
	if !isBucket(bucket) {
		return errorf(ErrBadRef, "unsupported reference: it has no valid bucket name; %s", refForms)
	}
	if len(path) == 0 {
		return errorf(ErrBadRef, "unsupported reference: %s is a whole bucket; %s", bucket, refForms)
	}
	if slices.ContainsFunc(path, isBadSegment) {
		return errorf(ErrBadRef, "unsupported reference: its path holds dots or characters that no run's path does")
	}
	return nil
}

// maxBucketName is Google's limit, for a name with dots.
const maxBucketName = 222

func isBucket(at report.Location) bool {
	_, name, path := at.Split()
	return path == "" && len(name) <= maxBucketName && bucketName.MatchString(name)
}

func isBadSegment(s string) bool {
	return s == "." || s == ".." || !utf8.ValidString(s) || strings.TrimFunc(s, isPadding) != s ||
		strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune(`\?#`, r) })
}

const jobAdvice = "pick one of its runs, or give it to `leadline history`"
