package symbol

import (
	"path"
	"slices"

	"resident/internal/project/imports"
	"resident/internal/project/symbol/syntax"
)

// fixture returns what pytest passes for a parameter: the nearest fixture of its name
// in the test's class, in its file, or in a conftest.py above it.
func (r *Resolver) fixture(e *syntax.Expr) (found []referent) {
	taker, file := e.Scope.Function(), e.Scope.File
	name := &syntax.Expr{Op: syntax.Ident, Name: e.Name, Scope: e.Scope}
	keep := func(candidates []referent) {
		if found = slices.DeleteFunc(slices.Clone(candidates), func(f referent) bool {
			return f.decl == nil || f.decl == taker || !r.isFixture(f.decl)
		}); len(found) == 0 {
			found = nil
		}
	}
	if class := e.Scope.Class(); class != nil {
		keep(r.field(value{form: object, decl: class}, e.Name))
	}
	files := []*source{r.byPath[file.Path]}
	for _, dir := range imports.Ancestors(path.Dir(file.Path)) {
		if s := r.byPath[path.Join(dir, "conftest.py")]; s != nil {
			files = append(files, s)
		}
	}
	for _, f := range r.parse(files) {
		if found == nil {
			keep(r.exportedBy(f.Scope, name))
		}
	}
	switch {
	case found == nil: // a plugin may have it
		return unresolved
	case taker.Is(syntax.Fixture), e.Scope.Class() != nil:
		// The test that it runs for may be further down, where the name means another fixture.
		return append(found, referent{values: notKnown, on: value{form: module, name: path.Dir(file.Path)}})
	}
	return found
}

func (r *Resolver) isFixture(d *syntax.Decl) (is bool) {
	if d.Kind == syntax.Import && isName(d.Values[0].Value) {
		r.follow(d, func() {
			is = slices.ContainsFunc(r.resolve(d.Values[0].Value), func(f referent) bool { return f.decl != nil && r.isFixture(f.decl) })
		})
	}
	return is || d.Is(syntax.Fixture)
}

// mayBeFixture reports whether a parameter whose fixture is in doubt can be given the target.
func (t *target) mayBeFixture(f referent) bool {
	return t.decls[0].Is(syntax.Fixture) && (f.on.form == unknown || slices.Contains(imports.Ancestors(path.Dir(t.Path)), f.on.name))
}
