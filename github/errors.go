package github

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	gh "github.com/google/go-github/v60/github"
)

// ErrRefused means that GitHub would refuse the same request again, as for a pull request that does not exist.
var ErrRefused = errors.New("refused for good")

// Error is a request that failed. Unless it is ErrRefused, a later try may succeed.
type Error struct {
	// Wait is how long a rate limit lasts, and zero for any other failure.
	Wait time.Duration
	err  error
}

func (e *Error) Error() string { return "GitHub: " + e.err.Error() }
func (e *Error) Unwrap() error { return e.err }

const (
	// defaultWait is what GitHub asks for when a secondary limit names no time.
	defaultWait = time.Minute
	// maxWait is the window of the primary limit.
	maxWait = time.Hour
)

func classify(err error) *Error {
	limited := func(wait time.Duration) *Error { return &Error{Wait: min(max(wait, time.Second), maxWait), err: err} }
	if limit, ok := errors.AsType[*gh.RateLimitError](err); ok {
		return limited(time.Until(limit.Rate.Reset.Time))
	}
	if limit, ok := errors.AsType[*gh.AbuseRateLimitError](err); ok {
		if limit.RetryAfter == nil {
			return limited(defaultWait)
		}
		return limited(*limit.RetryAfter)
	}
	// The library knows a limit only by some forms of 403, but GitHub sends other forms, and 429.
	answer, ok := errors.AsType[*gh.ErrorResponse](err)
	if !ok {
		return &Error{err: err}
	}
	switch status := answer.Response.StatusCode; status {
	case http.StatusForbidden, http.StatusTooManyRequests:
		if wait, ok := askedWait(answer.Response.Header); ok {
			return limited(wait)
		}
		if status == http.StatusTooManyRequests || strings.Contains(answer.Message, "rate limit") {
			return limited(defaultWait)
		}
		// Any other 403 is about the credential, which someone may mend.
		if closedToUs.MatchString(answer.Message) {
			return refused(err)
		}
	case http.StatusMovedPermanently, http.StatusNotFound, http.StatusGone:
		return refused(err)
	}
	return &Error{err: err}
}

func refused(err error) *Error { return &Error{err: fmt.Errorf("%w: %w", ErrRefused, err)} }

// closedToUs matches "Unable to create comment because issue is locked." and "Repository was archived so is read-only."
var closedToUs = regexp.MustCompile(`(?i)\b(locked|archived)\b`)

func askedWait(header http.Header) (time.Duration, bool) {
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
	return time.Until(time.Unix(reset, 0)), err == nil && header.Get("X-RateLimit-Remaining") == "0"
}
