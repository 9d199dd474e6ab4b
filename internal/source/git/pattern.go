package git

import (
	"strings"

	"github.com/git-pkgs/gitignore"

	"resident/internal/base/lazy"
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

var (
	// patternPart is an escaped character, a bracket expression, or a run of capitals.
	patternPart = lazy.Regexp(`\\.|\[[!^]?\]?(?:\[:[a-z]+:\]|\\.|[^\]\n])*\]|[A-Z]+`)
	classRange  = lazy.Regexp(`[ -Z]-[A-\[^-~]`)
)

// Patterns returns patterns that match the names that Apply gives. Within
// brackets git folds the case of ranges and of [:upper:], and of nothing else.
func (f Folding) Patterns(text string) string {
	text = Folding{precompose: f.precompose}.Apply(text)
	if !f.ignoreCase {
		return text
	}
	return patternPart().ReplaceAllStringFunc(text, func(part string) string {
		switch part[0] {
		case '\\':
			return part
		case '[':
			return classRange().ReplaceAllStringFunc(strings.ReplaceAll(part, "[:upper:]", "[:lower:]"),
				func(span string) string {
					return span + strings.ToLower(string([]byte{max(span[0], 'A'), '-', min(span[2], 'Z')}))
				})
		}
		return strings.ToLower(part)
	})
}
