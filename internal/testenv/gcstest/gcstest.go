// Package gcstest runs fake-gcs-server on loopback, behind a front that
// records requests and can slow or break them.
package gcstest

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fsouza/fake-gcs-server/fakestorage"
)

// Middleware answers a request itself, or passes it to next.
type Middleware func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Request is one request that arrived.
type Request struct {
	// URI is the path and query.
	URI string
	// Depth is one more than that of the deepest request that was answered before this one arrived.
	Depth int
}

// Server is the emulator. It is safe for concurrent use.
type Server struct {
	URL  string
	fake *fakestorage.Server

	mu         sync.Mutex
	middleware Middleware
	requests   []Request
	answered   int
}

// Start points STORAGE_EMULATOR_HOST at a new, empty server until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	s := New(t)
	for _, setting := range s.Env() {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	return s
}

// Env points another process at the server.
func (s *Server) Env() []string {
	return []string{"STORAGE_EMULATOR_HOST=" + s.URL, "GCE_METADATA_HOST=" + strings.TrimPrefix(s.URL, "http://")}
}

// New is Start without the environment, which parallel tests cannot change.
func New(t testing.TB) *Server {
	t.Helper()
	fake, err := fakestorage.NewServerWithOptions(fakestorage.Options{NoListener: true, Scheme: "http", PublicHost: "127.0.0.1"})
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{fake: fake}
	front := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(front.Close)
	s.URL = front.URL
	return s
}

// Put stores an object, and makes its bucket if need be.
func (s *Server) Put(bucket, name, content string) { s.PutEncoded(bucket, name, content, "") }

// PutEncoded stores an object with a Content-Encoding.
func (s *Server) PutEncoded(bucket, name, content, encoding string) {
	s.fake.CreateObject(fakestorage.Object{
		ObjectAttrs: fakestorage.ObjectAttrs{BucketName: bucket, Name: name, ContentEncoding: encoding},
		Content:     []byte(content),
	})
}

// Delete removes the objects whose names have a prefix, as a bucket's lifecycle does.
func (s *Server) Delete(t testing.TB, bucket, prefix string) {
	t.Helper()
	listed, err := s.fake.ListObjectsWithOptionsPaginated(bucket, fakestorage.ListOptions{Prefix: prefix})
	if err != nil || len(listed.Objects) == 0 {
		t.Fatalf("nothing to delete at %s: %v", prefix, err)
	}
	for _, object := range listed.Objects {
		if err := s.fake.Backend().DeleteObject(bucket, object.Name); err != nil {
			t.Fatal(err)
		}
	}
}

// PutFolder stores the files of a local folder below dir, and returns the objects' names.
func (s *Server) PutFolder(t testing.TB, bucket, dir, folder string) (names []string) {
	t.Helper()
	files := os.DirFS(folder)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		s.Put(bucket, path.Join(dir, name), string(content))
		names = append(names, path.Join(dir, name))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

// Use puts middleware before the emulator, in place of any other. Nil removes it.
func (s *Server) Use(middleware Middleware) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.middleware = middleware
}

// Delay adds latency to every request.
func Delay(latency time.Duration) Middleware {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		time.Sleep(latency)
		next.ServeHTTP(w, r)
	}
}

// Status answers every request with an error.
func Status(code int) Middleware {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		http.Error(w, http.StatusText(code), code)
	}
}

// TakeRequests returns the requests since it was last called.
func (s *Server) TakeRequests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := slices.Clone(s.requests)
	s.requests, s.answered = nil, 0
	return requests
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	depth, middleware := s.answered+1, s.middleware
	s.requests = append(s.requests, Request{URI: r.URL.Path + "?" + r.URL.RawQuery, Depth: depth})
	s.mu.Unlock()
	w = answerWriter{ResponseWriter: w, before: func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.answered = max(s.answered, depth)
	}}
	if middleware == nil {
		s.fake.HTTPHandler().ServeHTTP(w, r)
		return
	}
	middleware(w, r, s.fake.HTTPHandler())
}

// answerWriter counts an answer before it leaves, or the client's next request could overtake the count.
type answerWriter struct {
	http.ResponseWriter
	before func()
}

func (w answerWriter) WriteHeader(status int) {
	w.before()
	w.ResponseWriter.WriteHeader(status)
}

func (w answerWriter) Write(p []byte) (int, error) {
	w.before()
	return w.ResponseWriter.Write(p)
}

func (w answerWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
