package history

import (
	"fmt"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// MaxLeads is as many leads as anyone follows. The earliest are kept, since later errors tend to follow from them.
const MaxLeads = 10

// NeedsLeads says whether the diagnosis is weak enough for a passing run's log to be worth reading.
func NeedsLeads(r *report.Report) bool {
	return r.Category == report.Unknown || (len(r.Failures) > 0 && r.Failures[0].Confidence == report.Low)
}

// AddLeads sorts a run's errors by whether the last passing run printed them
// too: into noise, or leads. The report must have its History.
func AddLeads(r *report.Report, printed, printedByPass []report.ErrorLine) {
	harmless := map[string]bool{}
	for _, line := range printedByPass {
		harmless[line.Key] = true
	}
	noise := report.Noise{Summary: "errors that the last passing run also printed"}
	var leads []report.ErrorLine
	for _, line := range printed {
		if !harmless[line.Key] {
			leads = append(leads, line)
			continue
		}
		if noise.Count == 0 {
			noise.Example = line.Example
		}
		noise.Count += line.Count
		if restsOn(r, line.Example) {
			r.History.Facts = append(r.History.Facts, "The last passing run also printed the error that this diagnosis quotes.")
		}
	}
	r.History.Leads = leads[:min(len(leads), MaxLeads)]
	if len(leads) > MaxLeads {
		r.History.Facts = append(r.History.Facts,
			fmt.Sprintf("The leads are the first %d of %d kinds of error that the last passing run did not print.", MaxLeads, len(leads)))
	}
	if noise.Count > 0 {
		r.Noise = append(slices.Clip(r.Noise), noise)
	}
}

func restsOn(r *report.Report, line report.Evidence) bool {
	if len(r.Failures) == 0 || len(r.Failures[0].Evidence) == 0 {
		return false
	}
	quoted := r.Failures[0].Evidence[0]
	return quoted.Artifact == line.Artifact && quoted.Text == line.Text
}
