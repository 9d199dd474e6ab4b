package memory

import (
	"runtime"
	"runtime/debug"
)

const (
	// Between collections the heap grows by this share of what is live, which is less than Go's default,
	// and by headroom, so that a small tree is not collected every few megabytes.
	growthPercent = 70
	headroom      = 44 << 20
	// leastLive is what the runtime takes any smaller heap for.
	leastLive = 4 << 20
)

// PaceCollector trades a little memory for time on small trees, and a little time for memory on large ones.
func PaceCollector() {
	debug.SetGCPercent(growthPercent + int(100*headroom/max(Heap().Live, leastLive)))
	// Nothing points to this object, so the pace is set again after the next collection.
	runtime.AddCleanup(new(*int), func(struct{}) { PaceCollector() }, struct{}{})
}
