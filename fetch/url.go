package fetch

import (
	"net/url"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// pastedURL is the parts of a URL that can name a run.
type pastedURL struct {
	// bucket is set, in place of host, if the URL is a report.Location.
	bucket report.Location
	host   string
	path   []string
	query  url.Values
}

func parseURL(text string) (pastedURL, error) {
	if bucket, path, ok := splitLocation(text[:strings.IndexAny(text+"?", "?#")]); ok {
		return pastedURL{bucket: bucket, path: path}, nil
	}
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	text, _, _ = strings.Cut(text, "#")
	u, err := url.Parse(text)
	if err != nil {
		return pastedURL{}, errorf(ErrBadRef, "unsupported reference: it is not a valid URL; %s", refForms)
	}
	link := pastedURL{host: strings.ToLower(u.Hostname()), path: segments(u.Path), query: u.Query()}
	if inS3 := u.Scheme == "s3" || link.startsWith("view", "s3") || link.startsWith("job-history", "s3"); inS3 && !isScheme("s3") {
		return pastedURL{}, errorf(ErrBadRef, "unsupported reference: leadline does not read S3; download the run and give its folder")
	}
	if u.Scheme != "http" && u.Scheme != "https" {
		return pastedURL{}, errorf(ErrBadRef, "unsupported reference: %s", refForms)
	}
	return link, nil
}

func segments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

func (u pastedURL) startsWith(prefix ...string) bool {
	return len(u.path) >= len(prefix) && slices.Equal(u.path[:len(prefix)], prefix)
}

// storagePath finds the bucket and path in a URL that spells them out.
func (u pastedURL) storagePath() (bucket report.Location, path []string, ok bool) {
	if u.bucket != "" {
		return u.bucket, u.path, true
	}
	if bucket, path, ok = u.onDeck("view"); ok {
		return bucket, path, true
	}
	for _, s := range stores {
		if s.inURL == nil {
			continue
		}
		if name, path, ok := s.inURL(u); ok {
			return report.BucketAt(s.scheme, name), path, true
		}
	}
	return "", nil, false
}

// jobRoutes are what Deck and Gubernator put before the BUCKET/PATH of a job, where they name no store.
var jobRoutes = [][]string{{"job-history"}, {"builds"}}

// jobPath is storagePath for a URL that may also be a job's page.
func (u pastedURL) jobPath() (bucket report.Location, path []string, ok bool) {
	if bucket, path, ok = u.onDeck("job-history"); ok {
		return bucket, path, true
	}
	if name, path, ok := u.afterAny(jobRoutes); ok {
		return plainBucket(name), path, true
	}
	return u.storagePath()
}

// onDeck reads the path of one of Deck's pages that take a location: /PAGE/SCHEME/BUCKET/PATH.
func (u pastedURL) onDeck(page string) (bucket report.Location, path []string, ok bool) {
	if !u.startsWith(page) || len(u.path) < 3 {
		return "", nil, false
	}
	bucket, err := ParseSpyglass(u.path[1] + "/" + u.path[2])
	return bucket, u.path[3:], err == nil
}

func (u pastedURL) afterAny(routes [][]string) (bucket string, path []string, ok bool) {
	for _, route := range routes {
		if u.startsWith(route...) {
			return u.after(route)
		}
	}
	return "", nil, false
}

func (u pastedURL) after(route []string) (bucket string, path []string, ok bool) {
	if len(u.path) == len(route) {
		return "", nil, false
	}
	return u.path[len(route)], u.path[len(route)+1:], true
}

// deckRef reads the pages of Deck that name a run without saying where it is stored.
func (u pastedURL) deckRef() (Ref, error) {
	switch {
	case u.startsWith("view", "prowjob") && len(u.path) == 4:
		return jobRef(u.path[2], u.path[3])
	case u.startsWith("log"):
		return jobRef(u.query.Get("job"), u.query.Get("id"))
	case u.startsWith("prowjob"), u.startsWith("rerun"):
		return uuidRef(u.query.Get("prowjob"))
	case u.startsWith("job-history"), u.startsWith("builds"), u.query.Has("job"):
		return Ref{}, errorf(ErrBadRef, "unsupported reference: that URL shows a job, not a run; %s", jobAdvice)
	case u.startsWith("pr-history"), u.startsWith("pr"), u.host == "github.com":
		return Ref{}, errorf(ErrBadRef, "unsupported reference: that URL is not a run's; give the Details link of the job that failed")
	default:
		return Ref{}, errorf(ErrBadRef, "unsupported reference: that URL names no run; %s", refForms)
	}
}
