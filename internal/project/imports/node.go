package imports

import (
	"path"
	"slices"
	"strings"

	"resident/internal/project/manifest"
)

// splitPackage parts "@scope/name/a/b" into "@scope/name" and "a/b".
func splitPackage(name string) (pkg, rest string) {
	pkg, rest, _ = strings.Cut(name, "/")
	if len(pkg) > 1 && pkg[0] == '@' && rest != "" {
		second, rest, _ := strings.Cut(rest, "/")
		return pkg + "/" + second, rest
	}
	return pkg, rest
}

func (r *Resolver) packagesNamed(name string) manifest.Set {
	return r.Manifests().Named(name).In(manifest.Node)
}

// jsPackaged resolves a name in a package of the tree, or by the "imports" of the importer's own.
func (r *Resolver) jsPackaged(from, name string) (all Target) {
	above := r.Manifests().Above(from).In(manifest.Node)
	pkg, rest := splitPackage(name)
	var dirs []string // of the packages that it may be in
	for _, m := range above {
		if matchPattern(m.Imports, name) != nil {
			return r.jsSubpath(m, m.Imports, name)
		}
		// "npm:other@1" and "workspace:other@*" install one package under the name of another.
		_, spec, _ := strings.Cut(m.Dependencies[pkg], ":")
		if at := strings.LastIndexByte(spec, '@'); at > 0 {
			pkg = spec[:at]
		}
		if dirs = m.Folders[pkg]; m.Name == pkg && m.Exports != nil {
			dirs = []string{m.Dir}
		}
		if dirs != nil {
			break
		}
	}
	named := r.packagesNamed(pkg)
	for _, m := range named {
		if dirs == nil && slices.ContainsFunc(above, func(workspace *manifest.Manifest) bool { return workspace.HasMember(m.Dir) }) {
			dirs = []string{m.Dir}
		}
	}
	// Nothing links a package outside a workspace, but the one that is installed may be a release of it.
	if all.Sure = dirs != nil; dirs == nil {
		for _, m := range named {
			dirs = append(dirs, m.Dir)
		}
	}
	for _, dir := range dirs {
		t := r.inJSPackage(dir, rest)
		all = Target{append(all.Paths, t.Paths...), all.Sure && t.Sure}
	}
	return all
}

func (r *Resolver) inJSPackage(dir, rest string) (t Target) {
	here := r.Manifests().At(dir)
	at := slices.IndexFunc(here, func(m *manifest.Manifest) bool { return m.Exports != nil })
	if at >= 0 {
		m := here[at]
		if t = r.jsSubpath(m, m.Exports, strings.TrimSuffix("./"+rest, "/")); t.Paths != nil {
			return t
		}
	}
	if t = r.jsFolder(dir); rest != "" {
		t = r.jsAt(path.Join(dir, rest))
	}
	if t.Paths == nil && rest != "" {
		return Target{Paths: slices.Concat(r.jsEntries(dir, []string{path.Join(dir, rest)}).Paths, r.jsAt(path.Join(dir, "src", rest)).Paths)}
	}
	return Target{t.Paths, t.Sure && at < 0}
}

// jsSubpath resolves a subpath by a package's "exports" or "imports". Only the latter may name other packages.
func (r *Resolver) jsSubpath(m *manifest.Manifest, patterns map[string][]string, subpath string) Target {
	var entries, others []string
	targets := matchPattern(patterns, subpath)
	for _, target := range targets {
		if strings.HasPrefix(target, "./") {
			entries = append(entries, path.Join(m.Dir, target))
			continue
		}
		pkg, rest := splitPackage(target)
		for _, other := range r.packagesNamed(pkg) {
			if strings.HasPrefix(subpath, "#") {
				others = append(others, r.inJSPackage(other.Dir, rest).Paths...)
			}
		}
	}
	t := r.jsEntries(m.Dir, entries)
	return Target{append(t.Paths, others...), t.Sure && len(entries) == len(targets)}
}
