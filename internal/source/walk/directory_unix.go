//go:build linux || darwin

package walk

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// A directory is an open folder, through which no symlink is followed. It does
// the job of an [os.Root], which makes seven system calls to enter a folder
// safely, and one more for each name that it lists.
type directory struct{ fd int }

// Only a folder can be opened so, and never a FIFO, which would wait for a writer.
const folderFlags = unix.O_RDONLY | unix.O_DIRECTORY

// openDirectory opens the folder at an absolute path. Its errors are reasons.
func openDirectory(path string) (*directory, Stamp, error) {
	return (&directory{unix.AT_FDCWD}).enter(path)
}

// enter opens a subfolder. Its errors are reasons.
func (d *directory) enter(name string) (*directory, Stamp, error) {
	fd, err := d.openat(name, folderFlags)
	if isMissing(err) || errors.Is(err, unix.ELOOP) {
		return nil, Stamp{}, vanished
	} else if err != nil {
		return nil, Stamp{}, unreadableFolder
	}
	inner := &directory{fd}
	s, err := inner.lstat(".") // which also fails for a folder that can be listed but not searched
	if err != nil {
		inner.close()
		return nil, Stamp{}, unreadableFolder
	}
	return inner, s.stamp, nil
}

func (d *directory) close() {
	if d != nil {
		_ = unix.Close(d.fd) // Nothing was written, so nothing can be lost.
	}
}

// open opens a file or folder for reading, by a path with forward slashes.
func (d *directory) open(path string) (file *os.File, err error) {
	err = d.at(path, func(parent *directory, name string) error {
		fd, err := parent.openat(name, readFlags)
		if err == nil {
			file = os.NewFile(uintptr(fd), name)
		}
		return err
	})
	return file, err
}

func (d *directory) lstat(path string) (status, error) {
	var stat unix.Stat_t
	err := d.at(path, func(parent *directory, name string) error {
		return uninterrupted(func() error { return unix.Fstatat(parent.fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW) })
	})
	s := status{kind: fs.ModeIrregular, stamp: Stamp{
		size: stat.Size, modified: stat.Mtim.Nano(), changed: stat.Ctim.Nano(),
		device: uint64(stat.Dev), inode: stat.Ino, //nolint:unconvert // Dev is signed on macOS.
	}}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		s.kind = 0
	case unix.S_IFDIR:
		s.kind = fs.ModeDir
	case unix.S_IFLNK:
		s.kind = fs.ModeSymlink
	}
	return s, err
}

// at calls do with the last name of a path, and the folder that has it.
func (d *directory) at(path string, do func(parent *directory, name string) error) error {
	first, rest, isNested := strings.Cut(path, "/")
	switch {
	case first == "..":
		return ErrOutside
	case !isNested:
		return do(d, path)
	}
	fd, err := d.openat(first, folderFlags)
	if err != nil {
		if s, _ := d.lstat(first); s.kind == fs.ModeSymlink {
			return ErrChanged // no listing leads through one
		}
		return err
	}
	inner := directory{fd}
	defer inner.close()
	return inner.at(rest, do)
}

func (d *directory) openat(name string, flags int) (fd int, err error) {
	err = uninterrupted(func() error {
		fd, err = unix.Openat(d.fd, name, flags|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		return err
	})
	return fd, err
}

// uninterrupted repeats a call that a signal ended, as on a network file system one may.
func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
