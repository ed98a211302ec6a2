package format

import (
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// entrypoint reads the JSON that Prow's entrypoint appends to the log, possibly in the middle of a line:
//
//	{"component":"entrypoint",…,"msg":"Process did not finish before 2h0m0s timeout",…}
type entrypoint struct{ job *Job }

func (e *entrypoint) read(rec *logline.Record) fold.Use {
	if !ends(rec.Msg, `"}`) && !rec.Pasted || !has(rec.Msg, `{"component":"entrypoint"`) {
		return fold.Foreign
	}
	timedOut := has(rec.Msg, "Process did not finish before")
	if e.job.Cutoff == nil && (timedOut || has(rec.Msg, "Entrypoint received interrupt")) {
		e.job.Cutoff = &fold.Cutoff{Aborted: !timedOut, Line: rec.Keep(e.job.Artifact), Step: e.job.Step(), Test: e.job.ginkgo.running(rec)}
		e.job.begin("grace period", fold.Aftermath)
	}
	return fold.Spent
}
