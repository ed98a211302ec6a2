package format

import (
	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const kindStep = "kind create cluster"

// kind reads the progress of kind, unless a test suite is running it and will report its failure.
type kind struct{ job *Job }

func (k *kind) read(rec *logline.Record) fold.Use {
	step := k.job.Step()
	switch {
	case step.Kind == fold.Suite:
		return fold.Unread
	case rec.Starts(`Creating cluster "`):
		k.job.begin(kindStep, fold.Work)
		k.job.Step().Speaker = candidate.Program("kind")
	case rec.Starts(`Deleting cluster "`) && step.Kind == fold.Script:
		k.job.begin("kind delete cluster", fold.Teardown)
	case step.Name != kindStep:
		return fold.Unread
	case rec.Starts("✓ Installing StorageClass"), rec.Starts("Set kubectl context to"):
		k.job.pass()
	case rec.Starts("ERROR: failed to create cluster"):
		// The output of a command that failed follows, and is part of the error.
		if k.job.Conclude(report.Failed, rec); !has(rec.Msg, "failed with error: ") {
			k.job.fail()
		}
		return fold.Erred
	default:
		return fold.Unread
	}
	return fold.Spent
}
