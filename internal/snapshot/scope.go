package snapshot

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"resident/internal/base/prose"
	"resident/internal/source/walk"
)

// MaxFiles bounds the files of one call, after its filter. It is ten times the Linux kernel's tree.
const MaxFiles = 1_000_000

// ErrTooManyFiles is the error for a call past MaxFiles.
var ErrTooManyFiles = fmt.Errorf("over the limit of %s files: name a smaller folder, or give include or exclude", prose.Number(MaxFiles))

// A scope is the files that a call is about.
type scope struct {
	folder string
	filter Filter
	// listed is the folder before the filter.
	listed []walk.Entry
	// unentered may hold files that the filter would pick: links, and folders that were not listed.
	unentered []walk.Entry
	// damages is the cache's count before they were read. It keeps a build from joining one of damaged files.
	damages int64
	// cache and head are for reading its history.
	cache *Cache
	head  func(folder string) (walk.Head, error)
}

// Folder returns the folder that was listed, which is "." for the root.
func (s scope) Folder() string { return s.folder }

// Listed returns the entries under that folder, whatever the filter says. They must not be changed.
func (s scope) Listed() []walk.Entry { return s.listed }

// Covers reports whether a file at this path would have been listed.
func (s scope) Covers(path string) bool {
	return (path == s.folder || strings.HasPrefix(path, strings.TrimPrefix(s.folder+"/", "./"))) && s.filter.Admits(path)
}

// Unmatched returns the globs that match nothing, as they were typed.
func (s scope) Unmatched() []string { return s.filter.unmatched }

// Unentered returns the links, and the folders that were not listed, which bear on the call.
func (s scope) Unentered() []walk.Entry { return s.unentered }

// A selection is a tree's entries as a call divides them.
type selection struct {
	scope
	admitted []walk.Entry
	filtered int
}

// choose lists a call's folder, and applies its filter.
func choose(ctx context.Context, tree Tree, o Options, limit int) (*selection, error) {
	listed, err := tree.List(ctx, o.Folder)
	if err != nil {
		return nil, err
	}
	filter := o.Filter.In(tree.Source)
	if listed, err = withNamedWorktrees(ctx, tree, listed, filter); err != nil {
		return nil, err
	}
	s := &selection{scope: scope{folder: o.Folder, filter: filter.on(pathsOf(listed)), listed: listed}, admitted: listed}
	leftOut := make([]bool, len(listed))
	for i, e := range listed {
		admitted := s.filter.Admits(e.Path)
		// Only following a link would tell whether it leads to a folder, so its name must.
		mayBeFolder := e.IsFolder || e.Skip == walk.Symlink && path.Ext(path.Base(e.Path)[1:]) == ""
		if mayBeFolder && s.filter.mayAdmitIn(e.Path) || e.Skip == walk.Symlink && admitted {
			s.unentered = append(s.unentered, e)
		}
		leftOut[i] = !admitted || e.IsSeparate()
		if !admitted && !e.IsSeparate() {
			s.filtered++
		}
	}
	if slices.Contains(leftOut, true) { // or else a huge listing need not be copied
		s.admitted = nil
		for i, e := range listed {
			if !leftOut[i] {
				s.admitted = append(s.admitted, e)
			}
		}
	}
	if len(s.admitted) > limit {
		return nil, ErrTooManyFiles
	}
	return s, nil
}

func pathsOf(entries []walk.Entry) []string {
	paths := make([]string, len(entries))
	for i, e := range entries {
		paths[i] = e.Path
	}
	return paths
}

// withNamedWorktrees puts a linked worktree's files in its place if an include spells out its path.
func withNamedWorktrees(ctx context.Context, tree Tree, listed []walk.Entry, filter Filter) ([]walk.Entry, error) {
	for _, e := range listed {
		names := func(g glob) bool {
			return strings.HasPrefix(g.pattern+"/", e.Path+"/") || strings.HasPrefix(g.pattern+"/", within(filter.folder, e.Path)+"/")
		}
		if e.Skip != walk.Worktree || !slices.ContainsFunc(filter.include, names) {
			continue
		}
		inner, err := tree.List(ctx, e.Path)
		if err != nil {
			return nil, err
		}
		listed = slices.DeleteFunc(slices.Concat(listed, inner), func(other walk.Entry) bool { return other == e })
		slices.SortFunc(listed, func(a, b walk.Entry) int { return strings.Compare(a.Path, b.Path) })
	}
	return listed, nil
}

// narrowed returns the scope of a narrower call on the same files.
func (s *Snapshot) narrowed(folder string, filter Filter) scope {
	var paths []string
	for _, f := range s.Files() {
		paths = append(paths, f.Path)
	}
	filter.relative = s.filter.relative
	return scope{folder: folder, filter: filter.on(paths), damages: s.damages, cache: s.cache, head: s.head}
}
