package analyzer

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/artifact"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/format/junit"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// maxLogBytes is after inflating: six times the most that Spyglass shows.
	maxLogBytes = 1280 << 20
	// maxLogLines and maxPastedBytes bound the time that a log can take, since a line
	// costs as much as a hundred bytes and lost newlines double the cost of each.
	maxLogLines    = 15_000_000
	maxPastedBytes = 256 << 20
)

// mainFile is the build log, or the one file that was given. It holds a log or JUnit, or neither if it is missing.
type mainFile struct {
	log *fold.Log
	// speakers holds a log for each source, where the lines' prefixes name several. log is then one of them.
	speakers []*fold.Log
	junit    []junitFile
	notes    []report.Note
}

// readFile reads a log or JUnit XML in one pass. onError, if not nil, sees a log's error-looking records.
func readFile(ctx context.Context, folder fs.FS, name string, onError func(name string, rec *logline.Record)) (mainFile, error) {
	const sniffed = 4 << 10
	file, err := artifact.Open(ctx, folder, name, maxLogBytes)
	if err != nil {
		return mainFile{}, err
	}
	defer func() { _ = file.Close() }()
	input := bufio.NewReaderSize(file, sniffed)
	start, err := input.Peek(sniffed)
	if err != nil && !errors.Is(err, io.EOF) && !artifact.IsFlaw(err) {
		return mainFile{}, err
	}
	if junit.Sniff(start) || isCutXML(name, start) {
		results, err := readJUnit(name, input)
		return mainFile{junit: []junitFile{results}}, err
	}

	jobs := &speakers{artifact: name, onError: onError}
	scanner := logline.NewScanner(logline.Decode(input))
	scanner.Lend(jobs.release)
	var main mainFile
	if limit := readRecords(scanner, jobs); limit != "" {
		main.notes = append(main.notes, report.Note{Kind: report.OverLimit, Artifact: name, Message: "is over the limit of " + limit + "; the rest was not read"})
	}
	if err := scanner.Err(); artifact.IsFlaw(err) {
		main.notes = append(main.notes, artifact.Note(name, err, maxLogBytes))
	} else if err != nil {
		return mainFile{}, err
	}
	logs := jobs.finish()
	if main.log = logs[0]; len(logs) > 1 {
		main.speakers = logs
	}
	return main, nil
}

// isCutXML recognises JUnit that was cut off before its first tag.
func isCutXML(name string, start []byte) bool {
	start = bytes.TrimSpace(start)
	return path.Ext(name) == ".xml" && (len(start) == 0 || start[0] == '<')
}

// FindBuildLog names the log of a run that has no BuildLog: the test container's,
// if its pod had several, or a compressed copy. Without one it returns fs.ErrNotExist.
func FindBuildLog(run fs.FS) (string, error) {
	const mostNames = 1000
	names, err := artifact.Find(run, ".", "*"+BuildLog+"*", mostNames)
	if err != nil {
		return "", err
	}
	found := ""
	for _, name := range names {
		if path.Dir(name) == "." && strings.HasSuffix(strings.TrimSuffix(name, ".gz"), BuildLog) && (found == "" || name == "test-"+BuildLog) {
			found = name
		}
	}
	if found == "" {
		return "", &fs.PathError{Op: "open", Path: BuildLog, Err: fs.ErrNotExist}
	}
	return found, nil
}

// readBuildLog reads a run's log, whatever its name.
func readBuildLog(ctx context.Context, run fs.FS, onError func(name string, rec *logline.Record)) (mainFile, error) {
	main, err := readFile(ctx, run, BuildLog, onError)
	if errors.Is(err, fs.ErrNotExist) {
		var name string
		if name, err = FindBuildLog(run); err == nil {
			main, err = readFile(ctx, run, name, onError)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return mainFile{notes: []report.Note{{Kind: report.Missing, Artifact: BuildLog, Message: "is missing"}}}, nil
	}
	return main, err
}

// readRecords returns the limit at which it stopped, or nothing.
func readRecords(scanner *logline.Scanner, jobs *speakers) (limit string) {
	records, pasted := 0, 0
	for rec := scanner.Next(); rec != nil; rec = scanner.Next() {
		if records++; rec.Pasted {
			pasted += len(rec.Text)
		}
		switch {
		case records > maxLogLines:
			return fmt.Sprintf("%d million lines", maxLogLines/1_000_000)
		case pasted > maxPastedBytes:
			return fmt.Sprintf("%d MiB without newlines", maxPastedBytes>>20)
		case rec.Starts(logline.OwnLine), rec.Unquoted && !logline.LooksLikeError(rec.Msg):
		default:
			jobs.read(rec)
		}
	}
	return ""
}
