package symbol

import (
	"path"
	"slices"
	"strings"

	"resident/internal/project/symbol/syntax"
	"resident/segment"
)

// A target is the symbol in question, as the resolver knows it.
type target struct {
	*Resolver
	Symbol
	// decls declare it. There are none if it is gone, or its language has no resolver.
	decls  []*syntax.Decl
	family syntax.Family
	// types are those that it is a member of.
	types []*syntax.Decl
	// outlined are the lines that define it.
	outlined []place
	// onlyCalls says that a line counts only if it calls the target.
	onlyCalls bool

	declared map[*syntax.Decl]bool
	// public holds the aliases that are surely the target's in every file, so that what is not known may have them.
	public map[string]bool
	// reach is for [target.isBeyondReach].
	reach      map[string]bool
	facts      memo[string, bool]
	relations  memo[*syntax.Decl, Relation]
	dispatches memo[*syntax.Decl, bool]
}

// declares reports whether d is one of the target's declarations.
func (t *target) declares(d *syntax.Decl) bool {
	if t.declared == nil {
		t.declared = map[*syntax.Decl]bool{}
		for _, own := range t.decls {
			t.declared[own] = true
		}
	}
	return t.declared[d]
}

// bindingMarks are what the files of well-known bindings between languages hold.
var bindingMarks = []string{
	"pyo3", "#[py", "wasm_bindgen", "#[napi", "no_mangle", "tauri::command", "uniffi::", "//export ", "syscall/js", "wailsapp",
	"JSInvokable", "JavascriptInterface", "@ReactMethod", "@PluginMethod", "eel.expose", "pywebview",
}

// ofOtherLanguage returns how the target's name bears on it in a language that can only reach it through a binding.
func (t *target) ofOtherLanguage() Relation {
	if s := t.byPath[t.Path]; s != nil && t.facts.get("bound", false, func() bool {
		return slices.ContainsFunc(bindingMarks, func(mark string) bool { return strings.Contains(s.Text, mark) })
	}) {
		return Possible
	}
	return Other
}

// isExposed reports whether the target, which is no member, can be reached as one of a module or of an object.
func (t *target) isExposed() bool {
	d := t.decls[0]
	return d.Scope.Function() == nil || t.family == syntax.Python || t.facts.get("exposed", false, func() bool {
		return isScripted(d) && slices.ContainsFunc(d.File().Decls, func(m *syntax.Decl) bool { return m.Name == d.Name && isMember(m) })
	})
}

// ofName returns how one identifier bears on the target.
func (t *target) ofName(n syntax.Name, f *syntax.File) Relation {
	switch {
	case t.family != syntax.Unresolved && f.Language.Family != t.family:
		return t.ofOtherLanguage()
	case t.onlyCalls && (n.Ref == nil || n.Ref.N == 0):
		return Other
	case t.family == syntax.Go && !isCapitalized(t.Name) && path.Dir(f.Path) != path.Dir(t.Path) && n.Ref != nil && n.Ref.Name == t.Name:
		return Other // it is not exported
	case n.Ref != nil:
		return t.ofRef(n.Ref)
	case t.isAlias(n.Decl) && !t.declares(n.Decl):
		return max(t.ofAlias(n.Decl), t.ofDecl(n.Decl))
	}
	return t.ofDecl(n.Decl)
}

// ofDecl returns how a declaration bears on the target.
func (t *target) ofDecl(d *syntax.Decl) Relation {
	return t.relations.get(d, Possible, func() Relation {
		switch {
		case t.declares(d):
			return Definition
		case d.Name != t.Name:
			return Other
		case t.decls == nil:
			if isMember(d) && t.Parent != "" && t.family == syntax.Unresolved {
				return Possible // it may override it
			}
			return Other
		case t.isTwin(d):
			return Possible
		case !isMember(d) || !isMember(t.decls[0]):
			return Other
		}
		overrides := t.overriddenBy(d)
		switch {
		case overrides == yes && t.Kind == segment.Value && d.Scope.Owner != nil && d.Scope.Owner.Kind == syntax.Object:
			return Use // it sets the field
		case overrides == yes:
			return Definition
		case overrides == maybe, t.matches(d) != no && slices.ContainsFunc(t.owners(d), t.dispatchesFrom):
			return Possible
		}
		return Other
	})
}

// isTwin reports whether one of d and the target may only declare the types of the other.
func (t *target) isTwin(d *syntax.Decl) bool {
	isStub := func(name string) bool {
		return strings.HasSuffix(name, ".pyi") || strings.Contains(path.Base(name), ".d.")
	}
	return isStub(t.Path) != isStub(d.File().Path) && isMember(d) == isMember(t.decls[0]) && d.Scope.Function() == nil && d.Kind != syntax.Import
}

