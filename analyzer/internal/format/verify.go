package format

import (
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// verifyScripts reads the verify.sh that Kubernetes and its subprojects share, which goes on after a script fails:
//
//	Verifying verify-codegen.sh
//	FAILED   verify-codegen.sh	412s
type verifyScripts struct {
	job *Job
	// started is the record at which the current script began.
	started int
}

func (v *verifyScripts) read(rec *logline.Record) fold.Use {
	if rec.Starts("Verifying verify-") {
		v.started = rec.Seq
		return fold.Spent
	}
	if !rec.Starts("FAILED") && !rec.Starts("SUCCESS") {
		return fold.Foreign
	}
	script := firstField(rec.Rest)
	if !has(script, "verify-") {
		return fold.Foreign
	}
	if string(rec.Word) == "FAILED" {
		message := logline.Join(rec.Keep(v.job.Artifact))
		v.job.AddFailed(&fold.Test{
			Name: string(baseName(script)), Runner: fold.Verify, Message: message, Claim: len(message.Text),
			Errors: v.job.ErrorsSince(v.started), Seq: rec.Seq,
		})
		v.job.Counts.Failed++
	} else {
		v.job.Recovered(v.started)
		v.job.Counts.Passed++
	}
	v.started = rec.Seq
	return fold.Spent
}
