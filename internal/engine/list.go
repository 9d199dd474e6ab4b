package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"resident/internal/base/prose"
	"resident/internal/snapshot"
	"resident/internal/source/walk"
)

// SplitGlobs splits a list of globs at its commas.
func SplitGlobs(list string) []string { return snapshot.SplitGlobs(list) }

func newFilter(folder string, include, exclude []string) (snapshot.Filter, error) {
	globs := slices.Concat(include, exclude)
	if len(globs) > MaxGlobs {
		return snapshot.Filter{}, overLimit("globs", len(globs), MaxGlobs, "Name folders instead of files.")
	}
	// Each pair of braces multiplies the work of matching.
	const maxBraces, maxBytes = 6, 4096
	if slices.ContainsFunc(globs, func(g string) bool { return len(g) > maxBytes || strings.Count(g, "{") > maxBraces }) {
		return snapshot.Filter{}, failure(Usage, fmt.Sprintf("A glob is over the limit of %d bytes or %d pairs of braces. Give several simple ones.", maxBytes, maxBraces))
	}
	filter, err := snapshot.NewFilter(folder, include, exclude)
	if err != nil {
		return filter, failure(Usage, fmt.Sprintf("Bad include or exclude: %v. Use globs such as src/**/*.go.", err))
	}
	return filter, nil
}

// list reads the files of a call, and fails if there are none.
func (e *Engine) list(ctx context.Context, tree snapshot.Tree, include, exclude []string, o snapshot.Options) (*snapshot.Listing, error) {
	var err error
	if o.Filter, err = newFilter(o.Folder, include, exclude); err != nil {
		return nil, err
	}
	root, _ := tree.Source.(*walk.Root) // nil for a commit
	at := place{root: root, folder: o.Folder}
	s, err := e.cache.Read(ctx, tree, o)
	var empty *Error
	switch {
	case err != nil:
		return nil, e.pathError(ctx, err, at)
	case len(s.Resident)+len(s.Skipped) > 0:
		return s, nil
	case s.Filtered > 0:
		empty = failure(Failed, fmt.Sprintf("The include and exclude globs match none of the %s here. "+
			"Globs are relative to the root, as in src/**/*.go; widen them or leave them out.", prose.Count(s.Filtered, "file")),
			slices.Concat(include, exclude)...)
	default:
		empty = failure(Failed, "This folder has no files, or git ignores them all. Give another `path`.", o.Folder)
	}
	empty.Document.Blocks = slices.Concat(empty.Document.Blocks, e.edges(at, s, true).Blocks(), e.rootsBlock())
	return nil, empty
}
