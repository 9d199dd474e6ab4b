package imports

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
	"resident/internal/project/manifest"
	"resident/internal/snapshot"
)

var (
	rustUse    = lazy.Regexp(`^\s*(?:pub(?:\(\w+\))? )?use\s+([\w:]*)`)
	rustMember = lazy.Regexp(`[{,]\s*(\w+(?:::\w+)*)`)
)

// readRust spells out "use a::{b, c}".
func readRust(f *snapshot.File) (h Header) {
	for n := 1; n <= min(f.Lines.Count(), headLines); n++ {
		m := rustUse().FindStringSubmatch(f.Lines.Line(n))
		if m == nil {
			continue
		}
		at := lines.Range{Start: n, End: n}
		for at.End < f.Lines.Count() && !strings.Contains(f.Lines.Line(at.End), ";") {
			at.End++
		}
		h.Statements = append(h.Statements, Statement{Range: at, Module: m[1]})
		for _, member := range rustMember().FindAllStringSubmatch(f.Lines.Slice(at.Start, at.End), -1) {
			h.Statements = append(h.Statements, Statement{Range: at, Module: m[1] + member[1]})
		}
		n = at.End
	}
	return h
}

func (r *Resolver) rustModule(from, name string) Target {
	first, rest, _ := strings.Cut(strings.Trim(separators.Replace(name), "/"), "/")
	if first == "crate" {
		return Target{Paths: r.longest(path.Join(r.home(from), "src"), rest)}
	}
	t := r.Crate(from, first)
	if rest == "" || t.Paths == nil {
		return t
	}
	return Target{Paths: r.longest(path.Dir(t.Paths[0]), rest)}
}

// Crate returns the root file of the library that a Rust file knows by a name.
func (r *Resolver) Crate(from, name string) Target {
	if name == "std" || name == "core" || name == "alloc" {
		return foreign
	}
	spelt := func(name string) string { return strings.ReplaceAll(name, "-", "_") }
	libraries := func(accept func(m *manifest.Manifest) bool) (found []string) {
		for _, m := range r.Manifests().In(manifest.Cargo) {
			if m.Name != "" && m.Entries != nil && accept(m) {
				found = append(found, r.existing(m.Entries[0], "")...)
			}
		}
		return found
	}
	// The manifests above a crate's own are its workspace's, which may describe a dependency or patch it.
	pkg := ""
	for _, m := range r.Manifests().Above(from).In(manifest.Cargo) {
		if folders := m.Folders[name]; folders != nil && (pkg == "" || pkg == manifest.Inherited) {
			return sure(libraries(isIn(folders)))
		}
		if pkg == "" && spelt(m.Name) == name && m.Entries != nil {
			return sure(r.existing(m.Entries[0], ""))
		}
		if pkg == "" || pkg == manifest.Inherited {
			pkg = m.Dependencies[name]
		}
	}
	// A library need not be named after its package, and a patch may put one of the tree in a dependency's place.
	found := libraries(func(c *manifest.Manifest) bool { return spelt(c.Name) == spelt(cmp.Or(pkg, name)) })
	if found == nil {
		for _, m := range r.Manifests().Above(from).In(manifest.Cargo) {
			found = append(found, libraries(isIn(m.Folders[spelt(pkg)]))...)
		}
	}
	return Target{Paths: found, Sure: found == nil && pkg != "" && pkg != manifest.Inherited}
}

func isIn(folders []string) func(*manifest.Manifest) bool {
	return func(m *manifest.Manifest) bool { return slices.Contains(folders, m.Dir) }
}
