//go:build !linux && !darwin

package store

import (
	"errors"
	"os"
)

// A mapping here copies what is read. Windows can neither replace nor delete a
// mapped file, so one server would keep every other process from erasing a record.
type mapping struct {
	file *os.File
	size int64
}

func mapFile(file *os.File, size int64) (*mapping, error) {
	own, err := os.Open(file.Name())
	return &mapping{own, size}, err
}

// read returns bytes that lie within the mapping's size.
func (m *mapping) read(start, end int64) []byte {
	data := make([]byte, end-start, (end-start+alignment-1)&^(alignment-1)) // Go aligns blocks of such sizes
	_, _ = m.file.ReadAt(data, start)                                       // what is missing fails its checksum
	return data
}

func (m *mapping) close() error { return m.file.Close() }

func (*mapping) release() {}

// blank overwrites records where they stand.
func blank(path string, records []place) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	for _, at := range records {
		_, failure := file.WriteAt(make([]byte, at.length), int64(at.offset))
		err = errors.Join(err, failure)
	}
	return errors.Join(err, file.Close())
}

// stampOf never changes, since nothing that happens to a file alters a copy.
func stampOf(string) stamp { return stamp{settled: true} }

// makePrivate relies on the access list that the folder inherits. That of a user's cache folder admits no other user.
func makePrivate(dir string) error { return os.MkdirAll(dir, 0o700) }
