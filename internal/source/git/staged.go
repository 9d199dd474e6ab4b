package git

import (
	"encoding/binary"
	"os"
	"path/filepath"
)

// A Staged is an entry of the index in full. The zero value stands for a file that git does not track.
type Staged struct {
	TrackedPath
	record  []byte // the stat data and the id
	assumed bool   // "git update-index --assume-unchanged"
	// indexed is when the index was written, in nanoseconds.
	indexed int64
}

// The fields of the stat data, each of 32 bits. A time takes two: seconds and nanoseconds.
const changedField, modifiedField, inodeField, modeField, sizeField = 0, 2, 5, 6, 9

// Index returns the index's entries by path.
func (d *Database) Index() (map[string]Staged, error) {
	var indexed int64
	if info, err := os.Stat(filepath.Join(d.refs.gitDir, "index")); err == nil {
		indexed = info.ModTime().UnixNano()
	}
	entries, err := readIndex(d.refs.in, d.refs.gitDir, d.width)
	byPath := make(map[string]Staged, len(entries))
	for _, e := range entries {
		e.indexed = indexed
		byPath[e.Path] = e
	}
	return byPath, err
}

func (s Staged) field(n int) uint32 {
	if s.record == nil {
		return 0
	}
	return binary.BigEndian.Uint32(s.record[4*n:])
}

func (s Staged) time(n int) int64 { return int64(s.field(n))*1e9 + int64(s.field(n+1)) }

func (s Staged) mode() Mode { return modeOf(uint64(s.field(modeField))) }

// Item returns the file as it was staged.
func (s Staged) Item() TreeItem {
	return TreeItem{id(s.record[min(statBytes, len(s.record)):]).String(), s.mode()}
}

// IsUnwatched reports whether git was told not to look at the file.
func (s Staged) IsUnwatched() bool { return s.assumed || s.Sparse }

// Matches reports whether a file with these times, in nanoseconds, is surely as it was staged.
// One that is no older than the index may have been written again within one tick of the clock.
func (s Staged) Matches(size, modified, changed int64, inode uint64) bool {
	return modified < s.indexed && modified == s.time(modifiedField) && changed == s.time(changedField) &&
		uint32(size) == s.field(sizeField) && uint32(inode) == s.field(inodeField)
}
