package fetch

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/testenv/gcstest"
)

const (
	periodicDir  = "logs/nightly/10"
	presubmitDir = "pr-logs/pull/kops/17/pull-e2e/20"
	batchDir     = "pr-logs/pull/batch/pull-e2e/30"
	// unusedDeck is the base of links in tests that must not ask Deck.
	unusedDeck = "http://127.0.0.1:9"
)

var sampleBucket = map[string]string{
	periodicDir + "/build-log.txt":                "periodic",
	periodicDir + "/artifacts/junit_runner.xml":   "",
	periodicDir + "/artifacts/a/junit.xml":        "",
	periodicDir + "/artifacts/a-b/junit_01.xml":   "",
	periodicDir + "/artifacts/a/kubelet.log":      "kubelet",
	periodicDir + "/artifacts/junit.xml.d/readme": "",
	"logs/nightly/100/build-log.txt":              "a longer ID",
	presubmitDir + "/build-log.txt":               "presubmit",
	batchDir + "/build-log.txt":                   "batch",
	"pr-logs/directory/pull-e2e/20.txt":           "gs://" + formerBucket + "/" + presubmitDir,
	"pr-logs/directory/pull-e2e/21.txt":           "gs://private/pr-logs/pull/1/pull-e2e/21",
	"pr-logs/directory/pull-e2e/22.txt":           "gs://" + DefaultBucket + "/" + periodicDir,
	"pr-logs/directory/pull-e2e/23.txt":           "gs://" + DefaultBucket + "/pr-logs/directory/pull-e2e/23",
	"pr-logs/directory/pull-e2e/latest-build.txt": "20",
	"saved/tuesday/build-log.txt":                 "saved",
	"saved/lone.log":                              "alone",
}

