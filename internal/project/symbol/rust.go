package symbol

import (
	"path"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
	"resident/internal/project/imports"
	"resident/internal/project/manifest"
	"resident/internal/project/symbol/syntax"
)

// rustTargets lists the folders in which each file is a crate.
var rustTargets = wordset.Of("tests examples benches bin")

// mostPlaced is how many modules with a #[path] are followed on the way up to a crate's root.
const mostPlaced = 4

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
	if stem := strings.TrimSuffix(s.Path, ".rs"); path.Base(stem) != "mod" && !r.isCrateRoot(s) && r.placers(s) == nil {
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
		slices.ContainsFunc(r.imports.Manifests().In(manifest.Cargo), func(m *manifest.Manifest) bool { return slices.Contains(m.Entries, s.Path) })
}

// rustParent returns the module that declares a file's.
func (r *Resolver) rustParent(s *source) values {
	if placers := r.placers(s); placers != nil {
		return placers
	}
	dir := path.Dir(r.rustFolder(s))
	if m := r.moduleAt(dir, dir+"/mod.rs", dir+".rs"); m != nil {
		return m
	}
	var roots values // a library and a program may share a folder
	for _, sibling := range r.byDir[dir] {
		if sibling != s && sibling.family == syntax.Rust && (r.isCrateRoot(sibling) || r.placers(sibling) != nil) {
			roots = append(roots, r.moduleAt(sibling.Path, sibling.Path)...)
		}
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
	if name, ok := strings.CutPrefix(e.Name, syntax.PlacedModule); ok {
		file := r.placedModule(from, e, name)
		return r.moduleAt(file, file).orUnknown()
	}
	switch child, isChild := strings.CutPrefix(e.Name, "./"); {
	case isChild:
		stem := path.Join(r.rustFolder(from), strings.ReplaceAll(namespaceOf(inline), ".", "/"), child)
		return r.moduleAt(stem, stem+".rs", stem+"/mod.rs").orUnknown()
	case e.Name == "crate":
		root := r.moduleAt(from.Path, from.Path)
		for range len(imports.Ancestors(from.dir)) + mostPlaced {
			root = root.flatMap(func(m value) values {
				if m.form == declared {
					return r.moduleAt(m.decl.File().Path, m.decl.File().Path)
				} else if m.form == module && (!r.isCrateRoot(m.files[0]) || r.placers(m.files[0]) != nil) {
					return r.rustParent(m.files[0])
				}
				return values{m}
			})
		}
		return root
	case inline.Parent != nil:
		return values{{form: declared, decl: inline.Owner}}
	}
	return r.moduleAt(from.Path, from.Path)
}

// crate returns the Rust crate that the name e means.
func (r *Resolver) crate(e *syntax.Expr) values {
	return r.modulesAt(r.imports.Crate(e.Scope.File.Path, e.Name), e.Name, syntax.Rust)
}

// placedModule returns the file that a module's #[path] names.
func (r *Resolver) placedModule(from *source, e *syntax.Expr, name string) string {
	if inline := namespaceOf(e.Scope); inline != "" {
		return path.Join(r.rustFolder(from), strings.ReplaceAll(inline, ".", "/"), name)
	}
	return path.Join(from.dir, name)
}

var pathAttribute = lazy.Regexp(`#\[(cfg_attr\([^\]]*)?path\s*=`)

// placers returns the modules that name a file in a #[path].
func (r *Resolver) placers(s *source) values {
	if r.placed == nil {
		r.placed = map[string]values{}
		files := sources(r.holding("path"), func(s *source) bool {
			return s.family == syntax.Rust && pathAttribute().MatchString(s.Text)
		})
		for _, f := range r.parse(files) {
			for _, d := range f.Decls {
				if d.Kind != syntax.Import || d.Values[0].Value == nil {
					continue
				}
				if name, ok := strings.CutPrefix(d.Values[0].Value.Name, syntax.PlacedModule); ok {
					file := r.placedModule(r.byPath[f.Path], d.Values[0].Value, name)
					parent := r.rustModule(r.byPath[f.Path], &syntax.Expr{Name: "self", Scope: d.Scope})
					r.placed[file] = append(r.placed[file], parent...)
				}
			}
		}
	}
	return r.placed[s.Path]
}
