package web

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/internal/reports"
	"github.com/leadline-ci/leadline/lenses"
)

// maxDeckRequest bounds a request from Deck. The list of artifacts in it came
// through a URL, which Deck's server limits to 1 MiB.
const maxDeckRequest = 2 << 20

// lensRequest is what the lens uses of LensRequest in Prow's pkg/spyglass/api.
// All but Config comes from the visitor's browser.
type lensRequest struct {
	Action string `json:"action"`
	Config struct {
		BuildLogIndex *int `json:"buildlog_index"`
	} `json:"config"`
	ArtifactSource string
	// Data is what the lens's own script sends: nothing for the report, and object=NAME for a story.
	Data string `json:"data"`
}

// readDeckRequest decodes a body whatever its method and type: Deck sends JSON with a GET, and as text/plain.
func readDeckRequest[T any](w http.ResponseWriter, r *http.Request) (request T, err error) {
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxDeckRequest)).Decode(&request); err != nil {
		return request, fmt.Errorf("the body is not the JSON that Deck sends: %w", err)
	}
	return request, nil
}

// reference reads a source of the form SCHEME/BUCKET/DIR or prowjob/JOB/ID.
func (l lensRequest) reference() (string, error) {
	if run, ok := strings.CutPrefix(l.ArtifactSource, "prowjob/"); ok {
		return run, nil
	}
	location, err := fetch.ParseSpyglass(l.ArtifactSource)
	return location.String(), err
}

// lens answers Deck with 200 even when there is no report. A proxy in front of
// Deck may replace an error's page with its own, which would leave the spinner turning.
func (s *Site) lens(w http.ResponseWriter, r *http.Request) {
	request, err := readDeckRequest[lensRequest](w, r)
	if err != nil {
		s.refuseLens(w, r, err.Error())
		return
	}
	get := func(ctx context.Context) (*report.Report, error) {
		reference, err := request.reference()
		if err != nil {
			return nil, err
		}
		return s.Source.Report(ctx, reference)
	}
	switch request.Action {
	case "initial":
		found, err := promptly(r.Context(), get)
		s.lensPage(w, r, s.lensContent(r, request, found, err))
	case "rerender":
		found, err := get(r.Context())
		s.fragment(w, r, lensShell, s.lensContent(r, request, found, err))
	case "callback":
		found, err := get(r.Context())
		answerDeck(s, w, r, found, err)
	default:
		s.refuseLens(w, r, "the action is not initial, rerender or callback")
	}
}

// LensBusy stands in for the lens when the server takes no more requests. Its page asks again.
func (s *Site) LensBusy(w http.ResponseWriter, r *http.Request) {
	s.lensPage(w, r, fill("problem", s.explain(r, reports.ErrBusy)))
}

func (s *Site) lensPage(w http.ResponseWriter, r *http.Request, content part) {
	s.document(w, r, lensShell, http.StatusOK, "leadline", fill("lens-top", ""), content, fill("lens-bottom", ""))
}

func (s *Site) refuseLens(w http.ResponseWriter, r *http.Request, message string) {
	p := problem{Heading: "This address is for Spyglass", Message: message}
	s.document(w, r, lensShell, http.StatusBadRequest, "leadline", fill("problem", p))
}

func (s *Site) lensContent(r *http.Request, request lensRequest, found *report.Report, err error) part {
	if err != nil {
		return fill("problem", s.explain(r, err))
	}
	index := cmp.Or(request.Config.BuildLogIndex, &s.BuildLogLens)
	shown, page := s.linkable(found), found.Run.Location.SpyglassPath()
	options := lenses.Options{BuildLogLens: index, Links: deckLinks(shown.Run, page, *index), Stories: storiesOn(page), Now: time.Now()}
	if query, _ := url.ParseQuery(request.Data); query.Has("object") {
		return s.lensStory(r, storyNav{Run: found.Run, Page: page, Name: query.Get("object"), InLens: true}, options)
	}
	return func(w io.Writer) error { return lenses.HTMLFragment(w, shown, options) }
}
