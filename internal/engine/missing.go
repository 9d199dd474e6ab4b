package engine

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"resident/internal/format"
	"resident/internal/snapshot"
	"resident/internal/source/walk"
)

// pathError explains why a call's folder could not be listed. at has no root if it is in none.
func (e *Engine) pathError(ctx context.Context, err error, at place) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	next := "Give a folder or file relative to the root, or leave `path` out for the whole root."
	switch {
	case errors.Is(err, walk.ErrOutside):
		next += " Only --root, at start-up, adds a root."
	case errors.Is(err, walk.ErrIgnored):
		next += " One installed package can be read, as in node_modules/NAME."
	case errors.Is(err, walk.ErrTooManyFiles), errors.Is(err, snapshot.ErrTooManyFiles):
		next = ""
	}
	var meant []string
	if target, ok := e.target(at.root, at.folder); ok {
		err, meant = errLink, []string{target}
	} else if errors.Is(err, walk.ErrNotFound) && at.root != nil {
		meant = append(e.installed(at.root, at.folder), resembling(at.folder, withFolders(e.paths(ctx, at.root)))...)
	} else if errors.Is(err, walk.ErrNotFolder) {
		err = fmt.Errorf("%w: it leads through a file or symlink", err)
	}
	failed := failure(Failed, fmt.Sprintf("Cannot read this path: %v. %s", err, next), at.folder)
	if len(meant) > 0 {
		failed.Document.Blocks = append(failed.Document.Blocks, format.Block{Head: "## Perhaps meant", Items: pathItems(meant)})
	}
	failed.Document.Blocks = append(failed.Document.Blocks, e.rootsBlock()...)
	return failed
}

var errLink = errors.New("a symlink, which is never followed")

// rootsBlock names the roots, so that a server that was started in the wrong folder shows it.
func (e *Engine) rootsBlock() []format.Block {
	var dirs []string
	for _, root := range e.roots {
		dirs = append(dirs, root.Dir())
	}
	if dirs == nil {
		return nil
	}
	return []format.Block{{Head: "## Roots", Items: pathItems(dirs)}}
}

func pathItems(paths []string) []format.Item {
	items := make([]format.Item, len(paths))
	for i, p := range paths {
		items[i].Label = format.Path(p)
	}
	return items
}

// paths returns all that the tools may name in a root, or nothing if it cannot be listed.
func (e *Engine) paths(ctx context.Context, root *walk.Root) []string {
	entries, _ := root.List(ctx, ".") // these are only for suggestions
	var paths []string
	for _, entry := range entries {
		if entry.Skip != walk.Deleted && e.visible[root].Admits(entry.Path) {
			paths = append(paths, entry.Path)
		}
	}
	return paths
}

// installed returns the paths that a name has among a root's installed packages.
func (e *Engine) installed(root *walk.Root, name string) []string {
	return slices.DeleteFunc(root.Installed(name), func(p string) bool { return !e.visible[root].Admits(p) })
}

func withFolders(paths []string) []string {
	seen := map[string]bool{".": true}
	for _, p := range paths {
		for dir := path.Dir(p); !seen[dir]; dir = path.Dir(dir) {
			seen[dir], paths = true, append(paths, dir)
		}
	}
	return paths
}

// resembling returns the paths that end most like a name, whatever their case.
// If none has its last name, those that differ only in their extension will do.
func resembling(name string, paths []string) []string {
	const most = 5
	fold := func(p string) string { return strings.ToLower(norm.NFC.String(strings.ReplaceAll(p, `\`, "/"))) }
	stem := func(base string) string { return strings.TrimSuffix(base, path.Ext(base)) }
	want := strings.Split(fold(name), "/")
	wantBase := want[len(want)-1]
	var best []string
	bestScore := 0
	for _, p := range paths {
		base := fold(path.Base(p))
		if base != wantBase && (stem(base) == "" || stem(base) != stem(wantBase)) {
			continue
		}
		have, score := strings.Split(fold(p), "/"), 1
		for score < min(len(have), len(want)) && have[len(have)-1-score] == want[len(want)-1-score] {
			score++
		}
		if base == wantBase {
			score += len(want)
		}
		if score > bestScore {
			best, bestScore = nil, score
		}
		if score == bestScore {
			best = append(best, p)
		}
	}
	slices.SortStableFunc(best, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return best[:min(len(best), most)]
}
