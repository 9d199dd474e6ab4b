package walk

import (
	"iter"
	"sort"
	"strings"

	"resident/internal/source/git"
)

// A scope is all that decides what one folder shows. It is immutable, so a cache
// can tell by its address that nothing above the folder has changed.
type scope struct {
	// path is the folder's, with a final slash, from the outermost folder whose
	// rules count. That may lie above the root.
	path string
	fold git.Folding

	// tracked is the part of the index below the folder. Each key starts with
	// the folder's own, of keyLength bytes, and each path with depth names.
	tracked          []git.TrackedPath
	keyLength, depth int
	// These are as in git.Repository.
	foreign   bool
	commonDir string

	// ignored says that git ignores the folder, so only tracked files show.
	ignored bool
	// shownLength is that of the path of the last folder on the way that git does not ignore.
	shownLength int
	// opensPackages is set in a root's twin, and inPackage where git's rules have ended there.
	opensPackages, inPackage bool

	// top is the absolute path of the folder from which path starts, with forward slashes.
	top string

	git, resident    *ignoreRules
	attrs, infoAttrs attributeSet
}

// inRepository returns the scope of the same folder as the top of a work tree.
// Of the rules from above, only those of .residentignore reach into it.
func (s *scope) inRepository(repo *git.Repository) *scope {
	top := &scope{path: s.path, fold: repo.Fold, tracked: repo.Tracked, foreign: repo.Foreign, commonDir: repo.CommonDir, resident: s.resident}
	top.top, top.opensPackages, top.shownLength = s.top, s.opensPackages, len(s.path)
	top.git = top.git.with(repo.Excludes, top.base())
	top.attrs = top.attrs.with(repo.GlobalAttributes, top.base())
	top.infoAttrs = top.infoAttrs.with(repo.InfoAttributes, top.base())
	return top
}

func (s *scope) base() base { return base{length: len(s.path), fold: s.fold} }

// withRules adds the folder's own rule files.
func (s *scope) withRules(texts ruleTexts) *scope {
	if texts == (ruleTexts{}) {
		return s
	}
	ruled := *s
	if !s.inPackage {
		ruled.git = s.git.with(texts[gitIgnore], s.base())
	}
	// Unlike git's rules, these hide what was meant whatever the line ends and the Unicode normal form.
	meant := asMeant(texts[residentIgnore], s.top+s.path)
	ruled.resident = s.resident.with(meant, base{len(s.path), s.fold.Precomposed()})
	ruled.attrs = s.attrs.with(texts[gitAttributes], s.base())
	return &ruled
}

// enter returns the scope of a subfolder, before its own rule files.
func (s *scope) enter(name string) *scope {
	key := s.fold.Apply(name) + "/"
	below := s.tracked[s.search(key):]
	inner := *s
	inner.path = s.path + name + "/"
	inner.tracked = below[:s.sharing(below, key)]
	inner.keyLength, inner.depth = s.keyLength+len(key), s.depth+1
	inner.ignored = s.ignored || s.git.ignores(s.path+name, true)
	if !inner.ignored {
		inner.shownLength = len(inner.path)
	} else if s.opensPackages && inner.opensPackage() {
		inner.ignored, inner.inPackage, inner.git = false, true, nil
	}
	return &inner
}

// search returns the place in s.tracked of the first key at or after key.
func (s *scope) search(key string) int {
	return sort.Search(len(s.tracked), func(i int) bool { return s.tracked[i].Key[s.keyLength:] >= key })
}

// sharing counts the paths at the start of tracked whose keys go on with prefix.
func (s *scope) sharing(tracked []git.TrackedPath, prefix string) int {
	return sort.Search(len(tracked), func(i int) bool { return !strings.HasPrefix(tracked[i].Key[s.keyLength:], prefix) })
}

// lookUp returns the index's entry for a file or submodule in the folder, or nil.
func (s *scope) lookUp(name string) *git.TrackedPath {
	key := s.fold.Apply(name)
	if i := s.search(key); i < len(s.tracked) && s.tracked[i].Key[s.keyLength:] == key {
		return &s.tracked[i]
	}
	return nil
}

// trackedNames yields, as the index spells them, the names that it has in the
// folder, and whether each is a subfolder. It passes over the keys in except,
// where a subfolder's ends in a slash.
func (s *scope) trackedNames(except map[string]bool) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for rest := s.tracked; len(rest) > 0; {
			first := rest[0]
			key, count := first.Key[s.keyLength:], 1
			slash := strings.IndexByte(key, '/')
			if slash >= 0 {
				key = key[:slash+1]
				count = s.sharing(rest, key)
			}
			rest = rest[count:]
			if !except[key] && !yield(strings.SplitN(first.Path, "/", s.depth+2)[s.depth], slash >= 0) {
				return
			}
		}
	}
}

// hides reports whether .residentignore matches a name in the folder.
func (s *scope) hides(name string, isFolder bool) bool {
	return !isListable(name) || s.resident != nil && s.resident.ignores(s.path+name, isFolder)
}
