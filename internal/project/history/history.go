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

	head walk.Head
	// files are the snapshot's, by their [git.PathKey] in the repository.
	files map[uint64]*past
}

// A past is the commits that changed a file.
type past struct {
	path    string
	commits []int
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
	h := &History{head: head, Commits: make([]Commit, 0, len(log))}
	if len(log) == 0 {
		return h
	}
	all := s.Files()
	pasts := make([]past, len(all))
	h.files = make(map[uint64]*past, len(all))
	for i, f := range all {
		if inRepository, ok := strings.CutPrefix(f.Path, head.Prefix); ok {
			pasts[i].path, h.files[git.PathKey(inRepository)] = f.Path, &pasts[i]
		}
	}
	for i, logged := range log {
		files := make([]File, 0, len(logged.Edited)+len(logged.Added))
		for list, keys := range [...][]uint64{logged.Edited, logged.Added} {
			for _, key := range keys {
				if p := h.files[key]; p != nil {
					files, p.commits = append(files, File{p.path, list == 1}), append(p.commits, len(h.Commits))
				}
			}
		}
		if len(files) > 0 {
			h.Commits = append(h.Commits, Commit{logged.Subject, files, &log[i]})
		}
	}
	return h
}

// Touching returns the indexes of the commits that changed a file, newest first.
func (h *History) Touching(path string) []int {
	if p := h.files[git.PathKey(strings.TrimPrefix(path, h.head.Prefix))]; p != nil && p.path == path {
		return p.commits
	}
	return nil
}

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
