// Package store keeps records in a folder that many processes share, and reads
// them in place through memory maps. It is a cache: any record may be missing.
//
// The folder holds a table of keys, and packs. A pack is records end to end. One
// process fills it, and nothing changes what it wrote but [Store.Erase]. The table
// says where each key's record is, and what its checksum must be.
//
// There are no locks, journals or syncs. A record is believed only if its checksum
// holds, so a race, a kill or a power cut can lose records but cannot alter one.
package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
)

// A Key is a collision-resistant hash of everything that decides a record.
type Key [16]byte

// A Shelf keeps records that are read together in the same packs, so that
// reading them does not bring the others into memory.
type Shelf int

// The shelves, in the order in which they leave memory.
const (
	Seldom Shelf = iota
	Often
	shelves
)

// A Record is stored bytes, which start at a multiple of 8. They are read-only
// and valid until [Store.Close]. If their file is overwritten they change, and if
// it is truncated reading them faults: see [Store.Check].
type Record struct {
	Data []byte
	place
}

// A place is where a record is, and its checksum.
type place struct {
	pack           packID
	offset, length uint32
	sum            uint64
}

func (p place) end() int64 { return int64(p.offset) + int64(p.length) }

// Is reports whether two records are the same one.
func (r Record) Is(other Record) bool { return r.place == other.place }

// Intact reports whether a record is as it was written. So is the zero Record.
func (r Record) Intact() bool {
	intact := r.Data == nil
	survive(func() { intact = intact || xxhash.Sum64(r.Data) == r.sum })
	return intact
}

// MinBytes is the least limit that leaves room for the table and some packs.
const MinBytes = 1 << 20

// A Store is one process's use of a folder. It is safe for concurrent use.
type Store struct {
	dir   string
	limit int64
	table atomic.Pointer[table]

	mu      sync.Mutex
	packs   map[packID]*pack // those that are mapped; nil for one that cannot be
	writing [shelves]*writer
	full    bool     // a write failed, and none is tried until the next Check
	retired []*table // replaced, but perhaps still being read
}

// Open opens or makes a store of at most limit bytes, which only its owner can read.
func Open(dir string, limit int64) (*Store, error) {
	if limit < MinBytes {
		return nil, fmt.Errorf("a limit of %d bytes is under the least, %d", limit, MinBytes)
	}
	s := &Store{dir: dir, limit: limit, packs: map[packID]*pack{}}
	if err := s.openTable(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Store) openTable() error {
	if err := makePrivate(s.dir); err != nil {
		return err
	}
	// A cache folder within a project must not become a part of it.
	if ignore, err := os.OpenFile(filepath.Join(s.dir, ".gitignore"), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_, _ = ignore.WriteString("*\n") // the store works without it
		_ = ignore.Close()
	}
	// The packs of a folder that lacks this mark have no notes, so nothing could be erased from them.
	if mark, err := os.OpenFile(filepath.Join(s.dir, "noted"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = mark.Close()
		packs, _, _ := list(s.dir)
		for _, p := range packs {
			_ = os.Remove(filepath.Join(s.dir, p.Name())) // or else it ages out
		}
	}
	t, err := openTable(filepath.Join(s.dir, tableName), s.limit/tableShare)
	if err != nil {
		return err
	}
	if old := s.table.Swap(t); old != nil {
		s.retired = append(s.retired, old)
	}
	return nil
}

// Get returns a key's record, if it is there and intact.
func (s *Store) Get(shelf Shelf, key Key) (Record, bool) {
	at, ok := s.table.Load().find(key)
	if !ok {
		return Record{}, false
	}
	p := s.pack(at.pack, shelf)
	if p == nil || at.end() > p.size {
		return Record{}, false
	}
	r := p.record(at)
	if !r.Intact() || !s.lend(p, at) {
		return Record{}, false
	}
	return r, true
}

// Put stores data under a key, and returns it as Get would. It reports false if
// there is no room, or the folder cannot be written.
func (s *Store) Put(shelf Shelf, key Key, data []byte) (Record, bool) {
	at := place{length: uint32(len(data)), sum: xxhash.Sum64(data)}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.full || int64(len(data)) > min(maxPackBytes, s.limit/4) {
		return Record{}, false
	}
	w, err := s.writer(shelf, int64(len(data)))
	if err == nil {
		at.pack = w.pack.id
		at.offset, err = w.append(data)
	}
	if err != nil {
		s.seal(shelf)
		s.full = true
		return Record{}, false
	}
	w.pack.lent[at.offset] = at
	s.table.Load().set(key, at)
	return w.pack.record(at), true
}

// Alias gives a record a second key.
func (s *Store) Alias(key Key, r Record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.table.Load().set(key, r.place)
}

// Check reports whether every record that was handed out is still intact. After
// false the caller must drop them all, and what it derived from them. It reads
// only the packs whose files have changed.
//
// A goroutine that reads records should call [runtime/debug.SetPanicOnFault], and
// a result should be believed only if Check is true after it was made.
func (s *Store) Check() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.full = false
	if !s.table.Load().isWhole() { // a cache may be deleted or emptied at any time
		s.full = s.openTable() != nil
	}
	for shelf, w := range s.writing {
		// A pack that grows is read again by every Check, so only a small one goes on growing.
		const smallBytes = 1 << 20
		if w != nil && (w.size > smallBytes || !isAtItsPath(w.file)) {
			s.seal(Shelf(shelf))
		}
	}
	intact := true
	for id, p := range s.packs {
		switch {
		case p == nil:
			delete(s.packs, id) // so that it is tried again
		case !p.damaged && !p.verify():
			intact, p.damaged = false, true
			_ = os.Remove(p.path) // or else it ages out
			if w := s.writing[p.shelf]; w != nil && w.pack == p {
				s.seal(p.shelf)
			}
		}
	}
	return intact
}

// Release takes a shelf's records out of this process's memory. They stay valid,
// and come back from the system's file cache or the disk when they are next read.
func (s *Store) Release(shelf Shelf) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.packs {
		if p != nil && p.shelf == shelf {
			p.release()
		}
	}
	if shelf == Seldom {
		s.table.Load().release()
	}
}

// Close ends the life of every record. No other call may overlap it or follow it.
func (s *Store) Close() error {
	var errs []error
	for shelf := range shelves {
		s.seal(shelf)
	}
	for _, p := range s.packs {
		if p != nil {
			errs = append(errs, p.close())
		}
	}
	for _, t := range append(s.retired, s.table.Load()) {
		errs = append(errs, t.close())
	}
	return errors.Join(errs...)
}
