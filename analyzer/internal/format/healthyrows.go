package format

import (
	"fmt"

	"github.com/leadline-ci/leadline/analyzer/internal/format/kube"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

// conditionRow is a condition in the tree of "clusterctl describe cluster": ├─Paused  False  NotPaused  64s
var conditionRow = pattern.New(`^[├└]─(\w+) +(True|False|Unknown) +(?:(Info|Warning|Error) +)?(\S*)`)

// healthyRows shrinks that tree to its objects and their failing conditions.
type healthyRows struct {
	job *Job
	// first and last are the first and the latest healthy row of the tree under way.
	first, last, count int
}

func trimHealthyRows(j *Job) {
	h := &healthyRows{job: j}
	j.trim(h, "├└", &h.first)
}

func (h *healthyRows) read(rec *logline.Record) {
	const messageColumn = 40
	isRow := rec.Starts("├─") || rec.Starts("└─")
	if !isRow && (h.first < 0 || len(rec.Text)-len(rec.Msg) < messageColumn || rec.Level != logline.Plain) {
		h.finish()
		return
	}
	row := conditionRow.FindSubmatch(rec.Msg)
	if row != nil && !rec.Pasted && !(kube.Condition{Type: string(row[1]), Status: string(row[2]), Severity: string(row[3]), Reason: string(row[4])}).Unhealthy() {
		if h.first < 0 {
			h.first = rec.Seq
		}
		h.last, h.count = rec.Seq, h.count+1
	} else if h.first >= 0 {
		h.job.Spare(rec.Seq)
	}
}

func (h *healthyRows) finish() {
	if h.count > 1 {
		h.job.Summarise(h.first, h.last, fmt.Sprintf("%d conditions that are not failing are left out of this tree", h.count))
	}
	h.first, h.count = -1, 0
}
