package snapshot

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"resident/internal/base/lazy"
	"resident/internal/source/walk"
)

// A glob is one reading of what a caller typed. It and the paths that it is
// tried on are in Unicode's composed form.
type glob struct {
	pattern string
	// anchored is set if it must match from the root or the folder, and not just a name.
	anchored bool
}

func newGlob(text string) glob {
	text = strings.TrimSuffix(norm.NFC.String(text), "/")
	if text == "." {
		return glob{pattern: "**"}
	}
	return glob{strings.TrimPrefix(strings.TrimPrefix(text, "./"), "/"), strings.Contains(text, "/")}
}

// is reports whether the glob matches p itself, in a call about folder.
func (g glob) is(folder, p string) bool {
	// A real name such as "[id].tsx" is also a pattern, so try it as it stands too.
	match := func(name string) bool { return name == g.pattern || doublestar.MatchUnvalidated(g.pattern, name) }
	if g.anchored {
		return match(p) || match(within(folder, p))
	}
	return match(path.Base(p))
}

// nearest returns the longest of p and its folders that the glob matches, or "".
func (g glob) nearest(folder, p string) string {
	for ; p != "."; p = path.Dir(p) {
		if g.is(folder, norm.NFC.String(p)) {
			return p
		}
	}
	return ""
}

func (g glob) matchesAny(folder string, paths []string) bool {
	return slices.ContainsFunc(paths, func(p string) bool { return g.nearest(folder, p) != "" })
}

// stem returns the glob up to its last name without a wildcard: the folder that it names, if any.
func (g glob) stem() glob {
	names := strings.Split(g.pattern, "/")
	for len(names) > 0 && strings.ContainsAny(names[len(names)-1], "*?") {
		names = names[:len(names)-1]
	}
	return glob{strings.Join(names, "/"), g.anchored}
}

// mayMatchIn reports whether the glob could match something in dir, whose files are not known.
func (g glob) mayMatchIn(folder, dir string) bool {
	if !g.anchored || strings.Contains(g.pattern, "{") || g.nearest(folder, dir) != "" {
		return true
	}
	names := strings.Split(g.pattern, "/")
	for i := range names {
		if (glob{strings.Join(names[:i+1], "/"), true}).is(folder, norm.NFC.String(dir)) {
			return true
		}
	}
	return false
}

func within(folder, p string) string { return strings.TrimPrefix(p, folder+"/") }

// readings returns the well-formed globs that a text may stand for, the plain
// reading first. relative turns an absolute path into one in the root; it may be nil.
func readings(text string, relative func(string) (string, bool)) []glob {
	var globs []glob
	for _, spelling := range walk.Spellings(text) {
		forms := []string{spelling}
		if filepath.IsAbs(spelling) && relative != nil {
			if rel, ok := relative(spelling); ok {
				forms = append(forms, "./"+strings.TrimPrefix(rel+"/", "./"))
			}
		}
		for _, form := range forms {
			if g := newGlob(form); g.pattern != "" && doublestar.ValidatePattern(g.pattern) {
				globs = append(globs, g)
			}
		}
	}
	return globs
}

// Each of these matches an escaped character, or else a mark that a file's name may hold.
var (
	brackets          = lazy.Regexp(`\\.|[][]`)
	bracketsAndBraces = lazy.Regexp(`\\.|[][{}]`)
)

func escape(marks *regexp.Regexp, text string) string {
	return marks.ReplaceAllStringFunc(text, func(mark string) string { return `\` + strings.TrimPrefix(mark, `\`) })
}

// literal takes the brackets and braces in a glob as part of a name wherever the
// tree has that name, as in app/[id]/** and {{project}}/**.
func (g glob) literal(folder string, paths []string) glob {
	if !strings.ContainsAny(g.pattern, "[{") {
		return g
	}
	paths = slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return !strings.ContainsAny(p, "[{") })
	if whole := (glob{escape(brackets(), g.pattern), g.anchored}); whole.matchesAny(folder, paths) {
		return whole
	}
	names := strings.Split(g.pattern, "/")
	for i, name := range names {
		for _, marks := range []*regexp.Regexp{brackets(), bracketsAndBraces()} {
			escaped := escape(marks, name)
			prefix := glob{path.Join(path.Join(names[:i]...), escaped), g.anchored}
			if escaped != name && prefix.matchesAny(folder, paths) {
				names[i] = escaped
				break
			}
		}
	}
	return glob{strings.Join(names, "/"), g.anchored}
}

// SplitGlobs splits a list at the commas that are not escaped, nor within braces or brackets.
func SplitGlobs(list string) []string {
	var globs []string
	depth, start := 0, 0
	for i := 0; i < len(list); i++ {
		switch list[i] {
		case '\\':
			if strings.HasPrefix(list[i:], `\,`) {
				i++
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth = max(0, depth-1)
		case ',', ';', '|', '\n':
			if depth == 0 {
				globs, start = append(globs, strings.TrimSpace(list[start:i])), i+1
			}
		}
	}
	return slices.DeleteFunc(append(globs, strings.TrimSpace(list[start:])), isBlank)
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
