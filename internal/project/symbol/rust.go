package symbol

import (
	"path"
	"slices"
	"strings"

	"resident/internal/base/wordset"
	"resident/internal/project/imports"
	"resident/internal/project/manifest"
	"resident/internal/project/symbol/syntax"
)

// rustTargets lists the folders in which each file is a crate.
var rustTargets = wordset.Of("tests examples benches bin")

// moduleAt returns the module of the first of some files that there is, or nil.
func (r *Resolver) moduleAt(name string, paths ...string) values {
	for _, p := range paths {
		if s := r.byPath[path.Clean(p)]; s != nil {
			return values{{form: module, name: name, files: []*source{s}}}
		}
	}
	return nil
}

// rustFolder returns where the files of a module's children are.
func (r *Resolver) rustFolder(s *source) string {
	if stem := strings.TrimSuffix(s.Path, ".rs"); path.Base(stem) != "mod" && !r.isCrateRoot(s) {
		return stem
	}
	return s.dir
}

func (r *Resolver) isCrateRoot(s *source) bool {
	switch path.Base(s.Path) {
	case "lib.rs", "main.rs", "build.rs":
		return true
	}
	return rustTargets.Has(path.Base(s.dir)) && r.byPath[path.Join(s.dir, "mod.rs")] == nil && r.byPath[s.dir+".rs"] == nil ||
		slices.ContainsFunc(r.imports.Manifests(), func(m *manifest.Manifest) bool { return slices.Contains(m.Entries, s.Path) })
}

// rustParent returns the module that declares a file's.
func (r *Resolver) rustParent(s *source) values {
	dir := path.Dir(r.rustFolder(s))
	if m := r.moduleAt(dir, dir+"/mod.rs", dir+".rs"); m != nil {
		return m
	}
	var roots values // a library and a program may share a folder
	for _, name := range []string{"lib.rs", "main.rs"} {
		roots = append(roots, r.moduleAt(dir+"/"+name, dir+"/"+name)...)
	}
	return roots.orUnknown()
}

func (r *Resolver) rustModule(from *source, e *syntax.Expr) values {
	inline := e.Scope
	for !inline.IsTop() {
		inline = inline.Parent
	}
	if e.Name == "super" && inline.Parent != nil {
		for inline = inline.Parent; !inline.IsTop(); {
			inline = inline.Parent
		}
	} else if e.Name == "super" {
		return r.rustParent(from)
	}
	switch child, isChild := strings.CutPrefix(e.Name, "./"); {
	case isChild:
		stem := path.Join(r.rustFolder(from), strings.ReplaceAll(namespaceOf(inline), ".", "/"), child)
		return r.moduleAt(stem, stem+".rs", stem+"/mod.rs").orUnknown()
	case e.Name == "crate":
		root := r.moduleAt(from.Path, from.Path)
		for range len(imports.Ancestors(from.dir)) + 1 {
			if root[0].form == module && !r.isCrateRoot(root[0].files[0]) {
				root = r.rustParent(root[0].files[0])
			}
		}
		return root
	case inline.Parent != nil:
		return values{{form: declared, decl: inline.Owner}}
	}
	return r.moduleAt(from.Path, from.Path)
}

// crate returns the Rust crate of a name.
func (r *Resolver) crate(name string) values {
	if name == "std" || name == "core" || name == "alloc" {
		return values{{form: foreignModule, name: name}}
	}
	for _, c := range r.imports.Manifests().In(manifest.Cargo) {
		if strings.ReplaceAll(c.Name, "-", "_") == name {
			return r.moduleAt(c.Dir, c.Entries...).orUnknown()
		}
	}
	return notKnown
}
