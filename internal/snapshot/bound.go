package snapshot

import (
	"cmp"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"resident/internal/base/memory"
	"resident/internal/base/store"
)

// A bound holds the process to a size. It goes by what is measured, and not by
// estimates, so it counts whatever any package keeps for a file. It is enforced
// while calls run, since nothing grows between them.
type bound struct {
	limit int64
	// before is what the process had when the cache was made.
	before memory.Usage

	mu    sync.Mutex
	calls []int64 // the clock at the start of each call under way, in order
	stop  chan struct{}

	enforcing sync.Mutex
	// floor is the heap that was left after the last collection that the bound forced.
	floor int64
}

// Reading a tree takes up to a gigabyte a second, so the bound is passed by some 20 MB at most.
const measureEvery = 20 * time.Millisecond

func (b *bound) init(limit int64) { b.limit, b.before = limit, memory.Measure() }

// enter notes the start of a call, and returns the clock and what notes its end.
func (c *Cache) enter() (now int64, done func()) {
	b := &c.bound
	b.mu.Lock()
	defer b.mu.Unlock()
	now = c.clock.Add(1)
	if b.calls = append(b.calls, now); len(b.calls) == 1 {
		b.stop = make(chan struct{})
		go c.watch(b.stop)
	}
	return now, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.calls = slices.DeleteFunc(b.calls, func(start int64) bool { return start == now }); len(b.calls) == 0 {
			// The watcher may be at work, and must be done before the disk can be closed.
			b.enforcing.Lock()
			defer b.enforcing.Unlock()
			close(b.stop)
		}
	}
}

func (c *Cache) watch(stop <-chan struct{}) {
	ticker := time.NewTicker(measureEvery)
	defer ticker.Stop()
	for {
		select {
		case <-stop:
			return
		case <-ticker.C:
			c.tick(stop)
		}
	}
}

func (c *Cache) tick(stop <-chan struct{}) {
	b := &c.bound
	b.mu.Lock()
	oldest := c.clock.Load()
	if len(b.calls) > 0 {
		oldest = b.calls[0]
	}
	b.mu.Unlock()
	b.enforcing.Lock()
	defer b.enforcing.Unlock()
	select {
	case <-stop:
	default:
		c.enforce(oldest)
	}
}

// enforce frees memory, starting with what is quickest to get again. Files that
// were used since the clock read inUse are held by calls, and stay.
func (c *Cache) enforce(inUse int64) {
	b := &c.bound
	now := memory.Measure()
	heap, live := now.Heap-b.before.Heap, now.Live-b.before.Live

	// What is mapped comes back a page at a time, at about a millisecond a megabyte.
	for _, shelf := range []store.Shelf{store.Seldom, store.Often} {
		mapped := now.Mapped - b.before.Mapped
		if disk := c.disk.Load(); disk != nil && heap+mapped > b.limit && mapped > b.limit/8 {
			disk.Release(shelf)
			now = memory.Measure()
		}
	}

	// The heap may have three quarters of the limit. If it cannot be brought under
	// that, it may grow by a quarter between collections, which would otherwise never end.
	b.floor = min(b.floor, heap)
	if heap <= max(b.limit/4*3, b.floor/4*5) {
		return
	}
	if excess := live - b.limit/2; excess > 0 {
		c.shed(excess, inUse)
	}
	debug.FreeOSMemory()
	b.floor = memory.Measure().Heap - b.before.Heap
}

// shed lightens every file, and evicts about so many bytes of those used longest ago.
func (c *Cache) shed(bytes, inUse int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	idle := map[slotKey]int64{}
	for key, s := range c.slots {
		if f := s.file.Load(); f != nil {
			f.lighten()
		}
		if used := s.used.Load(); used < inUse {
			idle[key] = used
		}
	}
	// Among the files of one call it goes by path, so that the same part of a tree stays warm.
	for _, key := range slices.SortedFunc(maps.Keys(idle), func(a, b slotKey) int {
		return cmp.Or(cmp.Compare(idle[a], idle[b]), cmp.Compare(b.path, a.path))
	}) {
		if bytes <= 0 {
			break
		}
		bytes -= weight(c.slots[key].file.Load())
		delete(c.slots, key)
	}
}

// weight estimates what evicting a slot frees. It only decides how many go at once.
func weight(f *File) int64 {
	const perFile, perByte = 1500, 3
	if f == nil || f.disk != nil {
		return perFile
	}
	return perFile + perByte*int64(len(f.Text))
}
