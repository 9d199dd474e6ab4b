package symbol

import (
	"iter"
	"slices"

	"resident/internal/project/symbol/syntax"
)

// kotlinName resolves a bare name: among the locals, then in each implicit receiver from the
// innermost outwards, and then at the top level.
func (r *Resolver) kotlinName(e *syntax.Expr) (all []referent) {
	for found := range r.kotlinLevels(e) {
		if all = append(all, found...); settles(found, e) {
			return all
		}
	}
	if !slices.ContainsFunc(all, isDeclared) {
		return []referent{{values: r.undeclared(e)}}
	}
	return all
}

func isDeclared(f referent) bool { return f.decl != nil }

// settles reports whether what a name is found to mean hides all else of that name. An overload,
// an extension for another receiver, or a property that is not meant to be called, does not.
func settles(found []referent, e *syntax.Expr) bool {
	return slices.ContainsFunc(found, func(f referent) bool {
		return f.decl != nil && takes(f.decl, e) && !f.decl.Is(syntax.Extension) &&
			(e.N == 0 || f.decl.Kind != syntax.Variable)
	})
}

// kotlinLevels yields what each place that is in sight has for a name, in the order of their priority.
func (r *Resolver) kotlinLevels(e *syntax.Expr) iter.Seq[[]referent] {
	isLocal := func(s *syntax.Scope) bool { return !s.HoldsMembers() && s.Function() != nil }
	return func(yield func([]referent) bool) {
		for s := e.Scope; s != nil; s = s.Parent {
			if isLocal(s) && !yield(r.inScope(s, e)) {
				return
			}
		}
		for s := e.Scope; s != nil; s = s.Parent {
			var found []referent
			switch {
			case s.HoldsMembers():
				found = r.inReceivers(values{{form: object, decl: s.Owner}}, e)
			case s.IsTop():
				found = r.kotlinTop(s, e)
			case !isLocal(s):
				found = r.inScope(s, e)
			}
			if found == nil && s.Receiver != nil && e.Want != syntax.AType {
				found = r.inReceivers(r.valueOf(s.Receiver), e)
			}
			if !yield(found) || s.IsTop() {
				return
			}
		}
	}
}

// inReceivers returns the members that the tree declares for a name, and a doubt if a receiver is not known.
func (r *Resolver) inReceivers(receivers values, e *syntax.Expr) (found []referent) {
	for _, v := range receivers {
		if v.form == unknown && !isCapitalized(e.Name) {
			found = append(found, unresolved...)
		} else if v.form == object || v.form == declared {
			if members := r.inherited(v, e); slices.ContainsFunc(members, isDeclared) {
				found = append(found, members...)
			}
		}
	}
	return found
}

// kotlinTop looks in a file and its imports. Functions of one name may be spread over its package.
func (r *Resolver) kotlinTop(s *syntax.Scope, e *syntax.Expr) []referent {
	found := r.inScope(s, e)
	if e.Want == syntax.AType || len(found) > 0 && isDeclared(found[0]) && isType(found[0].decl) {
		return found
	}
	for _, d := range fitting(r.inNamespace(namespaceOf(s), e.Name, syntax.Java), e) {
		isKnown := slices.ContainsFunc(found, func(f referent) bool { return f.decl == d })
		if !isKnown && (d.Is(syntax.Extension) || !settles(found, e)) {
			found = append(found, referent{decl: d})
		}
	}
	return found
}

// kotlinExtensions returns the extensions that are in sight under the name of a member.
func (r *Resolver) kotlinExtensions(e *syntax.Expr) (all []referent) {
	name := &syntax.Expr{Op: syntax.Ident, Want: e.Want, Name: e.Name, Pos: e.Pos, Scope: e.Scope}
	for found := range r.kotlinLevels(name) {
		for _, f := range found {
			candidates := []referent{f}
			if f.decl != nil && f.decl.Kind == syntax.Import {
				candidates = r.resolve(f.decl.Values[0].Value)
			}
			for _, c := range candidates {
				if c.decl != nil && c.decl.Is(syntax.Extension) {
					all = append(all, c)
				}
			}
		}
	}
	return all
}

// kotlinMember adds to the members of v that were found the extensions that the name may mean instead.
func (r *Resolver) kotlinMember(v value, e *syntax.Expr, found []referent) []referent {
	if v.form == namespace || v.form == declared && !isType(v.decl) {
		return found
	}
	extensions := slices.DeleteFunc(r.kotlinExtensions(e), func(f referent) bool {
		return v.form != unknown && !slices.ContainsFunc(r.typeOf(f.decl.Context, nil), func(p value) bool {
			return p.form != object || v.decl != nil && r.inherits(v.decl, p.decl) != no
		})
	})
	switch {
	case len(extensions) == 0:
		return found
	case settles(found, e): // a member wins, unless the types of its parameters do not fit
		return append(slices.Clip(found), unresolved...)
	case slices.ContainsFunc(extensions, func(f referent) bool { return f.decl.File() != extensions[0].decl.File() }):
		return append(slices.Clip(found), unresolved...)
	}
	return append(extensions, found...)
}

// lambdaReceiver returns what the function type that a lambda is given for declares as its receiver, if anything.
func (r *Resolver) lambdaReceiver(e *syntax.Expr) values {
	return r.valueOf(e.X).flatMap(func(v value) values {
		if v.form == declared && v.decl.Kind == syntax.Function && v.decl.Context != nil {
			return r.typeOf(v.decl.Context, v.env)
		}
		return nil
	})
}

// isInSight reports whether a reference can be to an extension. In Kotlin, one at the top level must be imported.
func (r *Resolver) isInSight(extension *syntax.Decl, e *syntax.Expr) bool {
	return !e.Scope.File.Language.Receivers || isMember(extension) ||
		slices.ContainsFunc(r.kotlinExtensions(e), func(f referent) bool { return f.decl == extension })
}
