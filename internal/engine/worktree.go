package engine

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"resident/internal/source/walk"
)

// worktree returns the linked worktree below its root that a place is in, or "".
func (p place) worktree() string {
	for dir := p.folder; dir != "."; dir = path.Dir(dir) {
		if entry, _ := p.root.Stat(dir); entry.Skip == walk.Worktree {
			return dir
		}
	}
	return ""
}

// WorktreeOf returns the linked worktree below a root that holds a path, or "".
func (e *Engine) WorktreeOf(name string) string {
	at, err := e.locate(name)
	if err != nil {
		return ""
	}
	return at.worktree()
}

// OtherWorktrees returns the linked worktrees below the root of a call that reads
// the main tree. It asks git's own list, so as to cost a call no walk of the tree.
func (e *Engine) OtherWorktrees(callPath string) []string {
	at, err := e.locate(callPath)
	if err != nil || at.worktree() != "" {
		return nil
	}
	list := filepath.Join(at.root.Dir(), ".git", "worktrees")
	entries, _ := os.ReadDir(list) // most repositories have none
	var found []string
	for _, entry := range entries {
		record := filepath.Join(list, entry.Name(), "gitdir")
		if info, err := os.Lstat(record); err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, _ := os.ReadFile(record) // what cannot be read names no worktree
		dir := filepath.Dir(strings.TrimSpace(string(text)))
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(list, entry.Name(), dir)
		}
		if rel, inside := at.root.Relative(dir); inside && (place{root: at.root, folder: rel}).worktree() == rel {
			found = append(found, rel)
		}
	}
	slices.Sort(found)
	return found
}
