package store

import (
	"encoding/binary"
	"errors"
	"os"
	"sync/atomic"
)

// The table is a hash table in levels, each four times the size of the one
// before, so that its file grows with what it holds. A key has one bucket in each
// level, and takes the first free slot in any of them. If there is none it takes
// the slot of the oldest pack. A slot is, in little-endian order:
//
//	 0  the key's first half, which also picks the buckets
//	 8  the record's checksum, XOR the key's second half
//	16  the pack's id, or 0 in a free slot
//	24  the record's offset
//	28  its length
//
// So a slot that is torn between two writes, or is another key's, fails the checksum.
const (
	tableName = "keys"

	slotBytes       = 32
	bucketBytes     = 8 * slotBytes
	firstLevelBytes = 128 << 10
	levelGrowth     = 4
	// maxTableBytes has room for six levels, and over five million keys.
	maxTableBytes = 171 << 20
	// The table may take one part in tableShare of a store. A file's records take about fifty times its slots.
	tableShare = 8
)

type table struct {
	file  *os.File
	data  []byte
	limit int64
	size  atomic.Int64 // of the file, when last looked at
}

func openTable(path string, limit int64) (*table, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	data, err := mapFile(file, maxTableBytes)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &table{file: file, data: data, limit: min(limit, maxTableBytes)}, nil
}

func (t *table) close() error { return errors.Join(unmap(t.data), t.file.Close()) }

func (t *table) isAtItsPath() bool { return isAtItsPath(t.file) }

func halves(key Key) (first, second uint64) {
	return binary.LittleEndian.Uint64(key[:]), binary.LittleEndian.Uint64(key[8:])
}

// probe returns the offset of a key's slot, with its place. If the key has none
// within limit bytes, it returns that of the slot to give it.
func (t *table) probe(key Key, limit int64) (offset int64, at place, found bool) {
	first, second := halves(key)
	oldest := ^packID(0)
	for start, size := int64(0), int64(firstLevelBytes); start+size <= limit; start, size = start+size, size*levelGrowth {
		bucket := start + int64(first%uint64(size/bucketBytes))*bucketBytes
		for o := bucket; o < bucket+bucketBytes; o += slotBytes {
			if !t.reaches(o + slotBytes) {
				return o, place{}, false
			}
			slot, le := t.data[o:o+slotBytes], binary.LittleEndian
			held := place{packID(le.Uint64(slot[16:])), le.Uint32(slot[24:]), le.Uint32(slot[28:]), le.Uint64(slot[8:]) ^ second}
			switch {
			case held.pack == 0 || int64(held.offset)+int64(held.length) > maxPackBytes: // free, or garbage
				return o, place{}, false
			case le.Uint64(slot) == first:
				return o, held, true
			case held.pack < oldest:
				offset, oldest = o, held.pack
			}
		}
	}
	return offset, place{}, false
}

// reaches reports whether the file is at least so long. Others make it longer.
func (t *table) reaches(size int64) bool {
	if t.size.Load() < size {
		if info, err := t.file.Stat(); err == nil {
			t.size.Store(info.Size())
		}
	}
	return t.size.Load() >= size
}

func (t *table) find(key Key) (at place, found bool) {
	if !survive(func() { _, at, found = t.probe(key, maxTableBytes) }) {
		t.size.Store(0) // it was truncated
	}
	return at, found
}

// set does nothing if it fails: the record is then not found.
func (t *table) set(key Key, at place) {
	var offset int64
	if !survive(func() { offset, _, _ = t.probe(key, t.limit) }) {
		t.size.Store(0)
		return
	}
	first, second := halves(key)
	le := binary.LittleEndian
	slot := le.AppendUint64(le.AppendUint64(make([]byte, 0, slotBytes), first), at.sum^second)
	slot = le.AppendUint32(le.AppendUint32(le.AppendUint64(slot, uint64(at.pack)), at.offset), at.length)
	_, _ = t.file.WriteAt(slot, offset)
}
