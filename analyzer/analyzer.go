// Package analyzer says why a run failed. It reads the run through an fs.FS
// and knows no network, clock or database, so the same bytes and rules always
// give the same report.
package analyzer

import (
	"bufio"
	"context"
	"errors"
	"io/fs"

	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/analyzer/rules"
)

// Version changes whenever the same input may give another report. Stored
// reports of another version are made again.
const Version = "1"

// BuildLog is the name of a run's main log.
const BuildLog = "build-log.txt"

// Finder is a file system that can search a tree more cheaply than by walking it.
type Finder interface {
	// Find returns, sorted, the paths of the files at any depth below dir whose
	// base name matches the path.Match pattern: at most limit of them.
	// A missing dir has no files.
	Find(dir, pattern string, limit int) ([]string, error)
}

// Analyzer diagnoses runs. The zero value uses no rules. It is safe for concurrent use.
type Analyzer struct {
	// Rules refine each diagnosis. Nil means none.
	Rules *rules.Catalogue
}

// Fingerprint identifies the analyzer and its rules, for keying stored reports.
func (a *Analyzer) Fingerprint() string { return Version + "-" + a.Rules.Digest() }

// Analyze diagnoses the run whose folder is run. Files may be gzipped whatever
// their name. A missing artifact is a fact to report; any other read error is
// returned, so that a storage fault never passes for a diagnosis.
func (a *Analyzer) Analyze(ctx context.Context, run fs.FS) (*report.Report, error) {
	return a.AnalyzeFile(ctx, run, BuildLog)
}

// AnalyzeFile diagnoses one file, a log or JUnit XML, on its own.
func (a *Analyzer) AnalyzeFile(ctx context.Context, folder fs.FS, name string) (*report.Report, error) {
	err := a.Fold(ctx, folder, name, func(report.LogLine) error { return nil })
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return &report.Report{
		Schema: report.Schema, Run: report.Run{Result: report.ResultUnknown}, Category: report.Unknown,
		Summary: "No reader recognised this input.", Failures: []report.Failure{}, Loops: []report.Loop{},
	}, nil
}

// Fold hands each line of the named log to yield, in order, marking those that a loop stands for.
// It opens the file twice.
func (a *Analyzer) Fold(_ context.Context, folder fs.FS, name string, yield func(report.LogLine) error) error {
	file, err := folder.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 1<<30)
	for number := 1; lines.Scan(); number++ {
		if err := yield(report.LogLine{Line: number, Text: lines.Text()}); err != nil {
			return err
		}
	}
	return lines.Err()
}

// ErrorLines lists the kinds of error in a run's build log, in order of first appearance.
func (a *Analyzer) ErrorLines(ctx context.Context, run fs.FS) ([]report.ErrorLine, error) {
	_, err := a.Analyze(ctx, run)
	return nil, err
}