func newClient(t *testing.T, config Config) *Client {
	t.Helper()
	config.DeckURL = cmp.Or(config.DeckURL, unusedDeck)
	client, err := NewClient(config)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func startStorage(t *testing.T, objects map[string]string) *gcstest.Server {
	t.Helper()
	server := gcstest.Start(t)
	for name, content := range objects {
		server.Put(DefaultBucket, name, content)
	}
	return server
}

func writeFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// onBothBuckets runs a test against storage and against a folder, which must behave alike.
func onBothBuckets(t *testing.T, objects map[string]string, test func(*testing.T, *Client)) {
	t.Run("storage", func(t *testing.T) {
		startStorage(t, objects)
		test(t, newClient(t, Config{Restricted: true}))
	})
	t.Run("folder", func(t *testing.T) {
		startStorage(t, nil).Use(gcstest.Status(http.StatusTeapot))
		test(t, newClient(t, Config{Restricted: true, Buckets: []string{DefaultBucket + "=" + writeFolder(t, objects)}}))
	})
}

func resolve(t *testing.T, client *Client, text string) (*Run, error) {
	t.Helper()
	ref, err := ParseRef(text)
	if err != nil {
		t.Fatal(err)
	}
	return client.Resolve(t.Context(), ref)
}

func mustResolve(t *testing.T, client *Client, text string) *Run {
	t.Helper()
	run, err := resolve(t, client, text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return run
}

func wantFile(t *testing.T, fsys fs.FS, name, want string) {
	t.Helper()
	if got, err := fs.ReadFile(fsys, name); err != nil || string(got) != want {
		t.Errorf("%s holds %.40q, %v; want %.40q", name, got, err, want)
	}
}

func wantError(t *testing.T, err, kind error, says string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %q; want one line of kind %q that says %q", err, kind, says)
	}
}

func inBucket(path string) string { return "gs://" + DefaultBucket + "/" + path }

func TestResolve(t *testing.T) {
	onBothBuckets(t, sampleBucket, func(t *testing.T, client *Client) {
		for text, dir := range map[string]string{
			inBucket(periodicDir):                              periodicDir,
			inBucket(periodicDir + "/artifacts"):               periodicDir,
			inBucket(periodicDir + "/artifacts/a/kubelet.log"): periodicDir,
			"gs://" + formerBucket + "/" + periodicDir:         periodicDir,
			inBucket("pr-logs/directory/pull-e2e/20"):          presubmitDir,
			inBucket("pr-logs/directory/pull-e2e/20.txt"):      presubmitDir,
			inBucket("saved/tuesday"):                          "saved/tuesday",
			inBucket("saved/tuesday/build-log.txt"):            "saved/tuesday",
			"nightly/10":                                       periodicDir,
			"pull-e2e/20":                                      presubmitDir,
			"pull-e2e/30":                                      batchDir,
		} {
			run := mustResolve(t, client, text)
			if run.Location.String() != inBucket(dir) || run.URL != unusedDeck+"/view/gs/"+DefaultBucket+"/"+dir {
				t.Errorf("%s is at %s and %s; want %s", text, run.Location, run.URL, dir)
			}
			wantFile(t, run.FS(t.Context()), buildLog, sampleBucket[dir+"/"+buildLog])
		}
	})
}

func TestResolveRefuses(t *testing.T) {
	onBothBuckets(t, sampleBucket, func(t *testing.T, client *Client) {
		for _, c := range []struct {
			text, says string
			kind       error
			status     int
		}{
			{inBucket("logs/nightly/1"), "no such run", ErrNotFound, 404},
			{"nightly/11", "give --bucket", ErrNotFound, 404},
			{inBucket("logs/nightly"), "leadline history", ErrBadRef, 400},
			{"gs://private/" + periodicDir, "--bucket list", ErrNotAllowed, 403},
			{"pull-e2e/21", "--bucket list", ErrNotAllowed, 403},
			{inBucket("pr-logs/directory/pull-e2e/22"), "does not lead to its run", ErrNotFound, 404},
			{inBucket("pr-logs/directory/pull-e2e/23"), "does not lead to its run", ErrNotFound, 404},
		} {
			_, err := resolve(t, client, c.text)
			wantError(t, err, c.kind, c.says)
			if got := HTTPStatus(err); got != c.status {
				t.Errorf("%s: status %d, want %d", c.text, got, c.status)
			}
		}
	})
}

func TestBucketWithPrefix(t *testing.T) {
	startStorage(t, map[string]string{"team/logs/j/1/build-log.txt": "ours", "team-b/logs/j/1/build-log.txt": "theirs"})
	client := newClient(t, Config{Restricted: true, Buckets: []string{inBucket("team/")}})
	wantFile(t, mustResolve(t, client, "j/1").FS(t.Context()), buildLog, "ours")
	wantError(t, client.Check(Ref{Bucket: plainBucket(DefaultBucket), Path: "team-b/logs/j/1"}), ErrNotAllowed, "team-b")
}

func TestFiles(t *testing.T) {
	onBothBuckets(t, sampleBucket, func(t *testing.T, client *Client) {
		files := mustResolve(t, client, "nightly/10").FS(t.Context())
		for _, name := range []string{"finished.json", "artifacts", "../100/build-log.txt", "build-log.txt/x", "a\nb", strings.Repeat("x", 2000)} {
			if _, err := files.Open(name); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("Open(%.30q) = %v; want fs.ErrNotExist", name, err)
			}
		}
		junit := []string{"artifacts/a-b/junit_01.xml", "artifacts/a/junit.xml", "artifacts/junit_runner.xml"}
		for _, c := range []struct {
			dir, pattern string
			limit        int
			want         []string
		}{
			{"artifacts", "junit*.xml", 10, junit},
			{".", "junit*.xml", 10, junit},
			{"artifacts", "junit*.xml", 1, junit[:1]},
			{"artifacts/a", "*", 10, []string{"artifacts/a/junit.xml", "artifacts/a/kubelet.log"}},
			{"artifacts/missing", "*", 10, nil},
			{"build-log.txt", "*", 10, nil},
			{"..", "*", 10, nil},
		} {
			if got, err := files.Find(c.dir, c.pattern, c.limit); err != nil || !slices.Equal(got, c.want) {
				t.Errorf("Find(%q, %q, %d) = %q, %v; want %q", c.dir, c.pattern, c.limit, got, err, c.want)
			}
		}
	})
}

