package walk

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"sync"
	"sync/atomic"

	"resident/internal/source/git"
)

// A BlobCache remembers how git would store the files that the last comparison had to read. Its zero value is ready.
type BlobCache struct {
	last atomic.Pointer[sync.Map] // from a storeKey to a stored
}

// A Decoder converts content from its working-tree-encoding to UTF-8.
type Decoder func(data []byte, encoding string) []byte

// A storeKey is all that decides how a file is stored.
type storeKey struct {
	stamp      Stamp
	staged     git.TreeItem
	attributes git.Attributes
	encoding   string
	settings   [3]bool
}

// stored is a file as "git add" would store it. Its id is "" if it cannot be read.
type stored struct {
	git.TreeItem
	conversion git.Conversion
}

// A stager works out what git would store. It is safe for concurrent use.
type stager struct {
	root       *Root
	toUTF8     Decoder
	last, next *sync.Map
	// These are core.fileMode, core.symlinks and core.autocrlf.
	hasModes, hasSymlinks, convertsLines bool

	mu       sync.Mutex
	database *git.Database
	scopes   map[string]*scope // by folder
}

func (c *BlobCache) stager(r *Root, d *git.Database, toUTF8 Decoder) *stager {
	s := &stager{root: r, toUTF8: toUTF8, next: new(sync.Map), database: d, scopes: map[string]*scope{}}
	if s.last = c.last.Swap(s.next); s.last == nil {
		s.last = s.next
	}
	s.hasModes, s.hasSymlinks = d.Setting("core.filemode", true), d.Setting("core.symlinks", true)
	s.convertsLines = d.Setting("core.autocrlf", false)
	return s
}

// store returns how git would store a file, for which the index may have an entry.
func (s *stager) store(e Entry, staged git.Staged) stored {
	onDisk := filepath.Join(s.root.resolved, e.Path)
	if e.Skip == Symlink {
		target, _ := os.Readlink(onDisk) // if it has just gone, it differs
		return stored{TreeItem: git.TreeItem{ID: s.database.BlobID([]byte(filepath.ToSlash(target))),
			Mode: git.Symlink}}
	}
	if e.Stamp == (Stamp{}) {
		return s.read(e, staged.Item(), onDisk)
	}
	key := storeKey{stamp: e.Stamp, staged: staged.Item(),
		settings: [3]bool{s.hasModes, s.hasSymlinks, s.convertsLines}}
	key.attributes, key.encoding = s.attributes(e.Path)
	known, ok := s.last.Load(key)
	if !ok {
		known = s.read(e, key.staged, onDisk)
	}
	if known.(stored).ID != "" {
		s.next.Store(key, known)
	}
	return known.(stored)
}

func (s *stager) attributes(name string) (_ git.Attributes, encoding string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	folder, file := path.Split(name)
	if s.scopes[folder] == nil {
		names, _ := splitPath(folder) // it was listed
		dir, p, err := s.root.descend(names, s.root.now())
		if dir.close(); err != nil {
			return git.Attributes{}, ""
		}
		s.scopes[folder] = p.scope
	}
	of := func(which int) string { return s.scopes[folder].attribute(which, s.scopes[folder].path+file) }
	encoding = of(checkoutEncodingAttr)
	return git.Attributes{Text: cmp.Or(of(textAttr), of(crlfAttr)), EOL: of(eolAttr), Ident: of(identAttr)}, encoding
}

func (s *stager) read(e Entry, staged git.TreeItem, onDisk string) (file stored) {
	data, err := s.root.Read(e)
	if errors.Is(err, ErrChanged) {
		data, err = s.root.Read(Entry{Path: e.Path}) // it was saved since the listing: take it as it is now
	}
	info, statErr := os.Lstat(onDisk)
	if err != nil || statErr != nil {
		return file
	}
	switch {
	case staged.Mode == git.Symlink && !s.hasSymlinks, staged.Mode.IsFile() && !s.hasModes:
		file.Mode = staged.Mode
	case s.hasModes && info.Mode()&0o100 != 0:
		file.Mode = git.Executable
	default:
		file.Mode = git.Regular
	}
	// No filter is run, but what Git LFS would store is known.
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n"
	if file.ID = staged.ID; s.database.BlobID(data) == file.ID ||
		s.database.BlobID(fmt.Appendf(nil, pointer, sha256.Sum256(data), len(data))) == file.ID {
		return file
	}
	attributes, encoding := s.attributes(e.Path)
	if encoding != "" {
		data = s.toUTF8(data, encoding)
	}
	s.mu.Lock()
	file.conversion = s.database.Conversion(attributes, data, staged.ID)
	s.mu.Unlock()
	file.ID = s.database.BlobID(file.conversion.Apply(data))
	return file
}
