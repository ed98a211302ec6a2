package fetch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer/report"
)

func mustOpen(t *testing.T, client *Client, text string) *Input {
	t.Helper()
	input, err := client.Open(t.Context(), text, strings.NewReader("piped"))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	t.Cleanup(func() {
		if err := input.Close(); err != nil {
			t.Error(err)
		}
	})
	return input
}

func TestOpen(t *testing.T) {
	startStorage(t, sampleBucket)
	client := newClient(t, Config{})
	t.Chdir(writeFolder(t, map[string]string{"nightly/10/build-log.txt": "local", "nightly/10/artifacts/a/b.log": "b"}))
	for _, c := range []struct {
		text, log string
		alone     bool
	}{
		{"-", "piped", true},
		{"nightly/10", "local", false},
		{"nightly/10/artifacts", "local", false},
		{"nightly/10/artifacts/a/", "local", false},
		{"nightly/10/artifacts/a/b.log", "b", true},
		{"pull-e2e/20", "presubmit", false},
		{inBucket(periodicDir + "/artifacts/a"), "periodic", false},
		{inBucket(periodicDir + "/artifacts/a/kubelet.log"), "kubelet", false},
		{inBucket("saved/lone.log"), "alone", true},
	} {
		input := mustOpen(t, client, c.text)
		if input.Alone != c.alone {
			t.Errorf("%s: Alone is %t", c.text, input.Alone)
		}
		// Folding reads its log twice.
		wantFile(t, input.FS, input.Log, c.log)
		wantFile(t, input.FS, input.Log, c.log)
	}
	for text, says := range map[string]string{
		"build.log": "no such file or folder", "nightly": "holds no build-log.txt", inBucket("saved/other.log"): "no such run",
	} {
		_, err := client.Open(t.Context(), text, nil)
		wantError(t, err, ErrNotFound, says)
	}
}

func TestPipeLeavesNoFile(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	mustOpen(t, newClient(t, Config{}), "-")
	if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Errorf("a kill would leave %v, %v", left, err)
	}
}

func TestFolderNamesItsRun(t *testing.T) {
	input := mustOpen(t, newClient(t, Config{}), filepath.Join(writeFolder(t, sampleBucket), periodicDir))
	got := report.Run{Job: "from-its-files"}
	if input.Stamp(&got); got.Job != "from-its-files" || got.BuildID != "10" || got.Location != "" {
		t.Errorf("stamped %+v", got)
	}
}

func TestLinksDoNotLeaveTheRun(t *testing.T) {
	dir := writeFolder(t, map[string]string{"logs/j/1/build-log.txt": "ours", "logs/j/1/artifacts/a": "", "logs/j/2/outside.log": "theirs"})
	for name, target := range map[string]string{
		"1/artifacts/inside.log":   "../build-log.txt",
		"1/artifacts/relative.log": "../../2/outside.log",
		"1/artifacts/absolute.log": filepath.Join(dir, "logs/j/2/outside.log"),
		"1/artifacts/folder":       "../../2",
		"1/artifacts/loop.log":     "loop.log",
		"2/build-log.txt":          "../1/build-log.txt",
	} {
		if err := os.Symlink(target, filepath.Join(dir, "logs/j", name)); err != nil {
			t.Fatal(err)
		}
	}
	client := newClient(t, Config{Buckets: []string{"b=" + dir}})
	for _, text := range []string{filepath.Join(dir, "logs/j/1"), "j/1"} {
		files := mustOpen(t, client, text).FS.(FS)
		wantFile(t, files, "artifacts/inside.log", "ours")
		for _, name := range []string{"relative.log", "absolute.log", "folder/outside.log", "loop.log"} {
			if _, err := files.Open("artifacts/" + name); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%s: Open(%s) = %v; want fs.ErrNotExist", text, name, err)
			}
		}
		for dir, want := range map[string][]string{"artifacts": {"artifacts/inside.log"}, "artifacts/folder": nil} {
			if got, err := files.Find(dir, "*.log", 10); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s: Find(%s) = %q, %v; want %q", text, dir, got, err, want)
			}
		}
	}
	if _, err := client.Open(t.Context(), filepath.Join(dir, "logs/j/2"), nil); err == nil || !strings.Contains(err.Error(), "not followed") {
		t.Errorf("got %v; want to be told why the log is not read", err)
	}
}
