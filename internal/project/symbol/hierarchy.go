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

// lineage returns some types and all their bases. It stops at those that are not in the tree.
func (r *Resolver) lineage(types ...*syntax.Decl) (all values) {
	seen := map[*syntax.Decl]bool{}
	for _, t := range types {
		all, seen[t] = append(all, value{form: object, decl: t}), true
	}
	for i := 0; i < len(all); i++ {
		if all[i].form != object {
			continue
		}
		for _, base := range r.bases(all[i].decl) {
			if base.form != object || !seen[base.decl] {
				all, seen[base.decl] = append(all, base), true
			}
		}
	}
	return all
}

// inherits says whether t is base, or declares it among its bases at any depth.
func (r *Resolver) inherits(t, base *syntax.Decl) answer {
	if r.sameType(t, base) || slices.ContainsFunc(r.bases(t), func(v value) bool { return v.form == object && v.decl == base }) {
		return yes
	}
	return r.descends.get([2]*syntax.Decl{t, base}, no, func() (a answer) {
		for _, v := range r.bases(t) {
			if v.form == object && !r.stopped() {
				a = max(a, r.inherits(v.decl, base))
			} else if v.form == unknown && familyOf(t) != syntax.Rust { // where a type's traits are no bases of its own members
				a = max(a, maybe)
			}
		}
		return a
	})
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
		case r.inherits(t, base) != yes && base.Kind == syntax.Interface && isScripted(base):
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

// A hierarchy is the types that can carry the members of one type.
type hierarchy struct {
	// subtypes are the type itself and those that extend or embed it, at any depth.
	// One of them can take its members to an interface or a base that it lacks itself.
	subtypes []*syntax.Decl
	// own holds the type and its bases, and all holds the subtypes and theirs.
	own, all map[*syntax.Decl]bool
	// foreign are the bases of any of those that are not in the tree, or not known.
	foreign values
}

// mayServe reports whether one of the subtypes may have a base.
func (h *hierarchy) mayServe(base *syntax.Decl) bool {
	return h.all[base] || len(h.foreign) > 0 && !h.foreign.isKnown()
}

func (r *Resolver) hierarchyOf(t *syntax.Decl) *hierarchy {
	h := &hierarchy{subtypes: []*syntax.Decl{t}}
	return r.hierarchies.get(t, h, func() *hierarchy {
		h.own, h.all = map[*syntax.Decl]bool{}, map[*syntax.Decl]bool{t: true}
		for i := 0; i < len(h.subtypes); i++ {
			for _, sub := range r.children(h.subtypes[i]) {
				if !h.all[sub] {
					h.subtypes, h.all[sub] = append(h.subtypes, sub), true
				}
			}
		}
		for _, v := range r.lineage(t) {
			h.own[v.decl] = true
		}
		for _, v := range r.lineage(h.subtypes...) {
			if h.all[v.decl] = true; v.form != object {
				h.foreign = h.foreign.with(values{v})
			}
		}
		return h
	})
}

// children returns the types that name a type as their base.
func (r *Resolver) children(t *syntax.Decl) []*syntax.Decl {
	return r.derived.get(t, nil, func() (found []*syntax.Decl) {
		if t.Name == "" || familyOf(t) == syntax.Rust || r.stopped() {
			return nil
		}
		for _, f := range r.declaring(r.files, familyOf(t), t.Name) {
			for _, d := range r.byBase.get(f, nil, func() map[string][]*syntax.Decl { return byBase(f) })[t.Name] {
				if d != t && r.inherits(d, t) == yes {
					found = append(found, d)
				}
			}
		}
		return found
	})
}

// byBase lists a file's types by the names of their bases, as they are spelt and as they are imported.
func byBase(f *syntax.File) map[string][]*syntax.Decl {
	index := map[string][]*syntax.Decl{}
	for _, d := range f.Derived {
		for _, base := range d.Bases {
			index[base.Head()] = append(index[base.Head()], d)
			for _, alias := range f.Scope.Names[base.Head()] {
				if name := firstValue(alias).Head(); alias.Kind == syntax.Import && name != alias.Name {
					index[name] = append(index[name], d)
				}
			}
		}
	}
	return index
}

// isRedeclared reports whether a subtype of t, at most so many levels down, may declare a member anew.
func (r *Resolver) isRedeclared(t *syntax.Decl, name string, levels int) bool {
	return levels == 0 || r.redeclared.get(memberName{t, name}, false, func() bool {
		return slices.ContainsFunc(r.children(t), func(sub *syntax.Decl) bool {
			return r.own(sub, name) != nil || r.isRedeclared(sub, name, levels-1)
		})
	})
}
