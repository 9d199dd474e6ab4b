package worker

import (
	"syscall"
	"time"
)

// processorTime returns how long this process has run on a processor, in its
// own code. Time in the kernel is left out, as it grows when memory is short.
func processorTime() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	// Neither call can fail for the current process.
	self, _ := syscall.GetCurrentProcess()
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user)
	const tick = 100 * time.Nanosecond
	return time.Duration(int64(user.HighDateTime)<<32|int64(user.LowDateTime)) * tick
}
