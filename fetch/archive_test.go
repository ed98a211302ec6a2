package fetch

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/leadline-ci/leadline/internal/testenv/archivetest"
)

type entry = archivetest.Entry

const tarBlock = 512

// named gives each file its own name for its content.
func named(names ...string) (entries []entry) {
	for _, name := range names {
		entries = append(entries, entry{Name: name, Body: name})
	}
	return entries
}

// saved writes data under a name that says nothing true of it.
func saved(t *testing.T, data string) string {
	return filepath.Join(writeFolder(t, map[string]string{"download.rar": data}), "download.rar")
}

func noise(seed byte, size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return string(data)
}

// wide is data as zstd --long=26 writes it to a pipe.
func wide(t *testing.T, data string) string {
	var packed bytes.Buffer
	w, err := zstd.NewWriter(&packed, zstd.WithWindowSize(maxWindow), zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err == nil {
		_, err = io.WriteString(w, data)
		err = errors.Join(err, w.Flush(), w.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func offlineClient(t *testing.T) *Client {
	return newClient(t, Config{Buckets: []string{"none=" + t.TempDir()}})
}

func TestArchiveLayouts(t *testing.T) {
	for name, c := range map[string]struct {
		files []string
		// want maps each file of the run to the entry that it is.
		want map[string]string
	}{
		"Prow's folders": {
			[]string{"b/logs/j/1/build-log.txt", "b/logs/j/1/artifacts/step/build-log.txt", "b/logs/j/latest-build.txt"},
			map[string]string{"build-log.txt": "b/logs/j/1/build-log.txt", "artifacts/step/build-log.txt": "b/logs/j/1/artifacts/step/build-log.txt"},
		},
		"a wrapper called artifacts": {
			[]string{"artifacts/finished.json", "artifacts/artifacts/a.log"},
			map[string]string{"finished.json": "artifacts/finished.json", "artifacts/a.log": "artifacts/artifacts/a.log"},
		},
		"a checkout": {
			[]string{"src/.env", "src/test/a.log", "src/_artifacts/a.log"},
			map[string]string{"artifacts/a.log": "src/_artifacts/a.log"},
		},
		"dumps alone": {
			[]string{"out/clusters/a/b.yaml", "out/clusters/a/c.yaml", ".DS_Store"},
			map[string]string{"artifacts/clusters/a/b.yaml": "out/clusters/a/b.yaml", "artifacts/clusters/a/c.yaml": "out/clusters/a/c.yaml"},
		},
		"artifacts among the artifacts": {
			[]string{"junit.xml", "node/artifacts/a.log"},
			map[string]string{"artifacts/junit.xml": "junit.xml", "artifacts/node/artifacts/a.log": "node/artifacts/a.log"},
		},
		"a log among the artifacts": {
			[]string{"junit.xml", "build-log.txt"},
			map[string]string{"artifacts/junit.xml": "junit.xml", "build-log.txt": "build-log.txt"},
		},
		"absolute names": {[]string{"/tmp/run/build-log.txt"}, map[string]string{"build-log.txt": "/tmp/run/build-log.txt"}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, packed := range []string{archivetest.Zip(t, named(c.files...)...), archivetest.Tar(t, named(c.files...)...)} {
				files := mustOpen(t, offlineClient(t), saved(t, packed)).FS.(FS)
				if all, err := files.Find(".", "*", 10); err != nil || len(all) != len(c.want) {
					t.Errorf("found %q, %v", all, err)
				}
				for name, want := range c.want {
					wantFile(t, files, name, want)
				}
			}
		})
	}
}

func TestPackedLog(t *testing.T) {
	const log = "2026-02-26T10:00:00.5120000Z ##[error]Process completed with exit code 2.\n"
	forms := map[string]string{
		"zip": archivetest.Zip(t, entry{Name: "d/e2e.log", Body: log}),
		"Actions' logs": archivetest.Zip(t,
			entry{Name: "0_lint.txt", Body: "fine"}, entry{Name: "1_e2e.txt", Body: log}, entry{Name: "e2e/4_Run tests.txt", Body: log}),
		"tar in Actions' zip": archivetest.Zip(t,
			entry{Name: "logs.tgz", Body: archivetest.Compress(t, "gz", archivetest.Tar(t, entry{Name: buildLog, Body: log}))}),
		"padded by macOS": archivetest.Compress(t, "gz", archivetest.Tar(t, entry{Name: buildLog, Body: log})) + strings.Repeat("\x00", 999),
		"a wide window":   wide(t, archivetest.Tar(t, entry{Name: buildLog, Body: log})),
		"pzstd":           "\x50\x2a\x4d\x18\x04\x00\x00\x00size" + archivetest.Compress(t, "zst", log),
		"zstd":            archivetest.Compress(t, "zst", log),
		"xz":              archivetest.Compress(t, "xz", log),
	}
	for name, packed := range forms {
		t.Run(name, func(t *testing.T) {
			startStorage(t, map[string]string{"saved/download": packed})
			for _, ref := range []string{saved(t, packed), inBucket("saved/download")} {
				input := mustOpen(t, newClient(t, Config{}), ref)
				wantFile(t, input.FS, input.Log, log)
				wantFile(t, input.FS, input.Log, log)
			}
		})
	}
}

func TestOneOfSeveralRuns(t *testing.T) {
	client, file := offlineClient(t), saved(t, archivetest.Zip(t, named("logs/j/1/build-log.txt", "logs/j/2/build-log.txt", "logs/j/2/artifacts/a.log")...))
	_, err := client.Open(t.Context(), file, nil)
	if !errors.Is(err, ErrBadRef) || !strings.HasSuffix(err.Error(), "ARCHIVE/NAME:\n  logs/j/1\n  logs/j/2") {
		t.Errorf("got %v; want both runs named", err)
	}
	input := mustOpen(t, client, filepath.Join(file, "logs/j/2"))
	if wantFile(t, input.FS, buildLog, "logs/j/2/build-log.txt"); input.place.buildID != "2" {
		t.Errorf("the run is at %+v", input.place)
	}
	input = mustOpen(t, client, filepath.Join(file, "logs/j/2/artifacts/a.log"))
	wantFile(t, input.FS, input.Log, "logs/j/2/artifacts/a.log")
	_, err = client.Open(t.Context(), filepath.Join(file, "logs/j/3"), nil)
	wantError(t, err, ErrNotFound, `holds no "logs/j/3"`)
}

func TestLinksDoNotLeaveTheArchive(t *testing.T) {
	outside := saved(t, "theirs")
	entries := []entry{
		{Name: "run/build-log.txt", Body: "ours"},
		{Name: "run/artifacts/inside", Body: "../build-log.txt", Type: tar.TypeSymlink},
		{Name: "run/artifacts/twice", Body: "inside", Type: tar.TypeSymlink},
		{Name: "run/artifacts/absolute", Body: outside, Type: tar.TypeSymlink},
		{Name: "run/artifacts/loop", Body: "loop", Type: tar.TypeSymlink},
		{Name: "run/artifacts/../../../up", Body: "theirs"},
	}
	hard := entry{Name: "run/artifacts/inside", Body: "./run/build-log.txt", Type: tar.TypeLink}
	for _, packed := range []string{archivetest.Zip(t, entries...), archivetest.Tar(t, entries...), archivetest.Tar(t, append(entries, hard)...)} {
		input := mustOpen(t, offlineClient(t), saved(t, packed))
		if got, err := input.FS.(FS).Find(artifactsDir, "*", 10); err != nil || !slices.Equal(got, []string{"artifacts/inside", "artifacts/twice"}) {
			t.Errorf("found %q, %v", got, err)
		}
		wantFile(t, input.FS, "artifacts/twice", "ours")
		if len(input.Notes) != 2 || input.Notes[0].Artifact != "../up" || !strings.HasSuffix(input.Notes[1].Message, "1 more") {
			t.Errorf("noted %+v", input.Notes)
		}
	}
}

// declaredZip holds entries with these headers and no content.
func declaredZip(t *testing.T, headers ...zip.FileHeader) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, header := range headers {
		if _, err := w.CreateRaw(&header); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestRefusedFiles(t *testing.T) {
	run := []entry{{Name: buildLog, Body: fmt.Sprintf("%x", noise(1, 100_000))}, {Name: "finished.json", Body: "{}"}}
	zipped, tarred, gzipped := archivetest.Zip(t, run...), archivetest.Tar(t, run...), archivetest.Compress(t, "gz", archivetest.Tar(t, run...))
	half := func(data string) string { return data[:len(data)/2] }
	megabyte := archivetest.Compress(t, "zst", strings.Repeat("still waiting..\n", 1<<16))
	var huge bytes.Buffer
	if err := tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: buildLog, Size: 1 << 30}); err != nil {
		t.Fatal(err)
	}
	nested := "a line"
	for range maxLayers + 1 {
		nested = archivetest.Compress(t, "zst", nested)
	}
	failed := "2026-02-26T10:00:00Z ##[error]failed"
	for name, c := range map[string]struct{ data, says string }{
		"random bytes":        {noise(2, 5000), "is a binary file"},
		"an image":            {"\x89PNG\r\n\x1a\n" + noise(3, 500), "is a binary file (image/png)"},
		"a PDF":               {"%PDF-1.7\n1 0 obj\n", "(application/pdf)"},
		"zeros":               {strings.Repeat("\x00", 5000), "is a binary file"},
		"a gzipped binary":    {archivetest.Compress(t, "gz", noise(4, 5000)), "holds binary data"},
		"half a zip":          {half(zipped), "is cut short"},
		"half a tar":          {half(tarred), "is cut short"},
		"a tar with no end":   {tarred[:len(tarred)-4*tarBlock], "is cut short"},
		"half a wide one":     {half(wide(t, tarred)), "is cut short"},
		"large and wide":      {wide(t, noise(5, maxRepackedBytes)), "is too large for its window"},
		"half a tar.gz":       {half(gzipped), "is cut short"},
		"the start of one":    {gzipped[:2000], "is cut short"},
		"half a tar.zst":      {half(archivetest.Compress(t, "zst", tarred)), "is cut short"},
		"half a tar.xz":       {half(archivetest.Compress(t, "xz", tarred)), "is cut short"},
		"half a log in xz":    {half(archivetest.Compress(t, "xz", run[0].Body)), "is cut short"},
		"a wrong checksum":    {gzipped[:len(gzipped)-8] + "12345678", "is damaged (gzip: invalid checksum)"},
		"a log that swells":   {strings.Repeat(megabyte, 1024), "inflates over the limit of 100 times"},
		"a tar that swells":   {archivetest.Compress(t, "zst", huge.String()) + strings.Repeat(megabyte, 1024), "inflates over the limit of 100 times"},
		"a zip that swells":   {declaredZip(t, zip.FileHeader{Name: buildLog, UncompressedSize64: 1 << 40}), "inflates over the limit of 100 times"},
		"entries that swell":  {declaredZip(t, slices.Repeat([]zip.FileHeader{{Name: buildLog, UncompressedSize64: 200 << 20}}, 2)...), "inflates over"},
		"a window of 128 MiB": {"\x28\xb5\x2f\xfd\x00\x88\x01\x00\x00", "window over the limit of 64 MiB"},
		"a password":          {declaredZip(t, zip.FileHeader{Name: buildLog, Flags: 1}), "protected by a password"},
		"Deflate64":           {declaredZip(t, zip.FileHeader{Name: buildLog, Method: 9}), "compression method 9"},
		"too many entries":    {archivetest.Zip(t, slices.Repeat([]entry{{Name: "a"}}, maxEntries+1)...), "over the limit of 100000 entries"},
		"too many layers":     {nested, "packed more than 4 times"},
		"a zip in a zip":      {archivetest.Zip(t, entry{Name: "download.rar", Body: zipped}), "is a zip inside another"},
		"only ../":            {archivetest.Tar(t, named("../build-log.txt")...), `holds no files ("../build-log.txt" lies outside`},
		"no run":              {archivetest.Zip(t, named("a.log", "b\x1b.log")...), "2 files, but no build-log.txt or JUnit; add one of these to the archive's path, as in ARCHIVE/NAME:\n  a.log\n  b?.log"},
		"two failed jobs":     {archivetest.Zip(t, entry{Name: "0_a.txt", Body: failed}, entry{Name: "1_b.txt"}, entry{Name: "2_c.txt", Body: failed}), "\n  0_a.txt\n  2_c.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := offlineClient(t).Open(t.Context(), saved(t, c.data), nil)
			if err == nil || !strings.Contains(err.Error(), `"download.rar" `) || !strings.Contains(err.Error(), c.says) {
				t.Errorf("got %v; want the file's name and %q", err, c.says)
			}
		})
	}
}

func TestTarCutAtAnyBlock(t *testing.T) {
	whole := archivetest.Tar(t, entry{Name: buildLog, Body: "a line"}, entry{Name: strings.Repeat("n", 200), Body: strings.Repeat("\x00", 2*tarBlock)})
	for size := tarBlock; size < len(whole); size += tarBlock {
		if _, err := offlineClient(t).Open(t.Context(), saved(t, whole[:size]), nil); err == nil || !strings.Contains(err.Error(), "is cut short") {
			t.Errorf("%d bytes of %d: got %v", size, len(whole), err)
		}
	}
}

func TestDamagedEntryIsNoEndOfFile(t *testing.T) {
	packed := []byte(archivetest.Zip(t, entry{Name: buildLog, Body: noise(1, 100_000)}))
	packed[len(packed)/2]++
	_, err := fs.ReadFile(mustOpen(t, offlineClient(t), saved(t, string(packed))).FS, buildLog)
	if err == nil || !strings.Contains(err.Error(), `"download.rar" is damaged`) {
		t.Errorf("got %v", err)
	}
}

func TestOddTextIsText(t *testing.T) {
	log := strings.Repeat("Error: the cluster is not ready\n", 40)
	gzipped := archivetest.Compress(t, "gz", fmt.Sprintf("%x", noise(1, 5000)))
	for _, text := range []string{
		"", "x^2 is how zlib starts\n", "BMC is not ready\n", "\x1b[1;31mcaf\xe9\x1b[0m\a\b\r\n",
		"\xff\xfe\x1e\x04\x48\x04\x38\x04\x31\x04", strings.Join(strings.Split(log, ""), "\x00"),
		strings.Repeat("\x00", 9000) + log, log + noise(1, 100_000), gzipped[:len(gzipped)/2],
	} {
		input := mustOpen(t, offlineClient(t), saved(t, text))
		wantFile(t, input.FS, input.Log, text)
	}
}

func TestNameInAnOldCodePageOpens(t *testing.T) {
	const name = "artifacts/caf\x82.log"
	files := mustOpen(t, offlineClient(t), saved(t, archivetest.Zip(t, named(buildLog, name)...))).FS
	wantFile(t, files, "artifacts/caf_.log", name)
}

func TestArchiveLeavesNoFile(t *testing.T) {
	client, file := offlineClient(t), saved(t, archivetest.Compress(t, "xz", archivetest.Tar(t, named(buildLog)...)))
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	wantFile(t, mustOpen(t, client, file).FS, buildLog, buildLog)
	if beside, err := os.ReadDir(filepath.Dir(file)); err != nil || len(beside) != 1 {
		t.Errorf("left %v, %v", beside, err)
	}
}

// A tape that holds ten times what it may keep is read whole in a few passes, not one for each file.
func TestTapePasses(t *testing.T) {
	const files, size, shelf = 100, 1000, 11_000
	bodies := []string{noise(255, 3*shelf), "small", ""}
	for i := range files {
		bodies = append(bodies, noise(byte(i), size))
	}
	var passes atomic.Int64
	reel := newTape(content{open: func() (io.ReadCloser, error) {
		passes.Add(1)
		return io.NopCloser(strings.NewReader(strings.Join(bodies, ""))), nil
	}})
	reel.shelf, reel.keepUpTo = shelf, shelf
	var all members
	var start int64
	want := map[string]string{}
	for i, place := range rand.New(rand.NewPCG(1, 1)).Perm(len(bodies)) {
		added, err := reel.add(fmt.Sprintf("%03d", place), start, strings.NewReader(bodies[i]))
		if err != nil {
			t.Fatal(err)
		}
		all, start, want[added.name] = append(all, added), start+added.size, bodies[i]
	}
	all = lastOfEach(all)
	for _, file := range all {
		wantFile(t, all, file.name, want[file.name])
		if held := reel.held(); held > 2*shelf {
			t.Fatalf("%d bytes are in memory", held)
		}
	}
	if got := passes.Swap(0); got > files*size/shelf+3 {
		t.Errorf("reading in order took %d passes", got)
	}

	var readers sync.WaitGroup
	opened := make(chan struct{})
	for i := 0; i < len(all); i += 13 {
		file, err := all.Open(all[i].name)
		if err != nil {
			t.Fatal(err)
		}
		readers.Go(func() {
			<-opened
			if got, err := io.ReadAll(file); errors.Join(err, file.Close()) != nil || string(got) != want[all[i].name] {
				t.Errorf("%s: got %d bytes, %v", all[i].name, len(got), err)
			}
		})
	}
	close(opened)
	if readers.Wait(); passes.Load() > 2 {
		t.Errorf("files that were open together took %d passes", passes.Load())
	}
}

func (t *tape) held() (size int) {
	for _, k := range t.tracks {
		size += len(k.packed)
	}
	return size
}
