package gcstest

import (
	"encoding/json"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

// pageSize is the most names that storage documents for one page.
const pageSize = 1000

type listedObject struct {
	Name string `json:"name"`
}

type page struct {
	Items    []listedObject `json:"items"`
	Prefixes []string       `json:"prefixes"`
	Next     string         `json:"nextPageToken"`
}

// Listing answers every listing from names, with paging and globs as storage
// has them and the emulator does not. It also spares storing thousands of
// objects, which takes the emulator quadratic time.
func Listing(names []string) Middleware {
	names = slices.Sorted(slices.Values(names))
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !strings.HasSuffix(r.URL.Path, "/o") {
			next.ServeHTTP(w, r)
			return
		}
		_ = json.NewEncoder(w).Encode(listPage(names, r.URL.Query()))
	}
}

func listPage(names []string, query url.Values) (p page) {
	prefix := query.Get("prefix")
	for _, name := range names {
		if !isSelected(name, query) {
			continue
		}
		folder, _, nested := strings.Cut(name[len(prefix):], "/")
		switch folder = prefix + folder + "/"; {
		case len(p.Prefixes) > 0 && p.Prefixes[len(p.Prefixes)-1] == folder:
		case len(p.Items)+len(p.Prefixes) == pageSize:
			p.Next = name
			return p
		case nested && query.Get("delimiter") != "":
			p.Prefixes = append(p.Prefixes, folder)
		default:
			p.Items = append(p.Items, listedObject{name})
		}
	}
	return p
}

// isSelected knows only globs of the form **/PATTERN.
func isSelected(name string, query url.Values) bool {
	if pattern, ok := strings.CutPrefix(query.Get("matchGlob"), "**/"); ok {
		if matched, _ := path.Match(pattern, path.Base(name)); !matched {
			return false
		}
	}
	end := query.Get("endOffset")
	return strings.HasPrefix(name, query.Get("prefix")) &&
		name >= max(query.Get("startOffset"), query.Get("pageToken")) && (end == "" || name < end)
}
