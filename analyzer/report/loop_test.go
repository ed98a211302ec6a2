package report_test

import (
	"testing"

	"github.com/leadline-ci/leadline/analyzer/report"
)

func TestSinceIsWhenTheLastReasonBegan(t *testing.T) {
	span := func(first, last int, reason string) report.Span {
		return report.Span{First: report.Moment{Round: first}, Last: report.Moment{Round: last}, Reason: reason, Hidden: reason == ""}
	}
	for want, spans := range map[int][]report.Span{
		1: {span(1, 2, "pending"), span(3, 4, ""), span(5, 9, "pending")},
		3: {span(1, 2, "pending"), span(3, 9, "not ready")},
		5: {span(1, 2, "pending"), span(5, 9, "pending")},
	} {
		if got := (report.Condition{Spans: spans}).Since().Round; got != want {
			t.Errorf("%+v: since round %d, want %d", spans, got, want)
		}
	}
}
