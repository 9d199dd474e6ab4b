package symbol

import (
	"path"
	"slices"
	"strings"

	"resident/internal/project/imports"
	"resident/internal/project/symbol/syntax"
)

// imported returns the module that an import names.
func (r *Resolver) imported(e *syntax.Expr) values {
	from := r.byPath[e.Scope.File.Path]
	switch from.family {
	case syntax.Rust:
		return r.rustModule(from, e)
	case syntax.Go, syntax.Python, syntax.JavaScript:
		return r.modulesAt(r.imports.Resolve(from.Path, e.Name), e.Name, from.family)
	}
	return values{{form: namespace, name: e.Name}}
}

// modulesAt returns the modules that an import's name has led to. A guess may be something else too.
func (r *Resolver) modulesAt(t imports.Target, name string, family syntax.Family) (all values) {
	if t.Sure && t.Paths == nil {
		return values{{form: foreignModule, name: name}}
	}
	isGuess := !t.Sure && len(t.Paths) > 1
	for _, p := range t.Paths {
		switch s := r.byPath[p]; {
		case strings.HasSuffix(p, "/"):
			all = append(all, value{form: module, name: path.Clean(p), isGuess: isGuess})
		case s != nil && s.family == family:
			all = append(all, value{form: module, name: p, files: []*source{s}, isGuess: isGuess})
		default:
			t.Sure = false
		}
	}
	if !t.Sure {
		return append(all, value{})
	}
	return all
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
	for i := range found {
		found[i].on.isGuess = found[i].on.isGuess || m.isGuess
	}
	// "from . import a" in a package's own file names its submodule.
	found = slices.DeleteFunc(found, func(f referent) bool {
		return f.decl != nil && f.decl.Kind == syntax.Import && f.decl.Values[0].Value == e
	})
	switch {
	case slices.ContainsFunc(found, func(f referent) bool { return f.decl != nil }):
	case family == syntax.Python:
		pkg := imports.Target{Paths: []string{m.name}, Sure: true}
		if m.files == nil {
			pkg.Paths[0] += "/"
		}
		if sub := r.imports.Submodule(pkg, e.Name); sub.Paths != nil {
			return outside(m, r.modulesAt(sub, e.Name, family))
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

func isExternalTest(f *syntax.File) bool { return strings.HasSuffix(f.Package, "_test") }

// goPackageNamed returns the package that a file imports from a folder of another name.
func (r *Resolver) goPackageNamed(e *syntax.Expr) values {
	if e.N > 0 || isCapitalized(e.Name) || e.Name == "nil" { // no package is called or named so
		return notKnown
	}
	isNamed := func(f *syntax.File) bool { return f.Package == e.Name }
	for _, i := range r.imports.Of(r.byPath[e.Scope.File.Path].File) {
		if dir := path.Clean(i.Path); i.Sure && slices.ContainsFunc(r.declaring(r.byDir[dir], syntax.Go, e.Name), isNamed) {
			return values{{form: module, name: dir}}
		}
	}
	return notKnown
}
