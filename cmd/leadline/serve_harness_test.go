package main

import (
	"bufio"
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/internal/store"
	"github.com/leadline-ci/leadline/internal/store/storetest"
	"github.com/leadline-ci/leadline/internal/testenv/gcstest"
	"github.com/leadline-ci/leadline/internal/testenv/githubtest"
)

// The tests of serve start leadline as a process of its own, amid stand-ins on loopback.

const (
	prowBucket = "ci-logs"
	hookSecret = "hook-secret"
	// waitLimit is only reached by a test that is going to fail.
	waitLimit = 6 * time.Minute

	compileLog = "+ go build ./...\n# k8s.io/kops/pkg/model\npkg/model/api.go:12:9: undefined: idleTimeout\nmake: *** [Makefile:20: kops] Error 1\n"
)

// prow is what surrounds the service.
type prow struct {
	t        testing.TB
	storage  *gcstest.Server
	github   *githubtest.Server
	deck     string
	database string
	dir      string
	// bucketPerJob stores each job's runs in a bucket of its name, in place of prowBucket.
	bucketPerJob bool
}

func newProw(t testing.TB, database string) *prow {
	deck := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "this Deck knows no job", http.StatusNotFound)
	}))
	t.Cleanup(deck.Close)
	p := &prow{t: t, storage: gcstest.New(t), github: githubtest.Start(t), deck: deck.URL, database: database, dir: t.TempDir()}
	p.storage.Put(prowBucket, "README", "")
	p.file("hmac", hookSecret+"\n")
	p.file("token", githubtest.Token+"\n")
	return p
}

func withProw(t *testing.T) *prow {
	t.Parallel()
	return newProw(t, storetest.SQLite(t))
}

func onBothDatabases(t *testing.T, test func(*testing.T, *prow)) {
	t.Parallel()
	for _, kind := range storetest.Kinds() {
		t.Run(kind.Name, func(t *testing.T) {
			t.Parallel()
			test(t, newProw(t, kind.New(t)))
		})
	}
}

// file replaces a file at one stroke, as Kubernetes does a secret.
func (p *prow) file(name, content string) string {
	path := filepath.Join(p.dir, name)
	if err := cmp.Or(os.WriteFile(path+".new", []byte(content), 0o600), os.Rename(path+".new", path)); err != nil {
		p.t.Fatal(err)
	}
	return path
}

// prowRun is a periodic or, with a pull, a presubmit of kubernetes/kops.
type prowRun struct {
	job      string
	id, pull int
}

func (r prowRun) buildID() string  { return strconv.Itoa(r.id) }
func (r prowRun) location() string { return "gs://" + prowBucket + "/" + r.dir() }
func (r prowRun) uuid() string     { return fmt.Sprintf("00000000-0000-4000-8000-%012d", r.id) }
func (r prowRun) pullName() string { return fmt.Sprintf("kubernetes/kops#%d", r.pull) }
func (r prowRun) sha() string      { return fmt.Sprintf("%07d%033d", r.pull, 0) }
func (r prowRun) route() string    { return "/api/v1/jobs/" + r.job + "/" + r.buildID() }

func (r prowRun) dir() string {
	if r.pull == 0 {
		return fmt.Sprintf("logs/%s/%d", r.job, r.id)
	}
	return fmt.Sprintf("pr-logs/pull/kops/%d/%s/%d", r.pull, r.job, r.id)
}

func (p *prow) page(r prowRun) string { return p.deck + "/view/gs/" + prowBucket + "/" + r.dir() }

func (p *prow) bucket(r prowRun) string {
	if p.bucketPerJob {
		return r.job
	}
	return prowBucket
}

func (p *prow) put(r prowRun, name, content string) {
	p.storage.Put(p.bucket(r), r.dir()+"/"+name, content)
}

// begin uploads what a run has while it runs.
func (p *prow) begin(r prowRun) {
	p.put(r, "started.json", fmt.Sprintf(`{"timestamp":%d}`, time.Now().Add(-time.Hour).Unix()))
	spec := `"type":"periodic"`
	if r.pull != 0 {
		spec = fmt.Sprintf(`"type":"presubmit","refs":{"org":"kubernetes","repo":"kops","base_ref":"master","pulls":[{"number":%d,"sha":%q}]}`, r.pull, r.sha())
		p.storage.Put(p.bucket(r), fmt.Sprintf("pr-logs/directory/%s/%d.txt", r.job, r.id), r.location())
	}
	p.put(r, "prowjob.json", fmt.Sprintf(`{"metadata":{"name":%q},"spec":{"job":%q,%s},"status":{"state":"pending"}}`, r.uuid(), r.job, spec))
}

