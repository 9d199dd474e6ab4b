package git

import (
	"strings"

	"github.com/git-pkgs/gitignore"
)

// Matcher returns a matcher that judges a path by its own name, as a file. The
// library would also match the path's parents, which is wrong for attributes and
// for a folder that a stronger file includes again; the last pattern prevents it.
//
// The empty root keeps the library from reading files and running "git config".
func Matcher(patterns string) *gitignore.Matcher {
	matcher := gitignore.New("")
	matcher.AddPatterns([]byte(patterns+"\n!*/"), "")
	return matcher
}

// wildmatch reports whether the whole of path matches a pattern of git's.
func wildmatch(pattern, path string) bool {
	return Matcher("/"+strings.TrimPrefix(pattern, "/")).MatchPath(strings.TrimPrefix(path, "/"), false)
}
