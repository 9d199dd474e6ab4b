package walk

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"resident/internal/base/lazy"
)

// Git ignores installed packages, but an agent must read them to know how a library behaves. So a
// Root has a twin in which git's rules end at a package's folder, and which answers for the paths
// that the Root calls ignored. No listing of the project itself goes through the twin.

// packageFolder matches a folder of installed code, from the name that a project ignores it by.
// Other names with a dot, such as node_modules/.cache, hold what was built from the project.
var packageFolder = lazy.Regexp(`(?:^|/)((?:node_modules/(?:\.pnpm|\.store|\.bun|\.deno|[^./][^/]*)|` +
	`vendor/[^./][^/]*|(?:\.tox/|\.nox/|\.direnv/|\.pixi/envs/)?[^/]+/[Ll]ib(?:64)?/(?:py[^/]*/)?site-packages)/)$`)

// opensPackage reports whether an ignored folder is a package's, and not within a folder that is
// ignored for another reason.
func (s *scope) opensPackage() bool {
	m := packageFolder().FindStringSubmatchIndex(s.path)
	return m != nil && m[2] <= s.shownLength
}

func (r *Root) defersToTwin(err error) bool { return r.twin != nil && errors.Is(err, ErrIgnored) }

// packageLink matches where pnpm and workspaces put a symlink in place of a package.
var packageLink = lazy.Regexp(`^(?:.*/)?node_modules/(?:@[^/]+/)?[^./@][^/]*`)

// throughPackageLink respells a path that leads through such a link, if that stays within the root.
func (r *Root) throughPackageLink(rel string) string {
	link := packageLink().FindString(rel)
	if link == "" {
		return rel
	}
	// The link is followed only where a folder in its place would be shown.
	if s, rest := r.twin.deepestScope(strings.Split(link, "/")); s == nil || len(rest) == 0 || s.closesFolder(rest) {
		return rel
	}
	resolved, err := filepath.EvalSymlinks(filepath.Join(r.resolved, link))
	if target, inside := within(r.resolved, resolved); err == nil && inside {
		return path.Join(target, rel[len(link):])
	}
	return rel
}

// closesFolder reports whether the folder that some names lead to is hidden or ignored.
func (s *scope) closesFolder(names []string) bool {
	for _, name := range names {
		if s.hides(name, true) {
			return true
		}
		s = s.enter(name)
	}
	return s.ignored
}

// Installed returns the paths that a name such as "wheel/index.js" has among the packages installed at the root.
func (r *Root) Installed(name string) []string {
	folders := []string{"node_modules", "vendor"}
	patterns := []string{"*env*/lib/py*/site-packages", "*env*/Lib/site-packages", "vendor/bundle/ruby/*/gems"}
	for _, pattern := range patterns {
		found, _ := fs.Glob(os.DirFS(r.resolved), pattern) // the pattern is well formed
		folders = append(folders, found...)
	}
	for i, folder := range folders {
		folders[i] = r.throughPackageLink(path.Join(folder, name))
	}
	return slices.DeleteFunc(folders, func(p string) bool {
		_, err := r.stat(p)
		return err != nil && !errors.Is(err, ErrIsFolder)
	})
}
