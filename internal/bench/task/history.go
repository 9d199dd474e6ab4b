package task

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"resident/internal/base/lazy"
	"resident/internal/parse/filetype"
	"resident/internal/source/walk"
	"resident/segment"
)

const (
	// A change with more sites is a refactoring, not an answer to one question.
	maxSites = 8
	// commitsPerTask bounds how far back the search goes.
	commitsPerTask = 100
)

var (
	fixWords = lazy.Regexp(`(?i)\b(fix(es|ed|ing)?|bug(fix)?|regression|crash(es)?|panics?|incorrect(ly)?|wrong(ly)?)\b`)
	// These fixes say nothing about where they were made.
	choreWords = lazy.Regexp(`(?i)\b(typos?|spelling|lint(er|ing)?|formatting|style|revert|bump|merge|comments?)\b`)
	trailer    = lazy.Regexp(`(?m)^[\w-]+-(?i:by|id|on): .*\n?`)
)

// IsFix reports whether a commit message describes the fix of a fault.
func IsFix(message string) bool {
	subject, _, _ := strings.Cut(message, "\n")
	const fewestWords = 4
	return fixWords().MatchString(message) && !choreWords().MatchString(subject) && len(strings.Fields(message)) >= fewestWords
}

// IsSource reports whether a path is the product's own code, in a language with a grammar.
func IsSource(path string) bool {
	return filetype.RoleOf(path) == filetype.Source && filetype.ByPath(path).Grammar != nil
}

// FromGit makes up to n tasks from a clone's newest fix commits. The intent is
// the commit's message, and the sites are the source lines that it changed.
func FromGit(ctx context.Context, repoDir string, n int) ([]Task, error) {
	return fromCommits(ctx, repoDir, "HEAD", n, func(message string, patch func() string) Task {
		t := Task{Set: "history", Intent: strings.TrimSpace(trailer().ReplaceAllString(message, ""))}
		if IsFix(t.Intent) {
			if sites := sitesOf(patch()); len(sites) <= maxSites {
				t.Sites = sites
			}
		}
		return t
	})
}

// fromCommits makes up to n tasks going back from a commit. It passes over those for which taskOf finds no site.
func fromCommits(
	ctx context.Context, repoDir, newest string, n int, taskOf func(message string, patch func() string) Task,
) ([]Task, error) {
	history, err := walk.OpenClone(ctx, repoDir, newest)
	if err != nil {
		return nil, err
	}
	defer history.Close()
	changes, err := history.Changes(ctx, max(n, 20)*commitsPerTask)
	if err != nil {
		return nil, err
	}
	abs, err := filepath.Abs(repoDir)
	if err != nil {
		return nil, fmt.Errorf("find the clone: %w", err)
	}
	repo := strings.TrimSuffix(filepath.Base(abs), ".git")
	var tasks []Task
	for _, c := range changes {
		t := taskOf(c.Message, func() string {
			patch, _ := history.Patch(ctx, c) // a partial clone lacks some of its files, and then there is no site
			return patch
		})
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if len(t.Sites) > 0 {
			t.ID, t.Repo, t.Commit, t.Language = repo+"-"+c.ID[:12], repo, c.Parent, segment.Language(t.Sites[0].Path, "")
			tasks = append(tasks, t)
		}
		if len(tasks) == n {
			break
		}
	}
	return tasks, nil
}

func sitesOf(patch string) []Site {
	files, _, err := gitdiff.Parse(strings.NewReader(patch))
	if err != nil {
		return nil
	}
	var sites []Site
	for _, f := range files {
		if f.IsNew || f.IsDelete || !IsSource(f.OldName) {
			continue
		}
		for _, e := range editsOf(f) {
			sites = append(sites, e.Site)
		}
	}
	return sites
}

// An edit is a site, with the lines that were removed and added there.
type edit struct {
	Site
	text string
}

func editsOf(f *gitdiff.File) (edits []edit) {
	for _, fragment := range f.TextFragments {
		line := int(fragment.OldPosition) - 1 // the last old line that was read
		nonBlank := max(1, line)
		previous := gitdiff.OpContext
		for _, l := range fragment.Lines {
			switch {
			case l.Op == gitdiff.OpDelete && previous == gitdiff.OpDelete:
				edits[len(edits)-1].End++
			case l.Op == gitdiff.OpDelete:
				edits = append(edits, edit{Site: Site{f.OldName, line + 1, line + 1}})
			case l.Op == gitdiff.OpAdd && previous == gitdiff.OpContext:
				edits = append(edits, edit{Site: Site{f.OldName, nonBlank, nonBlank}})
			}
			if l.Op != gitdiff.OpContext {
				edits[len(edits)-1].text += l.Line
			}
			if previous = l.Op; l.Old() {
				if line++; strings.TrimSpace(l.Line) != "" {
					nonBlank = line
				}
			}
		}
	}
	return edits
}
