// Package memory measures what the process holds, and paces its collector.
package memory

import (
	"fmt"
	"os"
	"runtime/metrics"
)

// HeapUsage is in bytes.
type HeapUsage struct {
	// Held is all that Go's runtime holds, garbage included.
	Held int64
	// Live is the part of it that the last collection found in use.
	Live int64
}

// Heap measures the heap.
func Heap() HeapUsage {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/gc/heap/live:bytes"},
	}
	metrics.Read(samples)
	value := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	return HeapUsage{Held: value(0) - value(1), Live: value(2)}
}

// Mapped returns the resident bytes of mapped files. Only Linux tells, and elsewhere it is 0.
func Mapped() int64 {
	statm, _ := os.ReadFile("/proc/self/statm")
	var size, resident, shared int64 // in pages
	_, _ = fmt.Sscan(string(statm), &size, &resident, &shared)
	return shared * int64(os.Getpagesize())
}

// Touch writes zeros over a new table, so that each of its pages faults once. A page that is read
// before it is written faults twice, and the second time interrupts the other cores too.
func Touch[T any](table []T) { clear(table) }
