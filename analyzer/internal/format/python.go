package format

import (
	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// python passes over the frames of a traceback, and the source that each quotes. The exception comes last:
//
//	Traceback (most recent call last):
//	  File "/usr/lib/python3/dist-packages/cloudinit/util.py", line 78, in load
//	    raise UrlError(cause=e)
//	FileNotFoundError: [Errno 2] No such file or directory
type python struct {
	job *Job
	// sourceSeq is the record that would hold the latest frame's source, and indent is that of the frame.
	sourceSeq, indent int
}

func (p *python) underway() bool { return p.sourceSeq > p.job.Records }

func (p *python) read(rec *logline.Record) fold.Use {
	switch {
	case rec.Pasted:
		return fold.Foreign
	case rec.Starts(`File "`) && has(rec.Msg, `", line `):
		if p.sourceSeq, p.indent = rec.Seq+1, rec.Indent; has(rec.Msg, "/cloudinit/") {
			p.job.Hear(candidate.Program("cloud-init"))
		}
	case rec.Seq == p.sourceSeq && rec.Seq > 0 && rec.Indent > p.indent:
	case rec.Starts("Traceback (most recent"), rec.Starts("The above exception was"), rec.Starts("During handling of the above"):
	default:
		return fold.Foreign
	}
	return fold.Spent
}
