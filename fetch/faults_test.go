package fetch

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/leadline-ci/leadline/internal/testenv/gcstest"
)

var longLog = strings.Repeat("a line of the log\n", 10_000)

// firstTimes applies a fault to so many requests, and serves the rest.
func firstTimes(times int64, fault gcstest.Middleware) gcstest.Middleware {
	var seen atomic.Int64
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if seen.Add(1) > times {
			next.ServeHTTP(w, r)
			return
		}
		fault(w, r, next)
	}
}

func stall(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }

func hangUp(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

// midBody sends the headers and a part of the true answer before the fault.
func midBody(fault gcstest.Middleware) gcstest.Middleware {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		answer := httptest.NewRecorder()
		next.ServeHTTP(answer, r)
		for name, values := range answer.Header() {
			w.Header()[name] = values
		}
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes()[:answer.Body.Len()/10])
		_ = http.NewResponseController(w).Flush()
		fault(w, r, next)
	}
}

var passingFaults = map[string]gcstest.Middleware{
	"429":             gcstest.Status(http.StatusTooManyRequests),
	"503":             gcstest.Status(http.StatusServiceUnavailable),
	"hang-up":         hangUp,
	"stall":           stall,
	"broken mid-body": midBody(hangUp),
	"stall mid-body":  midBody(stall),
}

func startFaultyRun(t *testing.T) (*gcstest.Server, FS) {
	t.Helper()
	server := startStorage(t, map[string]string{periodicDir + "/" + buildLog: longLog})
	run, err := newClient(t, Config{StallTimeout: 200 * time.Millisecond}).Resolve(t.Context(), Ref{Bucket: plainBucket(DefaultBucket), Path: periodicDir})
	if err != nil {
		t.Fatal(err)
	}
	server.TakeRequests()
	return server, run.FS(t.Context())
}

func TestBriefFaultIsRetried(t *testing.T) {
	for name, fault := range passingFaults {
		server, files := startFaultyRun(t)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server.Use(firstTimes(1, fault))
			wantFile(t, files, buildLog, longLog)
			server.Use(firstTimes(1, fault))
			if found, err := files.Find(".", "*.txt", 5); err != nil || len(found) != 1 {
				t.Errorf("Find = %q, %v", found, err)
			}
		})
	}
}

// wantFault checks that a fault cannot be taken for a missing, complete or truncated file.
func wantFault(t *testing.T, err error) {
	t.Helper()
	wantError(t, err, ErrUnavailable, "try again")
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("%v passes for a fact about the file", err)
	}
}

func TestLastingFaultEndsInAnError(t *testing.T) {
	for name, fault := range passingFaults {
		server, files := startFaultyRun(t)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server.Use(fault)
			_, err := fs.ReadFile(files, buildLog)
			wantFault(t, err)
			if sent := len(server.TakeRequests()); sent < maxAttempts || sent > maxRequestsPerRead {
				t.Errorf("one read took %d requests", sent)
			}
		})
	}
}

func TestFailedResumptionIsAFault(t *testing.T) {
	for name, then := range map[string]gcstest.Middleware{"object replaced": gcstest.Status(http.StatusNotFound), "hang-up": hangUp} {
		t.Run(name, func(t *testing.T) {
			server, files := startFaultyRun(t)
			server.Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				server.Use(then)
				midBody(hangUp)(w, r, next)
			})
			_, err := fs.ReadFile(files, buildLog)
			wantFault(t, err)
		})
	}
}

func TestSlowReaderIsNoStall(t *testing.T) {
	server, files := startFaultyRun(t)
	file, err := files.Open(buildLog)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	time.Sleep(400 * time.Millisecond)
	if got, err := io.ReadAll(file); err != nil || string(got) != longLog || len(server.TakeRequests()) != 1 {
		t.Errorf("read %d bytes, %v; want all in one request", len(got), err)
	}
}

func TestFaultIsNoProofOfAbsence(t *testing.T) {
	startStorage(t, sampleBucket).Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasPrefix(r.URL.Query().Get("prefix"), "logs/") {
			http.Error(w, "<html>\nproxy error", http.StatusBadRequest)
			return
		}
		next.ServeHTTP(w, r)
	})
	client := newClient(t, Config{})
	_, err := resolve(t, client, "nightly/10")
	wantFault(t, err)
	if HTTPStatus(err) != http.StatusBadGateway {
		t.Errorf("status %d", HTTPStatus(err))
	}
	mustResolve(t, client, "pull-e2e/20")
}

func TestDenied(t *testing.T) {
	server, files := startFaultyRun(t)
	server.Use(gcstest.Status(http.StatusForbidden))
	_, err := files.Open(buildLog)
	wantError(t, err, ErrDenied, "--gcs-credentials-file")
	_, err = files.Find(".", "*", 1)
	wantError(t, err, ErrDenied, "--gcs-credentials-file")
	if requests := server.TakeRequests(); len(requests) != 2 {
		t.Errorf("a refusal was retried: %v", requests)
	}
}

func TestMissingBucket(t *testing.T) {
	startStorage(t, sampleBucket)
	_, err := resolve(t, newClient(t, Config{}), "gs://misspelt/"+periodicDir)
	wantError(t, err, ErrNotFound, "no such bucket")
}

func TestCallerGivesUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	startStorage(t, nil).Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		cancel()
		stall(w, r, next)
	})
	if _, err := newClient(t, Config{}).Resolve(ctx, Ref{Job: "nightly", BuildID: "10"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v; want the context's error", err)
	}
}

func TestRevokedCredentials(t *testing.T) {
	startStorage(t, sampleBucket)
	key := gcstest.ServiceAccountKey(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":"invalid_grant"}`, http.StatusBadRequest)
	})
	_, err := resolve(t, newClient(t, Config{CredentialsFile: key}), "nightly/10")
	wantError(t, err, ErrDenied, "renew them")
}

func TestCredentialsOnlyWhenAsked(t *testing.T) {
	key := gcstest.ServiceAccountKey(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"access_token":"granted","token_type":"Bearer","expires_in":3600}`)
	})
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", key)
	startStorage(t, sampleBucket).Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Header.Get("Authorization") != "Bearer granted" {
			http.Error(w, "", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})

	_, err := resolve(t, newClient(t, Config{}), "nightly/10")
	wantError(t, err, ErrDenied, "not public")
	for _, config := range []Config{{CredentialsFile: key}, {DefaultCredentials: true}} {
		wantFile(t, mustResolve(t, newClient(t, config), "nightly/10").FS(t.Context()), buildLog, "periodic")
	}
}
