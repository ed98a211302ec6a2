package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/leadline-ci/leadline/internal/store"
	"github.com/leadline-ci/leadline/internal/web"
	"github.com/leadline-ci/leadline/internal/worker"
)

const (
	// acceptTimeout is inside the 10 s that GitHub and Pub/Sub wait for an answer.
	acceptTimeout = 8 * time.Second
	// An event rides out a brief loss of the database, because hook never sends a refused one again.
	acceptTries = 8
	acceptPause = 250 * time.Millisecond
)

// trigger answers an event once take has committed it. An event that asks for
// nothing is acknowledged too, since an error would only have it logged or sent again.
func (s *Server) trigger(name string, take func(context.Context, *http.Request, []byte) error) http.Handler {
	// Prometheus sees no rise in a series that starts at 1.
	s.Metrics.Events.WithLabelValues(name, "failed")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		outcome := "refused"
		switch err := deliver(r, take); {
		case err == nil:
			outcome = "accepted"
			web.WriteJSON(w, http.StatusAccepted, progress{Status: outcome})
		case errors.Is(err, worker.ErrIgnored):
			outcome = "ignored"
			// The sender shows the answer to nobody, and a wrong --deck-url or --bucket has no other sign.
			s.Log.Info("event", "trigger", name, "outcome", err.Error())
			web.WriteJSON(w, http.StatusOK, progress{Status: outcome, Message: err.Error()})
		case errors.Is(err, worker.ErrFull):
			outcome = "failed"
			writeError(w, http.StatusServiceUnavailable, err.Error())
		default:
			if _, refused := errors.AsType[*refusal](err); !refused {
				outcome = "failed"
			}
			s.fail(w, r, err)
		}
		s.Metrics.Events.WithLabelValues(name, outcome).Inc()
	})
}

func deliver(r *http.Request, take func(context.Context, *http.Request, []byte) error) error {
	body, err := io.ReadAll(r.Body)
	if _, oversized := errors.AsType[*http.MaxBytesError](err); oversized {
		return refuse(http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is over the limit of %d bytes", MaxBodyBytes))
	}
	if err != nil {
		return refuse(http.StatusBadRequest, "the body broke off")
	}
	// The event is kept even if its sender has stopped waiting.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), acceptTimeout)
	defer cancel()
	for try := 1; ; try++ {
		if err := take(ctx, r, body); !errors.Is(err, store.ErrUnavailable) || try == acceptTries || ctx.Err() != nil {
			return err
		}
		time.Sleep(acceptPause)
	}
}
