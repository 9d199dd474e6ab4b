//go:build linux || darwin

package store

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// A mapping reads a file in place, as far as the file reached when it was mapped.
type mapping struct {
	data []byte
	size int64
}

func mapFile(file *os.File, size int64) (*mapping, error) {
	data, err := unix.Mmap(int(file.Fd()), 0, int(size), unix.PROT_READ, unix.MAP_SHARED)
	return &mapping{data, size}, os.NewSyscallError("mmap", err)
}

// read returns bytes that lie within the mapping's size.
func (m *mapping) read(start, end int64) []byte { return m.data[start:end:end] }

func (m *mapping) close() error { return os.NewSyscallError("munmap", unix.Munmap(m.data)) }

func (m *mapping) release() { _ = unix.Madvise(m.data, unix.MADV_DONTNEED) } // only advice

// blank overwrites records in a copy of their pack, which then takes its place.
// Whoever has mapped the pack goes on reading what it held.
func blank(path string, records []place) error {
	// The copy's name is also a lock, so that no other copy brings these records back.
	copied, err := os.OpenFile(path+copySuffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	for _, at := range records {
		clear(data[min(int(at.offset), len(data)):min(int(at.end()), len(data))])
	}
	if err == nil && !slices.ContainsFunc(data, func(b byte) bool { return b != 0 }) {
		err = errNothingLeft
	}
	if err == nil {
		_, err = copied.Write(data)
	}
	if err := errors.Join(err, copied.Close()); err != nil {
		return err
	}
	return os.Rename(copied.Name(), path)
}

var errNothingLeft = errors.New("the pack holds no other record")

func stampOf(path string) stamp {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return stamp{settled: true} // nobody can open it now
	}
	return stamp{stat.Size, stat.Ctim.Nano(), isSettled(stat.Ctim.Nano())}
}

// makePrivate makes a folder that is this user's alone. Another's could hold forged records.
func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	var stat unix.Stat_t
	switch err := unix.Stat(dir, &stat); {
	case err != nil:
		return &fs.PathError{Op: "stat", Path: dir, Err: err}
	case int(stat.Uid) != os.Geteuid():
		return &fs.PathError{Op: "use", Path: dir, Err: errors.New("it belongs to another user")}
	case stat.Mode&0o077 != 0:
		return os.Chmod(dir, fs.FileMode(stat.Mode&0o700))
	}
	return nil
}
