package symbol

import (
	"slices"

	"resident/internal/project/symbol/syntax"
)

// rubyConstant resolves a constant: in the classes and modules around it, then in the
// ancestors of the innermost, and then at the top level.
func (r *Resolver) rubyConstant(e *syntax.Expr) []referent {
	isPart := func(base *syntax.Expr) bool { return startsWith(base, e) } // of a name that the ancestors depend on
	for s := e.Scope; s != nil; s = s.Parent {
		if s.HoldsMembers() && !s.Owner.Is(syntax.Implicit) {
			if found := referents(fitting(r.own(s.Owner, e.Name), e), value{}); found != nil {
				return found
			}
		}
	}
	if class := e.Scope.Class(); class != nil && !slices.ContainsFunc(class.Bases, isPart) {
		if found := r.inherited(value{form: object, decl: class}, e); found != nil && found[0].decl != nil {
			return found
		}
	}
	if found := referents(onePart(r.inNamespace("", e.Name, syntax.Ruby)), value{}); found != nil {
		return found
	}
	return []referent{{values: r.undeclaredConstant(e)}}
}

// undeclaredConstant takes a constant for a gem's, unless the tree has a class of that name.
func (r *Resolver) undeclaredConstant(e *syntax.Expr) values {
	if r.headed(e.Name) != nil {
		return notKnown
	}
	return values{{form: foreignName, name: e.Name}}
}

// rubyParts returns every place that opens a class or module.
func (r *Resolver) rubyParts(t *syntax.Decl) (all []*syntax.Decl) {
	if !t.Scope.HoldsMembers() {
		return r.inNamespace("", t.Name, syntax.Ruby)
	}
	for _, outer := range r.parts(t.Scope.Owner) {
		all = append(all, outer.Members.Names[t.Name]...)
	}
	return all
}

// onePart keeps one of the places that open a Ruby class to stand for it, if it can one that declares it.
func onePart(decls []*syntax.Decl) []*syntax.Decl {
	first := slices.IndexFunc(decls, func(d *syntax.Decl) bool { return isType(d) && !d.Is(syntax.Implicit) })
	if first < 0 {
		first = slices.IndexFunc(decls, isType)
	}
	if first < 0 || familyOf(decls[first]) != syntax.Ruby {
		return decls
	}
	return slices.DeleteFunc(slices.Clone(decls), func(d *syntax.Decl) bool { return isType(d) && d != decls[first] })
}

// mayBeMixedIn reports whether a call that Ruby's classes do not answer can still reach the target. A framework
// may mix a module into anything, and run a block or a template on any object.
func (t *target) mayBeMixedIn(f referent, e *syntax.Expr) bool {
	if t.family != syntax.Ruby || e.Op == syntax.Label || isCapitalized(e.Name) && e.Op == syntax.Member && f.outside {
		return false
	}
	in, isOnSelf := e.Scope.Function(), e.X != nil && e.X.Op == syntax.Self
	isMixin := func(owner *syntax.Decl) bool { return owner.Kind == syntax.Interface || owner.Name == "Object" }
	return e.Op == syntax.Ident || slices.ContainsFunc(t.types, isMixin) ||
		isOnSelf && (t.types == nil || in != nil && in.Name == "")
}
