package analyzer

import (
	"context"
	"io/fs"

	"github.com/leadline-ci/leadline/analyzer/internal/format/prow"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// ReadRun says which run this is and how it ended, from Prow's small JSON files
// alone. Without any of them the result is unknown. A storage fault is an error.
func ReadRun(ctx context.Context, run fs.FS) (report.Run, error) {
	read := func(files fs.FS) (*report.Run, error) {
		found, err := prow.ReadRun(ctx, files)
		return &found, err
	}
	found, err := result[*report.Run]{read: read, cross: boundary.run, public: identity}.withoutSecrets(run)
	if err != nil {
		return report.Run{}, err
	}
	return *found, nil
}
