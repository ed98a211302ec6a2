// Package server is the service's HTTP side: queries, triggers, probes, and who may use which.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/mux"

	"github.com/leadline-ci/leadline/internal/metrics"
	"github.com/leadline-ci/leadline/internal/reports"
	"github.com/leadline-ci/leadline/internal/secret"
	"github.com/leadline-ci/leadline/internal/store"
	"github.com/leadline-ci/leadline/internal/web"
	"github.com/leadline-ci/leadline/internal/worker"
)

const (
	// readTimeout is GitHub's own limit for a whole delivery, three times over.
	readTimeout = 30 * time.Second
	// writeTimeout lets a page wait for the longest analysis.
	writeTimeout = reports.AnalysisTimeout + time.Minute
	idleTimeout  = 2 * time.Minute
	// maxHeaderBytes has room for the cookies that Deck forwards.
	maxHeaderBytes = 64 << 10
	// stopTimeout lets a query run out its patience, within the 30 s that Kubernetes gives a pod.
	stopTimeout  = reports.Patience + time.Second
	probeTimeout = 2 * time.Second
)

// Server answers HTTP requests.
type Server struct {
	Queries *reports.Queries
	Site    *web.Site
	Worker  *worker.Worker
	Store   *store.Store
	Metrics *metrics.Metrics
	Log     *slog.Logger

	// APIToken, if set, is demanded by everything that shows a report.
	APIToken secret.File
	// HMACSecret, if set, turns /hook on, and PubSub /pubsub.
	HMACSecret HMACFile
	PubSub     *PubSub
}

// Handler serves the main listener. With an API token that leaves out the lens, to which Deck sends no credential.
func (s *Server) Handler() http.Handler {
	router := s.router()
	if s.HMACSecret != "" {
		router.Handle("/hook", s.trigger("hook", s.hook)).Methods(http.MethodPost)
		router.HandleFunc("/hook/help", pluginHelp).Methods(http.MethodGet, http.MethodPost)
	}
	if s.PubSub != nil {
		router.Handle("/pubsub", s.trigger("pubsub", s.pubsub)).Methods(http.MethodPost)
	}
	router.HandleFunc("/metrics", s.metrics).Methods(http.MethodGet)
	limit := s.limitQueries()
	if s.APIToken == "" {
		mount(router, s.Site.MountDeck, limit)
	}
	mount(router, s.mountAPI, s.demandToken, limit)
	mount(router, s.Site.MountPages, s.demandToken, limit)
	router.NotFoundHandler = http.HandlerFunc(s.notFound)
	return s.observe(router)
}

// LensHandler serves the listener that only Deck may reach.
func (s *Server) LensHandler() http.Handler {
	router := s.router()
	mount(router, s.Site.MountDeck, s.limitQueries())
	return s.observe(router)
}

// mount puts a set of routes behind middleware.
func mount(router *mux.Router, routes func(*mux.Router), middleware ...mux.MiddlewareFunc) {
	behind := router.NewRoute().Subrouter()
	behind.Use(middleware...)
	routes(behind)
}

func (s *Server) router() *mux.Router {
	router := mux.NewRouter()
	router.NotFoundHandler = http.HandlerFunc(noSuchRoute)
	router.MethodNotAllowedHandler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		writeError(w, http.StatusMethodNotAllowed, "this route does not take that method")
	})
	router.HandleFunc("/healthz", func(w http.ResponseWriter, _ *http.Request) { web.WriteJSON(w, http.StatusOK, progress{Status: "ok"}) })
	router.HandleFunc("/readyz", s.ready)
	return router
}

func noSuchRoute(w http.ResponseWriter, _ *http.Request) {
	writeError(w, http.StatusNotFound, "no such route, or it is not turned on for this listener")
}

// notFound answers programs in JSON, and people with a page.
func (s *Server) notFound(w http.ResponseWriter, r *http.Request) {
	first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	forProgram := slices.Contains([]string{"api", "hook", "pubsub", "lens", "highlight", "healthz", "readyz", "metrics"}, first)
	if forProgram || (r.Method != http.MethodGet && r.Method != http.MethodHead) {
		noSuchRoute(w, r)
		return
	}
	s.Site.NoSuchPage(w, r)
}

// ready depends on the database alone: without storage or GitHub, events are still worth taking.
func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), probeTimeout)
	defer cancel()
	if err := s.Store.Probe(ctx); err != nil {
		s.fail(w, r, err)
		return
	}
	web.WriteJSON(w, http.StatusOK, progress{Status: "ok"})
}

func (s *Server) metrics(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), probeTimeout)
	defer cancel()
	if err := s.Worker.Measure(ctx); err != nil {
		s.Log.Warn("the queue's metrics are stale", "error", err)
	}
	s.Metrics.Handler.ServeHTTP(w, r)
}

// Serve answers on a listener until ctx ends and the requests in hand are answered.
func (s *Server) Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler: handler, MaxHeaderBytes: maxHeaderBytes, ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
		ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
	}
	failed := make(chan error, 1)
	go func() { failed <- (&arrivals{Listener: listener}).serve(server) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
