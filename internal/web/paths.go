package web

import (
	"net/url"
	"strings"
)

func address(path string, query url.Values) string {
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

// runPath is the page of the run at a gs:// location. It is the same path as on Deck.
func runPath(location string) string {
	return address("/view/gs/"+strings.TrimPrefix(location, "gs://"), nil)
}

func findPath(job, buildID string) string {
	return address("/find", url.Values{"ref": {job + "/" + buildID}})
}

func jobPath(job string) string { return address("/jobs/"+job, nil) }

// causePath follows a signature across jobs, or within job if it is generic.
func causePath(signature string, generic bool, job string) string {
	query := url.Values{}
	if generic {
		query.Set("job", job)
	}
	return address("/causes/"+signature, query)
}
