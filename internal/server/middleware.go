package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/felixge/httpsnoop"
	"github.com/gorilla/mux"
	"golang.org/x/sync/semaphore"
)

const (
	// MaxBodyBytes is several times an event that carries the longest comment on the longest description.
	MaxBodyBytes = 2 << 20
	// MaxOpenQueries bounds the requests for reports that one listener has in hand. Events are not counted.
	MaxOpenQueries = 256
)

// observe wraps a whole router, whose own middleware would miss a 404.
// It logs no query and no header: a reference may be a signed URL, and Deck forwards cookies.
func (s *Server) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		result := httpsnoop.CaptureMetrics(next, w, r)
		s.Metrics.Requests.WithLabelValues(strconv.Itoa(result.Code)).Inc()
		level := slog.LevelInfo
		if slices.Contains([]string{"/healthz", "/readyz", "/metrics"}, r.URL.Path) {
			level = slog.LevelDebug
		}
		s.Log.Log(r.Context(), level, "request", "method", r.Method, "path", r.URL.Path, "status", result.Code, "seconds", result.Duration.Seconds())
	})
}

func (s *Server) limitQueries() mux.MiddlewareFunc {
	open := semaphore.NewWeighted(MaxOpenQueries)
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !open.TryAcquire(1) {
				// Deck would show a JSON error as an endless spinner.
				if r.URL.Path == "/lens" {
					s.Site.LensBusy(w, r)
					return
				}
				writeError(w, http.StatusTooManyRequests, fmt.Sprintf("too many requests: %d are in hand; ask again in a few seconds", MaxOpenQueries))
				return
			}
			defer open.Release(1)
			next.ServeHTTP(w, r)
		})
	}
}

// demandToken takes the API token as a bearer token or, for browsers, as the password of Basic authentication.
func (s *Server) demandToken(next http.Handler) http.Handler {
	if s.APIToken == "" {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		want, err := s.APIToken.Read()
		if err != nil {
			s.fail(w, r, err)
			return
		}
		_, given, basic := r.BasicAuth()
		if !basic {
			given = bearerToken(r)
		}
		// Digests are compared, since the time would otherwise tell the token's length.
		if a, b := sha256.Sum256([]byte(given)), sha256.Sum256(want); subtle.ConstantTimeCompare(a[:], b[:]) != 1 {
			w.Header().Set("WWW-Authenticate", `Basic realm="leadline: any user name, with the API token as password", charset="UTF-8"`)
			writeError(w, http.StatusUnauthorized, "give the API token, as a bearer token or as a password")
			return
		}
		w.Header().Set("Cache-Control", "private, no-store")
		next.ServeHTTP(w, r)
	})
}

func bearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}
