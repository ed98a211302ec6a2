package artifact

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"
)

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	if _, err := io.WriteString(w, text); errors.Join(err, w.Close()) != nil {
		t.Fatal("compressing failed")
	}
	return out.String()
}

func holding(stored string) fstest.MapFS { return fstest.MapFS{"log": {Data: []byte(stored)}} }

func TestContent(t *testing.T) {
	text := strings.Repeat("0123456789", 10)
	packed := gzipped(t, text)
	for name, c := range map[string]struct {
		stored, want string
		err          error
	}{
		"empty":             {},
		"one byte":          {stored: "\x1f", want: "\x1f"},
		"at the limit":      {stored: text, want: text},
		"past the limit":    {stored: text + "x", want: text, err: ErrTooLarge},
		"gzip":              {stored: packed, want: text},
		"gzip twice":        {stored: gzipped(t, packed), want: text},
		"two members":       {stored: gzipped(t, "a") + gzipped(t, "b"), want: "ab"},
		"inflates too far":  {stored: gzipped(t, text+text), want: text, err: ErrTooLarge},
		"endless nothing":   {stored: strings.Repeat(gzipped(t, ""), 10_000), err: ErrTooLarge},
		"cut in the header": {stored: packed[:5], err: ErrDamaged},
		"cut at the end":    {stored: packed[:len(packed)-8], want: text, err: ErrDamaged},
		"wrong checksum":    {stored: packed[:len(packed)-8] + "12345678", want: text, err: ErrDamaged},
	} {
		got, err := ReadFile(t.Context(), holding(c.stored), "log", int64(len(text)))
		if string(got) != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v; want %q, %v", name, got, err, c.want, c.err)
		}
	}
}

type brokenFile struct {
	fs.File
	body io.Reader
}

func (f brokenFile) Read(p []byte) (int, error)   { return f.body.Read(p) }
func (f brokenFile) Close() error                 { return nil }
func (f brokenFile) Open(string) (fs.File, error) { return f, nil }

func TestBrokenStorageIsNotDamage(t *testing.T) {
	packed := gzipped(t, strings.Repeat("line\n", 100))
	for _, fault := range []error{io.ErrUnexpectedEOF, fmt.Errorf("reopening: %w", io.EOF)} {
		for _, prefix := range []string{"", "plain text", packed[:5], packed[:20], packed} {
			fsys := brokenFile{body: io.MultiReader(strings.NewReader(prefix), iotest.ErrReader(fault))}
			_, err := ReadFile(t.Context(), fsys, "log", 1<<20)
			if !errors.Is(err, fault) || errors.Is(err, ErrDamaged) {
				t.Errorf("%v after %q gives %v", fault, prefix, err)
			}
		}
	}
}

func TestCancellationStopsReading(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	file, err := Open(ctx, holding(gzipped(t, strings.Repeat("a", 1<<20))), "log", 1<<30)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := file.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	cancel()
	if _, err := io.ReadAll(file); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestMissingFile(t *testing.T) {
	if _, err := ReadFile(t.Context(), holding(""), "other", 1); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestFind(t *testing.T) {
	fsys := fstest.MapFS{"a/b/junit.xml": {}, "a/b-c/junit_1.xml": {}, "a/junit_2.xml": {}, "a/log": {}, "junit.xml": {}}
	for dir, want := range map[string][]string{
		"a":             {"a/b-c/junit_1.xml", "a/b/junit.xml"},
		"missing":       nil,
		"a/junit_2.xml": nil,
	} {
		if got, err := Find(fsys, dir, "junit*.xml", 2); err != nil || !slices.Equal(got, want) {
			t.Errorf("in %s: got %v, %v; want %v", dir, got, err, want)
		}
	}
}
