package symbol

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"resident/internal/base/search"
	"resident/internal/project/imports"
	"resident/internal/project/symbol/syntax"
)

// resolve returns what a name, a member or a label can refer to. There is at least one.
func (r *Resolver) resolve(e *syntax.Expr) []referent {
	if r.stopped() {
		return unresolved
	}
	return r.resolved.get(e, unresolved, func() (found []referent) {
		if e.Want == syntax.AFixture {
			return r.fixture(e)
		} else if e.Op == syntax.Ident {
			return r.lookup(e)
		}
		for _, v := range r.valueOf(e.X).orUnknown() {
			if e.Op == syntax.Label {
				found = append(found, r.label(v, e)...)
			} else {
				found = append(found, r.member(v, e)...)
			}
		}
		return found
	})
}

// label resolves a key in a literal of v, or a named argument of v.
func (r *Resolver) label(v value, e *syntax.Expr) []referent {
	switch family := e.Scope.File.Language.Family; {
	case family == syntax.Go:
		for _, u := range r.underlying(v) {
			if u.form == mapping || u.form == sequence {
				return r.lookup(e)
			} else if u.form != object { // it may be either
				return slices.Concat(r.lookup(e), r.member(u, e))
			}
		}
	case family == syntax.JavaScript: // an attribute of a tag
	case family == syntax.Python:
		return r.keyword(v, e)
	case v.form == declared && isType(v.decl):
	case v.form == declared, v.form >= foreignModule:
		return outside(value{form: builtin}, notKnown) // a parameter
	default:
		return unresolved
	}
	return r.member(v, e)
}

// keyword resolves a named argument of a Python call. Unless it is proved to be a parameter, it may set a field.
func (r *Resolver) keyword(callee value, e *syntax.Expr) []referent {
	var functions []referent
	switch {
	case callee.form == declared && isType(callee.decl):
		functions = r.field(callee, "__init__")
	case callee.form == declared:
		functions = []referent{{decl: callee.decl}}
	case callee.form == foreignName && (callee.from == "" || imports.IsStandardPython(callee.from)) && !pythonSetters.Has(callee.name):
		return outside(value{form: builtin}, notKnown)
	}
	for _, f := range functions {
		if slices.ContainsFunc(f.decl.Params, func(p *syntax.Decl) bool { return p.Name == e.Name }) {
			return outside(value{form: builtin}, notKnown)
		}
	}
	if callee.form == declared && isType(callee.decl) { // as for a dataclass
		return r.member(callee, e)
	}
	return unresolved
}

// lookup resolves a bare name, from the innermost scope outwards.
func (r *Resolver) lookup(e *syntax.Expr) []referent {
	language := e.Scope.File.Language
	if language.Receivers {
		return r.kotlinName(e)
	} else if language.Family == syntax.Ruby && isCapitalized(e.Name) && e.Want != syntax.AFunction {
		return r.rubyConstant(e)
	}
	var doubt []referent
	for s := e.Scope; s != nil; s = s.Parent {
		var found []referent
		switch {
		case s.HoldsMembers() && language.BareMembers:
			found = r.inherited(value{form: object, decl: s.Owner}, e)
		case s.HoldsMembers() && (language.Family != syntax.Python || s != e.Scope):
		default:
			found = r.inScope(s, e)
		}
		if slices.ContainsFunc(found, func(f referent) bool { return f.decl != nil || f.outside && !s.HoldsMembers() }) {
			return found
		}
		if found != nil && e.Want != syntax.AType && !isCapitalized(e.Name) {
			doubt = found // a base or an import that is not known may have it
		}
		if s.IsTop() && s.Parent != nil && (language.Family == syntax.Java || language.Family == syntax.Rust) {
			break // these see nothing of the namespace around theirs
		}
	}
	if doubt != nil {
		return doubt
	}
	if globals := r.globals(e); globals != nil {
		return globals
	}
	return []referent{{values: r.undeclared(e)}}
}

