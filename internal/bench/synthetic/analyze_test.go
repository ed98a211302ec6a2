package synthetic_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/internal/bench/synthetic"
)

func logs(size int) []synthetic.Run {
	return []synthetic.Run{synthetic.Kops(size), synthetic.KopsPasted(size), synthetic.Ginkgo(size)}
}

func write(t testing.TB, run synthetic.Run) (dir string) {
	t.Helper()
	dir = t.TempDir()
	if err := run.Write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func analyze(t testing.TB, run synthetic.Run, dir string) {
	t.Helper()
	rep, err := new(analyzer.Analyzer).Analyze(t.Context(), os.DirFS(dir))
	if err != nil {
		t.Fatal(err)
	}
	if rep.Category != run.Want {
		t.Fatalf("%s: got %s, want %s: %s", run.Name, rep.Category, run.Want, rep.Summary)
	}
}

func TestLogsHaveTheirCause(t *testing.T) {
	for _, run := range logs(synthetic.MB / 2) {
		analyze(t, run, write(t, run))
	}
}

func BenchmarkAnalyze(b *testing.B) {
	for _, run := range logs(8 * synthetic.MB) {
		b.Run(run.Name, func(b *testing.B) {
			dir := write(b, run)
			log, err := os.Stat(filepath.Join(dir, synthetic.BuildLog))
			if err != nil {
				b.Fatal(err)
			}
			b.SetBytes(log.Size())
			b.ReportAllocs()
			for b.Loop() {
				analyze(b, run, dir)
			}
		})
	}
}
