// Package synthetic writes large and hostile runs to measure leadline on. The same size gives the same bytes.
package synthetic

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// BuildLog is the name of a run's main log.
const BuildLog = "build-log.txt"

// Run is a failed run whose cause is known.
type Run struct {
	Name  string
	Want  report.Category
	files map[string]func(*printer)
}

// Write creates the run's files in dir.
func (r Run) Write(dir string) error {
	err := writeFile(filepath.Join(dir, "finished.json"), func(p *printer) { p.line(`{"timestamp":1770003600,"passed":false,"result":"FAILURE"}`) })
	for name, content := range r.files {
		err = errors.Join(err, writeFile(filepath.Join(dir, name), content))
	}
	return err
}

func writeFile(path string, content func(*printer)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	p := &printer{out: buffered, newline: "\n", random: rand.New(rand.NewPCG(1, 2)), now: time.Date(2026, time.February, 3, 9, 0, 0, 0, time.UTC)}
	content(p)
	return errors.Join(p.err, buffered.Flush(), file.Close())
}

// printer writes a file, keeping count of its size and a clock for its headers. Its first error stops it.
type printer struct {
	out     io.Writer
	newline string
	random  *rand.Rand
	now     time.Time
	written int
	err     error
}

func (p *printer) Write(data []byte) (n int, err error) {
	if p.err == nil {
		n, p.err = p.out.Write(data)
	}
	p.written += len(data)
	return n, p.err
}

func (p *printer) text(text string) { _, _ = io.WriteString(p, text) }

func (p *printer) line(format string, args ...any) { p.text(fmt.Sprintf(format, args...) + p.newline) }

func (p *printer) tick(layout string) string {
	p.now = p.now.Add(time.Duration(p.random.IntN(40_000)) * time.Microsecond)
	return p.now.Format(layout)
}

func (p *printer) klog(level rune, source, format string, args ...any) {
	p.line("%c%s    5120 %s] %s", level, p.tick("0102 15:04:05.000000"), source, fmt.Sprintf(format, args...))
}

// suffix is random letters from the alphabet that Kubernetes uses for generated names.
func (p *printer) suffix(length int) string {
	const alphabet = "bcdfghjklmnpqrstvwxz2456789"
	letters := make([]byte, length)
	for i := range letters {
		letters[i] = alphabet[p.random.IntN(len(alphabet))]
	}
	return string(letters)
}

func (p *printer) address() string {
	return fmt.Sprintf("172.20.%d.%d", p.random.IntN(256), p.random.IntN(256))
}

func (p *printer) pick(choices ...string) string { return choices[p.random.IntN(len(choices))] }
