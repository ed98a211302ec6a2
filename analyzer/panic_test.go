package analyzer_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/leadline-ci/leadline/analyzer"
)

type panickingFS struct{}

func (panickingFS) Open(string) (fs.File, error) { panic("the disk is on fire") }

func TestAPanicWhileReadingReachesTheCaller(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "the disk is on fire") {
			t.Errorf("recovered %q", got)
		}
	}()
	_, _ = (&analyzer.Analyzer{}).Analyze(t.Context(), panickingFS{})
}
