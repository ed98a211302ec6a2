package format

import (
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// boot reads the lines with which kops's boot script, nodeup and kubeadm say
// that they got through, so that the errors which they retried are no cause.
type boot struct{ job *Job }

func (b *boot) read(rec *logline.Record) fold.Use {
	if rec.Starts("== Running nodeup ==") || string(rec.Msg) == "success" ||
		rec.Starts("Your Kubernetes control-plane has initialized") || rec.Starts("This node has joined the cluster") {
		b.job.Recovered(0)
		return fold.Spent
	}
	return fold.Unread
}
