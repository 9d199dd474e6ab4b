package snapshot

import (
	"sync"
	"sync/atomic"

	"resident/internal/base/store"
)

// A memo is a value that is derived from a file when it is first asked for. It
// can be forgotten at any time, and is then derived or read from disk again.
type memo[T any] struct {
	mu    sync.Mutex
	value atomic.Pointer[T]
}

// get returns the value. Callers who ask at once wait for one derivation.
func (m *memo[T]) get(derive func() (*T, error)) (*T, error) {
	if v := m.value.Load(); v != nil {
		return v, nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if v := m.value.Load(); v != nil {
		return v, nil
	}
	v, err := derive()
	if err == nil {
		m.value.Store(v)
	}
	return v, err
}

// must is get for a derivation that cannot fail.
func (m *memo[T]) must(derive func() *T) *T {
	if v := m.value.Load(); v != nil {
		return v
	}
	v, _ := m.get(func() (*T, error) { return derive(), nil })
	return v
}

func (m *memo[T]) forget() { m.value.Store(nil) }

// A kind names a sort of record that is derived from a file's content.
type kind struct {
	name  string
	shelf store.Shelf
}

var (
	outlines = kind{"outline", store.Seldom}
	analyses = kind{"analysis", store.Often}
	ledgers  = kind{"ledger", store.Seldom}
)

// restore returns a file's record of some kind, or nil.
func restore[T any](f *File, k kind) *T {
	if f.disk == nil {
		return nil
	}
	v, record := get[T](f.disk, k.shelf, memoKey(f.key, k.name))
	if f.shared {
		f.disk.Note(record, f.origin)
	}
	return v
}

// keep stores what was derived from a file, if it can, and returns the value to use.
func keep[T any](f *File, k kind, v *T) (_ *T, stored bool) {
	// What came of damaged text would get a good checksum, and outlive the damage.
	if f.disk == nil || f.unlucky.Load() || !f.record.Intact() {
		return v, false
	}
	v, record := put(f.disk, k.shelf, memoKey(f.key, k.name), v)
	f.disk.Note(record, f.origin)
	return v, record.Data != nil
}
