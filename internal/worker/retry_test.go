package worker

import (
	"testing"
	"time"

	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/github"
	"github.com/leadline-ci/leadline/internal/reports"
	"github.com/leadline-ci/leadline/internal/store"
)

func TestRetryDelay(t *testing.T) {
	const never = 0
	for i, test := range []struct {
		err       error
		age, want time.Duration
	}{
		{fetch.ErrUnavailable, 0, time.Second},
		{fetch.ErrUnavailable, time.Minute, 20 * time.Second},
		{fetch.ErrDenied, 48 * time.Hour, 5 * time.Minute},
		{store.ErrUnavailable, 73 * time.Hour, never},
		{fetch.ErrNotFound, 9 * time.Minute, 3 * time.Minute},
		{fetch.ErrNotFound, 11 * time.Minute, never},
		{&github.Error{Wait: time.Hour}, 0, time.Hour},
		{github.ErrRefused, 0, never},
		{reports.ErrPanic, 0, never},
	} {
		got, again := retryDelay(test.err, test.age)
		if again != (test.want != never) || (again && got != test.want) {
			t.Errorf("case %d: got %v, %t; want %v", i, got, again, test.want)
		}
	}
}
