package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"golang.org/x/term"

	"github.com/leadline-ci/leadline/internal/metrics"
	"github.com/leadline-ci/leadline/internal/reports"
	"github.com/leadline-ci/leadline/internal/server"
	"github.com/leadline-ci/leadline/internal/store"
	"github.com/leadline-ci/leadline/internal/web"
	"github.com/leadline-ci/leadline/internal/worker"
)

func newServeCommand(shared *settings) *cobra.Command {
	flags := &serveFlags{}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Answer queries, take Prow's events and comment on pull requests",
		Long: `With no flags, serve listens on loopback, keeps its reports in SQLite and answers
queries. It reads only the --bucket list, and comments only where --comment-on allows.`,
		Example: `  leadline serve
  leadline serve --watch '^e2e-kops-'
  leadline serve --listen :8080 --hmac-secret-file /etc/webhook/hmac \
    --github-token-path /etc/github/token --comment-on kubernetes/kops`,
		// Cobra would check the groups of flags later, where a fault no longer counts as wrong usage.
		Args: cobra.MatchAll(cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.ValidateFlagGroups() }),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			// A second signal ends the process at once.
			context.AfterFunc(ctx, stop)
			return serve(ctx, shared, flags)
		},
	}
	flags.register(cmd)
	return cmd
}

func serve(ctx context.Context, shared *settings, flags *serveFlags) error {
	s, err := flags.access(ctx, shared.storage.Private())
	if err != nil {
		return err
	}
	config, err := flags.workerConfig()
	if err != nil {
		return err
	}
	issues, err := flags.issues()
	if err != nil {
		return err
	}
	shared.storage.Restricted = true
	reader, err := shared.reader()
	if err != nil {
		return err
	}
	if s.Store, err = openStore(ctx, flags, shared.storage.Private()); err != nil {
		return err
	}
	defer func() { _ = s.Store.Close() }()
	if err := s.Store.ListOnly(ctx, reader.Client.Roots()); err != nil {
		return err
	}

	// Analyses go on through a graceful stop, for whoever still waits for them.
	lifetime, end := context.WithCancel(context.WithoutCancel(ctx))
	defer end()
	s.Metrics, s.Log = metrics.New(), newLogger()
	config.Reports = &reports.Maker{
		Lifetime: lifetime, Analyzer: reader.Analyzer, Release: version(), Reader: *reader, Runs: reader.Client,
		Store: s.Store, Metrics: s.Metrics, Log: s.Log, Issues: issues,
	}
	if s.Worker, err = worker.New(config); err != nil {
		return err
	}
	s.Queries = reports.NewQueries(config.Reports, s.Worker, reports.Patience)
	s.Site = &web.Site{Source: s.Queries, BuildLogLens: flags.buildLogLens, Linkable: reader.Client.Linkable, Log: s.Log}
	return runService(ctx, s, flags)
}

func openStore(ctx context.Context, flags *serveFlags, private bool) (*store.Store, error) {
	address, err := flags.databaseAddress()
	if err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, address)
	if err != nil {
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	if private {
		err = db.MarkPrivate(ctx)
	} else if private, err = db.Private(ctx); private && flags.apiToken == "" {
		err = usagef("this database holds reports that were read with storage credentials, so --api-token-file is needed")
	}
	if err != nil {
		_ = db.Close()
		return nil, err
	}
	return db, nil
}

// runService starts nothing unless it can listen everywhere.
func runService(ctx context.Context, s *server.Server, flags *serveFlags) error {
	group, ctx := errgroup.WithContext(ctx)
	var parts []func() error
	for _, l := range []struct {
		flag, address string
		handler       http.Handler
	}{{"listen", flags.listen, s.Handler()}, {"lens-listen", flags.lensListen, s.LensHandler()}} {
		if l.address == "" {
			continue
		}
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", l.address)
		if err != nil {
			return fmt.Errorf("--%s: %w", l.flag, err)
		}
		s.Log.Info("listening", "flag", l.flag, "url", "http://"+listener.Addr().String())
		parts = append(parts, func() error { return s.Serve(ctx, listener, l.handler) })
	}
	for _, part := range parts {
		group.Go(part)
	}
	group.Go(func() error { return s.Worker.Run(ctx) })
	defer s.Log.Info("stopped")
	return group.Wait()
}

// newLogger writes JSON, unless a person is reading.
func newLogger() *slog.Logger {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		return slog.New(slog.NewTextHandler(os.Stderr, nil))
	}
	return slog.New(slog.NewJSONHandler(os.Stderr, nil))
}
