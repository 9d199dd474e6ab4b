package imports

import (
	"path"
	"slices"
	"strings"

	"resident/internal/snapshot"
)

// The questions about a tree's paths that every language asks.

// file returns the file at a path, or nil.
func (r *Resolver) file(name string) *snapshot.File {
	if i, found := slices.BinarySearchFunc(r.files, name, byPath); found {
		return r.files[i]
	}
	return nil
}

func byPath(f *snapshot.File, name string) int { return strings.Compare(f.Path, name) }

func (r *Resolver) startingWith(prefix string) []*snapshot.File {
	first, _ := slices.BinarySearchFunc(r.files, prefix, byPath)
	count, _ := slices.BinarySearchFunc(r.files[first:], prefix+"\xff", byPath)
	return r.files[first : first+count]
}

// under returns the files in a folder, at any depth.
func (r *Resolver) under(dir string) []*snapshot.File {
	return r.startingWith(strings.TrimPrefix(dir+"/", "./"))
}

// existing returns those of stem+ending that are files.
func (r *Resolver) existing(stem string, endings ...string) (found []string) {
	for _, ending := range endings {
		if f := r.file(path.Clean(stem + ending)); f != nil {
			found = append(found, f.Path)
		}
	}
	return found
}

func (r *Resolver) indexStems() map[string][]string {
	index, seen := map[string][]string{}, map[string]bool{}
	for _, f := range r.files {
		index[stemOf(f.Path)] = append(index[stemOf(f.Path)], f.Path)
		for dir := path.Dir(f.Path); dir != "." && !seen[dir]; dir = path.Dir(dir) {
			index[stemOf(dir)], seen[dir] = append(index[stemOf(dir)], dir), true
		}
	}
	return index
}

func stemOf(name string) string {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return stem
}

// rootsOf returns the folders under which a relative path names a file or folder, but for its extension.
func (r *Resolver) rootsOf(name string) []string {
	return remember(&r.roots, name, func() (roots []string) {
		end := path.Join("/", path.Dir(name), stemOf(name))
		for _, p := range r.byStem()[stemOf(name)] {
			if root, ok := strings.CutSuffix("/"+path.Dir(p)+"/"+stemOf(p), end); ok {
				roots = append(roots, path.Clean("./"+root))
			}
		}
		slices.Sort(roots)
		return slices.Compact(roots)
	})
}

// home returns the folder of the nearest manifest above a file.
func (r *Resolver) home(file string) string {
	if above := r.Manifests().Above(file); above != nil {
		return above[0].Dir
	}
	return "."
}

// Ancestors returns a folder and those above it, the nearest first.
func Ancestors(dir string) []string {
	dirs := []string{dir}
	for dir != "." && dir != "/" {
		dir = path.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// within returns what a module's name has after that of a package, if it is in that package.
func within(module, pkg string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(module+"/", pkg+"/")
	return strings.TrimSuffix(rest, "/"), ok && pkg != ""
}

// sure is the target of some paths, if there are any.
func sure(paths []string) Target { return Target{paths, paths != nil} }
