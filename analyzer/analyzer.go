// Package analyzer says why a run failed. It reads the run through an fs.FS
// and knows no network, clock or database, so the same bytes and rules always
// give the same report.
package analyzer

import (
	"context"
	"io/fs"

	"github.com/leadline-ci/leadline/analyzer/internal/artifact"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/format/prow"
	"github.com/leadline-ci/leadline/analyzer/internal/gather"
	"github.com/leadline-ci/leadline/analyzer/internal/parallel"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/analyzer/rules"
)

// Version changes whenever the same input may give another report. Stored
// reports of another version are made again.
const Version = "6"

// BuildLog is the name of a run's main log.
const BuildLog = report.BuildLog

// Finder is a file system that can search a tree more cheaply than by walking it.
type Finder = artifact.Finder

// Analyzer diagnoses runs. The zero value uses no rules. It is safe for concurrent use.
type Analyzer struct {
	// Rules refine each diagnosis. Nil means none.
	Rules *rules.Catalogue
	// Why adds to each failure the candidates that lost.
	Why bool
	// Memory is nil for no limit.
	Memory *Budget
	// vocabulary is nil but in the test that takes it away.
	vocabulary *classify.Vocabulary
}

// Fingerprint identifies the analyzer and its rules, for keying stored reports.
func (a *Analyzer) Fingerprint() string {
	if a.Why {
		return Version + "-why-" + a.Rules.Digest()
	}
	return Version + "-" + a.Rules.Digest()
}

// Analyze diagnoses the run whose folder is run. Files may be gzipped whatever
// their name. A missing artifact is a fact to report; any other read error is
// returned, so that a storage fault never passes for a diagnosis.
func (a *Analyzer) Analyze(ctx context.Context, run fs.FS) (*report.Report, error) {
	ctx, refund := a.Memory.Charge(ctx)
	defer refund()
	var job string
	if named, ok := run.(JobFS); ok {
		job = named.Job()
	}
	return reportOf(func(run fs.FS) (*report.Report, error) { return a.analyze(ctx, run, job) }).withoutSecrets(run)
}

// JobFS is a run whose place names its job. Rules match that name before the one in prowjob.json, which may be missing.
type JobFS interface {
	fs.FS
	Job() string
}

func (a *Analyzer) analyze(ctx context.Context, run fs.FS, job string) (*report.Report, error) {
	found, err := readRun(ctx, run)
	if err != nil {
		return nil, err
	}
	found.job = job
	return a.diagnose(ctx, run, found)
}

func readRun(ctx context.Context, run fs.FS) (*reading, error) {
	var found reading
	group, reads := parallel.NewGroup(ctx, parallel.Unlimited)
	group.Go(func() (err error) {
		found.prow, err = prow.Read(reads, run)
		return err
	})
	group.Go(func() (err error) {
		if found.main, err = readBuildLog(reads, run, nil); err == nil && gather.WillList(found.main.log) {
			found.listed, err = gather.List(run)
		}
		return err
	})
	group.Go(func() (err error) {
		found.junit, err = readAllJUnit(reads, run)
		return err
	})
	return &found, group.Wait()
}

// AnalyzeFile diagnoses one file, a log or JUnit XML, on its own.
func (a *Analyzer) AnalyzeFile(ctx context.Context, folder fs.FS, name string) (*report.Report, error) {
	ctx, refund := a.Memory.Charge(ctx)
	defer refund()
	return reportOf(func(folder fs.FS) (*report.Report, error) { return a.analyzeFile(ctx, folder, name) }).withoutSecrets(folder)
}

func (a *Analyzer) analyzeFile(ctx context.Context, folder fs.FS, name string) (*report.Report, error) {
	found, err := readAlone(ctx, folder, name)
	if err != nil {
		return nil, err
	}
	return a.diagnose(ctx, nothing{}, found)
}

func readAlone(ctx context.Context, folder fs.FS, name string) (*reading, error) {
	main, err := readFile(ctx, folder, name, nil)
	return &reading{prow: prow.Parse(prow.Files{}), main: main}, err
}

// nothing is an empty file system.
type nothing struct{}

func (nothing) Open(name string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}
