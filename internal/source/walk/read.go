package walk

import (
	"errors"
	"io"
	"io/fs"
	"syscall"
)

// readAttempts outlasts an editor's save without chasing a growing log.
const readAttempts = 3

// Read returns the content of a file that List or Stat gave. If e has a stamp,
// the content is the one that it names, or else the error is ErrChanged. The
// text of any error is a short reason, fit to stand where Skip would.
func (r *Root) Read(e Entry) ([]byte, error) {
	if e.Skip != "" {
		return nil, reason(e.Skip)
	}
	if e.Stamp != (Stamp{}) {
		return r.readStamped(e.Path, e.Stamp)
	}
	if e.listed != (Stamp{}) {
		if data, err := r.readStamped(e.Path, e.listed); err == nil {
			return data, nil
		}
	}
	// Now nothing shows that the path still leads to a visible file.
	for range readAttempts {
		current, err := r.stat(e.Path)
		switch {
		case errors.Is(err, ErrNotFound) || errors.Is(err, ErrIsFolder) || current.Skip == string(deleted):
			return nil, vanished
		case err != nil:
			return nil, err
		case current.Skip != "":
			return nil, reason(current.Skip)
		}
		if data, err := r.readStamped(current.Path, current.Stamp); !errors.Is(err, ErrChanged) {
			return data, err
		}
	}
	return nil, ErrChanged
}

func (r *Root) readStamped(path string, want Stamp) ([]byte, error) {
	dir, _, err := r.openTop()
	if errors.Is(err, ErrNotFound) {
		return nil, vanished
	} else if err != nil {
		return nil, err
	}
	defer dir.close()
	return readFile(dir, path, want)
}

// readFile reads a regular file whose stamp is want from start to finish. That
// also proves that no symlink led the open to some other file.
func readFile(dir *directory, name string, want Stamp) ([]byte, error) {
	file, err := dir.open(name)
	if isMissing(err) {
		return nil, vanished
	} else if err != nil {
		if info, err := dir.lstat(name); errors.Is(err, ErrChanged) || err == nil && info.stamp != want {
			return nil, ErrChanged
		}
		return nil, unreadable
	}
	defer func() { _ = file.Close() }()

	unchanged := func() bool {
		info, err := file.Stat()
		return err == nil && info.Mode().IsRegular() && stampOf(info) == want
	}
	if !unchanged() {
		return nil, ErrChanged
	}
	if want.size > MaxFileBytes {
		return nil, tooLarge
	}
	data := make([]byte, want.size)
	_, err = io.ReadFull(file, data)
	switch {
	case !unchanged():
		return nil, ErrChanged
	case err != nil:
		return nil, unreadable
	}
	return data, nil
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
