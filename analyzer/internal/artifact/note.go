package artifact

import (
	"errors"
	"fmt"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// Note puts a flaw of the named file, which was opened with maxBytes, into words for the report.
func Note(name string, flaw error, maxBytes int64) report.Note {
	if errors.Is(flaw, errInflated) {
		message := fmt.Sprintf("inflates over the limit of %d times its size; only its first %d MiB were read", maxInflation, trustedBytes>>20)
		return report.Note{Kind: report.OverLimit, Artifact: name, Message: message}
	}
	if errors.Is(flaw, ErrTooLarge) {
		return report.Note{Kind: report.OverLimit, Artifact: name, Message: fmt.Sprintf("is over the limit of %d MiB; the rest was not read", maxBytes>>20)}
	}
	return report.Note{Kind: report.Damaged, Artifact: name, Message: "is damaged gzip; only its start could be read"}
}
