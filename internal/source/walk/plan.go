package walk

import (
	"cmp"
	"slices"
	"strings"

	"resident/internal/source/git"
)

// A name is an entry of a folder on disk.
type name struct {
	text     string
	isFolder bool
}

// compare orders names as the paths through them sort: a folder as if it ended
// in a slash.
func (n name) compare(other name) int {
	shared := min(len(n.text), len(other.text))
	next := func(n name) int {
		switch {
		case len(n.text) > shared:
			return int(n.text[shared])
		case n.isFolder:
			return '/'
		}
		return -1
	}
	return cmp.Or(
		strings.Compare(n.text[:shared], other.text[:shared]),
		cmp.Compare(next(n), next(other)),
	)
}

func contains(names []name, n name) bool {
	_, found := slices.BinarySearchFunc(names, n, name.compare)
	return found
}

// A plan is the immutable verdict on each name in a folder. List and Stat both
// go by it, so they cannot disagree, and a path reaches a file only in the
// spelling that the folder gave, whatever others the file system would take.
type plan struct {
	scope    *scope
	children []child // sorted by name
	files    int     // how many children are visible files

	// skip, if set, stands for the whole folder in a listing.
	skip reason
	// shows is false if git ignores the folder and tracks nothing in it.
	shows bool
	// worktree is set for a second checkout of a repository that the root shows.
	worktree bool
}

type child struct {
	name
	// entry lacks what only lstat can tell. Its Skip is set for a file that is
	// tracked but not on disk.
	entry Entry

	// hidden is set for an ignored file and for what .residentignore matches.
	hidden bool
	// tracked is set for a file or submodule in the index.
	tracked bool

	// The rest is for folders. One that is not on disk has deleted files.
	scope  *scope
	folder *folder
	onDisk bool
}

// passedOver reports whether a listing need not open a subfolder. A path may
// still lead through it, to a work tree inside.
func (c *child) passedOver() bool {
	return c.scope.ignored && len(c.scope.tracked) == 0
}

// newPlan judges the sorted names of the folder at path, which is empty or ends
// in a slash. It takes over the caches of the previous plan's subfolders.
func newPlan(path string, s *scope, names []name, previous *plan) *plan {
	p := &plan{scope: s, shows: !s.ignored || len(s.tracked) > 0, children: make([]child, 0, len(names))}
	present := make(map[string]bool, len(names))
	for _, n := range names {
		c := child{name: n, onDisk: true}
		tracked := s.lookUp(n.text)
		c.tracked = tracked != nil && (!n.isFolder || tracked.Submodule)
		if c.tracked {
			present[tracked.Key[s.keyLength:]] = true
		}
		if n.isFolder {
			present[s.fold.Apply(n.text)+"/"] = true
			c.scope = s.enter(n.text)
			c.scope.ignored = c.scope.ignored && !c.tracked
		} else if !c.tracked {
			c.hidden = s.ignored || s.git.ignores(s.path+n.text, false)
		}
		p.children = append(p.children, c)
	}
	if !s.foreign {
		for text, isFolder := range s.trackedNames(present) {
			p.children = append(p.children, absentChild(s, name{text, isFolder}))
		}
	}
	if len(p.children) > len(names) {
		slices.SortFunc(p.children, func(a, b child) int { return a.compare(b.name) })
	}

	for i := range p.children {
		c := &p.children[i]
		c.entry.Path = path + c.text
		c.hidden = c.hidden || s.hides(c.text, c.isFolder)
		switch {
		case c.hidden:
		case !c.isFolder:
			p.files++
			s.attributes(&c.entry, c.text)
		default:
			old := previous.find(c.name)
			if old == nil || old.hidden {
				c.folder = &folder{path: c.entry.Path + "/"}
				break
			}
			c.folder = old.folder
			if previous.scope == s && old.onDisk == c.onDisk {
				c.scope = old.scope
			}
		}
	}
	return p
}

// absentChild describes a name that is in the index but not on disk. What a
// sparse checkout leaves out may be vast, so a whole folder of it is one entry.
func absentChild(s *scope, n name) child {
	c := child{name: n, tracked: !n.isFolder}
	switch {
	case n.isFolder:
		c.scope = s.enter(n.text)
		if !slices.ContainsFunc(c.scope.tracked, func(t git.TrackedPath) bool { return !t.Sparse }) {
			c.entry.Skip = string(sparse)
		}
	case s.lookUp(n.text).Sparse:
		c.entry.Skip = string(sparse)
	default:
		c.entry.Skip = string(deleted)
	}
	return c
}

func (p *plan) find(n name) *child {
	if p == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(p.children, n, func(c child, n name) int { return c.compare(n) })
	if !found {
		return nil
	}
	return &p.children[i]
}

// isGitData recognises a bare repository, or a git directory by another name. Its
// config may hold credentials.
func isGitData(names []name) bool {
	return contains(names, name{"HEAD", false}) &&
		contains(names, name{"objects", true}) && contains(names, name{"refs", true})
}
