package worker

import (
	"context"
	"fmt"
	"time"

	"github.com/leadline-ci/leadline/internal/store"
)

const (
	// MaxBacklog is weeks of failures on the largest Prow. It is high because hook never sends a refused event again.
	MaxBacklog = 100_000
	// maxQueryBacklog keeps the rest of the queue for events, however many runs a crawler asks about.
	maxQueryBacklog = MaxBacklog / 10
	// lull is a gap between events that no burst has.
	lull = 50 * time.Millisecond
	// maxYield keeps tasks moving through a burst that does not end.
	maxYield = time.Second
)

// ErrFull means that an event was not taken.
var ErrFull = fmt.Errorf("the queue is full: it holds %d tasks", MaxBacklog)

// accept commits the work that an event asks for.
func (w *Worker) accept(ctx context.Context, change func(store.Tx) error) error {
	w.lastIntake.Store(new(time.Now()))
	err := w.addWork(ctx, change)
	if err != nil {
		// The event may be lost.
		w.heads.forget()
	}
	return err
}

// addWork commits new work, unless there is too much already.
func (w *Worker) addWork(ctx context.Context, change func(store.Tx) error) error {
	if w.backlog.Load() >= MaxBacklog {
		return ErrFull
	}
	return w.Store.Update(ctx, change)
}

// awaitLull holds a task back amid a burst of events. Their senders are waiting, and
// Go's scheduler would give their short turns no priority over an analysis.
func (w *Worker) awaitLull() {
	for start := time.Now(); time.Since(start) < maxYield; time.Sleep(lull) {
		if last := w.lastIntake.Load(); last == nil || time.Since(*last) > lull {
			return
		}
	}
}
