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
	return prow.ReadRun(ctx, run)
}
