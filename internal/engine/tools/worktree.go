package tools

import (
	"fmt"
	"slices"
	"strings"

	"resident/internal/format"
)

// mostWorktrees keeps the warning to a line. An agent knows its own folder anyway.
const mostWorktrees = 3

// worktreeWarning returns the first line of a result from the main tree, if it has worktrees. A subagent
// in one shares its parent's server, and would otherwise take the main tree's files for its own.
func (t *Tools) worktreeWarning(a question) string {
	others := t.engine.OtherWorktrees(a.Path)
	named := strings.Join(slices.Concat(a.Refs, a.Include), "\n")
	isNamed := func(dir string) bool { return strings.Contains(named, dir+"/") }
	if len(others) == 0 || slices.ContainsFunc(others, isNamed) {
		return ""
	}
	list := strings.Trim(fmt.Sprintf("%.200q", others[:min(len(others), mostWorktrees)]), "[]")
	if len(others) > mostWorktrees {
		list += " or another"
	}
	return "MAIN TREE ONLY. If you work in the worktree " + list +
		", this lacks your edits: call again with it as `path`.\n"
}

// withFirstLine returns a copy of a document that starts with a line.
func withFirstLine(line string, d format.Document) *format.Document {
	if d.Title != "" {
		d.Title = line + d.Title
	} else {
		d.Header = line + d.Header
	}
	return &d
}