func isCapitalized(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// undeclared returns what is known of a name that no scope declares.
func (r *Resolver) undeclared(e *syntax.Expr) values {
	l := e.Scope.File.Language
	switch {
	case l.Opaque.Has(e.Name):
		return notKnown
	case l.Family == syntax.Go && e.Name == "error":
		return values{{form: foreignName, name: e.Name, from: e.Name}}
	case l.Builtins.Has(e.Name), l.Globals.Has(e.Name), isStandard(l, e.Name):
	case l.Family == syntax.Go:
		return r.goPackageNamed(e)
	case l.Family == syntax.Rust:
		return r.crate(e)
	case l.BareMembers && r.headed("."+e.Name) != nil && r.headed(e.Name) == nil && e.Want != syntax.AFunction:
		return values{{form: namespace, name: e.Name}}
	case !l.BareMembers || !isCapitalized(e.Name) || r.headed(e.Name) != nil || e.Want != syntax.AType && l.Family == syntax.CSharp:
		return notKnown
	}
	return values{{form: foreignName, name: e.Name}}
}

// fits reports whether a declaration is the sort that a name must refer to.
func fits(d *syntax.Decl, e *syntax.Expr) bool {
	if (d.Is(syntax.Outward) || d.Is(syntax.Private) && isMember(d)) && d.Is(syntax.Outward) == (languageOf(d) == e.Scope.File.Language) {
		return false // it is only for another language, or only for its own
	}
	switch e.Want {
	case syntax.AFunction:
		return d.Kind == syntax.Function || d.Kind == syntax.Import
	case syntax.AValue:
		return d.Kind != syntax.Function
	case syntax.AType:
		if languageOf(d).Dynamic { // a variable or a function can be a class
			return d.Kind != syntax.Function || familyOf(d) == syntax.JavaScript || !d.Scope.HoldsMembers()
		}
		return d.Kind > syntax.Function
	}
	return true
}

// fitting returns the declarations that fit a name.
func fitting(decls []*syntax.Decl, e *syntax.Expr) []*syntax.Decl {
	misfit := func(d *syntax.Decl) bool { return !fits(d, e) }
	if slices.ContainsFunc(decls, misfit) {
		return slices.DeleteFunc(slices.Clone(decls), misfit)
	}
	return decls
}

// inScope returns what one scope has for a bare name, or nil.
func (r *Resolver) inScope(s *syntax.Scope, e *syntax.Expr) []referent {
	family := s.File.Language.Family
	var decls []*syntax.Decl
	for _, d := range fitting(nearest(s.Names[e.Name], e.Pos), e) {
		switch {
		case d.From > e.Pos, d.Is(syntax.Exported), d.Is(syntax.Implicit), d.Kind == syntax.Import && startsWith(d.Values[0].Value, e):
		case family == syntax.Python && s.HoldsMembers() && d.Span.End > e.Pos: // a class's body runs in order
		case d.From > 0 && family != syntax.JavaScript && family != syntax.Python:
			decls = append(decls[:0], d) // it hides those before it
		default:
			decls = append(decls, d)
		}
	}
	var found []referent
	switch {
	case decls != nil:
		return referents(decls, value{})
	case family == syntax.Go && s.Parent == nil && (e.Name == "error" || s.File.Language.Builtins.Has(e.Name)):
		// Looking for a package's own "string" would parse all of it.
	case family == syntax.Go && s.Parent == nil:
		found = referents(r.inPackage(r.byPath[s.File.Path].dir, s.File.Package, e.Name).top, value{})
	case s.File.Language.BareMembers && s.IsTop() && e.Want != syntax.AFunction,
		family == syntax.PHP && s.IsTop() && !strings.HasPrefix(e.Name, "$"):
		found = referents(fitting(r.inNamespace(namespaceOf(s), e.Name, family), e), value{})
	case family == syntax.Ruby && s.Parent == nil: // the method of a script, unless a framework has another
		found = append(referents(fitting(r.inNamespace("", e.Name, family), e), value{}), unresolved...)
	}
	if found != nil || family == syntax.JavaScript { // whose wildcards only export
		return found
	}
	wildcards := s.Wildcards
	if family == syntax.CSharp && s.Parent == nil {
		wildcards = slices.Concat(wildcards, r.globalUsings())
	}
	return r.inWildcards(wildcards, e)
}

// startsWith reports whether e is a part of an imported path, which cannot refer to its own import.
func startsWith(path, e *syntax.Expr) bool {
	for path != nil && path != e {
		path = path.X
	}
	return path != nil
}

// inWildcards looks for a name among all the members of some modules and types.
func (r *Resolver) inWildcards(wildcards []*syntax.Expr, e *syntax.Expr) (found []referent) {
	doubtful := false
	for _, w := range wildcards {
		if startsWith(w, e) {
			continue
		}
		for _, v := range r.valueOf(w) {
			for _, f := range r.member(v, e) {
				if f.decl != nil && len(found) < mostCompared && !slices.ContainsFunc(found, func(g referent) bool { return g.decl == f.decl }) {
					found = append(found, f)
				}
				doubtful = doubtful || v.form == unknown || len(found) == mostCompared
			}
		}
	}
	if doubtful && (found == nil || len(found) == mostCompared || e.Scope.File.Language.Family == syntax.Python) {
		return append(found, unresolved...) // in Python a later import wins
	}
	return found
}

type scopedName struct {
	scope *syntax.Scope
	name  string
	want  syntax.Want
}

// exportedBy returns what a file or namespace has for those outside it, or nil.
func (r *Resolver) exportedBy(s *syntax.Scope, e *syntax.Expr) []referent {
	return r.exported.get(scopedName{s, e.Name, e.Want}, nil, func() []referent {
		decls := fitting(nearest(s.Names[e.Name], 0), e)
		// An export under this name wins over a local one.
		if i := slices.IndexFunc(decls, func(d *syntax.Decl) bool { return d.Is(syntax.Exported) }); i >= 0 {
			decls = slices.DeleteFunc(slices.Clone(decls), func(d *syntax.Decl) bool { return !d.Is(syntax.Exported) })
		}
		isShown := func(d *syntax.Decl) bool { return d.Is(syntax.Exported | syntax.Public) }
		if len(decls) > 0 && (s.File.Language.Family != syntax.JavaScript || slices.ContainsFunc(decls, isShown)) {
			return referents(decls, value{})
		}
		if found := r.inWildcards(s.Wildcards, e); found != nil {
			return found
		}
		return referents(decls, value{})
	})
}

// namespaceOf returns the dotted name of the namespaces around a scope.
func namespaceOf(s *syntax.Scope) string {
	switch {
	case s == nil:
		return ""
	case s.Owner != nil && s.Owner.Kind == syntax.Namespace:
		return qualify(namespaceOf(s.Parent), s.Owner.Name)
	}
	return namespaceOf(s.Parent)
}

// inNamespace returns the declarations of a name in a package or a namespace.
func (r *Resolver) inNamespace(namespace, name string, family syntax.Family) []*syntax.Decl {
	return r.packaged.get(packageName{namespace, "", name, family}, packageDecls{}, func() (found packageDecls) {
		add := func(files []*syntax.File) {
			for _, f := range files {
				for _, d := range f.Decls {
					isShared := d.Kind != syntax.Namespace && !d.Is(syntax.Private)
					if d.Name == name && isShared && d.Scope.IsTop() && f.Language.Family == family &&
						namespaceOf(d.Scope) == namespace && !slices.Contains(found.top, d) {
						found.top = append(found.top, d)
					}
				}
			}
		}
		if add(r.parse(r.headed(name))); found.top == nil || family == syntax.Java {
			add(r.declaring(r.withFunctions(namespace, name), family, name))
		}
		return found
	}).top
}

// withFunctions returns the files that may declare a function or a constant at the top of a namespace.
func (r *Resolver) withFunctions(namespace, name string) []*source {
	files := r.files
	if namespace != "" {
		files = r.headed("." + namespace[strings.LastIndex(namespace, ".")+1:])
	}
	return slices.DeleteFunc(slices.Clone(files), func(s *source) bool {
		switch s.typ.Name {
		case "kotlin", "php":
			return namespace == "" && imports.Read(s.File).Namespace != ""
		case "ruby": // one that this misses is only left in doubt
			return s.Matches(search.Word("def "+name)) == nil && s.Matches(search.Substring(name+" = ")) == nil
		}
		return true
	})
}

// globalUsings returns the imports of the C# files that have any for every file.
func (r *Resolver) globalUsings() (wildcards []*syntax.Expr) {
	for _, f := range r.parse(r.headed(".using")) {
		wildcards = append(wildcards, f.Scope.Wildcards...)
	}
	return wildcards
}

// A packageName is a name in a folder's Go package, or in a namespace.
type packageName struct {
	place, pkg, name string
	family           syntax.Family
}

// packageDecls are what a package declares under one name.
type packageDecls struct{ top, methods []*syntax.Decl }

// inPackage looks in a Go package. Without its name, that is the one that importers see.
func (r *Resolver) inPackage(dir, pkg, name string) packageDecls {
	return r.packaged.get(packageName{dir, pkg, name, syntax.Go}, packageDecls{}, func() (found packageDecls) {
		for _, f := range r.declaring(r.byDir[dir], syntax.Go, name) {
			if f.Package != pkg && (pkg != "" || f.Package == "main" || isExternalTest(f)) {
				continue
			}
			for _, d := range f.Scope.Names[name] {
				if d.Kind != syntax.Import {
					found.top = append(found.top, d)
				}
			}
			found.methods = append(found.methods, f.Attached[name]...)
		}
		return found
	})
}
