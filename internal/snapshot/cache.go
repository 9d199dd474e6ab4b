package snapshot

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"resident/internal/base/store"
	"resident/internal/source/view"
	"resident/internal/source/walk"
)

// A Cache keeps files between calls, and on disk between processes. It is correct because:
//   - a File depends only on its path, its bytes and its routing;
//   - a slot is reused unread only while the file's stamp is trusted and unchanged;
//   - otherwise the file is read again, and reused only if its bytes hash the same;
//   - the keys on disk follow the same rules, and also hold the program's build.
type Cache struct {
	unmasked bool
	// disk is nil without a cache on disk, or once it has failed too often.
	disk  atomic.Pointer[store.Store]
	build store.Key
	bound bound

	mu    sync.Mutex
	slots map[slotKey]*slot
	clock atomic.Int64 // counts calls, to tell which slots were used last

	logs sync.Map // a *lastLog for each git directory and folder

	checking sync.Mutex
	// damages counts the times that the disk was found damaged, and every file was dropped.
	damages atomic.Int64
}

// Config is a [Cache]'s settings.
type Config struct {
	// MemoryBytes bounds the memory of the process, beyond what it had when the cache was made.
	MemoryBytes int64
	// Disk, if set, must stay open for as long as any file is used.
	Disk *store.Store
	// Unmasked turns secret masking off, and Disk with it.
	Unmasked bool
}

type slotKey struct {
	tree, path, encoding string
	generated, vendored  walk.Attr
	named                bool
}

type slot struct {
	used atomic.Int64
	file atomic.Pointer[File]

	mu     sync.Mutex
	routed bool
	byName string // why its name alone skips the file, once routed
	stamp  walk.Stamp
	// unread stands for the file when its name skips it.
	unread *File
}

// NewCache returns an empty cache.
func NewCache(config Config) *Cache {
	c := &Cache{unmasked: config.Unmasked, slots: map[slotKey]*slot{}}
	c.bound.init(config.MemoryBytes)
	if config.Disk != nil && !config.Unmasked {
		var err error
		if c.build, err = buildID(); err == nil {
			c.disk.Store(config.Disk)
		}
	}
	return c
}

func (c *Cache) input(e walk.Entry, o Options) view.Input {
	return view.Input{Path: e.Path, Generated: e.Generated, Vendored: e.Vendored, Encoding: e.Encoding, Named: o.names(e.Path), Unmasked: c.unmasked}
}

// slotsOf returns the entries' slots, and marks them as used.
func (c *Cache) slotsOf(tree Tree, entries []walk.Entry, o Options) []*slot {
	slots := make([]*slot, len(entries))
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.clock.Load()
	for i, e := range entries {
		key := slotKey{tree.Name, e.Path, e.Encoding, e.Generated, e.Vendored, o.names(e.Path)}
		if slots[i] = c.slots[key]; slots[i] == nil {
			slots[i] = &slot{}
			c.slots[key] = slots[i]
		}
		slots[i].used.Store(now)
	}
	return slots
}

// load returns the current state of a file. One that is not to be read, or
// cannot be, is skipped, with the reason.
func (c *Cache) load(s *slot, tree Tree, e walk.Entry, o Options) *File {
	if e.Skip != "" {
		return skipped(e.Path, e.Skip)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.routed {
		s.routed, s.byName = true, view.ByName(c.input(e, o))
	}
	if s.byName == view.Binary || s.byName == view.SecretFile || s.byName != "" && !o.ReadSkipped {
		if s.unread == nil {
			s.unread = skipped(e.Path, s.byName)
		}
		return s.unread
	}
	old := s.file.Load()
	if old != nil && old.unparsed.Load() {
		old = nil
	}
	if old != nil && s.stamp == e.Stamp && e.Stamp != (walk.Stamp{}) {
		return old
	}
	f, stamp, err := c.fetch(tree, e, c.input(e, o), old)
	if err != nil {
		return skipped(e.Path, err.Error())
	}
	if f != old {
		f.MemoryLimit = c.bound.limit
	}
	s.file.Store(f)
	s.stamp = stamp
	return f
}

// fetch returns a file whose stamp is new to this process, and the stamp that it was read at.
// It returns old, which may be nil, if the bytes are the same.
func (c *Cache) fetch(tree Tree, e walk.Entry, in view.Input, old *File) (*File, walk.Stamp, error) {
	disk := c.disk.Load()
	if disk != nil && e.Stamp != (walk.Stamp{}) && old == nil {
		if stored, record := get[content](disk, store.Seldom, c.stampKey(in, tree, e.Stamp)); stored != nil {
			return stored.file(e.Path, disk, record, originOf(tree, e, stored.digest)), e.Stamp, nil
		}
	}
	data, err := tree.Read(e)
	if errors.Is(err, walk.ErrChanged) {
		e.Stamp = walk.Stamp{} // it was saved since the listing: take it as it is now
		data, err = tree.Read(e)
	}
	if err != nil {
		return nil, e.Stamp, err
	}
	// A file that is being edited stays in memory, since the next edit would have to erase it again.
	if old != nil && e.Stamp == (walk.Stamp{}) {
		disk = nil
	}
	f := old
	if digest := xxhash.Sum64(data); old == nil || old.Digest != digest {
		f = c.fileOf(disk, in, data, originOf(tree, e, digest))
	}
	if f.disk != nil && e.Stamp != (walk.Stamp{}) {
		f.disk.Alias(c.stampKey(in, tree, e.Stamp), f.record)
	}
	return f, e.Stamp, nil
}

// fileOf returns the file that has these bytes, from the disk if it is there.
func (c *Cache) fileOf(disk *store.Store, in view.Input, data []byte, from store.Origin) *File {
	withData := in
	withData.Data = data
	if disk == nil {
		return newFile(in.Path, view.Of(withData), from.Digest)
	}
	key := c.contentKey(in, data)
	stored, record := get[content](disk, store.Seldom, key)
	isShared := stored != nil
	if !isShared {
		f := newFile(in.Path, view.Of(withData), from.Digest)
		if stored, record = put(disk, store.Seldom, key, f.content(key)); record.Data == nil {
			return f
		}
	}
	f := stored.file(in.Path, disk, record, from)
	// A third key tells that the record has been noted for this tree.
	noted := keyOf(key[:], []byte(from.Tree))
	if known, _ := disk.Get(store.Seldom, noted); !known.Is(record) {
		f.shared = isShared
		disk.Note(record, from)
		disk.Alias(noted, record)
	}
	return f
}

func skipped(path, reason string) *File { return &File{Path: path, View: view.View{Skip: reason}} }

// forget evicts the files under a folder that its listing no longer has. Those
// that it has were used since the clock read since.
func (c *Cache) forget(tree Tree, folder string, listed []walk.Entry, since int64) {
	prefix := strings.TrimPrefix(folder+"/", "./")
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, s := range c.slots {
		if s.used.Load() >= since || key.tree != tree.Name || !strings.HasPrefix(key.path, prefix) {
			continue
		}
		if _, ok := slices.BinarySearchFunc(listed, key.path, func(e walk.Entry, path string) int { return cmp.Compare(e.Path, path) }); !ok {
			delete(c.slots, key)
		}
	}
}
