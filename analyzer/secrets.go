package analyzer

import (
	"io"
	"io/fs"

	"github.com/leadline-ci/leadline/analyzer/internal/artifact"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// A result is something that is made from a run's files and leaves the analyzer.
type result[T any] struct {
	read  func(fs.FS) (T, error)
	cross func(boundary, T)
	// public, if not nil, gives the texts in which nothing can be a secret.
	public func(T) []string
}

// withoutSecrets makes the result and takes it across the boundary.
//
// A value may be given away as a secret in any file that is read, before or after a line that
// repeats it bare. If such a value reached the result, it may have been cut in two or signed on
// the way, so the result is made again from files without it. Few runs need that.
func (r result[T]) withoutSecrets(files fs.FS) (T, error) {
	var none T
	found := new(redact.Known)
	made, err := r.read(screened(files, found, nil))
	if err != nil {
		return none, err
	}
	var public []string
	if r.public != nil {
		public = r.public(made)
	}
	known := found.Except(public...)
	if r.holds(made, known.Traces()) {
		if made, err = r.read(screened(files, found, known)); err != nil {
			return none, err
		}
		known = found.Except(public...)
	}
	r.cross(known.Text, made)
	return made, nil
}

func (r result[T]) holds(made T, isTrace func(string) bool) (held bool) {
	r.cross(func(text string) string {
		held = held || isTrace(text)
		return text
	}, made)
	return held
}

func screened(files fs.FS, learn, hide *redact.Known) fs.FS {
	return artifact.Screened{FS: files, Screen: func(r io.Reader) io.Reader { return redact.Screen(r, learn, hide) }}
}

func reportOf(read func(fs.FS) (*report.Report, error)) result[*report.Report] {
	return result[*report.Report]{read: read, cross: boundary.report, public: func(rep *report.Report) []string { return identity(&rep.Run) }}
}

// identity is what a run is filed and linked under. A job may use its own name for a password, but cannot hide it so.
func identity(run *report.Run) []string {
	names := []string{run.Job, run.BuildID, run.UUID, run.Type, run.Context, run.Org, run.Repo, run.BaseRef, run.BaseSHA, run.Tab}
	names = append(names, run.Dashboards...)
	for _, pull := range run.Pulls {
		names = append(names, pull.SHA)
	}
	return names
}

// Redact hides in a report that an earlier analyzer made whatever this one knows for a secret. The run keeps its identity.
func Redact(rep *report.Report) {
	run := rep.Run
	run.Description, rep.Run = redact.Text(run.Description), report.Run{}
	boundary(redact.Text).report(rep)
	rep.Run = run
}
