// Package junit reads JUnit XML, however large or broken.
//
// go-junit holds a whole file in memory many times over, loses all of it to one
// bad byte, and knows no line numbers. So a guard streams over the file first,
// and rewrites it as small well-formed documents with clipped, numbered texts.
// go-junit reads those, and a tally makes the File from its suites alone.
package junit

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	gojunit "github.com/joshdk/go-junit"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/leadline-ci/leadline/analyzer/internal/artifact"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// MaxBytes is the limit to open a file with: above the 200 MB that Spyglass reads.
	MaxBytes = 256 << 20
	// MaxDepth is far more than nested suites need.
	MaxDepth = 100
	// MaxCases is some twenty times Kubernetes' e2e suite. Past it only failures are counted.
	MaxCases = 200_000
	// MaxSuites allows for a suite round each case. Past it a suite's cases are read, but not what it says of itself.
	MaxSuites = MaxCases
	// MaxListed bounds File.Failed and File.Steps. Further failures are only counted.
	MaxListed = 2000
)

// File is what a JUnit file says. Its text has been through redact.
type File struct {
	Tests report.Tests
	// Failed is in file order. A failure whose test also passed is in Flaky instead.
	// A suite that Ginkgo failed though no spec did is listed too, and is not counted in Tests.
	Failed, Flaky []Case
	// Steps are the cases of a kubetest or kubetest2 runner, whatever their status. They are not tests.
	Steps []Case
	// Damage reads on from the file's name, and is empty for a sound file.
	Damage string
	// OverLimit means that Damage names one of our limits, rather than a fault.
	OverLimit bool
}

// Status is how a case ended.
type Status string

// The statuses, as Ginkgo spells them.
const (
	Passed      Status = "passed"
	Failed      Status = "failed"
	TimedOut    Status = "timedout"
	Panicked    Status = "panicked"
	Interrupted Status = "interrupted"
	Aborted     Status = "aborted"
	Error       Status = "error"
	// Skipped occurs only in File.Steps.
	Skipped Status = "skipped"
)

// Case is a test case, or an error of a suite as a whole, which takes the suite's name.
// A long text keeps its head and its tail.
type Case struct {
	Suite, Class, Name string
	Status             Status
	// Line is where the element starts.
	Line int
	// Message is the failure's message attribute, and Body its text.
	Message, Body []Line
	// Output is system-out and then system-err, of a case that did not pass.
	Output []Line
}

// Line is one decoded line of a text.
type Line struct {
	// Number is the line of the file. Lines that &#xA; divides share one.
	Number int
	Text   string
}

// Read reads inflated JUnit XML. What is wrong with the file goes into Damage,
// artifact.ErrTooLarge and ErrDamaged included; only r's other errors are returned.
func Read(r io.Reader) (*File, error) { return readWith(r, gojunit.Ingest) }

func readWith(r io.Reader, ingest func([]byte) ([]gojunit.Suite, error)) (*File, error) {
	text, err := decode(r)
	if err != nil {
		return nil, err
	}
	t := newTally()
	worst, err := repair(text, func(batch []byte, names aliases) {
		suites, err := ingest(batch)
		if err != nil {
			t.flaw = max(t.flaw, malformed)
		}
		for _, suite := range suites {
			t.addSuite(names.restore(suite))
		}
	})
	switch {
	case errors.Is(err, artifact.ErrTooLarge):
		worst = max(worst, tooLarge)
	case errors.Is(err, artifact.ErrDamaged):
		worst = max(worst, badGzip)
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	}
	file, tallied := t.result()
	file.Damage, file.OverLimit = max(worst, tallied).describe()
	return file, nil
}

// A flaw is something wrong with a file. The greatest is the one reported.
type flaw int

const (
	sound flaw = iota
	controlCodes
	tooManyFailures
	// From here on, results may be missing.
	unlistedFailures
	malformed
	cutOff
	cutOffInCase
	tooManySuites
	tooManyCases
	notJUnit
	empty
	badGzip
	tooLarge
	tooDeep
)

func (f flaw) describe() (damage string, overLimit bool) {
	limits := map[flaw]string{
		tooManyFailures: fmt.Sprintf("has over %d failed cases; the rest were only counted", MaxListed),
		tooManyCases:    fmt.Sprintf("has over %d test cases; the counts are incomplete", MaxCases),
		tooManySuites:   fmt.Sprintf("has over %d suites; the cases of the rest were read, but not their own counts", MaxSuites),
		tooLarge:        fmt.Sprintf("is over the limit of %d MiB; the rest was not read", MaxBytes>>20),
		tooDeep:         fmt.Sprintf("nests elements over %d deep; the rest was not read", MaxDepth),
	}
	if damage, overLimit = limits[f]; overLimit {
		return damage, true
	}
	return map[flaw]string{
		controlCodes:     "holds control codes that XML forbids; they were removed",
		unlistedFailures: "counts failures that it does not list",
		malformed:        "has elements that are not closed in order",
		cutOff:           "is cut off before its end",
		cutOffInCase:     "ends in the middle of a test case",
		notJUnit:         "is not JUnit XML",
		empty:            "is empty",
		badGzip:          "is damaged gzip; only its start was read",
	}[f], false
}

var (
	declaredEncoding = pattern.New(`^\s*<\?xml[^>]*encoding=["']([\w.:-]+)`)
	junitStart       = pattern.New(`^(?s:\s|\x1b\[[\d;]*m|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*<(\w+:)?test(suites?|case)(\s|/|>|$)`)
)

// decode returns r as UTF-8, going by its byte order mark or else its declaration.
func decode(r io.Reader) (io.Reader, error) {
	const longestDeclaration = 200
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(longestDeclaration)
	// artifact's errors are sticky, and come again after these bytes.
	if err != nil && !errors.Is(err, io.EOF) && !artifact.IsFlaw(err) {
		return nil, err
	}
	decoder := unicode.UTF8.NewDecoder()
	if match := declaredEncoding.FindSubmatch(start); match != nil {
		// A declaration that reads as ASCII is not in UTF-16, whatever it says.
		if declared, name := charset.Lookup(string(match[1])); declared != nil && !strings.HasPrefix(name, "utf-") {
			decoder = declared.NewDecoder()
		}
	}
	return transform.NewReader(buffered, unicode.BOMOverride(decoder)), nil
}

// Sniff says whether a file that starts with these bytes is JUnit XML. A few KiB are enough.
func Sniff(prefix []byte) bool {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), prefix)
	return junitStart.Match(text)
}
