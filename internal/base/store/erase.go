package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// An Origin is the file that a record was derived from, so that the record can be erased once the file is not so.
type Origin struct {
	Tree string
	// These are hashes of the file's path, of what lstat tells of it, and of its bytes.
	Path, Stamp, Digest uint64
}

// Beside each pack, a file for each tree holds notes, which any process appends. A note is, in little-endian order:
//
//	 0  the origin's Path, Stamp and Digest
//	24  the record's offset
//	28  its length, or 0 once it is erased
const noteBytes = 32

func notesSuffix(tree string) string { return fmt.Sprintf(".%016x", xxhash.Sum64String(tree)) }

func encodeNote(o Origin, at place) []byte {
	le := binary.LittleEndian
	note := le.AppendUint64(le.AppendUint64(le.AppendUint64(nil, o.Path), o.Stamp), o.Digest)
	return le.AppendUint32(le.AppendUint32(note, at.offset), at.length)
}

// Note says where a record came from.
func (s *Store) Note(r Record, o Origin) {
	if r.Data == nil {
		return
	}
	pack := s.pathOf(r.pack)
	file, err := os.OpenFile(pack+notesSuffix(o.Tree), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err == nil {
		_, err = file.Write(encodeNote(o, r.place))
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		_ = os.Remove(pack) // the record could never be erased
	}
}

// notes returns the files that hold a tree's notes.
func (s *Store) notes(tree string) (paths []string) {
	entries, _ := os.ReadDir(s.dir) // a folder that cannot be read cannot be erased from
	suffix := notesSuffix(tree)
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), suffix) {
			paths = append(paths, filepath.Join(s.dir, e.Name()))
		}
	}
	return paths
}

// Noted returns how many records have been noted for a tree.
func (s *Store) Noted(tree string) (count int64) {
	for _, path := range s.notes(tree) {
		if info, err := os.Stat(path); err == nil {
			count += info.Size() / noteBytes
		}
	}
	return count
}

// Erase takes a tree's outdated records off the disk. For each origin, current reports whether
// it still holds, and with what stamp. Records that were handed out stay readable.
func (s *Store) Erase(tree string, current func(Origin) (stamp uint64, holds bool)) {
	for _, path := range s.notes(tree) {
		notes, _ := os.ReadFile(path) // it was trimmed
		var outdated []place
		rewritten := map[int][]byte{}
		for i := 0; i+noteBytes <= len(notes); i += noteBytes {
			note, le := notes[i:], binary.LittleEndian
			o := Origin{tree, le.Uint64(note), le.Uint64(note[8:]), le.Uint64(note[16:])}
			at := place{offset: le.Uint32(note[24:]), length: le.Uint32(note[28:])}
			if at.length == 0 || at.end() > maxPackBytes {
				continue
			}
			if stamp, holds := current(o); !holds {
				outdated, rewritten[i] = append(outdated, at), make([]byte, noteBytes)
			} else if stamp != o.Stamp {
				o.Stamp = stamp
				rewritten[i] = encodeNote(o, at)
			}
		}
		if len(outdated) == 0 || s.eraseFrom(strings.TrimSuffix(path, notesSuffix(tree)), outdated) {
			rewrite(path, rewritten)
		}
	}
}

// eraseFrom reports whether the records are gone from a pack.
func (s *Store) eraseFrom(pack string, records []place) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for shelf, w := range s.writing {
		if w != nil && w.pack.path == pack {
			s.seal(Shelf(shelf))
		}
	}
	if blank(pack, records) == nil {
		return true
	}
	// Whatever stood in the way, the other records cost only time.
	_ = os.Remove(pack + copySuffix) // there may be none
	err := os.Remove(pack)
	return err == nil || errors.Is(err, fs.ErrNotExist)
}

// rewrite replaces notes where they stand. If it fails, the next Erase does the same work again.
func rewrite(path string, notes map[int][]byte) {
	if len(notes) == 0 {
		return
	}
	if file, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
		for offset, note := range notes {
			_, _ = file.WriteAt(note, int64(offset))
		}
		_ = file.Close()
	}
}
