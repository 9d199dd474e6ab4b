package symbol

import (
	"slices"
	"sort"
	"strings"

	"resident/internal/project/symbol/syntax"
)

// What a variable can hold. Where no type is declared, that is proved only if nothing else can change it.

// mostCompared bounds the assignments or declarations of one name that each use of it is compared with.
const mostCompared = 32

// variable returns what a variable can hold where the name e reads it.
func (r *Resolver) variable(d *syntax.Decl, in *env, e *syntax.Expr) (all values) {
	given, initial := r.reaching(d, e)
	known := true
	for _, a := range given {
		vs := r.valueOf(a.Value)
		if d.Type == nil || vs.isKnown() {
			all = all.with(vs)
		}
		known = known && vs.isKnown()
	}
	switch {
	case d.Type != nil && (initial || !known): // Python checks no annotation, so what is assigned counts beside it
		if all = r.typeOf(d.Type, in).with(all); isMember(d) && !d.Is(syntax.Implicit) && d.Values != nil {
			all = r.unlessReplaced(d, all)
		}
	case len(given) == 0:
		all = notKnown
	case d.Type != nil, !isScripted(d), d.Kind == syntax.Import:
	case isMember(d) || d.Scope.Function() == nil:
		all = r.unlessReplaced(d, opened(all))
	case d.Is(syntax.Shared):
		all = opened(all)
	}
	return all
}

// isScripted reports whether a declaration is in Python or JavaScript.
func isScripted(d *syntax.Decl) bool {
	return familyOf(d) == syntax.Python || familyOf(d) == syntax.JavaScript
}

// narrowed returns the types that tests such as isinstance give a name where it stands.
func (r *Resolver) narrowed(e *syntax.Expr) (all values) {
	for _, test := range nearest(e.Scope.File.Narrowed[e.Name], e.Pos) {
		if test.Span.Holds(e.Pos) {
			all = all.with(r.typeOf(test.Type, nil))
		}
	}
	return all
}

// writtenOut is the name of a list whose elements are known only from a literal.
const writtenOut = "[]"

// opened lets the lists among some values have elements that their literals lack.
func opened(vs values) values {
	return vs.flatMap(func(v value) values {
		if v.form == sequence && v.name == writtenOut {
			v.args = []values{opened(v.arg(0)).with(notKnown)}
		}
		return values{v}
	})
}

// unlessReplaced adds doubt to what a variable or a method gives, if
// code outside its class assigns to it, or a subclass declares it anew.
func (r *Resolver) unlessReplaced(d *syntax.Decl, vs values) values {
	if !vs.isKnown() || d.Name == "" || !r.replaced.get(d, true, func() bool { return r.isReplaced(d) }) {
		return vs
	}
	return vs.with(notKnown)
}

func (r *Resolver) isReplaced(d *syntax.Decl) bool {
	if slices.ContainsFunc(r.owners(d), func(owner *syntax.Decl) bool { return r.isRedeclared(owner, d.Name, mostBases) }) {
		return true
	}
	if d.Kind == syntax.Function || !isMember(d) && familyOf(d) == syntax.JavaScript { // whose imports cannot be assigned to
		return false
	}
	for _, e := range r.assignmentsTo(d.Name, familyOf(d)) {
		if slices.ContainsFunc(r.resolve(e), func(f referent) bool { return f.decl == d || f.decl == nil && !f.outside && isMember(d) }) {
			return true
		}
	}
	return false
}

// assignmentsTo returns the members of a name that are assigned to from outside their class.
func (r *Resolver) assignmentsTo(name string, family syntax.Family) []*syntax.Expr {
	return r.assigned.get(packageName{name: name, family: family}, nil, func() (found []*syntax.Expr) {
		for _, f := range r.parse(r.withLine(name, family, func(line string) bool {
			_, after, isMember := strings.Cut(line, "."+name)
			return isMember && strings.Contains(after, "=")
		})) {
			for _, e := range f.Assigned {
				if e.Name == name {
					found = append(found, e)
				}
			}
		}
		return found
	})
}

// reaching returns the assignments to a variable that can reach the name e, and whether that includes its first.
func (r *Resolver) reaching(d *syntax.Decl, e *syntax.Expr) (given []syntax.Assignment, initial bool) {
	all, in := d.Values, e.Scope.Function()
	isLocal := e.Op == syntax.Ident && e.Scope.File == d.File()
	if len(all) > mostCompared {
		// Only those near the name are looked at. Unless they settle it, the value is in doubt.
		next := sort.Search(len(all), func(i int) bool { return all[i].Reach.Start > e.Pos })
		all = all[max(0, next-mostCompared):max(1, next)]
		isMixed := r.mixed.get(d, true, func() bool {
			return slices.ContainsFunc(d.Values, func(a syntax.Assignment) bool { return a.In != d.Values[0].In })
		})
		if a := all[len(all)-1]; isLocal && !isMixed && a.In == in && a.Reach.Holds(e.Pos) &&
			d.File().LoopAt(e.Pos, a.Reach.Start) == (syntax.Span{}) {
			return all[len(all)-1:], false
		}
		return append(slices.Clone(all), syntax.Assignment{}), true
	}
	if !isLocal || len(all) < 2 {
		return all, true
	}
	last, from := -1, int32(0)
	for i, a := range all {
		if a.In == in && a.Reach.Holds(e.Pos) && (last < 0 || a.Reach.Start > from) {
			last, from = i, a.Reach.Start
		}
	}
	loop := d.File().LoopAt(e.Pos, from)
	for _, a := range all {
		at := a.Reach.Start
		if a.In != in && (last < 0 || a.In != d.Scope.Function()) || a.In == in && from <= at && at <= e.Pos || loop.Holds(at-1) {
			given = append(given, a)
		}
	}
	return given, last <= 0
}

// nearest returns the declarations of one name that are nearest before a position, if there are too many to compare.
func nearest(decls []*syntax.Decl, pos int32) []*syntax.Decl {
	if len(decls) <= mostCompared {
		return decls
	}
	end := max(mostCompared, sort.Search(len(decls), func(i int) bool { return decls[i].Pos > pos }))
	return decls[end-mostCompared : end]
}
