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
	// What the process had when the cache was made does not count.
	heapBefore   memory.HeapUsage
	mappedBefore int64

	mu    sync.Mutex
	calls []int64 // the clock at the start of each call under way, in order
	stop  chan struct{}

	// releasing is held while the watcher uses the disk, which may be closed after the last call.
	releasing sync.Mutex
	// collecting is held by the one who collects, and guards floor: the heap that the last collection left.
	collecting sync.Mutex
	floor      int64
}

// In this time the heap grows by some 20 MB at most.
const measureEvery = 20 * time.Millisecond

func (b *bound) init(limit int64) {
	b.limit, b.heapBefore, b.mappedBefore = limit, memory.Heap(), memory.Mapped()
}

// enter notes the start of a call, and returns the clock and what notes its end.
func (c *Cache) enter() (now int64, done func()) {
	b := &c.bound
	b.mu.Lock()
	defer b.mu.Unlock()
	now = c.clock.Add(1)
	if b.calls = append(b.calls, now); len(b.calls) == 1 {
		b.stop = make(chan struct{})
		// Apart, since pages are mapped all through a collection.
		go watch(b.stop, c.releasePages)
		go watch(b.stop, c.collect)
	}
	return now, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.calls = slices.DeleteFunc(b.calls, func(start int64) bool { return start == now }); len(b.calls) == 0 {
			b.releasing.Lock()
			defer b.releasing.Unlock()
			close(b.stop)
		}
	}
}

func watch(stop <-chan struct{}, enforce func(stop <-chan struct{})) {
	ticker := time.NewTicker(measureEvery)
	defer ticker.Stop()
	for {
		select {
		case <-stop:
			return
		case <-ticker.C:
			enforce(stop)
		}
	}
}

// releasePages gives up mapped pages, which are the quickest to get again, while the process is over its limit.
func (c *Cache) releasePages(stop <-chan struct{}) {
	b := &c.bound
	b.releasing.Lock()
	defer b.releasing.Unlock()
	disk := c.disk.Load()
	select {
	case <-stop:
		return
	default:
	}
	for _, shelf := range []store.Shelf{store.Seldom, store.Often} {
		heap, mapped := memory.Heap().Held-b.heapBefore.Held, memory.Mapped()-b.mappedBefore
		// A few pages are left alone, or else a call on a full heap could make no progress.
		if disk == nil || heap+mapped <= b.limit || mapped <= b.limit/8 {
			return
		}
		disk.Release(shelf)
	}
}

// collect holds the heap to three quarters of the limit. If it cannot be brought
// under that, it may grow by a quarter between collections, which would otherwise never end.
func (c *Cache) collect(<-chan struct{}) {
	b := &c.bound
	b.collecting.Lock()
	defer b.collecting.Unlock()
	now := memory.Heap()
	heap := now.Held - b.heapBefore.Held
	b.floor = min(b.floor, heap)
	if heap <= max(b.limit/4*3, b.floor/4*5) {
		return
	}
	if excess := now.Live - b.heapBefore.Live - b.limit/2; excess > 0 {
		c.shed(excess, c.oldestCall())
	}
	debug.FreeOSMemory()
	b.floor = memory.Heap().Held - b.heapBefore.Held
}

// oldestCall returns the clock at the start of the oldest call under way, or 0.
func (c *Cache) oldestCall() int64 {
	b := &c.bound
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.calls) == 0 {
		return 0
	}
	return b.calls[0]
}

// shed lightens every file, and evicts about so many bytes of those used longest ago.
// Files that were used since the clock read inUse are held by calls, and stay.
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
