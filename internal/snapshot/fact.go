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

// Load returns what [Save] has stored for a file under a name, or nil. It is for what is too large to keep in memory.
func Load[T any](f *File, name string) *T { return restore[T](f, kind{name, store.Seldom}) }

// Save stores a value if it can, and returns the one to use instead, which is then mostly on disk.
func Save[T any](f *File, name string, v *T) *T {
	v, _ = keep(f, kind{name, store.Seldom}, v)
	return v
}
