package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"resident/internal/base/prose"
)

// DefaultPatience leaves a call that has just read its tree the time to finish
// well within a minute, after which many clients give up.
const DefaultPatience = 40 * time.Second

// The stages whose work is kept for the next call.
const (
	readingStage  = "reading files"
	parsingStage  = "parsing files"
	definingStage = "finding definitions"
)

// patiently runs a call on the files under a path. If it is still reading them
// when the engine's patience ends, it fails, and read goes on in the background.
func (e *Engine) patiently(ctx context.Context, path string, progress Progress,
	call func(context.Context, Progress) error, read func(context.Context) error,
) error {
	if e.patience == 0 {
		return e.run(func() error { return call(ctx, progress) })
	}
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	var current string
	start, stageStart := time.Now(), time.Time{}
	watched := func(stage string, done, total int) {
		if progress != nil {
			progress(stage, done, total)
		}
		if stage != current {
			current, stageStart = stage, time.Now()
		}
		// A stage that is nearly free is not what took the time, and waiting would not help the next call.
		const noticeable = 40 // parts of the patience
		kept := stage == readingStage || stage == parsingStage || stage == definingStage
		if kept && done < total && time.Since(start) > e.patience && time.Since(stageStart) >= e.patience/noticeable {
			giveUp(stillReading(stage, done, total))
		}
	}
	err := e.run(func() error { return call(ctx, watched) })
	if unfinished, ok := errors.AsType[*Error](context.Cause(ctx)); ok && err != nil {
		e.background.start(path, func(ctx context.Context) {
			_ = e.run(func() error { return read(ctx) }) // the next call meets the same error
		})
		return unfinished
	}
	return err
}

func stillReading(stage string, done, total int) *Error {
	return failure(Failed, fmt.Sprintf("This tree is large, and is still being read for the first time (%s: %s of %s). "+
		"Nothing was answered, since it would be from only a part of it. The reading goes on, so call again in half a minute. "+
		"A call with a smaller folder as `path` works now.", stage, prose.Number(done), prose.Number(total)))
}

// background is work that outlasts the call that began it. The zero value is ready.
type background struct {
	mu      sync.Mutex
	running map[string]context.CancelFunc
	group   sync.WaitGroup
}

// start starts work, unless some under that name is running.
func (b *background) start(name string, work func(context.Context)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.running[name] != nil {
		return
	}
	if b.running == nil {
		b.running = map[string]context.CancelFunc{}
	}
	ctx, cancel := context.WithCancel(context.Background())
	b.running[name] = cancel
	b.group.Go(func() {
		defer cancel()
		work(ctx)
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.running, name)
	})
}

// stop ends all work, and waits for it.
func (b *background) stop() {
	b.mu.Lock()
	for _, cancel := range b.running {
		cancel()
	}
	b.mu.Unlock()
	b.group.Wait()
}
