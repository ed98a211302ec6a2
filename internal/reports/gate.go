package reports

import (
	"context"

	"golang.org/x/sync/semaphore"
)

const (
	// concurrentQueries bounds the memory that queries take. Events have workers of their own.
	concurrentQueries = 4
	// MaxQueries counts the runs being read for queries and those waiting for their turn.
	MaxQueries = 32
)

type gate struct{ admitted, reading *semaphore.Weighted }

func newGate() gate {
	return gate{admitted: semaphore.NewWeighted(MaxQueries), reading: semaphore.NewWeighted(concurrentQueries)}
}

// admit runs read in its turn, or refuses at once when too many wait.
func (g gate) admit(ctx context.Context, read func() error) error {
	if !g.admitted.TryAcquire(1) {
		return ErrBusy
	}
	defer g.admitted.Release(1)
	if err := g.reading.Acquire(ctx, 1); err != nil {
		return err
	}
	defer g.reading.Release(1)
	return read()
}