// matches says whether a member's signature is that of one of the target's declarations.
func (t *target) matches(d *syntax.Decl) (a answer) {
	for _, own := range t.decls[:min(len(t.decls), mostCompared)] {
		a = max(a, sameSignature(d, own))
	}
	return a
}

// overriddenBy says whether the member d overrides or implements the target.
func (t *target) overriddenBy(d *syntax.Decl) (a answer) {
	subs := t.owners(d)
	if t.family == syntax.Rust {
		subs = []*syntax.Decl{d.Scope.Owner} // the impl, whose base is its trait
	}
	for _, base := range t.types {
		if t.family == syntax.Rust && base.Kind != syntax.Interface {
			continue
		}
		for _, sub := range subs {
			is := t.isA(sub, base)
			switch {
			case sub.Kind == syntax.Object && t.expected(sub) != maybe:
				is = t.expected(sub)
			case t.family == syntax.JavaScript && t.inherits(sub, base) != yes && t.isApart(sub, base):
				is = no
			case sub.Kind == syntax.Object && (base.Kind == syntax.Interface || t.decls[0].Kind != syntax.Function):
				is = max(is, maybe) // a literal takes its type from where it goes
			case sub.Kind == syntax.Object:
				is = max(is, min(maybe, t.hasMembersOf(sub, base)))
			case t.family == syntax.Go && sub.Kind == syntax.Interface:
				is = min(is, maybe)
			case t.family == syntax.Rust && slices.ContainsFunc(sub.Bases, func(e *syntax.Expr) bool { return e.Head() == base.Name }) && !t.bases(sub).isKnown():
				is = maybe
			case is == no && t.family == syntax.Go && base.Kind == syntax.Interface && t.matches(d) != no:
				if slices.ContainsFunc(t.hierarchyOf(sub).subtypes, func(outer *syntax.Decl) bool { return t.isA(outer, base) != no }) {
					is = maybe // it serves a type that embeds its own
				}
			}
			a = max(a, min(is, t.matches(d)))
		}
	}
	return a
}

// expected says whether the place where an object literal stands declares its member to be the target.
func (t *target) expected(literal *syntax.Decl) answer {
	a := no
	for _, f := range t.resolve(&syntax.Expr{Op: syntax.Member, X: literal.Context, Name: t.Name, Scope: literal.Scope}) {
		if t.declares(f.decl) {
			return yes
		}
		if f.decl == nil || t.ofDecl(f.decl) != Other {
			a = maybe
		}
	}
	return a
}

// dispatchesFrom reports whether a call on a value that is declared as a type can reach the target.
func (t *target) dispatchesFrom(declared *syntax.Decl) bool {
	return t.dispatches.get(declared, true, func() bool {
		if declared.Is(syntax.Implicit) && declared.Owner != nil { // "super", which in Python may be a sibling
			return t.family == syntax.Python && slices.ContainsFunc(t.types, func(owner *syntax.Decl) bool {
				class := declared.Owner.Scope.Class()
				h := t.hierarchyOf(owner)
				return !h.own[class] && h.mayServe(class)
			})
		}
		if t.family == syntax.Rust && t.decls[0].Scope.Owner != nil { // only through the trait of its impl
			return declared.Kind == syntax.Interface && slices.ContainsFunc(t.decls, func(d *syntax.Decl) bool {
				return d.Scope.HoldsMembers() && len(d.Scope.Owner.Bases) > 0 && (d.Scope.Owner.Bases[0].Head() == declared.Name ||
					slices.ContainsFunc(t.bases(d.Scope.Owner), func(v value) bool { return v.form == object && t.inherits(declared, v.decl) == yes }))
			})
		}
		if t.family == syntax.Go && declared.Kind != syntax.Interface {
			return false
		}
		return slices.ContainsFunc(t.types, func(owner *syntax.Decl) bool {
			h := t.hierarchyOf(owner)
			if t.family != syntax.Go && slices.ContainsFunc(t.parts(declared), h.mayServe) {
				return true
			}
			return declared.Kind == syntax.Interface && !t.isApart(declared, owner) && (owner.Kind == syntax.Object ||
				slices.ContainsFunc(h.subtypes, func(sub *syntax.Decl) bool { return t.isA(sub, declared) != no }))
		})
	})
}

// ofRef returns how a reference bears on the target.
func (t *target) ofRef(e *syntax.Expr) Relation {
	relation := Other
	for _, f := range t.resolve(e) {
		switch {
		case f.decl != nil && f.on.isGuess:
			relation = max(relation, min(t.ofReferent(f), Possible))
		case f.decl != nil:
			relation = max(relation, t.ofReferent(f))
		case t.public[e.Name] && e.Op == syntax.Member && !f.outside && e.Scope.File.Language.Dynamic,
			(e.Name == t.Name || e.Name == syntax.DefaultExport && f.on.form == unknown) && t.mayBe(f, e):
			relation = max(relation, Possible)
		}
	}
	return relation
}

