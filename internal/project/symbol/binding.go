package symbol

import (
	"context"
	"path"
	"slices"
	"strings"

	"resident/internal/base/search"
	"resident/internal/base/wordset"
	"resident/internal/project/symbol/syntax"
)

// A Binding says whether a name leads to a declaration. Of several, the least counts.
type Binding uint8

// The bindings.
const (
	Bound      Binding = iota // to a declaration in the tree
	Foreign                   // to one outside it
	Unknown                   // the resolver cannot tell
	Undeclared                // no scope around it declares it, though the language or a framework may
	Lacking                   // the type that it is taken from has no such member, though one may be added at run time
	Missing                   // the module or type that it is taken from has no such name
)

// A Reference is a name on a line.
type Reference struct {
	Name    string
	Binding Binding
	// From is the module or the type that lacks it.
	From string
}

// References returns the names that a line refers to or imports. It fails only when ctx is done.
func (r *Resolver) References(ctx context.Context, file string, line int) (all []Reference, _ error) {
	r.ctx = ctx
	s := r.byPath[file]
	if s == nil || s.family == syntax.Unresolved {
		return nil, nil
	}
	for _, f := range r.parse([]*source{s}) {
		span := syntax.Span{Start: int32(s.Lines.Offset(line)), End: int32(s.Lines.Offset(line + 1))}
		for at := span.Start; at < span.End && !f.IsDoubtful(span); at++ {
			for _, n := range f.NamesAt(at) {
				e := n.Ref
				if e == nil && n.Decl != nil {
					e = importedBy(n.Decl)
				}
				if at = max(at, n.End-1); e != nil && (n.Decl == nil || !n.Decl.Is(syntax.Implicit)) {
					ref := r.reference(e)
					all = append(all, Reference{s.Text[n.Start:n.End], ref.Binding, ref.From})
				}
			}
		}
	}
	return all, r.err
}

// importedBy returns the name that a declaration only imports, or nil.
func importedBy(d *syntax.Decl) *syntax.Expr {
	if len(d.Values) != 1 || !isName(d.Values[0].Value) {
		return nil
	}
	if e := d.Values[0].Value; d.Kind == syntax.Import || e.X != nil && e.X.Op == syntax.Module {
		return e
	}
	return nil
}

func (r *Resolver) reference(e *syntax.Expr) Reference {
	least := Reference{Binding: Missing + 1}
	for _, f := range r.resolve(e) {
		ref := Reference{Binding: Unknown}
		switch {
		case f.decl != nil && importedBy(f.decl) != nil:
			r.follow(f.decl, func() { ref = r.reference(importedBy(f.decl)) })
		case f.decl != nil:
			ref.Binding = Bound
		case f.outside && f.on.decl == nil:
			ref.Binding = Foreign
		case f.outside:
		case e.Op == syntax.Ident && e.Scope.File.Scope.Wildcards == nil:
			ref.Binding = Undeclared
		case f.on.form == module && r.isClosed(f.on, e.Name, 0):
			ref = Reference{Binding: Missing, From: path.Clean(f.on.name)}
		case f.on.decl != nil && f.on.decl.Name != "" && isType(f.on.decl):
			ref = Reference{Binding: r.lack(f.on.decl, e.Name), From: f.on.decl.Name}
		}
		if ref.Binding < least.Binding {
			least = ref
		}
	}
	least.Binding = min(least.Binding, Missing)
	return least
}

// isClosed reports whether a module surely lacks a name that the resolver did not find in it.
func (r *Resolver) isClosed(m value, name string, depth int) bool {
	const deepest = 5 // modules that pass on all the names of the next
	files := m.files
	if files == nil { // a folder
		files = slices.DeleteFunc(slices.Clone(r.byDir[m.name]), func(s *source) bool { return s.family != syntax.Go })
	}
	mayHave := func(v value) bool { return v.form != module || depth == deepest || !r.isClosed(v, name, depth+1) }
	return len(files) > 0 && !strings.HasPrefix(name, "__") && !slices.ContainsFunc(files, func(s *source) bool {
		f := s.tree()
		if s.family == syntax.Go {
			return f != nil && f.IsDoubtful(syntax.Span{End: int32(len(s.Text))})
		}
		return f == nil || s.Matches(search.Word(name)) != nil && mayDeclare(f, s.Text, name) ||
			slices.ContainsFunc(openModule, func(sign string) bool { return strings.Contains(s.Text, sign) }) ||
			slices.ContainsFunc(f.Scope.Wildcards, func(e *syntax.Expr) bool {
				return slices.ContainsFunc(r.valueOf(e).orUnknown(), mayHave)
			})
	})
}

// mayDeclare reports whether a file that holds a name may declare it in a way that is not followed.
func mayDeclare(f *syntax.File, text, name string) bool {
	return f.IsDoubtful(syntax.Span{End: int32(len(text))}) || strings.Contains(text, "exports") ||
		f.Language.Family != syntax.Python && f.Language.Family != syntax.JavaScript ||
		strings.Contains(text, "global ") ||
		slices.ContainsFunc(f.Decls, func(d *syntax.Decl) bool { return d.Name == name })
}

var (
	// openModule are the signs of a module whose names are made at run time, or by a macro.
	openModule = []string{"__getattr__", "globals()", "export =", "exports[", "Object.assign(", "macro_rules!",
		"include!"}
	// javaMembers are those that every object, array, enum or record has.
	javaMembers = wordset.Of(`equals hashCode toString getClass notify notifyAll wait clone class length
		name ordinal values valueOf compareTo getDeclaringClass this super`)
)

// lack says how sure it is that a type has no member that the resolver did not find.
func (r *Resolver) lack(t *syntax.Decl, name string) Binding {
	s := r.byPath[t.File().Path]
	switch {
	case t.File().IsDoubtful(t.Span), strings.HasPrefix(name, "__"), s.family == syntax.Java && javaMembers.Has(name):
		return Unknown
	case s.family == syntax.Go:
		return Missing
	case s.typ.Name == "java" && !strings.Contains(s.Text, "lombok") && !strings.Contains(s.Text, "record "+t.Name):
		return Missing
	}
	return Lacking
}

// A Declaration is a definition that other lines can name, or an import.
type Declaration struct {
	Symbol
	IsImport bool
}

// Declarations returns those of a file, fields too. It fails only when ctx is done.
func (r *Resolver) Declarations(ctx context.Context, file string) (all []Declaration, _ error) {
	r.ctx = ctx
	s := r.byPath[file]
	if s == nil || s.family == syntax.Unresolved {
		return nil, nil
	}
	for _, f := range r.parse([]*source{s}) {
		for _, d := range f.Decls {
			if d.Name == "" || d.Name == "_" || d.Scope.Function() != nil && !d.Is(syntax.Implicit) {
				continue
			}
			isImport := d.Kind == syntax.Import || importedBy(d) != nil
			if c := r.candidateOf(d); isImport || isDefinition(d) && !c.minor {
				all = append(all, Declaration{c.Symbol, isImport})
			}
		}
	}
	return all, r.err
}