func (p *prow) end(r prowRun, result string) {
	p.put(r, "finished.json", fmt.Sprintf(`{"timestamp":%d,"passed":%t,"result":%q}`, time.Now().Unix(), result == "SUCCESS", result))
}

func (p *prow) upload(r prowRun, result, log string) prowRun {
	p.put(r, "build-log.txt", log)
	p.begin(r)
	p.end(r, result)
	return r
}

// fail uploads a failed run, whose pull request is open at the tested commit.
func (p *prow) fail(r prowRun) prowRun {
	p.github.SetPull(r.pullName(), githubtest.Pull{SHA: r.sha()})
	return p.upload(r, "FAILURE", compileLog)
}

// comment is the body of the one comment on a run's pull request.
func (p *prow) comment(r prowRun) string {
	p.t.Helper()
	comments := p.github.Comments(r.pullName())
	if len(comments) != 1 {
		p.t.Fatalf("%s has %d comments, want 1: %+v", r.pullName(), len(comments), comments)
	}
	return comments[0].Body
}

func (p *prow) wantNoWrites() {
	p.t.Helper()
	if writes := p.github.TakeWrites(); len(writes) > 0 {
		p.t.Fatalf("GitHub was written to: %v", writes)
	}
}

func (p *prow) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), "leadline", append(args, "--bucket", prowBucket, "--deck-url", p.deck)...)
	cmd.Env = slices.Concat(os.Environ(), p.storage.Env(), []string{"HOME=" + p.dir, "XDG_CACHE_HOME=" + p.dir, "XDG_DATA_HOME="})
	return cmd
}

func (p *prow) serveCommand(flags ...string) *exec.Cmd {
	return p.command(append([]string{
		"serve", "--listen", "127.0.0.1:0", "--database", p.database, "--hmac-secret-file", filepath.Join(p.dir, "hmac"),
		"--github-endpoint", p.github.URL, "--github-token-path", filepath.Join(p.dir, "token"), "--comment-on", "kubernetes",
	}, flags...)...)
}

// service is a running leadline serve.
type service struct {
	*prow
	cmd          *exec.Cmd
	url, lensURL string
	client       *http.Client
	exited       chan struct{}

	mu  sync.Mutex
	log []string
}

func (p *prow) serve(flags ...string) *service { return p.start(p.serveCommand(flags...)) }

func (p *prow) start(cmd *exec.Cmd) *service {
	p.t.Helper()
	s := &service{prow: p, cmd: cmd, exited: make(chan struct{}), client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	stderr, err := cmd.StderrPipe()
	if err := cmp.Or(err, cmd.Start()); err != nil {
		p.t.Fatal(err)
	}
	urls := make(chan string, 2)
	go s.follow(stderr, urls)
	p.t.Cleanup(func() {
		s.kill()
		if strings.Contains(s.logged(), "DATA RACE") {
			p.t.Error("the service has a data race")
		}
		if p.t.Failed() {
			p.t.Log("the service's log:\n" + s.logged())
		}
	})
	if s.url = <-urls; s.url == "" {
		p.t.Fatal("the service did not start")
	}
	if slices.Contains(cmd.Args, "--lens-listen") {
		s.lensURL = <-urls
	}
	return s
}

func (s *service) follow(stderr io.Reader, urls chan<- string) {
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		var entry struct{ Msg, URL string }
		if json.Unmarshal(lines.Bytes(), &entry) == nil && entry.Msg == "listening" {
			urls <- entry.URL
		}
		s.mu.Lock()
		s.log = append(s.log, lines.Text())
		s.mu.Unlock()
	}
	close(urls)
	_ = s.cmd.Wait()
	close(s.exited)
}

func (s *service) logged() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.log, "\n")
}

// kill sends SIGKILL.
func (s *service) kill() {
	_ = s.cmd.Process.Kill()
	<-s.exited
	s.client.CloseIdleConnections()
}

// reply has no status if there was none.
type reply struct {
	status int
	header http.Header
	body   string
}

