// Package metrics names what the service tells Prometheus. No label holds text from a run.
package metrics

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Metrics is one service's instruments.
type Metrics struct {
	Events          *prometheus.CounterVec
	QueueDepth      *prometheus.GaugeVec
	QueueAge        *prometheus.GaugeVec
	Abandoned       *prometheus.CounterVec
	AnalysisSeconds prometheus.Histogram
	Reports         *prometheus.CounterVec
	Outdated        *prometheus.GaugeVec
	Comments        *prometheus.CounterVec
	GitHubErrors    prometheus.Counter
	StorageErrors   prometheus.Counter
	Panics          prometheus.Counter
	Requests        *prometheus.CounterVec

	// Handler serves them.
	Handler http.Handler
}

// New makes the instruments, in a registry of their own.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(prometheus.WrapRegistererWithPrefix("leadline_", registry))
	counter := func(name, help string) prometheus.Counter {
		return with.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	perQueue := func(name, help string) *prometheus.GaugeVec {
		return with.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, []string{"queue"})
	}
	return &Metrics{
		Events:     counters("events_total", "Events, by trigger and by what became of them.", "trigger", "outcome"),
		QueueDepth: perQueue("queue_depth", "Tasks that are waiting or running."),
		QueueAge:   perQueue("queue_age_seconds", "Age of the oldest task that is waiting or running."),
		Abandoned:  counters("abandoned_total", "Tasks that were given up.", "queue"),
		AnalysisSeconds: with.NewHistogram(prometheus.HistogramOpts{
			Name: "analysis_seconds", Help: "Time to read and analyse a run.", Buckets: prometheus.ExponentialBuckets(0.025, 2.5, 11),
		}),
		// A vector without labels is absent until it is set, where a gauge would say zero before the first count.
		Outdated: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "outdated_reports", Help: "Stored reports that wait to be made again, at the last count.",
		}, nil),
		Reports:       counters("reports_total", "Reports made, by category.", "category"),
		Comments:      counters("comments_total", "Updates of a pull request's comment, by outcome.", "outcome"),
		GitHubErrors:  counter("github_errors_total", "Tasks that GitHub failed or limited."),
		StorageErrors: counter("storage_errors_total", "Tasks and queries that storage or Deck failed."),
		Panics:        counter("analysis_panics_total", "Analyses that ended in a panic."),
		Requests:      counters("http_requests_total", "HTTP requests, by status.", "code"),
		Handler:       promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
	}
}
