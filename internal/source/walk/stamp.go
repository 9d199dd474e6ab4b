package walk

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"io/fs"
	"slices"
	"time"
)

// A Stamp names one state of a file: equal stamps mean equal content, unless
// they are zero. The zero Stamp means that no cache may be trusted.
type Stamp struct {
	size              int64
	modified, changed int64 // mtime and ctime, in nanoseconds
	device, inode     uint64
}

// A status is what lstat tells of a name.
type status struct {
	kind  fs.FileMode // the type bits
	stamp Stamp
}

// BlobStamp returns the stamp of the content that a git object id names.
func BlobStamp(id string) Stamp {
	sum := sha256.Sum256([]byte(id))
	word := func(i int) uint64 { return binary.LittleEndian.Uint64(sum[8*i:]) }
	// No file has a negative size, so this is never a file's stamp.
	return Stamp{size: -1, modified: int64(word(0)), changed: int64(word(1)), device: word(2), inode: word(3)}
}

// Two writes within one tick of the file system's clock leave the same times, so
// a stamp is trusted only once its tick is surely over.
const (
	// fineSettle is many times the 1 to 16 ms tick of a kernel's clock.
	fineSettle = 200 * time.Millisecond
	// coarseSettle is for times in whole seconds; FAT's tick is two of them.
	coarseSettle = 2*time.Second + fineSettle
)

// settled returns s, or the zero Stamp if the file could change again without
// changing s. now must have been read before s was.
func (s Stamp) settled(now time.Time) Stamp {
	settle := fineSettle
	if s.changed%int64(time.Second) == 0 {
		settle = coarseSettle
	}
	if s.changed > now.UnixNano()-int64(settle) {
		return Stamp{}
	}
	return s
}

// A write through a memory map changes a file's times only if the page was not yet waiting to be
// written out, which takes about half a minute. So the files that changed last are read every time.
const (
	mappedSettle = 10 * time.Minute
	// Of a fresh checkout, where every file is new, this much is read again in about a millisecond.
	mostDistrusted, mostDistrustedBytes = 32, MaxFileBytes
)

// distrustNewest takes the stamps off the entries that a memory map may still be changing.
func distrustNewest(entries []Entry, now time.Time) {
	var newest []*Entry
	for i, e := range entries {
		if e.Stamp.changed > now.Add(-mappedSettle).UnixNano() {
			newest = append(newest, &entries[i])
		}
	}
	slices.SortFunc(newest, func(a, b *Entry) int { return cmp.Compare(b.Stamp.changed, a.Stamp.changed) })
	room := int64(mostDistrustedBytes)
	for _, e := range newest[:min(len(newest), mostDistrusted)] {
		if e.Size <= room {
			room, e.Stamp = room-e.Size, Stamp{}
		}
	}
}

// Hash returns a number that stands for the stamp, and 0 for the zero Stamp.
func (s Stamp) Hash() (hash uint64) {
	const multiplier = 0x9e3779b97f4a7c15 // odd, so that a change to any one field changes the hash
	for _, field := range [...]uint64{uint64(s.size), uint64(s.modified), uint64(s.changed), s.device, s.inode} {
		hash = (hash ^ field) * multiplier
	}
	return hash
}

// matches reports whether what was cached under s still holds at current.
func (s Stamp) matches(current Stamp) bool { return s == current && s != Stamp{} }

// portableStamp is for systems that keep no ctime.
func portableStamp(info fs.FileInfo) Stamp {
	modified := info.ModTime().UnixNano()
	return Stamp{size: info.Size(), modified: modified, changed: modified}
}
