package engine

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"

	"resident/internal/snapshot"
	"resident/internal/source/walk"
)

var errHidden = errors.New("the user excluded this file")

// open returns the first of a name's candidates that can be read.
func (e *Engine) open(at place, name string, opened map[string]*snapshot.File) (*snapshot.File, error) {
	if f := opened[name]; f != nil {
		return f, nil
	}
	var first error
	for _, c := range e.candidates(at, name) {
		f, err := e.read(c)
		if err == nil {
			opened[name] = f
			return f, nil
		}
		if errors.Is(first, walk.ErrOutside) { // of the first root, but perhaps not of this one
			first = nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

// candidates are where a name may lead: from the root, from the call's folder, or in another root.
func (e *Engine) candidates(at place, name string) []place {
	candidates := []place{{root: at.root, folder: name}}
	if at.folder != "." && !path.IsAbs(name) {
		candidates = append(candidates, place{root: at.root, folder: at.folder + "/" + name})
		// The root has a file of each name that a worktree has, and it is not the one that was meant.
		if at.worktree() != "" {
			slices.Reverse(candidates)
		}
	}
	for _, root := range e.roots {
		// Another root's file of the same name must not stand in for one that `path` asked for.
		if root != at.root && (!at.given || filepath.IsAbs(name)) {
			candidates = append(candidates, place{root: root, folder: name})
		}
	}
	return candidates
}

func (e *Engine) read(c place) (*snapshot.File, error) {
	name, ok := c.root.Find(c.folder)
	if !ok {
		return nil, walk.ErrOutside
	}
	entry, err := c.root.Stat(name)
	if err != nil {
		return nil, err
	}
	if !e.visible[c.root].Admits(entry.Path) {
		return nil, errHidden
	}
	if entry.IsSeparate() {
		return nil, walk.ErrIsFolder
	}
	return e.cache.File(c.tree(), entry), nil
}

// Lines returns the length of a file, named as a ref names it, if the tools can read it.
func (e *Engine) Lines(name string) (int, bool) {
	f, err := e.open(place{root: e.roots[0], folder: "."}, name, map[string]*snapshot.File{})
	if err != nil || !f.Readable {
		return 0, false
	}
	return f.Lines.Count(), true
}
