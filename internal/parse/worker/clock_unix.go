//go:build unix

package worker

import (
	"syscall"
	"time"
)

// processorTime returns how long this process has run on a processor, in its
// own code. Time in the kernel is left out, as it grows when memory is short.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for a bad argument
	return time.Duration(usage.Utime.Nano())
}