// ofReferent returns how a reference to a declaration bears on the target.
func (t *target) ofReferent(f referent) Relation {
	d := f.decl
	if t.declares(d) {
		return Use
	}
	relation := Other
	if t.isAlias(d) {
		relation = t.ofAlias(d)
	}
	switch own := t.ofDecl(d); {
	case own == Other:
	case own == Definition && t.family == syntax.Rust:
		return Use // an impl's members are its trait's
	case own == Definition, t.decls == nil, t.isTwin(d), t.overriddenBy(d) != no, f.on.decl == nil, t.dispatchesFrom(f.on.decl):
		relation = max(relation, Possible)
	}
	return relation
}

// mayBe reports whether a reference whose declaration was not found can be to the target.
func (t *target) mayBe(f referent, e *syntax.Expr) bool {
	if t.decls == nil {
		return !f.outside || t.family == syntax.Unresolved || f.on.decl != nil
	}
	d := t.decls[0]
	l := languageOf(d)
	// In Go, T.method(receiver) has one argument more, and T is a name.
	mayBeType := t.family == syntax.Go && e.X != nil && !f.outside && t.valueOf(e.X).orUnknown()[0].form == unknown && isName(e.X) && t.resolve(e.X)[0].decl == nil
	if !mayBeType && !slices.ContainsFunc(t.decls, func(d *syntax.Decl) bool { return fits(d, e) && takes(d, e) }) {
		return false
	}
	switch {
	case e.Want == syntax.AFixture:
		return t.mayBeFixture(f)
	case t.family == syntax.Java && e.Scope.File != d.File() && !slices.ContainsFunc(t.decls, isOpen):
		return false
	case t.isBeyondReach(e.Scope.File):
		return false
	case d.Is(syntax.Extension):
		return t.isInSight(d, e)
	case t.mayBeMixedIn(f, e):
		return true
	case e.Op == syntax.Ident:
		return !isMember(d) && !f.outside || l.BareMembers && (!f.outside || f.on.decl != nil && t.dispatchesFrom(f.on.decl))
	case e.Op == syntax.Label:
		return !f.outside && isMember(d) && (d.Kind != syntax.Function || isSettable(t.decls) || t.family == syntax.JavaScript && d.Scope.Owner != nil && d.Scope.Owner.Kind == syntax.Interface)
	case !isMember(d):
		// Only a module has it, which in Go and Rust is never the value of an expression.
		return !f.outside && t.isExposed() && (t.family != syntax.Go || mayBeType || f.on.form == module) &&
			(t.family != syntax.Rust && t.family != syntax.PHP || e.Want == syntax.Anything) && (f.on.form != object || l.Dynamic)
	case !f.outside:
		return true
	case f.on.decl != nil:
		return t.dispatchesFrom(f.on.decl)
	}
	return t.servesForeign(f.on)
}

func isOpen(d *syntax.Decl) bool { return !d.Is(syntax.Private) }

func isSettable(decls []*syntax.Decl) bool {
	return slices.ContainsFunc(decls, func(d *syntax.Decl) bool { return d.Is(syntax.Property) })
}

// servesForeign reports whether a member of something outside the tree can stand for the target.
func (t *target) servesForeign(on value) bool {
	d := t.decls[0]
	switch {
	case t.family == syntax.Rust && (t.types == nil || t.types[0].Kind == syntax.Interface):
		return true // a trait can be implemented for any type
	case t.family == syntax.JavaScript && t.types == nil: // it is added to a prototype of the language's own
		return true
	case on.form == builtin, on.form == tuple, on.form == foreignModule, on.form == module, on.form == namespace:
		return false
	case t.family == syntax.Go:
		return d.Kind == syntax.Function && on.form >= foreignName && mayBeGoInterface(on, d.Name)
	case t.family == syntax.Rust:
		return on.form >= foreignName && slices.ContainsFunc(t.decls, func(d *syntax.Decl) bool { return d.Scope.Owner.Kind == syntax.Impl && d.Scope.Owner.Bases != nil })
	case t.types == nil:
		return true
	}
	return slices.ContainsFunc(t.types, func(owner *syntax.Decl) bool {
		return slices.ContainsFunc(t.hierarchyOf(owner).foreign, func(base value) bool {
			return !narrowBases.Has(base.name) || narrowMembers.Has(d.Name) || !languageOf(d).BareMembers
		})
	})
}