func TestEncodedObjectArrivesAsStored(t *testing.T) {
	var stored bytes.Buffer
	zipper := gzip.NewWriter(&stored)
	if _, err := zipper.Write([]byte("a log")); err != nil || zipper.Close() != nil {
		t.Fatal(err)
	}
	gcstest.Start(t).PutEncoded(DefaultBucket, periodicDir+"/"+buildLog, stored.String(), "gzip")
	wantFile(t, mustResolve(t, newClient(t, Config{}), "nightly/10").FS(t.Context()), buildLog, stored.String())
}

func TestRoundTrips(t *testing.T) {
	server := startStorage(t, sampleBucket)
	client := newClient(t, Config{})
	wantRequests := func(what string, want int) []gcstest.Request {
		t.Helper()
		requests := server.TakeRequests()
		if len(requests) != want {
			t.Fatalf("%s took %v; want %d requests", what, requests, want)
		}
		return requests
	}
	run := mustResolve(t, client, inBucket(periodicDir))
	wantRequests("resolving a path", 1)
	mustResolve(t, client, "pull-e2e/20")
	wantRequests("resolving JOB/BUILD_ID", 3)
	if _, err := client.Locate(t.Context(), Ref{Bucket: plainBucket(DefaultBucket), Path: periodicDir}); err != nil {
		t.Fatal(err)
	}
	wantRequests("locating a path", 0)
	wantFile(t, run.FS(t.Context()), buildLog, "periodic")
	wantRequests("reading a file", 1)
	if _, err := run.FS(t.Context()).Find("artifacts", "junit*.xml", 10); err != nil {
		t.Fatal(err)
	}
	if uri := wantRequests("a search", 1)[0].URI; !strings.Contains(uri, "matchGlob=%2A%2A%2Fjunit%2A.xml") || !strings.Contains(uri, "fields=") {
		t.Errorf("%s does not ask storage to filter, and for a few fields alone", uri)
	}
}

func TestStampOutranksArtifacts(t *testing.T) {
	startStorage(t, sampleBucket)
	got := report.Run{Job: "claimed", BuildID: "1"}
	mustResolve(t, newClient(t, Config{}), "pull-e2e/20").Stamp(&got)
	if got.Job != "pull-e2e" || got.BuildID != "20" || got.Location.String() != inBucket(presubmitDir) {
		t.Errorf("stamped %+v", got)
	}
}

func TestNewClientRefuses(t *testing.T) {
	notJSON := filepath.Join(writeFolder(t, map[string]string{"key": "hush"}), "key")
	for says, config := range map[string]Config{
		"lower case":                    {Buckets: []string{"My Bucket"}},
		"no such folder":                {Buckets: []string{"b=" + notJSON}},
		"--deck-url":                    {DeckURL: "prow.example"},
		"no password":                   {DeckURL: "https://me:hush@prow.example"},
		"not both":                      {CredentialsFile: notJSON, DefaultCredentials: true},
		"not a Google credentials file": {CredentialsFile: notJSON},
	} {
		if _, err := NewClient(config); err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "hush") {
			t.Errorf("NewClient(%+v) = %v; want %q", config, err, says)
		}
	}
}

func TestFileThatChangesAfterItWasListed(t *testing.T) {
	server := startStorage(t, sampleBucket)
	files := mustResolve(t, newClient(t, Config{}), inBucket(periodicDir)).FS(t.Context())
	server.Put(DefaultBucket, periodicDir+"/"+buildLog, "rewritten")
	server.Put(DefaultBucket, periodicDir+"/finished.json", "late")
	wantFile(t, files, buildLog, "rewritten")
	wantFile(t, files, "finished.json", "late")
	server.Delete(t, DefaultBucket, periodicDir+"/"+buildLog)
	if _, err := files.Open(buildLog); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a deleted file: %v", err)
	}
}

func TestFoundFileIsReadPastACache(t *testing.T) {
	const name = "artifacts/junit_runner.xml"
	server := startStorage(t, sampleBucket)
	server.Use(gcstest.Cache())
	run := mustResolve(t, newClient(t, Config{}), inBucket(periodicDir))
	for _, content := range []string{"first upload", "second upload"} {
		server.Put(DefaultBucket, periodicDir+"/"+name, content)
		files := run.FS(t.Context())
		if _, err := files.Find("artifacts", "junit*.xml", 10); err != nil {
			t.Fatal(err)
		}
		wantFile(t, files, name, content)
	}
}
