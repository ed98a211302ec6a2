package web

import (
	"encoding/json"
	"net/http"
	"path"
	"strings"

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

func (s *Site) deckError(r *http.Request, err error) deckError {
	status, message := reports.Explain(err)
	if status >= http.StatusInternalServerError {
		s.logFault(r, err)
	}
	return deckError{message}
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) error {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	return json.NewEncoder(w).Encode(body)
}

// highlight answers the Analyze button with the lines that show the cause.
func (s *Site) highlight(w http.ResponseWriter, r *http.Request) {
	request, err := readDeckRequest[highlightRequest](w, r)
	if err != nil {
		s.logFault(r, writeJSON(w, http.StatusBadRequest, deckError{err.Error()}))
		return
	}
	lines, err := s.linesOf(r, request.URL)
	switch {
	case err != nil:
		err = writeJSON(w, http.StatusOK, s.deckError(r, err))
	case len(lines) == 0:
		err = writeJSON(w, http.StatusOK, deckError{"leadline found no cause in this file"})
	default:
		err = writeJSON(w, http.StatusOK, around(lines))
	}
	s.logFault(r, err)
}

// linesOf lists the quoted lines of the log at a storage URL.
func (s *Site) linesOf(r *http.Request, logURL string) ([]int, error) {
	file, err := fetch.ParseRef(logURL)
	if err != nil {
		return nil, err
	}
	folder := fetch.Ref{Bucket: file.Bucket, Path: path.Dir(file.Path)}
	found, err := s.Source.Report(r.Context(), folder.String())
	if err != nil {
		return nil, err
	}
	artifact := strings.TrimPrefix("gs://"+file.Bucket+"/"+file.Path, found.Run.Location+"/")
	return causeLines(found, artifact), nil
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
