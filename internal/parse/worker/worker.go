// Package worker runs the grammars in child processes, because some texts make
// tree-sitter abort, take gigabytes or never finish.
//
// A child is this same program, started again. There are at most GOMAXPROCS of
// them, started on demand. One ends when it has been idle, when its parent has
// ended, or when a text takes it past its limits.
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"resident/internal/parse/filetype"
	"resident/internal/parse/grammar"
)

// A Failure says, in a fixed phrase, why a text has no outline.
type Failure string

func (f Failure) Error() string { return string(f) }

// The ways in which parsing fails.
const (
	ErrMemory      Failure = "the parser ran out of memory"
	ErrTime        Failure = "the parser ran out of time"
	ErrTooLarge    Failure = "too large to parse"
	ErrCrashed     Failure = "the parser crashed"
	ErrUnavailable Failure = "the parser could not be started"
)

// A pool hands out children and the memory that they may use.
type pool struct {
	slots, memory *semaphore.Weighted
	idleAfter     time.Duration

	mu   sync.Mutex
	idle []*child
}

func newPool(size int, idleAfter time.Duration) *pool {
	return &pool{slots: semaphore.NewWeighted(int64(size)), memory: semaphore.NewWeighted(poolMemory), idleAfter: idleAfter}
}

var shared = sync.OnceValue(func() *pool { return newPool(runtime.GOMAXPROCS(0), idleAfter) })

// Outline parses text, whose lines end in "\n" alone, in a child. The language
// must have a grammar. An error is the context's, or wraps a [Failure].
func Outline(ctx context.Context, language, text string) (grammar.Outline, error) {
	return shared().outline(ctx, request{job: outlineJob, language: language, text: text})
}

// Leaves returns the distinct identifiers and literals of text, which is parsed
// whole in a child. Its errors are those of [Outline].
func Leaves(ctx context.Context, language, text string) (leaves []string, err error) {
	outline, err := shared().outline(ctx, request{job: leavesJob, language: language, text: text})
	for _, d := range outline.Definitions {
		leaves = append(leaves, text[d.Name.Start:d.Name.End])
	}
	return leaves, err
}

// StopIdle stops every child that is not parsing, and waits for them to end.
// A later [Outline] starts new ones.
func StopIdle() { shared().stopIdle() }

// Check parses a sample of every language in a child, and reports the first
// that does not give the expected outline.
func Check(ctx context.Context) error {
	for _, language := range filetype.All() {
		if language.Grammar == nil {
			continue
		}
		sample := language.Grammar.Sample
		outline, err := Outline(ctx, language.Name, sample)
		if err != nil {
			return fmt.Errorf("parse a sample of %s: %w", language.Name, err)
		}
		if d := outline.Definitions; len(d) != 1 || sample[d[0].Name.Start:d[0].Name.End] != "sample" {
			return fmt.Errorf("the %s grammar misread its sample: reinstall Resident", language.Name)
		}
	}
	return nil
}

func (p *pool) outline(ctx context.Context, r request) (grammar.Outline, error) {
	if len(r.text) > maxText {
		return grammar.Outline{}, ErrTooLarge
	}
	if err := p.slots.Acquire(ctx, 1); err != nil {
		return grammar.Outline{}, err
	}
	defer p.slots.Release(1)
	memory := int64(memoryLimit(len(r.text)))
	if err := p.memory.Acquire(ctx, memory); err != nil {
		return grammar.Outline{}, err
	}
	defer p.memory.Release(memory)

	outline, err := p.attempt(ctx, p.take(), r)
	// A child may have been killed from outside, or hurt by an earlier text. Only
	// a fresh one shows that this text is at fault.
	if errors.Is(err, ErrCrashed) || errors.Is(err, ErrUnavailable) {
		outline, err = p.attempt(ctx, nil, r)
	}
	return outline, err
}

// attempt puts a request to c, or to a new child if c is nil.
func (p *pool) attempt(ctx context.Context, c *child, r request) (outline grammar.Outline, err error) {
	if c == nil {
		if c, err = startChild(); err != nil {
			return outline, fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
	}
	if outline, err = c.outline(ctx, r); err != nil {
		return outline, cmp.Or(ctx.Err(), err)
	}
	p.put(c)
	return outline, nil
}

// take returns the child that was used last, so that spare ones retire, or nil.
func (p *pool) take() *child {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.idle) - 1
	if last < 0 {
		return nil
	}
	c := p.idle[last]
	p.idle = p.idle[:last]
	c.retire.Stop()
	return c
}

func (p *pool) put(c *child) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, c)
	c.retire = time.AfterFunc(p.idleAfter, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if i := slices.Index(p.idle, c); i >= 0 {
			p.idle = slices.Delete(p.idle, i, i+1)
			c.stop()
		}
	})
}

func (p *pool) stopIdle() {
	for c := p.take(); c != nil; c = p.take() {
		c.stop()
	}
}
