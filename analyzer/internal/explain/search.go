package explain

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/leadline-ci/leadline/analyzer/internal/artifact"
	"github.com/leadline-ci/leadline/analyzer/internal/cause"
	"github.com/leadline-ci/leadline/analyzer/internal/parallel"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// maxListed is above the files that a dump leaves for one cluster or namespace.
	maxListed = 3000
	// maxParsing bounds the memory of files that are parsed whole.
	maxParsing = 2
)

// search follows one lead. Its first storage error stops it: later calls do nothing.
type search struct {
	ctx   context.Context
	run   fs.FS
	judge cause.Judge
	lead  *cause.Lead
	trail cause.Trail
	// requests is what is left of the budget.
	requests int
	parsing  chan struct{}
	opened   []string
	// logs are the suspect's own that were read.
	logs []*sideLog

	mu    sync.Mutex
	err   error
	notes []report.Note
}

// batch is a set of requests that go out together, so that they cost one round trip.
type batch struct {
	s     *search
	group parallel.Group
}

func (s *search) batch() *batch {
	group, _ := parallel.NewGroup(s.ctx, parallel.Unlimited)
	return &batch{s, group}
}

// start spends one request. Callers ask for the most telling files first, since the budget may not reach the rest.
func (b *batch) start(request func() error) {
	if b.s.requests > 0 && b.s.err == nil {
		b.s.requests--
		b.group.Go(request)
	}
}

func (b *batch) wait() { b.s.err = cmp.Or(b.s.err, b.group.Wait()) }

// find lists the files below dir into *names.
func (b *batch) find(names *[]string, dir, pattern string) {
	if !fs.ValidPath(dir) {
		return
	}
	b.start(func() (err error) {
		*names, err = artifact.Find(b.s.run, dir, pattern, maxListed)
		return err
	})
}

// folders lists the folders directly in dir into *names.
func (b *batch) folders(names *[]string, dir string) {
	b.start(func() (err error) {
		*names, err = artifact.Folders(b.s.run, dir, maxListed)
		return err
	})
}

// open hands a file to read. A missing file is passed over, and a flawed one noted.
func (b *batch) open(name string, maxBytes int64, read func(io.Reader) error) {
	b.s.opened = append(b.s.opened, name)
	b.start(func() error {
		file, err := artifact.Open(b.s.ctx, b.s.run, name, maxBytes)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		if err = read(file); artifact.IsFlaw(err) {
			b.s.note(artifact.Note(name, err, maxBytes))
			return nil
		}
		return err
	})
}

func (s *search) note(note report.Note) {
	s.mu.Lock()
	defer s.mu.Unlock()
	note.Artifact = redact.Text(note.Artifact)
	s.notes = append(s.notes, note)
}

func (s *search) add(clues ...cause.Clue) { s.trail.Clues = append(s.trail.Clues, clues...) }

func (s *search) explained() bool {
	return len(s.trail.Clues) > 0 && s.trail.Clues[len(s.trail.Clues)-1].Explains()
}

// point names where a person should look: the first of the files if there is one, or else what is missing.
func (s *search) point(files []string, missing, why string) {
	pointer := report.Pointer{Artifact: missing, Why: why, Missing: true}
	if len(files) > 0 {
		pointer = report.Pointer{Artifact: files[0], Why: why}
	}
	pointer.Artifact, pointer.Why = redact.Text(pointer.Artifact), redact.Text(pointer.Why)
	s.trail.Pointers = append(s.trail.Pointers, pointer)
}

// named returns the files that have one of the base names, in the order of the names.
func named(files []string, bases ...string) (found []string) {
	for _, base := range bases {
		found = append(found, where(files, func(file string) bool { return path.Base(file) == base })...)
	}
	return found
}

func where(files []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !keep(file) })
}

func under(files []string, part string) []string {
	return where(files, func(file string) bool { return strings.Contains(file, part) })
}

func first(files []string, n int) []string { return files[:min(len(files), max(n, 0))] }
