package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"resident/internal/base/parallel"
	"resident/internal/snapshot"
)

// A Set is some manifests of a tree. One that a [Tree] returns must not be changed.
type Set []*Manifest

// In returns the manifests of one system.
func (s Set) In(system System) Set {
	return slices.DeleteFunc(slices.Clone(s), func(m *Manifest) bool { return m.System != system })
}

// A Tree has the manifests of a tree, indexed since a large one has thousands and each import asks about them.
type Tree struct {
	// All has the shallowest first, as has every other Set unless it says otherwise.
	All Set

	bySystem                    map[System]Set
	byDir, byName, byDependency map[string]Set
}

// Read reads the manifests among some files.
func Read(files []*snapshot.File) *Tree {
	all := make(Set, len(files))
	parallel.Batches(len(files), func(i int) {
		if files[i].Readable && Is(files[i].Path) {
			all[i] = Of(files[i])
		}
	})
	t := &Tree{All: slices.DeleteFunc(all, func(m *Manifest) bool { return m == nil }), bySystem: map[System]Set{}}
	slices.SortFunc(t.All, Compare)
	t.byDir, t.byName, t.byDependency = map[string]Set{}, map[string]Set{}, map[string]Set{}
	for _, m := range t.All {
		t.bySystem[m.System], t.byDir[m.Dir] = append(t.bySystem[m.System], m), append(t.byDir[m.Dir], m)
		if m.Name != "" {
			t.byName[m.Name] = append(t.byName[m.Name], m)
		}
		for name := range m.Dependencies {
			t.byDependency[name] = append(t.byDependency[name], m)
		}
	}
	return t
}

// Compare puts the shallower manifest first.
func Compare(a, b *Manifest) int {
	return cmp.Or(strings.Count(a.Path, "/")-strings.Count(b.Path, "/"), cmp.Compare(a.Path, b.Path))
}

// In returns the manifests of one system.
func (t *Tree) In(system System) Set { return t.bySystem[system] }

// At returns the manifests in a folder.
func (t *Tree) At(dir string) Set { return t.byDir[dir] }

// Named returns the manifests of the packages with a name.
func (t *Tree) Named(name string) Set { return t.byName[name] }

// DependingOn returns the manifests that have a name among their dependencies.
func (t *Tree) DependingOn(name string) Set { return t.byDependency[name] }

// Above returns the manifests in the folders that hold a file, the nearest first.
func (t *Tree) Above(file string) (found Set) {
	for dir := file; dir != "." && dir != "/"; {
		dir = path.Dir(dir)
		for _, m := range slices.Backward(t.byDir[dir]) {
			found = append(found, m)
		}
	}
	return found
}
