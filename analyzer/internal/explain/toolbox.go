package explain

import (
	"io"

	"github.com/leadline-ci/leadline/analyzer/internal/cause"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

const toolboxDump = "artifacts/toolbox-dump.yaml"

// inventory is what "kops toolbox dump" found in the cloud. On AWS kops only creates
// autoscaling groups, so a launch that the cloud refuses shows nowhere but here, as a missing instance.
type inventory struct {
	// heading is the line that opens the instances, if the file has one.
	heading      logline.Line
	controlPlane bool
}

func (b *batch) inventory() *inventory {
	found := &inventory{}
	b.open(toolboxDump, maxLogBytes, func(r io.Reader) error {
		scanner := logline.NewScanner(logline.Decode(r))
		for rec := scanner.Next(); rec != nil; rec = scanner.Next() {
			switch role := string(rec.Rest); {
			case rec.Indent == 0 && string(rec.Word) == "instances:":
				found.heading = rec.Keep(toolboxDump)
			case string(rec.Word) == "-" && (role == "control-plane" || role == "master"):
				found.controlPlane = true
			}
		}
		return scanner.Err()
	})
	return found
}

func (i *inventory) missingControlPlane() (cause.Clue, bool) {
	clue := cause.Clue{Text: logline.Join(i.heading), State: "no control-plane instance", Says: "the cloud launched no control-plane machine"}
	return clue, i.heading.Number > 0 && !i.controlPlane
}
