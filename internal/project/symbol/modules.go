package symbol

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"resident/internal/project/symbol/syntax"
)

// imported returns the module that an import names.
func (r *Resolver) imported(e *syntax.Expr) values {
	from := r.byPath[e.Scope.File.Path]
	if from.family == syntax.Rust {
		return r.rustModule(from, e)
	}
	return r.modules.get([2]string{from.dir + "/" + from.typ.Name, e.Name}, notKnown, func() values {
		switch from.family {
		case syntax.Go:
			return r.goPackage(from.dir, e.Name)
		case syntax.Python:
			return r.pythonModule(from.dir, e.Name)
		case syntax.JavaScript:
			return r.jsModule(from.dir, e.Name)
		}
		return values{{form: namespace}}
	})
}

// inModule returns what a module has under a name, or nil.
func (r *Resolver) inModule(m value, e *syntax.Expr) (found []referent) {
	family := e.Scope.File.Language.Family
	if family == syntax.Go {
		return referents(r.inPackage(m.name, "", e.Name).top, m)
	}
	if family == syntax.Rust && e.Name == "super" && len(m.files) == 1 {
		return outside(m, r.rustParent(m.files[0]))
	}
	for _, f := range r.parse(m.files) {
		found = append(found, r.exportedBy(f.Scope, e)...)
	}
	// "from . import a" in a package's own file names its submodule.
	found = slices.DeleteFunc(found, func(f referent) bool {
		return f.decl != nil && f.decl.Kind == syntax.Import && f.decl.Values[0].Value == e
	})
	switch {
	case slices.ContainsFunc(found, func(f referent) bool { return f.decl != nil }):
	case family == syntax.Python:
		if sub := r.pythonAt(path.Join(m.name, e.Name)); sub != nil {
			return outside(m, sub)
		}
	case family == syntax.JavaScript && e.Name == syntax.DefaultExport:
		return outside(m, values{m})
	}
	if family == syntax.JavaScript && e.Name != syntax.DefaultExport && (len(found) == 0 || isCommonJS(m)) {
		// What module.exports is given hides the file's own names.
		var members []referent
		for _, v := range r.defaultExport(m) {
			if v.form != module {
				members = append(members, r.member(v, e)...)
			}
		}
		if len(found) == 0 || len(members) > 0 && members[0].decl != nil {
			return members
		}
	}
	if len(found) == 0 {
		return nil
	}
	return found
}

func isCommonJS(m value) bool {
	return slices.ContainsFunc(m.files, func(s *source) bool {
		f := s.tree()
		return f != nil && slices.ContainsFunc(f.Scope.Names[syntax.DefaultExport], func(d *syntax.Decl) bool {
			return strings.HasPrefix(s.Text[d.Span.Start:], "module.exports")
		})
	})
}

// defaultExport returns what a JavaScript module exports as a whole, or nil.
func (r *Resolver) defaultExport(m value) (all values) {
	for _, f := range r.parse(m.files) {
		for _, d := range f.Scope.Names[syntax.DefaultExport] {
			if d.Is(syntax.Exported) {
				all = all.with(r.valueOf(d.Values[0].Value).flatMap(func(v value) values {
					if v.form == module { // which may be this one
						return notKnown
					}
					return values{v}
				}))
			}
		}
	}
	return all
}

// moduleAt returns the module of the first of some files that there is, or nil.
func (r *Resolver) moduleAt(name string, paths ...string) values {
	for _, p := range paths {
		if s := r.byPath[path.Clean(p)]; s != nil {
			return values{{form: module, name: name, files: []*source{s}}}
		}
	}
	return nil
}

