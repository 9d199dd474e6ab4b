//go:build linux || darwin

package store

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// mapFile maps size bytes, of which the file may not have all yet.
func mapFile(file *os.File, size int) ([]byte, error) {
	data, err := unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ, unix.MAP_SHARED)
	return data, os.NewSyscallError("mmap", err)
}

func unmap(data []byte) error { return os.NewSyscallError("munmap", unix.Munmap(data)) }

func release(data []byte) { _ = unix.Madvise(data, unix.MADV_DONTNEED) } // only advice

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
