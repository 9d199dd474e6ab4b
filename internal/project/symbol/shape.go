package symbol

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"resident/internal/project/symbol/syntax"
	"resident/internal/snapshot"
)

// In JavaScript any object may stand for any type, so that a common name such as "id" would be
// in doubt all over a tree. These are the proofs that an object has nothing to do with a type.

// isApart reports whether a type or a literal that does not extend the target's type has a member of its own by that name.
func (t *target) isApart(other, owner *syntax.Decl) bool {
	switch {
	case t.family != syntax.JavaScript:
		return false
	case other.Kind == syntax.Object:
		return t.isBeyondReach(other.File()) || t.isUnlike(other, owner)
	}
	// Two interfaces that each declare some data have two members, whatever values may fit both.
	return other.Kind == syntax.Interface && owner.Kind == syntax.Interface && (t.isField() || isProps(owner)) &&
		t.inherits(other, owner) == no
}

// isUnlike reports whether a literal lacks a member that a type requires, and has mostly keys that the type lacks.
func (r *Resolver) isUnlike(literal, t *syntax.Decl) bool {
	return r.unlike.get([2]*syntax.Decl{literal, t}, false, func() bool {
		strange := 0
		for name := range literal.Members.Names {
			if r.inherited(value{form: object, decl: t}, &syntax.Expr{Op: syntax.Member, Name: name, Scope: t.Scope}) == nil {
				strange++
			}
		}
		return 2*strange > len(literal.Members.Names) && r.hasMembersOf(literal, t) == no
	})
}

// isProps reports whether a type only describes what one function or component takes.
func isProps(t *syntax.Decl) bool {
	if t.Kind != syntax.Interface || familyOf(t) != syntax.JavaScript {
		return false
	}
	f := t.Scope.Function()
	return strings.HasSuffix(t.Name, "Props") || f != nil && f.Name != "" && f.Scope.IsTop() &&
		slices.ContainsFunc(f.Params, func(p *syntax.Decl) bool { return p.Type != nil && p.Type.Decl == t })
}

// isBeyondReach reports whether the target is a member of props that no code in a file can fill or be handed:
// the file neither imports the target's, at any remove, nor is imported by it.
func (t *target) isBeyondReach(f *syntax.File) bool {
	if len(t.types) != 1 || f.Path == t.Path || !isProps(t.types[0]) || strings.HasSuffix(t.Path, ".d.ts") ||
		path.Ext(t.Path) == ".vue" || path.Ext(t.Path) == ".svelte" { // which may be used without an import
		return false
	}
	if t.reach == nil {
		t.reach = map[string]bool{t.Path: true}
		for queue := []string{t.Path}; len(queue) > 0; queue = queue[1:] {
			for _, p := range t.importersOf(t.byPath[queue[0]]) {
				if !t.reach[p] {
					t.reach[p], queue = true, append(queue, p)
				}
			}
		}
		for _, i := range t.imports.Of(t.byPath[t.Path].File) {
			t.reach[i.Path] = true
		}
		// An import that could not be resolved still spells a name from the target's file.
		for _, name := range []string{t.types[0].Name, strings.TrimSuffix(t.Parent, "Props")} {
			for _, h := range t.holding(cmp.Or(name, t.Parent)) {
				t.reach[h.Path] = true
			}
		}
	}
	return !t.reach[f.Path]
}

// importersOf returns the paths of the files of its family that import a file.
func (r *Resolver) importersOf(s *source) []string {
	return r.importers.get(s.family, nil, func() map[string][]string {
		var files []*snapshot.File
		for _, f := range r.files {
			if f.family == s.family && f.MayBeCode() {
				files = append(files, f.File)
			}
		}
		return r.imports.Importers(files)
	})[s.Path]
}
