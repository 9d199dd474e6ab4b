// Package memory measures what the process holds.
package memory

import (
	"fmt"
	"os"
	"runtime/metrics"
)

// Usage is in bytes.
type Usage struct {
	// Heap is all that Go's runtime holds, garbage included.
	Heap int64
	// Live is the part of it that the last collection found in use.
	Live int64
	// Mapped is the resident part of mapped files. Only Linux tells, and elsewhere it is 0.
	Mapped int64
}

// Measure takes some microseconds.
func Measure() Usage {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/gc/heap/live:bytes"},
	}
	metrics.Read(samples)
	value := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	u := Usage{Heap: value(0) - value(1), Live: value(2)}
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		var size, resident, shared int64 // in pages
		_, _ = fmt.Sscan(string(statm), &size, &resident, &shared)
		u.Mapped = shared * int64(os.Getpagesize())
	}
	return u
}