// call may be used from any goroutine. Headers are names and values in turn.
func (s *service) call(method, address, body string, headers ...string) reply {
	if strings.HasPrefix(address, "/") {
		address = s.url + address
	}
	request, err := http.NewRequestWithContext(s.t.Context(), method, address, strings.NewReader(body))
	if err != nil {
		return reply{body: err.Error()}
	}
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	response, err := s.client.Do(request)
	if err != nil {
		return reply{body: err.Error()}
	}
	defer func() { _ = response.Body.Close() }()
	data, _ := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(data)}
}

func (s *service) get(address string, headers ...string) reply {
	return s.call(http.MethodGet, address, "", headers...)
}

func (s *service) want(got reply, status int, text string) {
	s.t.Helper()
	if got.status != status || !strings.Contains(got.body, text) {
		s.t.Fatalf("got %d %s\nwant %d with %q", got.status, got.body, status, text)
	}
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return value
}

func getJSON[T any](s *service, address string) T {
	s.t.Helper()
	got := s.get(address)
	s.want(got, http.StatusOK, "")
	return decode[T](s.t, got.body)
}

func (s *service) report(r prowRun) report.Report {
	s.t.Helper()
	return getJSON[report.Report](s, r.route())
}

func reportRoute(ref string) string { return "/api/v1/report?ref=" + url.QueryEscape(ref) }

// stored lists the build IDs that have a report, in order, without causing one to be made.
func (s *service) stored() []int {
	s.t.Helper()
	var ids []int
	for page := (store.RunPage{More: true}); page.More; {
		page = getJSON[store.RunPage](s, "/api/v1/runs?page="+strconv.Itoa(page.Page+1))
		for _, run := range page.Runs {
			ids = append(ids, decode[int](s.t, run.BuildID))
		}
	}
	slices.Sort(ids)
	return ids
}

func (s *service) wantStored(ids ...int) {
	s.t.Helper()
	if got := s.stored(); !slices.Equal(got, ids) {
		s.t.Fatalf("stored runs: got %v, want %v", got, ids)
	}
}

func (s *service) hook(kind, body, secret string) reply {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	return s.call(http.MethodPost, "/hook", body, "X-GitHub-Event", kind, "X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
}

func (p *prow) status(r prowRun, state string) string {
	return fmt.Sprintf(`{"sha":%q,"state":%q,"context":%q,"description":"Job ended.","target_url":%q,"repository":{"full_name":"kubernetes/kops"}}`,
		r.sha(), state, r.job, p.page(r))
}

// send has a status of each run accepted.
func (s *service) send(state string, runs ...prowRun) {
	s.t.Helper()
	for _, r := range runs {
		s.want(s.hook("status", s.status(r, state), hookSecret), http.StatusAccepted, "accepted")
	}
}

// metric sums the series that start with a name, and is negative if there is none.
func (s *service) metric(name string) float64 {
	sum, found := 0.0, false
	for line := range strings.Lines(s.get("/metrics").body) {
		if strings.HasPrefix(line, "leadline_"+name) {
			sum, found = sum+decode[float64](s.t, line[strings.LastIndexByte(line, ' '):]), true
		}
	}
	if !found {
		return -1
	}
	return sum
}

func (s *service) await(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(waitLimit); !done(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (s *service) awaitLog(text string) {
	s.t.Helper()
	s.await(text, func() bool { return strings.Contains(s.logged(), text) })
}

func (s *service) drain() {
	s.t.Helper()
	s.await("an empty queue", func() bool { return s.metric("queue_depth") == 0 })
}

// stall holds the requests to storage whose path has some text, until release is called or their client leaves.
func (p *prow) stall(text string) (release func()) {
	released := make(chan struct{})
	p.storage.Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.Contains(r.URL.Path, text) {
			select {
			case <-released:
			case <-r.Context().Done():
			}
		}
		next.ServeHTTP(w, r)
	})
	return func() { close(released) }
}

func wantText(t testing.TB, text string, has, lacks []string) {
	t.Helper()
	for _, piece := range slices.Concat(has, lacks) {
		if want := slices.Contains(has, piece); strings.Contains(text, piece) != want {
			t.Fatalf("has %q: got %t, want %t, in:\n%s", piece, !want, want, text)
		}
	}
}
