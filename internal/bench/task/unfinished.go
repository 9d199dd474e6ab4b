package task

import (
	"context"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"resident/internal/base/lazy"
)

// A commit of more source files than this is a sweep, not one change.
const fewestFiles, mostFiles = 2, 5

// compoundName is the bench's own, so that the product cannot move the target.
var compoundName = lazy.Regexp(`\w*(?:[a-z][A-Z]|[A-Za-z0-9]_+[A-Za-z])\w*`)

// Unfinished makes up to n half-finished changes from a clone's newest commits
// that edit a few source files. A task's patch is the largest of those edits, and
// its sites are the others' whose changed lines share a compound name with it.
func Unfinished(ctx context.Context, repoDir, intent string, n int) ([]Task, error) {
	return fromCommits(ctx, repoDir, "HEAD", n, func(_ string, patch func() string) Task {
		t := unfinished(patch())
		t.Set, t.Intent = "unfinished", intent
		return t
	})
}

func unfinished(patch string) (t Task) {
	files, _, err := gitdiff.Parse(strings.NewReader(patch))
	files = slices.DeleteFunc(files, func(f *gitdiff.File) bool {
		return f.IsNew || f.IsDelete || !IsSource(f.OldName) || len(f.TextFragments) == 0
	})
	if err != nil || len(files) < fewestFiles || len(files) > mostFiles {
		return t
	}
	size := func(f *gitdiff.File) (lines int) {
		for _, fragment := range f.TextFragments {
			lines += int(fragment.LinesAdded + fragment.LinesDeleted)
		}
		return lines
	}
	largest := slices.MaxFunc(files, func(a, b *gitdiff.File) int { return size(a) - size(b) })
	names := map[string]bool{}
	for _, e := range editsOf(largest) {
		for _, name := range compoundName().FindAllString(e.text, -1) {
			names[name] = true
		}
	}
	for _, f := range files {
		for _, e := range editsOf(f) {
			if f != largest && slices.ContainsFunc(compoundName().FindAllString(e.text, -1), func(name string) bool { return names[name] }) {
				t.Sites = append(t.Sites, e.Site)
			}
		}
	}
	t.Patch = largest.String()
	return t
}
