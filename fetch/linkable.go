package fetch

import (
	"github.com/leadline-ci/leadline/analyzer/report"
)

// Linkable takes from a run the addresses that lead nowhere. A folder that stands in for a bucket
// has none in storage, and the default Deck shows no bucket but the default one.
func (c *Client) Linkable(run report.Run) report.Run {
	for _, r := range c.roots {
		if _, below := run.Location.Below(r.location()); !below || r.folder == "" {
			continue
		}
		run.Location = ""
		if c.DeckURL() == DefaultDeckURL && r.bucket != plainBucket(DefaultBucket) {
			run.URL = ""
		}
	}
	return run
}

// LinkableSweep applies Linkable to the runs that a sweep names.
func (c *Client) LinkableSweep(swept *report.Sweep) {
	for i := range swept.Causes {
		cause := &swept.Causes[i]
		if cause.Example = c.Linkable(cause.Example); cause.Onset != nil {
			cause.Onset.LastPass, cause.Onset.FirstFailure = c.Linkable(cause.Onset.LastPass), c.Linkable(cause.Onset.FirstFailure)
		}
	}
}
