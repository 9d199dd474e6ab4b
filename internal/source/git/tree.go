package git

import (
	"bytes"
	"strconv"
)

// A Mode is what git records of a file's type and permissions.
type Mode uint32

// The modes.
const (
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Submodule  Mode = 0o160000
	folderMode Mode = 0o040000
)

// IsFile reports whether the mode is that of a file with content of its own.
func (m Mode) IsFile() bool { return m == Regular || m == Executable }

// modeOf drops the permissions that only early versions of git wrote.
func modeOf(bits uint64) Mode {
	const typeBits, ownerRuns = 0o170000, 0o100
	switch {
	case Mode(bits)&typeBits != Regular&typeBits:
		return Mode(bits) & typeBits
	case bits&ownerRuns != 0:
		return Executable
	}
	return Regular
}

// A TreeItem is a file of a commit. The zero value stands for no file.
type TreeItem struct {
	ID   string
	Mode Mode
}

// A treeEntry is "MODE NAME", a zero byte and an id. Its fields lie in its tree's data.
type treeEntry struct{ whole, name []byte }

// firstEntry gives the zero entry at the end of a tree, or at damage.
func (d *Database) firstEntry(tree []byte) treeEntry {
	space, end := bytes.IndexByte(tree, ' '), bytes.IndexByte(tree, 0)
	if space < 0 || end < space || end+1+d.width > len(tree) {
		return treeEntry{}
	}
	return treeEntry{tree[:end+1+d.width], tree[space+1 : end]}
}

func (e treeEntry) parse() (Mode, id) {
	digits, rest, _ := bytes.Cut(e.whole, []byte{' '})
	bits, _ := strconv.ParseUint(string(digits), 8, 32) // a bad mode is that of no file
	return modeOf(bits), id(rest[len(e.name)+1:])
}

// sortKey is how a tree orders its entries: a folder's name counts as ending in a slash.
func (e treeEntry) sortKey() string {
	if e.whole == nil {
		return ""
	} else if mode, _ := e.parse(); mode == folderMode {
		return string(e.name) + "/"
	}
	return string(e.name)
}

// A treeDiff finds the files that differ between two trees. It enters only the folders whose ids differ.
type treeDiff struct {
	*Database
	// found is given each file's path, and stops the search with an error.
	found func(path string, was, now TreeItem) error
	// bytes counts the trees that were read, which may not pass maxBytes.
	bytes, maxBytes int
}

// tree reads a tree. That of no id is empty.
func (t *treeDiff) tree(name id) ([]byte, error) {
	if name == "" {
		return nil, nil
	}
	obj, _, err := t.object(name, maxObjectBytes)
	switch t.bytes += len(obj.data); {
	case err != nil:
		return nil, t.explain(err)
	case obj.kind != treeKind:
		return nil, errDamaged
	case t.bytes > t.maxBytes:
		return nil, errTooManyFiles
	}
	return obj.data, nil
}

// compare looks below a folder, or at one file, given as its names, and gives paths from there, after a prefix.
func (t *treeDiff) compare(was, now id, folder []string, prefix string) error {
	if was == now {
		return nil
	} else if len(prefix) > maxIndexPath {
		return errTooManyFiles
	}
	old, err := t.tree(was)
	if err != nil {
		return err
	}
	current, err := t.tree(now)
	for err == nil && len(old)+len(current) > 0 {
		a, b := t.firstEntry(old), t.firstEntry(current)
		if a.whole == nil && b.whole == nil {
			return errDamaged
		}
		if !bytes.Equal(a.whole, b.whole) {
			switch keyA, keyB := a.sortKey(), b.sortKey(); {
			case keyA == keyB:
			case keyB == "" || keyA != "" && keyA < keyB:
				b = treeEntry{}
			default:
				a = treeEntry{}
			}
			err = t.compareEntries(a, b, folder, prefix)
		}
		old, current = old[len(a.whole):], current[len(b.whole):]
	}
	return err
}

// compareEntries takes two entries of one name and sort, of which one may be missing.
func (t *treeDiff) compareEntries(a, b treeEntry, folder []string, prefix string) error {
	var name string
	var modes [2]Mode
	var ids [2]id
	for i, e := range []treeEntry{a, b} {
		if e.whole != nil {
			name = string(e.name)
			modes[i], ids[i] = e.parse()
		}
	}
	switch isFolder := max(modes[0], modes[1]) == folderMode; {
	case len(folder) > 0 && isFolder && name == folder[0]:
		return t.compare(ids[0], ids[1], folder[1:], prefix)
	case len(folder) > 1 || len(folder) == 1 && name != folder[0]:
		return nil
	case isFolder:
		return t.compare(ids[0], ids[1], nil, prefix+name+"/")
	}
	return t.found(prefix+name, TreeItem{ids[0].String(), modes[0]}, TreeItem{ids[1].String(), modes[1]})
}

// Files returns the files that a commit has below a folder, by their paths from
// there. The folder is given as its names.
func (d *Database) Files(base Base, folder []string, limit int) (map[string]TreeItem, error) {
	const entryBytes = 64 // an id and a long name
	items := map[string]TreeItem{}
	diff := treeDiff{Database: d, maxBytes: limit * entryBytes, found: func(path string, _, item TreeItem) error {
		if items[path] = item; len(items) > limit {
			return errTooManyFiles
		}
		return nil
	}}
	return items, diff.compare("", base.tree, folder, "")
}
