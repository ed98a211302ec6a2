package store

import "context"

// maxBatch bounds the wait of the first change in a batch.
const maxBatch = 64

// batcher commits together the changes that wait for SQLite's one writer. They
// then share one commit, and go in order of arrival: left to the
// connection pool, which picks at random, some events of a burst would wait long.
type batcher struct {
	store   *Store
	pending chan *pendingChange
	closed  chan struct{}
}

type pendingChange struct {
	change func(Tx) error
	done   chan error
}

func (s *Store) startBatcher() {
	ctx, cancel := context.WithCancel(context.Background())
	b := &batcher{store: s, pending: make(chan *pendingChange), closed: make(chan struct{})}
	go b.run(ctx)
	s.commit = b.commit
	s.closers = append(s.closers, func() error { cancel(); <-b.closed; return nil })
}

func (b *batcher) commit(ctx context.Context, change func(Tx) error) error {
	p := &pendingChange{change: change, done: make(chan error, 1)}
	select {
	case b.pending <- p:
		return <-p.done
	case <-b.closed:
		return context.Canceled
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *batcher) run(ctx context.Context) {
	defer close(b.closed)
	for {
		select {
		case <-ctx.Done():
			return
		case first := <-b.pending:
			b.apply(ctx, b.gather(first))
		}
	}
}

func (b *batcher) gather(first *pendingChange) []*pendingChange {
	batch := []*pendingChange{first}
	for len(batch) < maxBatch {
		select {
		case next := <-b.pending:
			batch = append(batch, next)
		default:
			return batch
		}
	}
	return batch
}

func (b *batcher) apply(ctx context.Context, batch []*pendingChange) {
	err := b.store.transact(ctx, func(tx Tx) error {
		for _, p := range batch {
			if err := p.change(tx); err != nil {
				return err
			}
		}
		return nil
	})
	for _, p := range batch {
		if err != nil && len(batch) > 1 {
			// One change must not fail the others, so each gets a transaction of its own.
			p.done <- b.store.transact(ctx, p.change)
		} else {
			p.done <- err
		}
	}
}
