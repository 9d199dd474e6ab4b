package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"
)

const (
	// maxPackBytes bounds a record, which may have a pack to itself.
	maxPackBytes = 64 << 20
	// A pack gets its size before it is mapped, since a mapping need not show what a file gains later.
	// The first holds what a few edits give, and each that is filled is followed by a larger.
	firstPackBytes = 512 << 10
	packGrowth     = 4
	// fullPackBytes is where that ends. Erasing a record copies its pack, which then takes some 10 ms.
	fullPackBytes = 8 << 20
	// A pack may take one part in packShare of a store, so that trimming one loses little.
	packShare = 16

	alignment = 8

	packSuffix = ".pack"
	copySuffix = ".new"
)

// A packID is the second at which a pack was made, above random bits.
type packID uint64

func newPackID() packID { return packID(time.Now().Unix())<<30 | rand.N[packID](1<<30) }

func (s *Store) pathOf(id packID) string {
	return filepath.Join(s.dir, fmt.Sprintf("%016x%s", uint64(id), packSuffix))
}

// A pack is a mapped file. It stays mapped until the store closes, even once it
// is deleted or damaged, since a string anywhere may point into it.
type pack struct {
	id    packID
	path  string
	shelf Shelf
	*mapping

	// lent are the records that were handed out, by offset. They were intact when the file had this stamp.
	lent    map[uint32]place
	stamp   stamp
	damaged bool
}

func (p *pack) record(at place) Record { return Record{p.read(int64(at.offset), at.end()), at} }

// verify reports whether the lent records are intact.
func (p *pack) verify() bool {
	now := stampOf(p.path)
	if now.settled && now == p.stamp {
		return true
	}
	p.stamp = now
	defer p.release() // most of it was not in memory before
	for _, at := range p.lent {
		if !p.record(at).Intact() {
			return false
		}
	}
	return true
}

// A stamp is a state of a file. It is settled if the file cannot change without changing it.
type stamp struct {
	size, changed int64
	settled       bool
}

// isSettled allows for two writes within one tick of the file system's clock.
func isSettled(changed int64) bool {
	tick := 50 * time.Millisecond // a kernel's is at most 16
	if changed%int64(time.Second) == 0 {
		tick += 2 * time.Second // FAT's
	}
	return time.Since(time.Unix(0, changed)) > tick
}

// pack returns a pack, which it maps if need be, or nil.
func (s *Store) pack(id packID, shelf Shelf) *pack {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p, tried := s.packs[id]; tried {
		return p
	}
	s.packs[id] = nil
	file, err := os.Open(s.pathOf(id))
	if err != nil {
		return nil
	}
	defer file.Close() //nolint:errcheck // only mapped
	markUsed(file)
	p, _ := s.mapPack(id, shelf, file) // one that cannot be mapped is missing
	return p
}

func (s *Store) mapPack(id packID, shelf Shelf, file *os.File) (*pack, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	m, err := mapFile(file, info.Size())
	if err != nil {
		return nil, err
	}
	path := file.Name()
	s.packs[id] = &pack{id: id, path: path, shelf: shelf, mapping: m, lent: map[uint32]place{}, stamp: stampOf(path)}
	return s.packs[id], nil
}

// lend notes that a record is in use, unless its pack is known to be damaged.
func (s *Store) lend(p *pack, at place) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	p.lent[at.offset] = at
	return !p.damaged
}

// A writer appends to a pack of this process's own.
type writer struct {
	pack *pack
	file *os.File
	size int64 // how much of the pack is used
}

func (w *writer) append(data []byte) (offset uint32, err error) {
	start := (w.size + alignment - 1) &^ (alignment - 1)
	_, err = w.file.WriteAt(data, start)
	w.size = start + int64(len(data))
	return uint32(start), err
}

// writer returns the shelf's writer, with room for size bytes. It needs s.mu to be held.
func (s *Store) writer(shelf Shelf, size int64) (*writer, error) {
	room := int64(firstPackBytes)
	if w := s.writing[shelf]; w != nil {
		if w.size+alignment+size <= w.pack.size {
			return w, nil
		}
		room = w.pack.size * packGrowth
	}
	s.seal(shelf)
	room = max(size, min(room, fullPackBytes, s.limit/packShare))
	if err := s.makeRoom(room); err != nil {
		return nil, err
	}
	id := newPackID()
	file, err := os.OpenFile(s.pathOf(id), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	var p *pack
	if err = file.Truncate(room); err == nil {
		p, err = s.mapPack(id, shelf, file)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	s.writing[shelf] = &writer{pack: p, file: file}
	return s.writing[shelf], nil
}

// seal ends the writing of the shelf's pack. It needs s.mu to be held.
func (s *Store) seal(shelf Shelf) {
	if w := s.writing[shelf]; w != nil {
		_ = w.file.Truncate(w.size) // or else it counts as larger than it is
		_ = w.file.Close()          // a write that is lost fails its checksum
		if len(w.pack.lent) == 0 {
			_ = os.Remove(w.pack.path) // or else it ages out
		}
	}
	s.writing[shelf] = nil
}

func isAtItsPath(file *os.File) bool {
	open, err := file.Stat()
	named, missing := os.Stat(file.Name())
	return err == nil && missing == nil && os.SameFile(open, named)
}

// survive runs read, and reports false if it touched a mapping beyond the end of its file.
func survive(read func()) (ok bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			if _, isFault := r.(interface{ Addr() uintptr }); !isFault {
				panic(r)
			}
		}
	}()
	read()
	return true
}
