package web

import (
	"context"
	"fmt"
	"net/http"
	"path"

	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/internal/reports"
)

// nearby is how far from the most telling line another quote may lie, and still be on the same screen.
const nearby = 20

// highlightRequest and lineRange are the messages of Prow's buildlog lens.
type highlightRequest struct {
	URL string `json:"url"`
}

type lineRange struct {
	Min int `json:"min"`
	Max int `json:"max"`
}

// deckError goes with status 200. With any other, Deck shows only the number.
type deckError struct {
	Error string `json:"error"`
}

// answerDeck sends a body as JSON, or the error in its place.
func answerDeck[T any](s *Site, w http.ResponseWriter, r *http.Request, body T, err error) {
	if err == nil {
		WriteJSON(w, http.StatusOK, body)
		return
	}
	status, message := reports.Explain(err)
	if status >= http.StatusInternalServerError {
		s.logFault(r, err)
	}
	WriteJSON(w, http.StatusOK, deckError{message})
}

// highlight answers the Analyze button with the lines that show the cause.
func (s *Site) highlight(w http.ResponseWriter, r *http.Request) {
	request, err := readDeckRequest[highlightRequest](w, r)
	if err != nil {
		WriteJSON(w, http.StatusBadRequest, deckError{err.Error()})
		return
	}
	lines, err := s.causeIn(r.Context(), request.URL)
	answerDeck(s, w, r, lines, err)
}

// causeIn finds the cause's lines in the log at a storage URL.
func (s *Site) causeIn(ctx context.Context, logURL string) (lineRange, error) {
	file, err := fetch.ParseRef(logURL)
	if err != nil {
		return lineRange{}, err
	}
	folder := fetch.Ref{Bucket: file.Bucket, Path: path.Dir(file.Path)}
	found, err := s.Source.Report(ctx, folder.String())
	if err != nil {
		return lineRange{}, err
	}
	artifact, _ := file.Location().Below(found.Run.Location)
	lines := causeLines(found, artifact)
	if len(lines) == 0 {
		return lineRange{}, fmt.Errorf("%w: the report quotes no line of this file", fetch.ErrNotFound)
	}
	return around(lines), nil
}

func around(lines []int) lineRange {
	span := lineRange{lines[0], lines[0]}
	for _, line := range lines {
		if line >= lines[0]-nearby && line <= lines[0]+nearby {
			span = lineRange{min(span.Min, line), max(span.Max, line)}
		}
	}
	return span
}
