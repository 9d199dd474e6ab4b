package snapshot

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"resident/internal/source/view"
	"resident/internal/source/walk"
)

// A Cache keeps files between calls. It is correct because:
//   - a File depends only on its path, its bytes and its routing;
//   - a slot is reused unread only while the file's stamp is trusted and unchanged;
//   - otherwise the file is read again, and reused only if its bytes hash the same.
type Cache struct {
	limit    int64
	unmasked bool

	mu    sync.Mutex
	slots map[slotKey]*slot
	clock atomic.Int64 // counts calls, to tell which slots were used last
	bytes atomic.Int64
}

type slotKey struct {
	tree, path          string
	generated, vendored walk.Attr
	named               bool
}

type slot struct {
	used atomic.Int64

	mu      sync.Mutex
	routed  bool
	byName  string // why its name alone skips the file, once routed
	stamp   walk.Stamp
	file    *File
	evicted bool
}

// NewCache returns a cache of about limit bytes. Unmasked turns secret masking off.
func NewCache(limit int64, unmasked bool) *Cache {
	return &Cache{limit: limit, unmasked: unmasked, slots: map[slotKey]*slot{}}
}

// weight estimates a slot's memory once everything has been derived from its
// file. One whose file could not be read counts too, so that it is evicted.
func weight(f *File) int64 {
	const perFile, perByte = 1500, 4
	if f == nil {
		return perFile
	}
	return perFile + perByte*int64(len(f.Text))
}

// slot returns a file's slot, and marks it as used.
func (c *Cache) slot(key slotKey) *slot {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.slots[key]
	if s == nil {
		s = &slot{}
		c.slots[key] = s
		c.bytes.Add(weight(nil))
	}
	s.used.Store(c.clock.Load())
	return s
}

// load returns the current state of a file. One that is not to be read, or
// cannot be, is skipped, with the reason.
func (c *Cache) load(tree Tree, e walk.Entry, o Options) *File {
	if e.Skip != "" {
		return skipped(e.Path, e.Skip)
	}
	in := view.Input{Path: e.Path, Generated: e.Generated, Vendored: e.Vendored, Named: o.Filter.names(e.Path), Unmasked: c.unmasked}
	s := c.slot(slotKey{tree.Name, e.Path, e.Generated, e.Vendored, in.Named})
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.routed {
		s.routed, s.byName = true, view.ByName(in)
	}
	if s.byName == view.Binary || s.byName == view.SecretFile || s.byName != "" && !o.ReadSkipped {
		return skipped(e.Path, s.byName)
	}
	reusable := s.file != nil && !s.file.unparsed()
	if reusable && s.stamp == e.Stamp && e.Stamp != (walk.Stamp{}) {
		return s.file
	}
	data, err := tree.Read(e)
	if errors.Is(err, walk.ErrChanged) {
		e.Stamp = walk.Stamp{} // it was saved since the listing: take it as it is now
		data, err = tree.Read(e)
	}
	if err != nil {
		return skipped(e.Path, err.Error())
	}
	if digest := xxhash.Sum64(data); !reusable || s.file.Digest != digest {
		in.Data = data
		file := newFile(e.Path, view.Of(in), digest)
		if !s.evicted {
			c.bytes.Add(weight(file) - weight(s.file))
		}
		s.file = file
	}
	s.stamp = e.Stamp
	return s.file
}

func skipped(path, reason string) *File { return &File{Path: path, View: view.View{Skip: reason}} }

// trim evicts the files used longest ago. Among those of one call it goes by
// path, so that a tree larger than the cache keeps the same part warm.
func (c *Cache) trim() {
	c.clock.Add(1)
	if c.bytes.Load() <= c.limit {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	used := make(map[slotKey]int64, len(c.slots))
	for key, s := range c.slots {
		used[key] = s.used.Load()
	}
	keys := slices.SortedFunc(maps.Keys(used), func(a, b slotKey) int {
		return cmp.Or(cmp.Compare(used[a], used[b]), cmp.Compare(b.path, a.path))
	})
	for _, key := range keys {
		if c.bytes.Load() <= c.limit*9/10 { // headroom, so that the next call need not sort again
			break
		}
		c.evict(key)
	}
}

// forget evicts the files under a folder that its listing no longer has.
func (c *Cache) forget(tree Tree, folder string, listed []walk.Entry) {
	prefix := strings.TrimPrefix(folder+"/", "./")
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.clock.Load()
	for key, s := range c.slots {
		if s.used.Load() == now || key.tree != tree.Name || !strings.HasPrefix(key.path, prefix) {
			continue
		}
		if _, ok := slices.BinarySearchFunc(listed, key.path, func(e walk.Entry, path string) int { return cmp.Compare(e.Path, path) }); !ok {
			c.evict(key)
		}
	}
}

// evict needs c.mu to be held.
func (c *Cache) evict(key slotKey) {
	s := c.slots[key]
	s.mu.Lock()
	defer s.mu.Unlock()
	s.evicted = true
	c.bytes.Add(-weight(s.file))
	delete(c.slots, key)
}
