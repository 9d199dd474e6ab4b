// Package history tells which of a snapshot's files the newest commits changed, and why.
//
// It names only files that the snapshot has, and gives out no old text, so it reveals nothing that the
// tree's rules hide.
package history

import (
	"context"
	"slices"
	"strings"

	"resident/internal/snapshot"
	"resident/internal/source/git"
	"resident/internal/source/walk"
)

// A History never changes once it is made. Without a repository it is empty.
type History struct {
	// Commits are newest first, so that an index is an age. Merges and sweeps are left out.
	Commits []Commit

	head     walk.Head
	touching map[string][]int
}

// A Commit changed at least one of the snapshot's files.
type Commit struct {
	// Subject is for ranking, and never to be shown: it is not masked, and may name a hidden file.
	Subject string
	Files   []File

	logged *git.Logged
}

// A File is one that a commit added or edited.
type File struct {
	Path  string
	Added bool
}

// A Tree is a snapshot, or the listing that one is made from.
type Tree interface {
	Log(context.Context) (walk.Head, []git.Logged)
	Files() []*snapshot.File
}

// Of returns a snapshot's history, which may be empty. It is cached by commit, so only the first call on a
// repository takes long. The caller checks ctx.
func Of(ctx context.Context, s Tree) *History {
	head, log := s.Log(ctx)
	h, paths := &History{head: head, touching: map[string][]int{}}, map[uint64]string{}
	for _, f := range s.Files() {
		if inRepository, ok := strings.CutPrefix(f.Path, head.Prefix); ok && len(log) > 0 {
			paths[git.PathKey(inRepository)] = f.Path
		}
	}
	for i, logged := range log {
		var files []File
		for n, key := range slices.Concat(logged.Edited, logged.Added) {
			if path, ok := paths[key]; ok {
				files = append(files, File{path, n >= len(logged.Edited)})
				h.touching[path] = append(h.touching[path], len(h.Commits))
			}
		}
		if files != nil {
			h.Commits = append(h.Commits, Commit{logged.Subject, files, &log[i]})
		}
	}
	return h
}

// Touching returns the indexes of the commits that changed a file, newest first.
func (h *History) Touching(path string) []int { return h.touching[path] }

// A Reader reads what commits wrote. It is for one goroutine, and must be closed.
type Reader struct {
	history  *History
	database *git.Database
}

// Open returns a reader. Each of its calls reads two versions of a file, and nothing of that is cached.
func (h *History) Open() *Reader { return &Reader{history: h} }

// Lines returns the lines that a file has now, and whose text a commit brought into it.
func (r *Reader) Lines(commit int, f *snapshot.File) (numbers []int) {
	head := r.history.head
	if r.database == nil {
		r.database = head.Open()
	}
	names := slices.Concat(head.Below, strings.Split(strings.TrimPrefix(f.Path, head.Prefix), "/"))
	was, now := r.database.Versions(r.history.Commits[commit].logged, names, walk.MaxFileBytes)
	brought := map[string]bool{}
	for line := range strings.Lines(now) {
		brought[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(was + "\n\n") { // A blank line is never new.
		delete(brought, strings.TrimSpace(line))
	}
	for n := 1; n <= f.Lines.Count() && len(brought) > 0; n++ {
		if brought[strings.TrimSpace(f.Lines.Line(n))] {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// Close releases the repository's files.
func (r *Reader) Close() {
	if r.database != nil {
		r.database.Close()
	}
}
