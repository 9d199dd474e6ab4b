package walk

import (
	"path"
	"strings"
	"time"

	"resident/internal/base/wordset"
)

// An ignored folder may be vast, and every listing looks into it, so the look is brief.
const (
	// ignoredDepth reaches .claude/worktrees/x and repos/team/app.
	ignoredDepth = 3
	// ignoredNames is more than a folder of clones has, and fewer than most build output.
	ignoredNames = 256
)

// installed are folders that tools fill. A repository in one is not the user's.
var installed = wordset.Of(`node_modules __pycache__ .venv venv .tox .mypy_cache .pytest_cache .ruff_cache .gradle
	.terraform .next .cache .build _deps target obj`)

// treesIn returns the work trees at and below an ignored subfolder of dir.
func (r *Root) treesIn(dir *directory, c *child, now time.Time) []Entry {
	if !c.onDisk || installed.Has(c.text) {
		return nil
	}
	var trees []Entry
	for _, found := range withDotGit(dir, c.text, ignoredDepth) {
		found = path.Join(path.Dir(c.entry.Path), found)
		// Descending applies .residentignore, and follows no symlink.
		inner, p, err := r.descend(strings.Split(found, "/"), now)
		inner.close()
		switch {
		case err != nil:
		case p.worktree && p.shows:
			trees = append(trees, Entry{Path: found, Skip: Worktree, IsFolder: true})
		case p.shows:
			trees = append(trees, Entry{Path: found, Skip: IgnoredRepository, IsFolder: true})
		}
	}
	return trees
}

// withDotGit returns the outermost folders that have a .git, from folder down.
func withDotGit(dir *directory, folder string, depth int) []string {
	if _, err := dir.lstat(folder + "/.git"); err == nil {
		return []string{folder}
	}
	if depth == 1 {
		return nil
	}
	file, err := dir.open(folder)
	if err != nil {
		return nil
	}
	entries, _ := file.ReadDir(ignoredNames + 1) // What cannot be read has no tree that a call could reach.
	_ = file.Close()
	if len(entries) > ignoredNames {
		return nil
	}
	var found []string
	for _, entry := range entries {
		if entry.IsDir() && !installed.Has(entry.Name()) && isListable(entry.Name()) {
			found = append(found, withDotGit(dir, folder+"/"+entry.Name(), depth-1)...)
		}
	}
	return found
}

// Ignores reports whether a file at path would be left out today, by git's rules or
// by .residentignore. Neither it nor its folders need exist. In doubt it says yes.
func (r *Root) Ignores(path string) bool {
	names, err := splitPath(path)
	if err != nil || len(names) == 0 {
		return true
	}
	folders, file := names[:len(names)-1], names[len(names)-1]
	s, rest := r.deepestScope(folders)
	if s == nil {
		return true
	}
	for _, name := range rest {
		if s.hides(name, true) {
			return true
		}
		s = s.enter(name)
	}
	return s.hides(file, false) || s.lookUp(file) == nil && (s.ignored || s.git.ignores(s.path+file, false))
}

// deepestScope returns the scope of the last of the folders that exists, and
// those after it. The scope is nil if a folder's rules cannot be read.
func (r *Root) deepestScope(folders []string) (*scope, []string) {
	now := r.now()
	dir, p, err := r.descend(nil, now)
	for ; err == nil && len(folders) > 0; folders = folders[1:] {
		c := p.find(name{folders[0], true})
		if c == nil || c.hidden || !c.onDisk {
			break
		}
		parent := dir
		dir, p, err = r.enter(parent, c, now)
		parent.close()
	}
	dir.close()
	if err != nil {
		return nil, nil
	}
	return p.scope, folders
}
