package symbol

import (
	"context"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"resident/internal/base/parallel"
	"resident/internal/project/symbol/syntax"
	"resident/segment"
)

// A query is "Name", "Type.Name" or "file#Type.Name", taken apart.
type query struct {
	file       string
	qualifiers []string
	name       string
	// exact says that file is a whole path, and not the end of one.
	exact bool
	// unit, if set, admits only the files that may declare the same symbol as it does.
	unit *source
}

// spellings turns the ways in which languages qualify a name into dots.
var spellings = strings.NewReplacer("::", ".", "->", ".", ".prototype.", ".", ".Companion.", ".", `\`, ".", "(*", "", "(", "", ")", "")

func parseQuery(text string) (q query) {
	text = strings.TrimSpace(text)
	// The last mark ends the file, which may be "C#/a.cs". In "A.#b" and "a.js##b" it is part of a private name.
	for i := len(text) - 1; i > 0; i-- {
		if text[i] == '#' && text[i-1] != '.' && text[i-1] != '#' {
			q.file, text = path.Clean(text[:i]), text[i+1:]
			break
		}
	}
	parts := strings.Split(spellings.Replace(text), ".")
	q.qualifiers, q.name = parts[:len(parts)-1], withoutSetter(parts[len(parts)-1])
	return q
}

// Undefined returns the symbol that a query spells, for when nothing defines it.
func Undefined(text string) Symbol {
	q := parseQuery(text)
	return Symbol{Name: q.name, Parent: strings.Join(q.qualifiers, ".")}
}

// A candidate is one declaration that a query may mean.
type candidate struct {
	Symbol
	// unit is what its qualified name is unique within: a file, a package or a namespace.
	unit string
	// outer is what else a query may qualify it by, with a dot before each level.
	outer string
	decl  *syntax.Decl
	// minor says that it counts only if no other does: it is local, or its file is skipped.
	minor bool
}

// Find returns the symbols that a query can mean, in order of path and line.
// Overloads, and the parts of one type, are one symbol. It fails only when ctx is done.
func (r *Resolver) Find(ctx context.Context, text string) ([]Symbol, error) {
	r.ctx, r.targets = ctx, nil
	q := parseQuery(text)
	if q.file != "" && !slices.ContainsFunc(r.files, q.admits) && !strings.ContainsAny(q.file, "./") {
		q.qualifiers, q.file = append(strings.Split(spellings.Replace(q.file), "."), q.qualifiers...), "" // Type#name, as in Ruby and Javadoc
	}
	found := r.matching(q)
	for _, form := range []norm.Form{norm.NFC, norm.NFD} {
		if other := form.String(text); found == nil && other != text {
			found = r.matching(parseQuery(other))
		}
	}
	if n := len(q.qualifiers); found == nil && n > 0 {
		found = r.inheritedBy(r.matching(query{file: q.file, qualifiers: q.qualifiers[:n-1], name: q.qualifiers[n-1]}), q.name)
	}
	var symbols []Symbol
	seen := map[[2]string]bool{}
	for _, c := range found {
		if key := [2]string{c.unit, c.Qualified()}; !seen[key] {
			seen[key], symbols = true, append(symbols, c.Symbol)
		}
	}
	return symbols, r.err
}

func (q query) admits(s *source) bool {
	if u := q.unit; u != nil {
		switch u.family {
		case syntax.Go:
			return s.dir == u.dir
		case syntax.Python, syntax.JavaScript, syntax.Rust:
			return s == u
		}
		return s.family == u.family
	}
	return q.file == "" || s.Path == q.file || !q.exact && strings.HasSuffix(s.Path, "/"+q.file)
}

// matching returns the declarations that best match a query.
func (r *Resolver) matching(q query) []candidate {
	q.exact = r.byPath[q.file] != nil
	parent := strings.Join(q.qualifiers, ".")
	found := slices.DeleteFunc(r.candidates(q), func(c candidate) bool {
		return parent != "" && !strings.HasSuffix("."+c.Parent, "."+parent) && !c.isUnder(q.qualifiers) && !c.isMadeBy(parent)
	})
	prefer := func(better func(candidate) bool) {
		if slices.ContainsFunc(found, better) {
			found = slices.DeleteFunc(found, func(c candidate) bool { return !better(c) })
		}
	}
	if q.file != "" {
		prefer(func(c candidate) bool { return c.Parent == parent && (parent != "" || !c.minor) })
	}
	prefer(func(c candidate) bool { return !c.minor })
	prefer(func(c candidate) bool { return parent != "" && strings.HasSuffix("."+c.Parent, "."+parent) })
	if len(found) == 0 {
		return nil
	}
	return found
}

// isMadeBy reports whether the candidate is a class whose constructor has its name and some parent, and so means the class.
func (c candidate) isMadeBy(parent string) bool {
	return c.decl != nil && isType(c.decl) && languageOf(c.decl).BareMembers && strings.HasSuffix("."+c.Qualified(), "."+parent)
}

// isUnder reports whether some qualifiers are the candidate's parents, after some of its packages or folders.
func (c candidate) isUnder(qualifiers []string) bool {
	outer, ok := strings.CutSuffix("."+strings.Join(qualifiers, "."), "."+c.Parent)
	if c.Parent == "" {
		outer, ok = "."+strings.Join(qualifiers, "."), true
	}
	return ok && strings.Contains(c.outer+".", outer+".")
}

// inheritedBy returns the members of a name that some types have from their bases.
func (r *Resolver) inheritedBy(types []candidate, name string) (found []candidate) {
	for _, t := range types {
		if t.decl != nil && isType(t.decl) {
			for _, f := range r.field(value{form: object, decl: t.decl}, name) {
				if f.decl.For != nil && f.decl.For.Decl != nil {
					f.decl = f.decl.For.Decl
				}
				found = append(found, r.candidateOf(f.decl))
			}
		}
	}
	return found
}

// candidates returns the declarations of a query's name.
func (r *Resolver) candidates(q query) (found []candidate) {
	if q.name == "" {
		return nil
	}
	holders := sources(r.holding(q.name), func(s *source) bool { return q.admits(s) && s.code })
	for _, s := range r.components(q.name) {
		if q.admits(s) && !slices.Contains(holders, s) {
			holders = append(holders, s)
		}
	}
	files := r.each(holders)
	if q.unit != nil {
		r.parse(holders)
		files = slices.All(holders)
	}
	for _, s := range files {
		if f := s.tree(); f != nil && s.family != syntax.Unresolved {
			for _, d := range f.Decls {
				if d.Name != q.name || !isDefinition(d) && (q.file == "" && q.unit == nil || !isHeldByHook(d)) {
					continue
				}
				if found = append(found, r.candidateOf(d)); q.unit == nil && !isType(d) {
					found[len(found)-1].decl = nil // which would keep all of its file's syntax in memory
				}
			}
			continue
		}
		for _, d := range r.definitions(s) {
			if d.Name == q.name {
				found = append(found, outlined(s, d))
			}
		}
	}
	return found
}

// outline outlines some files on every core, ahead of their use.
func (r *Resolver) outline(files []*source) {
	if r.err == nil {
		r.err = parallel.Each(r.ctx, len(files), nil, func(i int) error {
			_, err := files[i].definitions(r.ctx)
			return err
		})
	}
}

func (s *source) definitions(ctx context.Context) ([]segment.Definition, error) {
	if s.Skip != "" && s.tree() == nil {
		return nil, nil // parsing a bundle or a data file would be slow and say nothing
	}
	outline, err := s.Parse(ctx)
	if err != nil {
		return nil, err
	}
	return outline.Definitions, nil
}

func (r *Resolver) definitions(s *source) []segment.Definition {
	definitions, err := s.definitions(r.ctx)
	if r.err == nil {
		r.err = err
	}
	return definitions
}

// outlined returns the candidate for a definition in a language without a resolver.
func outlined(s *source, d segment.Definition) candidate {
	c := candidate{Symbol: Of(s.Path, d), unit: s.Path, outer: dotted(s.Path), minor: s.Skip != ""}
	if s.typ.Name == "c" || s.typ.Name == "cpp" {
		c.unit = "c" // a header declares what another file defines
	}
	return c
}

func dotted(file string) string {
	return "." + strings.ReplaceAll(strings.TrimSuffix(file, path.Ext(file)), "/", ".")
}

// isDefinition reports whether a query can mean a declaration.
func isDefinition(d *syntax.Decl) bool {
	if d.For != nil && d.For.Decl != nil && d.For.Decl.Name != d.Name ||
		isType(d) && (d.Is(syntax.Implicit) || d.For != nil) {
		return false
	}
	switch d.Kind {
	case syntax.Parameter, syntax.TypeParameter, syntax.Import:
		return false
	case syntax.Namespace:
		return !hasNamespaces(d.File())
	case syntax.Variable:
		if len(d.Values) == 1 {
			v := d.Values[0].Value
			if v != nil && (v.Op == syntax.Module || v.Op == syntax.Member && v.X != nil && v.X.Op == syntax.Module) ||
				isName(v) && v.Name == d.Name && (d.Is(syntax.Exported) || v.Pos == d.Pos) && familyOf(d) == syntax.JavaScript {
				return false // it only imports or exports
			}
			if v != nil && (v.Op == syntax.Literal || v.Op == syntax.Call && wrappers.Has(v.X.Head())) {
				return true
			}
		}
		return d.Scope.Function() == nil || isMember(d)
	}
	return true
}

// isHeldByHook reports whether d is a local variable that its JavaScript function may hand out.
// There are too many of those for a query to mean one without naming its file.
func isHeldByHook(d *syntax.Decl) bool {
	f := d.Scope.Function()
	return d.Kind == syntax.Variable && familyOf(d) == syntax.JavaScript && f != nil && f.Values != nil && !isMember(d) && !isModule(firstValue(d))
}

func (r *Resolver) candidateOf(d *syntax.Decl) candidate {
	s := r.byPath[d.File().Path]
	c := candidate{unit: s.Path, outer: dotted(s.Path), decl: d}
	c.Symbol = Symbol{Name: d.Name, Parent: r.parentOf(d), Kind: kindOf(d), Path: s.Path, Line: s.Lines.At(int(d.Pos))}
	inLiteral := d.Scope.HoldsMembers() && d.Scope.Owner.Name == "" && d.Scope.Owner.Kind != syntax.Impl
	c.minor = s.Skip != "" || d.Scope.Function() != nil && !d.Is(syntax.Implicit) || inLiteral
	switch s.family {
	case syntax.Go:
		c.unit, c.outer = s.dir+" "+d.File().Package, dotted(s.dir+"/")+d.File().Package
	case syntax.CSharp, syntax.PHP, syntax.Ruby:
		if d.Scope.Class() != nil || isType(d) {
			c.unit = s.typ.Name + " " + namespaceOf(d.Scope)
		}
		c.outer += "." + namespaceOf(d.Scope)
	case syntax.Java:
		c.outer += "." + namespaceOf(d.Scope) + "." + d.Context.Head()
	}
	return c
}

func kindOf(d *syntax.Decl) segment.Kind {
	switch {
	case d.Kind == syntax.Function, len(d.Values) == 1 && d.Values[0].Value != nil && d.Values[0].Value.Op == syntax.Literal && d.Values[0].Value.Decl.Kind == syntax.Function:
		return segment.Function
	case d.Kind == syntax.Variable:
		return segment.Value
	}
	return segment.Type
}

// parentOf returns the dotted names of the types and functions around a declaration.
func (r *Resolver) parentOf(d *syntax.Decl) string {
	if d.Owner != nil {
		return d.Owner.Head()
	}
	for s := d.Scope; s != nil; s = s.Parent {
		switch owner := s.Owner; {
		case owner == nil, owner.Kind == syntax.Namespace && hasNamespaces(s.File):
		case owner.Kind == syntax.Impl:
			return owner.Owner.Head()
		case owner.Name != "":
			return qualify(r.parentOf(owner), owner.Name)
		default:
			if holder := r.holderOf(owner); holder != nil {
				return qualify(r.parentOf(holder), holder.Name)
			}
		}
	}
	return ""
}

// holderOf returns the variable that an anonymous function or literal is given to, or nil.
func (r *Resolver) holderOf(literal *syntax.Decl) *syntax.Decl {
	return r.held.get(literal.File(), nil, func() map[*syntax.Decl]*syntax.Decl {
		holders := map[*syntax.Decl]*syntax.Decl{}
		for _, d := range slices.Backward(literal.File().Decls) {
			if value := firstValue(d); d.Name != "" && d.Kind == syntax.Variable && value != nil && value.Decl != nil {
				holders[value.Decl] = d
			}
		}
		return holders
	})[literal]
}
