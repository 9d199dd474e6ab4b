package symbol

import (
	"slices"
	"strings"

	"resident/internal/base/wordset"
	"resident/internal/project/symbol/syntax"
)

var (
	// platformObjects lists the types of the Fetch and URL standards. None is a promise.
	platformObjects = wordset.Of("Request Response URL")
	// platformFields gives the types of their fields whose methods have common names.
	platformFields = map[string]string{"headers": "Headers", "searchParams": "URLSearchParams"}
)

func isPlatformObject(v value) bool {
	return v.form == foreignObject && v.from == "" && platformObjects.Has(v.name)
}

// globals returns what the tree's "declare global" blocks have for a bare name, or nil.
// A block that adds to one of the platform's well-known types does not make it the tree's.
func (r *Resolver) globals(e *syntax.Expr) []referent {
	l := e.Scope.File.Language
	if l.Family != syntax.JavaScript || l.Opaque.Has(e.Name) || l.Builtins.Has(e.Name) || l.Globals.Has(e.Name) || isStandard(l, e.Name) {
		return nil
	}
	decls := r.global.get(e.Name, nil, func() (decls []*syntax.Decl) {
		for _, f := range r.parse(r.declaringGlobals()) {
			for _, d := range f.Globals {
				if d.Name == e.Name {
					decls = append(decls, d)
				}
			}
		}
		return decls
	})
	// An interface and a variable of one name are the two sides of a class.
	unwanted := func(d *syntax.Decl) bool {
		if e.Want == syntax.AType {
			return d.Kind == syntax.Variable
		}
		return d.Kind == syntax.Interface
	}
	return referents(slices.DeleteFunc(slices.Clone(decls), unwanted), value{})
}

// declaringGlobals returns the files that may have a "declare global" block.
func (r *Resolver) declaringGlobals() []*source {
	return sources(r.holding("global"), func(s *source) bool {
		return s.family == syntax.JavaScript && strings.Contains(s.Text, "declare global")
	})
}

// constructed returns what "new" makes of a value, given its type arguments.
func (r *Resolver) constructed(class value, args []values) (all values) {
	switch {
	case class.form == declared && class.decl.Kind == syntax.Class:
		return values{{form: object, decl: class.decl, args: args}}
	case class.form == object:
		for _, f := range r.field(class, syntax.ConstructSignature) {
			all = all.with(r.typeOf(f.decl.Type, f.env.bind(f.decl.TypeParams, args)))
		}
	}
	return all.orUnknown()
}
