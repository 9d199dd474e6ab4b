// Package parallel spreads a loop over every core.
package parallel

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls work for 0 to n-1, in about that order, and stops at the first
// error or when ctx is done. A panic becomes an error, since no caller could
// recover it from another goroutine. Calls to progress, if set, do not overlap.
func Each(ctx context.Context, n int, progress func(done, total int), work func(i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	var mu sync.Mutex
	done := 0
	worker := func() (err error) {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // work may read a mapped file that has been truncated
		defer func() {
			if r := recover(); r != nil {
				err = fmt.Errorf("internal error: %v\n%s", r, debug.Stack())
			}
			next.Store(int64(n))
		}()
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := work(i); err != nil {
				return err
			}
			if progress != nil {
				mu.Lock()
				done++
				progress(done, n)
				mu.Unlock()
			}
		}
		return nil
	}
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		group.Go(worker)
	}
	// The caller works too, since waking a core can take longer than the whole loop.
	err := worker()
	return cmp.Or(group.Wait(), err)
}

// Do is Each for work that cannot fail and is too short to cancel. A panic in
// it is raised again in the caller's goroutine.
func Do(n int, work func(i int)) {
	if err := Each(context.Background(), n, nil, func(i int) error { work(i); return nil }); err != nil {
		panic(err)
	}
}

// Batches is Do for work so short that handing out each item would cost as much.
func Batches(n int, work func(i int)) {
	const size = 16 // items, of about a microsecond each
	Do((n+size-1)/size, func(batch int) {
		for i := batch * size; i < min(n, (batch+1)*size); i++ {
			work(i)
		}
	})
}
