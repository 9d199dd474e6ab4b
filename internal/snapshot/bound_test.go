package snapshot

import (
	"bytes"
	"runtime"
	"testing"

	"resident/internal/base/memory"
	"resident/internal/base/store"
)

func TestMappedPagesAreReleasedOnlyOverTheLimit(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells what is mapped")
	}
	const size = 16 << 20
	disk, err := store.Open(t.TempDir(), 1<<30)
	if err != nil {
		t.Fatal(err)
	}
	defer disk.Close() //nolint:errcheck // a temporary folder
	record, _ := disk.Put(store.Often, store.Key{}, bytes.Repeat([]byte("x"), size))
	for limit, wantKept := range map[int64]bool{1 << 30: true, size / 4: false} {
		disk.Release(store.Often)
		c := NewCache(Config{MemoryBytes: limit, Disk: disk})
		record.Intact()
		c.releasePages(nil)
		if mapped := memory.Mapped() - c.bound.mappedBefore; (mapped > size/2) != wantKept {
			t.Errorf("under a limit of %d bytes, %d are mapped", limit, mapped)
		}
	}
}

func TestAHeapOverTheLimitEvictsWhatNoCallUses(t *testing.T) {
	const limit = 8 << 20
	d, c := &disk{files: map[string]string{"a.txt": "one", "sub/b.txt": "two"}}, NewCache(Config{MemoryBytes: limit})
	c.bound.heapBefore = memory.HeapUsage{} // so that the test's own heap is over the limit
	d.take(t, c, Options{})
	held := bytes.Repeat([]byte("x"), limit)
	runtime.GC()
	_ = c.Run(func() error {
		d.take(t, c, Options{Folder: "sub"})
		c.bound.collecting.Lock()
		c.bound.floor = 0
		c.bound.collecting.Unlock()
		c.collect(nil)
		return nil
	})
	runtime.KeepAlive(held)
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.slots) != 1 || c.slots[slotKey{tree: "disk", path: "sub/b.txt"}] == nil {
		t.Errorf("it kept %v", c.slots)
	}
}
