package snapshot

import "resident/internal/base/store"

// Fact returns what derive makes of a file's path and text, and keeps it in memory and on disk.
// A name stands for one derivation. T must suit package flat, and the result must not be changed.
func Fact[T any](f *File, name string, derive func() *T) *T {
	slot, ok := f.facts.Load(name)
	if !ok {
		slot, _ = f.facts.LoadOrStore(name, new(memo[T]))
	}
	return slot.(*memo[T]).must(func() *T {
		k := kind{name, store.Often}
		v := restore[T](f, k)
		if v == nil {
			v, _ = keep(f, k, derive())
		}
		return v
	})
}
