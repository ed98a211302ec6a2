package fetch

import (
	"errors"
	"fmt"
	"net/http"
)

// The kinds of error, for errors.Is. The errors themselves are one line that
// says what to do, and never repeat a URL's query, which may hold a signature.
var (
	// ErrBadRef means that the text names no run that leadline could read.
	ErrBadRef = errors.New("unsupported reference")
	// ErrNotAllowed means that a restricted client was asked for another bucket.
	ErrNotAllowed = errors.New("bucket not allowed")
	// ErrNotFound means that there is no such run or job, or not yet.
	ErrNotFound = errors.New("not found")
	// ErrDenied means that storage or Deck refused leadline.
	ErrDenied = errors.New("access denied")
	// ErrUnavailable means that storage or Deck failed, so that a later try may succeed.
	ErrUnavailable = errors.New("unavailable")
)

// HTTPStatus is the status with which a server answers err: 400, 403, 404 or
// 502, and 500 for an error that is not this package's.
func HTTPStatus(err error) int {
	switch {
	case errors.Is(err, ErrBadRef):
		return http.StatusBadRequest
	case errors.Is(err, ErrNotAllowed):
		return http.StatusForbidden
	case errors.Is(err, ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, ErrDenied), errors.Is(err, ErrUnavailable):
		return http.StatusBadGateway
	default:
		return http.StatusInternalServerError
	}
}

// kindError wraps its kind and nothing else. A lost connection that still
// matched io.ErrUnexpectedEOF would be taken for a truncated artifact.
type kindError struct {
	kind    error
	message string
}

func (e *kindError) Error() string { return e.message }
func (e *kindError) Unwrap() error { return e.kind }

func errorf(kind error, format string, args ...any) error {
	return &kindError{kind: kind, message: fmt.Sprintf(format, args...)}
}
