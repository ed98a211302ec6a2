package server

import (
	"errors"
	"net/http"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/internal/reports"
	"github.com/leadline-ci/leadline/internal/web"
)

// retryAfter is in seconds.
const retryAfter = "5"

// progress is the body of an answer that is neither data nor an error.
type progress struct {
	Status  string `json:"status"`
	Message string `json:"message,omitempty"`
}

// refusal is an error in the request itself, and the body of every error.
type refusal struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	// Matches are the first objects that a name fits, if it fits several.
	Matches []string `json:"matches,omitempty"`
}

func (r *refusal) Error() string { return r.Message }

func refuse(status int, message string) error { return &refusal{Code: status, Message: message} }

func writeError(w http.ResponseWriter, status int, message string) {
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", retryAfter)
	}
	web.WriteJSON(w, status, refusal{Code: status, Message: message})
}

func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	if refused, ok := errors.AsType[*refusal](err); ok {
		writeError(w, refused.Code, refused.Message)
		return
	}
	status, message := reports.Explain(err)
	if name, ok := errors.AsType[*analyzer.NameError](err); ok {
		web.WriteJSON(w, status, refusal{Code: status, Message: message, Matches: name.Matches})
		return
	}
	if status == http.StatusAccepted {
		w.Header().Set("Retry-After", retryAfter)
		web.WriteJSON(w, status, progress{Status: "pending", Message: message})
		return
	}
	if status >= http.StatusInternalServerError && r.Context().Err() == nil {
		s.Log.Error("request failed", "path", r.URL.Path, "error", err)
	}
	writeError(w, status, message)
}
