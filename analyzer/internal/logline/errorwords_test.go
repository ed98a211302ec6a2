package logline_test

import (
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

func TestAnErrorNeedsAWord(t *testing.T) {
	for line, want := range map[string]bool{
		"the upload failed":                true,
		"WidgetLimitExceeded: No more":     true,
		`level=info error="no route"`:      true,
		"go: added github.com/pkg/errors":  false,
		"ginkgo --fail-fast --timeout=10m": false,
		"12 passed, 0 failed":              false,
		"failureThreshold: 3":              false,
	} {
		if got := logline.LooksLikeError([]byte(line)); got != want {
			t.Errorf("LooksLikeError(%q) = %t", line, got)
		}
	}
}