// ancestors returns a folder and those above it, nearest first.
func ancestors(dir string) []string {
	dirs := []string{dir}
	for dir != "." && dir != "/" {
		dir = path.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

func isExternalTest(f *syntax.File) bool { return strings.HasSuffix(f.Package, "_test") }

func (r *Resolver) goPackage(from, name string) values {
	folder := func(dir string) values {
		if !slices.ContainsFunc(r.byDir[dir], func(s *source) bool { return s.family == syntax.Go }) {
			return nil
		}
		return values{{form: module, name: dir}}
	}
	// Of several modules that could hold it, the importer's own is the likeliest.
	var found values
	inModule, ours := false, false
	for _, m := range r.manifests().goModules {
		isOwn := slices.Contains(ancestors(from), m.dir)
		inModule = inModule || isOwn
		if rest, ok := strings.CutPrefix(name+"/", m.name+"/"); ok || m.name == "std" {
			ours = ours || ok
			if p := folder(path.Join(m.dir, rest)); p != nil && (found == nil || isOwn) {
				found = p
			}
		}
	}
	for _, dir := range ancestors(from) {
		if found == nil {
			found = folder(path.Join(dir, "vendor", name))
		}
	}
	// Without a go.mod, as in a tree that is part of a module, the end of the path must do.
	for rest, more := name, !inModule && !isStandardPackage(name); more && found == nil; {
		found = folder(rest)
		_, rest, more = strings.Cut(rest, "/")
	}
	switch {
	case found != nil:
		return found
	case ours, !inModule && !isStandardPackage(name):
		return notKnown
	}
	return values{{form: foreignModule, name: name}}
}

// pythonAt returns the module or package at a path without its extension, or nil.
func (r *Resolver) pythonAt(stem string) values {
	if m := r.moduleAt(stem, stem+"/__init__.py", stem+".py", stem+"/__init__.pyi", stem+".pyi"); m != nil {
		return m
	}
	if r.manifests().pythonFolders[stem] {
		return values{{form: module, name: stem}}
	}
	return nil
}

func (r *Resolver) pythonModule(from, name string) values {
	rest := strings.TrimLeft(name, ".")
	below := strings.ReplaceAll(rest, ".", "/")
	if dots := len(name) - len(rest); dots > 0 {
		return r.pythonAt(path.Join(from, strings.Repeat("../", dots-1), below)).orUnknown()
	}
	// Any folder that is no package may be on the import path. Those above the importer come first.
	top, _, _ := strings.Cut(below, "/")
	var found values
	roots := r.manifests().pythonRoots[top]
	for _, dir := range ancestors(from) {
		if found == nil && slices.Contains(roots, dir) {
			found = r.pythonAt(path.Join(dir, below))
		}
	}
	if found != nil && found[0].files != nil {
		return found
	}
	for _, dir := range roots {
		found = found.with(r.pythonAt(path.Join(dir, below)))
	}
	switch {
	case found != nil:
		return found
	case roots != nil:
		return notKnown
	case r.manifests().pythonStems[top] && !pythonStandard.Has(top): // the tree may start within a package
		return notKnown
	case r.byPath["__init__.py"] != nil && !pythonStandard.Has(top):
		_, inner, _ := strings.Cut(below, "/")
		return r.pythonAt(cmp.Or(inner, ".")).with(notKnown)
	}
	return values{{form: foreignModule, name: name}}
}

var jsExtensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts"}

// jsAt returns the module that a path names, or nil.
func (r *Resolver) jsAt(name string) values {
	stem := name
	if slices.Contains(jsExtensions, path.Ext(name)) {
		stem = strings.TrimSuffix(name, path.Ext(name))
	}
	paths := []string{name}
	for _, base := range []string{stem, name + "/index"} {
		for _, extension := range jsExtensions {
			paths = append(paths, base+extension)
		}
	}
	if m := r.moduleAt(name, paths...); m != nil && m[0].files[0].family == syntax.JavaScript {
		return m
	}
	return nil
}

// jsPackage returns the module of a package of the tree, or of a path within it.
// What a manifest points at is usually built from "src".
func (r *Resolver) jsPackage(p manifest, within string) values {
	entries := []string{"src/" + within, within}
	if within == "" {
		entries = slices.Concat([]string{"src"}, p.entries, []string{"."})
	}
	for _, entry := range entries {
		if m := r.jsAt(path.Join(p.dir, entry)); m != nil {
			return m
		}
	}
	if m := r.jsAt(path.Join(p.dir, within, "src")); m != nil {
		return m
	}
	return notKnown
}

func (r *Resolver) jsModule(from, name string) values {
	all := r.manifests()
	if strings.HasPrefix(name, ".") {
		if m := r.jsAt(path.Join(from, name)); m != nil {
			return m
		}
		if i := slices.IndexFunc(all.jsPackages, func(p manifest) bool { return p.dir == path.Join(from, name) }); i >= 0 {
			return r.jsPackage(all.jsPackages[i], "")
		}
		return notKnown
	}
	for _, dir := range ancestors(from) {
		for _, target := range r.jsAliases(dir, name) {
			if m := r.jsAt(target); m != nil {
				return m
			}
		}
	}
	for _, p := range all.jsPackages {
		if within, ok := strings.CutPrefix(name+"/", p.name+"/"); ok && p.name != "" {
			return r.jsPackage(p, strings.TrimSuffix(within, "/"))
		}
	}
	// A bundler may give any other name a meaning.
	parts := strings.Split(name, "/")
	if strings.HasPrefix(name, "node:") || nodeStandard.Has(parts[0]) || all.jsDependencies[parts[0]] || all.jsDependencies[path.Join(parts[:min(2, len(parts))]...)] {
		return values{{form: foreignModule, name: name}}
	}
	return notKnown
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
		slices.ContainsFunc(r.manifests().crates, func(c manifest) bool { return slices.Contains(c.entries, s.Path) })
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
		for range len(ancestors(from.dir)) + 1 {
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
	for _, c := range r.manifests().crates {
		if c.name == name {
			return r.moduleAt(c.dir, c.entries...).orUnknown()
		}
	}
	return notKnown
}
