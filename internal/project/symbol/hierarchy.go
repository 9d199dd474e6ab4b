package symbol

import (
	"maps"
	"slices"

	"resident/internal/project/symbol/syntax"
)

// An answer is yes or no, or in doubt because a base is not known.
type answer uint8

const (
	no answer = iota
	maybe
	yes
)

// owners returns the types that a declaration is a member of.
func (r *Resolver) owners(d *syntax.Decl) (types []*syntax.Decl) {
	if d.Owner != nil {
		for _, v := range r.typeOf(d.Owner, nil) {
			if v.form == object {
				types = append(types, v.decl)
			}
		}
	} else if d.Scope.HoldsMembers() {
		types = append(types, d.Scope.Owner)
	}
	return types
}

func isMember(d *syntax.Decl) bool { return d.Owner != nil || d.Scope.HoldsMembers() }

// lineage returns a type and all its bases. It stops at those that are not in the tree.
func (r *Resolver) lineage(t *syntax.Decl) values {
	all := values{{form: object, decl: t}}
	for i := 0; i < len(all); i++ {
		if all[i].form != object {
			continue
		}
		for _, base := range r.bases(all[i].decl) {
			if base.form != object || !slices.ContainsFunc(all, func(v value) bool { return v.decl == base.decl }) {
				all = append(all, base)
			}
		}
	}
	return all
}

// inherits says whether t is base, or declares it among its bases at any depth.
func (r *Resolver) inherits(t, base *syntax.Decl) (a answer) {
	for _, v := range r.lineage(t) {
		if v.form == object && r.sameType(v.decl, base) {
			return yes
		}
		if v.form == unknown && familyOf(t) != syntax.Rust { // where a type's traits are no bases of its own members
			a = maybe
		}
	}
	return a
}

// isA says whether a value of type t can stand where base is declared.
func (r *Resolver) isA(t, base *syntax.Decl) answer {
	return r.conforms.get([2]*syntax.Decl{t, base}, maybe, func() answer {
		family := familyOf(base)
		switch {
		case family == syntax.Go && base.Kind != syntax.Interface: // embedding is not subtyping
			if r.sameType(t, base) {
				return yes
			}
			return no
		case family == syntax.Go:
			return r.hasMembersOf(t, base)
		case r.inherits(t, base) != yes && base.Kind == syntax.Interface && languageOf(base).Dynamic && family != syntax.PHP:
			// A match by names alone may be chance.
			return max(r.inherits(t, base), min(maybe, r.hasMembersOf(t, base)))
		}
		return r.inherits(t, base)
	})
}

// hasMembersOf says whether a type has every member that an interface requires.
func (r *Resolver) hasMembersOf(t, iface *syntax.Decl) answer {
	result := yes
	for _, v := range r.lineage(iface) {
		if v.form != object || v.decl.Members == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(v.decl.Members.Names)) {
			want := v.decl.Members.Names[name][0]
			if want.Is(syntax.Optional) || name == syntax.CallSignature || name == syntax.ConstructSignature || name == "prototype" {
				continue
			}
			switch found := r.inherited(value{form: object, decl: t}, &syntax.Expr{Op: syntax.Member, Name: name, Scope: t.Scope}); {
			case found == nil:
				return no
			case found[0].decl == nil:
				result = maybe
			default:
				result = min(result, sameSignature(found[0].decl, want))
			}
			if result == no {
				return no
			}
		}
	}
	return result
}

// sameSignature says whether one member can override or implement another.
func sameSignature(a, b *syntax.Decl) answer {
	switch family := familyOf(a); {
	case languageOf(a).Dynamic:
		return yes
	case a.Kind == syntax.Variable && languageOf(a).BareMembers && (!a.Is(syntax.Property) || !b.Is(syntax.Property)),
		b.Is(syntax.Private): // a field only hides another
		return no
	case a.Kind == b.Kind && (a.For != nil || b.For != nil):
		return yes
	case (a.Kind == syntax.Function) != (b.Kind == syntax.Function), len(a.Params) != len(b.Params):
		return no
	case family != syntax.Go:
		return yes
	case len(results(a)) != len(results(b)):
		return no
	}
	// Types of different names may yet be aliases.
	alike := func(x, y *syntax.Expr) bool { return x.Head() == y.Head() }
	if slices.EqualFunc(results(a), results(b), alike) && slices.EqualFunc(a.Params, b.Params, func(x, y *syntax.Decl) bool { return alike(x.Type, y.Type) }) {
		return yes
	}
	return maybe
}

func results(f *syntax.Decl) []*syntax.Expr {
	switch {
	case f.Type == nil:
		return nil
	case f.Type.Op == syntax.Tuple:
		return f.Type.Args
	}
	return []*syntax.Expr{f.Type}
}

// subtypes returns a type and those that extend or embed it, at any depth. One
// of them can carry its members to an interface or a base that it lacks itself.
func (r *Resolver) subtypes(t *syntax.Decl) []*syntax.Decl {
	return r.subtyped.get(t, nil, func() []*syntax.Decl {
		all := []*syntax.Decl{t}
		for i := 0; i < len(all); i++ {
			base, family := all[i], familyOf(t)
			if base.Name == "" || family == syntax.Rust {
				continue
			}
			for _, f := range r.declaring(r.files, family, base.Name) {
				for _, d := range f.Derived {
					if slices.ContainsFunc(d.Bases, func(e *syntax.Expr) bool { return e.Head() == base.Name }) &&
						!slices.Contains(all, d) && r.inherits(d, base) == yes {
						all = append(all, d)
					}
				}
			}
		}
		return all
	})
}
