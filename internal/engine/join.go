package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/singleflight"
)

// join runs build, which must heed ctx, unless a build with the same key is
// under way. Each caller can leave when it likes without failing the others.
func (e *Engine) join(ctx context.Context, key string, build func() (*Residency, error)) (*Residency, error) {
	for ctx.Err() == nil {
		var led atomic.Bool
		done := e.builds.DoChan(key, func() (r any, err error) {
			debug.SetPanicOnFault(true) // a mapped file may be truncated
			defer func() {              // on this goroutine a panic would end the process
				if p := recover(); p != nil {
					err = fmt.Errorf("internal error: %v\n%s", p, debug.Stack())
				}
			}()
			led.Store(true) // before the check, so that a caller who leaves now either waits or is not served
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			residency, err := build()
			if err == nil && residency.Document != nil {
				residency.Document.Detach() // before it is shared
			}
			return residency, err
		})
		var result singleflight.Result
		select {
		case result = <-done:
		case <-ctx.Done():
			if led.Load() {
				<-done // so that no progress is reported after the call returns
			}
			continue
		}
		if result.Err == nil {
			return result.Val.(*Residency), nil
		}
		leaderLeft := errors.Is(result.Err, context.Canceled) || errors.Is(result.Err, context.DeadlineExceeded)
		if led.Load() || !leaderLeft {
			return nil, result.Err
		}
	}
	return nil, ctx.Err()
}
