package memory

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestThePaceFollowsTheLiveHeap(t *testing.T) {
	percent := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	PaceCollector()
	if got := percent(); got < 500 {
		t.Fatalf("a small heap may grow by only %d%%", got)
	}
	for _, live := range []int{headroom, 4 * headroom} {
		held, want := make([]byte, live), uint64(growthPercent+100*headroom/live)
		for deadline := time.Now().Add(time.Minute); percent() > want; time.Sleep(time.Millisecond) {
			if runtime.GC(); time.Now().After(deadline) {
				t.Fatalf("a heap of %d bytes may grow by %d%%, want %d%%", live, percent(), want)
			}
		}
		runtime.KeepAlive(held)
	}
}
