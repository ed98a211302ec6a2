package analyzer

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/describe"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/format"
	"github.com/leadline-ci/leadline/analyzer/internal/format/prow"
	"github.com/leadline-ci/leadline/analyzer/internal/gather"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/order"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// maxSpeakers bounds the sources of one file that are read apart. Any further ones are read as the last.
const maxSpeakers = 16

// speakers reads the lines of each source in a file as a log of its own, so that no source breaks into another's messages.
type speakers struct {
	artifact string
	// onError, if not nil, sees the error-looking records.
	onError func(name string, rec *logline.Record)
	all     []*speaker
	first   *speaker
}

type speaker struct {
	label string
	job   *format.Job
}

func (s *speakers) read(rec *logline.Record) {
	own := s.first
	if own == nil || len(rec.Label) > 0 {
		own = s.of(rec.Label)
	}
	// Readers tell what follows what by this count.
	rec.Seq = own.job.Records
	own.job.Read(rec)
}

func (s *speakers) release() {
	for _, one := range s.all {
		one.job.Release()
	}
}

func (s *speakers) of(label []byte) *speaker {
	for i, known := range s.all {
		// What stands above the first prefix, such as the command that was typed, is the first source's.
		if known.label == "" {
			known.label = string(label)
		}
		if known.label == string(label) || i == maxSpeakers-1 {
			return known
		}
	}
	added := &speaker{label: string(label), job: format.NewJob(s.artifact)}
	if s.onError != nil {
		added.job.OnError = func(rec *logline.Record) { s.onError(s.artifact, rec) }
	}
	s.all = append(s.all, added)
	s.first = s.all[0]
	return added
}

// finish returns at least one log.
func (s *speakers) finish() (logs []*fold.Log) {
	if len(s.all) == 0 {
		s.of(nil)
	}
	for _, one := range s.all {
		log := one.job.Finish()
		if len(s.all) > 1 {
			log.Speaker = s.named(one.label)
		}
		logs = append(logs, log)
	}
	return logs
}

// named reads a label such as pod/NAME/CONTAINER from its end, as far as it takes to tell it from the others.
func (s *speakers) named(label string) candidate.Speaker {
	parts := strings.Split(label, "/")
	for _, part := range slices.Backward(parts) {
		if known := candidate.Program(part); known.Name != "" {
			return known
		}
	}
	name := path.Base(label)
	if slices.ContainsFunc(s.all, func(other *speaker) bool { return other.label != label && path.Base(other.label) == name }) {
		name = candidate.Object("Pod", "", path.Base(path.Dir(label))).Workload()
	}
	const longestName = 40
	return candidate.Speaker{Name: fold.Abridge(redact.Text(name), longestName)}
}

// chooseSpeaker makes the source that failed most plainly the run's log, and returns what the others state as causes of their own.
func (a *Analyzer) chooseSpeaker(ctx context.Context, r *reading) (others []report.Failure, err error) {
	type heard struct {
		log    *fold.Log
		result report.Result
		first  report.Failure
	}
	var all []heard
	for _, log := range r.main.speakers {
		run, err := gather.Gather(ctx, nothing{}, a.input(&reading{prow: prow.Parse(prow.Files{}), main: mainFile{log: log}}))
		if err != nil {
			return nil, err
		}
		one := heard{log: log, result: run.Result}
		if failures, _ := describe.Failures(run.Cases, describe.Options{Rules: a.Rules, Why: a.Why}); len(failures) > 0 {
			one.first = failures[0]
		}
		all = append(all, one)
	}
	place := func(h heard) int {
		return order.Rank(h.result.Failed(), h.first.Confidence == report.High, h.result == report.ResultSuccess,
			h.first.Confidence == report.Medium, h.first.Category != "" && h.first.Category != report.Unknown, h.first.Category != "")
	}
	slices.SortStableFunc(all, func(a, b heard) int { return cmp.Compare(place(a), place(b)) })
	for i, one := range all {
		if i == 0 {
			r.main.log = one.log
		} else if one.result.Failed() && one.first.Category != "" || one.first.Confidence == report.High {
			others = append(others, one.first)
		}
	}
	return others, nil
}

// withOthers adds the other sources' failures to those of a run that has some.
func withOthers(failures, others []report.Failure) []report.Failure {
	for _, other := range others {
		if len(failures) > 0 && !slices.ContainsFunc(failures, func(known report.Failure) bool { return known.Signature == other.Signature }) {
			failures = append(failures, other)
		}
	}
	return failures
}
