package store

import (
	"encoding/binary"
	"errors"
	"os"
	"sync"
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
	limit int64
	// current is nil until the file is mapped. It is mapped again when it gains a level.
	current atomic.Pointer[mapping]

	mu  sync.Mutex
	all []*mapping // the earlier ones may still be being read
}

func openTable(path string, limit int64) (*table, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	return &table{file: file, limit: min(limit, maxTableBytes)}, nil
}

func (t *table) close() error {
	err := t.file.Close()
	for _, m := range t.all {
		err = errors.Join(err, m.close())
	}
	return err
}

func (t *table) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, m := range t.all {
		m.release()
	}
}

// isWhole reports whether the file is still at its path, and as long as it was mapped.
func (t *table) isWhole() bool {
	m := t.current.Load()
	info, err := t.file.Stat()
	return err == nil && (m == nil || info.Size() >= m.size) && isAtItsPath(t.file)
}

func halves(key Key) (first, second uint64) {
	return binary.LittleEndian.Uint64(key[:]), binary.LittleEndian.Uint64(key[8:])
}

// probe returns the offset of a key's slot, with its place. If the key has none within limit
// bytes, it returns that of the slot to give it, and if its level is yet to be added, that level's end.
func (t *table) probe(key Key, limit int64) (offset, newEnd int64, at place) {
	first, second := halves(key)
	oldest := ^packID(0)
	for start, size := int64(0), int64(firstLevelBytes); start+size <= limit; start, size = start+size, size*levelGrowth {
		bucket := start + int64(first%uint64(size/bucketBytes))*bucketBytes
		m := t.mappedTo(start + size)
		if m == nil {
			return bucket, start + size, place{}
		}
		slots := m.read(bucket, bucket+bucketBytes)
		for o := int64(0); o < bucketBytes; o += slotBytes {
			slot, le := slots[o:], binary.LittleEndian
			held := place{packID(le.Uint64(slot[16:])), le.Uint32(slot[24:]), le.Uint32(slot[28:]), le.Uint64(slot[8:]) ^ second}
			switch {
			case held.pack == 0 || held.end() > maxPackBytes: // free, or garbage
				return bucket + o, 0, place{}
			case le.Uint64(slot) == first:
				return bucket + o, 0, held
			case held.pack < oldest:
				offset, oldest = bucket+o, held.pack
			}
		}
	}
	return offset, 0, place{}
}

// mappedTo returns a mapping of at least size bytes, or nil if the file is shorter. Others make it longer.
func (t *table) mappedTo(size int64) *mapping {
	if m := t.current.Load(); m != nil && m.size >= size {
		return m
	}
	info, err := t.file.Stat()
	if err != nil || info.Size() < size {
		return nil
	}
	m, err := mapFile(t.file, min(info.Size(), maxTableBytes))
	if err != nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.all = append(t.all, m)
	t.current.Store(m)
	return m
}

func (t *table) find(key Key) (at place, found bool) {
	if !survive(func() { _, _, at = t.probe(key, maxTableBytes) }) {
		t.current.Store(nil) // it was truncated
	}
	return at, at.pack != 0
}

// set does nothing if it fails: the record is then not found.
func (t *table) set(key Key, at place) {
	var offset, newEnd int64
	if !survive(func() { offset, newEnd, _ = t.probe(key, t.limit) }) {
		t.current.Store(nil)
		return
	}
	if newEnd > 0 {
		_, _ = t.file.WriteAt([]byte{0}, newEnd-1) // Truncate could undo another process's growth
	}
	first, second := halves(key)
	le := binary.LittleEndian
	slot := le.AppendUint64(le.AppendUint64(make([]byte, 0, slotBytes), first), at.sum^second)
	slot = le.AppendUint32(le.AppendUint32(le.AppendUint64(slot, uint64(at.pack)), at.offset), at.length)
	_, _ = t.file.WriteAt(slot, offset)
}
