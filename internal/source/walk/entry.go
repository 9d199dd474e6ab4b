// Package walk lists and reads the files that git would show: those that are
// tracked, and those that are untracked and not ignored. A folder outside any
// work tree shows what it would after "git init".
//
// It goes further than git in five ways. It lists the files of submodules and
// nested repositories, each under its own rules. It names, without listing them,
// linked worktrees and the repositories in ignored folders. It hides whatever a
// .residentignore matches, tracked or not. It never follows a symlink, but to
// read such a file or to respell a package's path. And it leaves out the
// folders in which version control keeps its own data.
//
// It reads git's files itself and runs no program.
package walk

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"resident/internal/base/prose"
)

const (
	// MaxFileBytes is the size of the largest file that is read. Source that
	// people write is far smaller.
	MaxFileBytes = 8 << 20

	// maxListed bounds the files of one listing, and its folders, which cost
	// some 300 bytes each to keep. It is fifty times the Linux kernel's tree.
	maxListed = 5_000_000

	// maxDepth bounds the folders that a walk holds open at once.
	maxDepth = 256
)

// No error of this package has a path in its text: names come from the tree, so
// the caller decides how to show them.
var (
	ErrOutside      = errors.New("outside the root")
	ErrNotFound     = errors.New("no such file or folder")
	ErrIgnored      = errors.New("ignored by git or by .residentignore")
	ErrNotFolder    = errors.New("not a folder")
	ErrIsFolder     = errors.New("a folder, not a file")
	ErrTooManyFiles = fmt.Errorf("over the limit of %s files or folders to list: name a smaller folder, or add to .residentignore", prose.Number(maxListed))

	// ErrChanged is Read's error for an entry that is out of date. Stat gives a
	// current one.
	ErrChanged = errors.New("changed during the build")
)

// A reason says why something was not read. It is an Entry's Skip or an error.
type reason string

func (r reason) Error() string { return string(r) }

// The values of Skip that a caller can do something about.
const (
	Symlink = "symlink"
	// Worktree and IgnoredRepository stand for a tree of its own, which is listed
	// only when it is the folder asked for.
	Worktree          = "linked worktree"
	IgnoredRepository = "ignored repository"

	Deleted         = "deleted"
	Sparse          = "outside the sparse checkout"
	AbsentSubmodule = "submodule not checked out"
)

const (
	symlink          reason = Symlink
	special          reason = "special file"
	tooLarge         reason = "over 8 MiB"
	deleted          reason = Deleted
	vanished         reason = "vanished during the build"
	unreadable       reason = "unreadable"
	unreadableFolder reason = "unreadable folder"
	unreadableRules  reason = "an ignore file is unreadable, a broken link or over 8 MiB"
	tooDeep          reason = "folder nested over 256 deep"
	sparse           reason = Sparse
	absentSubmodule  reason = AbsentSubmodule
	gitData          reason = "git directory"
	absentBlob       reason = "missing from the clone"
)

// An Entry is a file, or else a folder whose files could not be listed.
type Entry struct {
	Path  string // relative to the root, with forward slashes
	Size  int64
	Stamp Stamp
	// listed is what lstat told, even if Stamp is zero. It shows that the path still leads to the same file.
	listed Stamp

	// Skip is empty if the file can be read, and otherwise a short fixed reason.
	Skip string

	// Generated and Vendored are the attributes linguist-generated and
	// linguist-vendored, from .gitattributes.
	Generated, Vendored Attr
	// Encoding is the attribute working-tree-encoding, or else encoding.
	Encoding string

	// IsFolder is set for an entry that stands for a folder.
	IsFolder bool
}

// IsSeparate reports whether the entry stands for a tree of its own.
func (e Entry) IsSeparate() bool { return e.Skip == Worktree || e.Skip == IgnoredRepository }

// An Attr is the state of a git attribute.
type Attr uint8

// The states of an attribute. "name=false" is Unset, and any other value Set.
const (
	Unspecified Attr = iota
	Set
	Unset
)

// splitPath returns the names in a path that a caller gave: none for the root.
func splitPath(path string) ([]string, error) {
	if filepath.VolumeName(path) != "" {
		return nil, ErrOutside
	}
	path = filepath.ToSlash(path)
	names := strings.Split(path, "/")
	switch {
	case strings.HasPrefix(path, "/") || slices.Contains(names, ".."):
		return nil, ErrOutside
	case slices.ContainsFunc(names, isVersionData):
		return nil, ErrIgnored
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name == "." }), nil
}

// versionData names the folders in which version control keeps its history and its credentials.
var versionData = []string{".git", ".jj", ".hg", ".svn", ".bzr", ".sl", ".pijul", "_darcs"}

func isVersionData(name string) bool {
	return slices.ContainsFunc(versionData, func(known string) bool { return len(name) == len(known) && strings.EqualFold(name, known) })
}

// isListable rejects version control's data, and the names that only a damaged index or tree has.
func isListable(name string) bool {
	return name != "" && name != "." && name != ".." && !isVersionData(name)
}

func byPath(a, b Entry) int { return strings.Compare(a.Path, b.Path) }
