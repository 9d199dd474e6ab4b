//go:build !linux && !darwin

package walk

import (
	"io/fs"
	"os"
	"path/filepath"
)

// A directory is an open folder, out of which no symlink leads.
type directory struct{ root *os.Root }

// openDirectory opens the folder at an absolute path. Its errors are reasons.
func openDirectory(path string) (*directory, Stamp, error) {
	return openFolder(path, os.Lstat, os.OpenRoot)
}

// enter opens a subfolder. Its errors are reasons.
func (d *directory) enter(name string) (*directory, Stamp, error) {
	return openFolder(name, d.root.Lstat, d.root.OpenRoot)
}

// openFolder opens a folder that is itself at path, not behind a symlink there.
func openFolder(path string, lstat func(string) (fs.FileInfo, error), open func(string) (*os.Root, error)) (*directory, Stamp, error) {
	// Without the dot, opening what has become a FIFO would wait for a writer.
	root, openErr := open(path + string(filepath.Separator) + ".")
	named, err := lstat(path)
	switch {
	case isMissing(err) || isMissing(openErr) || err == nil && !named.IsDir():
		err = vanished
	case err != nil || openErr != nil:
		err = unreadableFolder
	default:
		if opened, err := root.Stat("."); err == nil && os.SameFile(named, opened) {
			return &directory{root}, stampOf(opened), nil
		}
		err = vanished
	}
	if root != nil {
		(&directory{root}).close()
	}
	return nil, Stamp{}, err
}

func (d *directory) close() {
	if d != nil {
		_ = d.root.Close() // Nothing was written, so nothing can be lost.
	}
}

// open opens a file or folder for reading, by a path with forward slashes.
func (d *directory) open(path string) (*os.File, error) {
	return d.root.OpenFile(filepath.FromSlash(path), readFlags, 0)
}

func (d *directory) lstat(path string) (status, error) {
	info, err := d.root.Lstat(filepath.FromSlash(path))
	if err != nil {
		return status{}, err
	}
	return status{info.Mode().Type(), stampOf(info)}, nil
}
