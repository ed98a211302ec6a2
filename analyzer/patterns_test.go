package analyzer_test

import (
	"testing"

	_ "github.com/leadline-ci/leadline/analyzer/diff"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	_ "github.com/leadline-ci/leadline/analyzer/sweep"
)

func TestEveryPatternCompiles(t *testing.T) {
	if err := pattern.Check(); err != nil {
		t.Error(err)
	}
}
