// Package parallel runs the reads of one analysis side by side.
package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
)

// Group is an errgroup whose goroutines panic in the caller of Wait. A panic
// that one run's files provoke can then be recovered, and does not end a service.
type Group struct{ group *errgroup.Group }

// NewGroup runs at most limit functions at once, or any number if limit is negative. Its context ends with the first error.
func NewGroup(ctx context.Context, limit int) (Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(limit)
	return Group{group}, ctx
}

// Unlimited is the limit of a group that has none.
const Unlimited = -1

type panicError struct{ text string }

func (e panicError) Error() string { return e.text }

// Go runs f on a goroutine of its own.
func (g Group) Go(f func() error) {
	g.group.Go(func() (err error) {
		defer func() {
			if value := recover(); value != nil {
				err = panicError{fmt.Sprintf("%v\n\n%s", value, debug.Stack())}
			}
		}()
		return f()
	})
}

// Wait returns the first error, once every function has returned.
func (g Group) Wait() error {
	err := g.group.Wait()
	if panicked, ok := errors.AsType[panicError](err); ok {
		panic(panicked)
	}
	return err
}
