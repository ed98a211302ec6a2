package classify

import "github.com/leadline-ci/leadline/analyzer/report"

// rejectionWords are how programs turn down what they were asked to do. They are too common to
// mean anything in just any line, but as a program's last words they point at its input.
var rejectionWords = phrases{
	"invalid", "unsupported", "not supported", "does not support", "is unknown", "unknown ", "unrecognized", "unrecognised",
	"not valid", "compatible", "cannot be changed", "cannot be set", "cannot be used", "is immutable", "must be", "must have",
	"must not", "is required", "requires ", "not allowed", "is registered", "not registered", "was removed", "been removed",
	"no longer", "deprecated", "malformed", "failed to parse", "error parsing", "cannot parse", "unable to parse",
	"failed decoding", "failed to decode", "validation failed for", "failed to validate", "multiple…found", "more than one",
	"not set", "not specified", "not defined", "not configured", "not enabled", "older than", "newer than", "too old", "use --",
	"please specify", "please set", "overlap", "too long",
}

var (
	refusalWords  = phrases{"not permitted", "permissiondenied", "unauthenticated", "unauthorized", "forbidden", "not authorized", "credentials"}
	shortageWords = phrases{"quota", "exhausted", "resourceexhausted", "no more…available", "no available"}
)

// Likely reads the mode of an error that names no counterpart. Its answer is a lead, never a stated cause.
func Likely(text string) Class {
	lower := lowerASCII(text)
	for _, reading := range []struct {
		words    phrases
		category report.Category
		mode     Mode
	}{
		{refusalWords, report.Permissions, Denied}, {shortageWords, report.CloudCapacity, Exhausted}, {rejectionWords, report.Configuration, Invalid},
	} {
		// "Operation not permitted" is an errno, and the kernel is no one's account.
		if _, at := reading.words.find(lower); at >= 0 && indexPhrase(lower, "operation not ") < 0 {
			return Class{Category: reading.category, Mode: reading.mode, At: at}
		}
	}
	return Class{}
}
