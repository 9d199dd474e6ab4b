package symbol

import (
	"slices"

	"resident/internal/project/symbol/syntax"
)

// A form is the sort of thing that an expression can be.
type form uint8

const (
	unknown   form = iota
	object         // a value of the type decl
	declared       // the function, type or namespace decl itself
	module         // the files that an import names
	namespace      // a Java package or C# namespace, by its dotted name

	// These are the language's own. Their args are their elements, or keys and values.
	sequence
	mapping
	tuple
	future
	callback // what a collection expects of a function that takes its elements
	builtin

	// These are outside the tree.
	foreignModule
	foreignName // a function, type or variable
	foreignObject
)

// A value is what is known of one thing that an expression can be.
type value struct {
	form form
	decl *syntax.Decl
	args []values
	// env is what a function's declaration is read in.
	env *env
	// name is a namespace's, a foreign thing's own, or the folder or stem of a module.
	// from is the foreign module or type that the thing comes from.
	name, from string
	files      []*source
	// isGuess says that a module is one of several that an import may mean.
	isGuess bool
}

// values are the alternatives for one expression. There are none for null.
type values []value

var (
	notKnown = values{{}}
	aBuiltin = values{{form: builtin}}
)

// mostValues bounds the alternatives, which a chain of unions could multiply.
const mostValues = 32

// flatMap joins what each alternative leads to.
func (vs values) flatMap(f func(value) values) values {
	if len(vs) == 1 {
		return f(vs[0])
	}
	var all values
	for _, v := range vs {
		all = all.with(f(v))
	}
	return all
}

func (vs values) with(more values) values {
	if len(vs) == 0 {
		return more
	}
	vs = slices.Clip(vs)
	for _, v := range more {
		if len(vs) >= mostValues {
			v = value{}
		}
		at := slices.IndexFunc(vs, func(u value) bool {
			return u.form == v.form && u.decl == v.decl && u.name == v.name && u.from == v.from
		})
		switch {
		case at < 0, v.decl == nil && v.args != nil:
			vs = append(vs, v)
		case vs[at].args != nil, vs[at].env != nil && vs[at].env != v.env: // they may differ in their type arguments
			vs = slices.Clone(vs)
			vs[at].args, vs[at].env = nil, nil
		}
	}
	return vs
}

func (vs values) isKnown() bool {
	return len(vs) > 0 && !slices.ContainsFunc(vs, func(v value) bool { return v.form == unknown })
}

// orUnknown takes what is only ever seen to be null as not known.
func (vs values) orUnknown() values {
	if len(vs) == 0 {
		return notKnown
	}
	return vs
}

func (v value) arg(i int) values {
	if i < 0 || i >= len(v.args) {
		return notKnown
	}
	return v.args[i]
}

func collection(f form, args ...values) values { return values{{form: f, args: args}} }

// An env gives a member's declaration its receiver, and type parameters their arguments.
type env struct {
	outer  *env
	self   values
	params []*syntax.Decl
	args   []values
}

func (e *env) bind(params []*syntax.Decl, args []values) *env {
	if len(params) == 0 || len(args) == 0 {
		return e
	}
	return &env{outer: e, self: e.receiver(), params: params, args: args}
}

func (e *env) receiver() values {
	if e == nil {
		return nil
	}
	return e.self
}

func (e *env) argument(param *syntax.Decl) values {
	for ; e != nil; e = e.outer {
		if i := slices.Index(e.params, param); i >= 0 && i < len(e.args) && e.args[i].isKnown() {
			return e.args[i]
		}
	}
	return nil
}

// A referent is one thing that a name can refer to.
type referent struct {
	// decl is its declaration, which is read in env. Without one, values is all that is known.
	decl   *syntax.Decl
	env    *env
	values values
	// on is the receiver, for a member.
	on value
	// outside says that the name is certainly declared nowhere in the tree.
	outside bool
}

var unresolved = []referent{{values: notKnown}}

func referents(decls []*syntax.Decl, on value) []referent {
	if len(decls) == 0 {
		return nil
	}
	found := make([]referent, len(decls))
	for i, d := range decls {
		found[i] = referent{decl: d, on: on}
	}
	return found
}

func outside(on value, is values) []referent { return []referent{{outside: true, on: on, values: is}} }

// memory is what a resolver has worked out. None of it depends on the symbol in question.
type memory struct {
	resolved memo[*syntax.Expr, []referent]
	valued   memo[*syntax.Expr, values]
	typed    memo[*syntax.Expr, values]
	returned memo[*syntax.Decl, values]
	based    memo[*syntax.Decl, values]
	parted   memo[*syntax.Decl, []*syntax.Decl]
	impled   memo[*syntax.Decl, []*syntax.Decl]
	derived  memo[*syntax.Decl, []*syntax.Decl]
	packaged memo[packageName, packageDecls]
	exported memo[scopedName, []referent]
	global   memo[string, []*syntax.Decl]
	// placed is for [Resolver.placers].
	placed   map[string]values
	assigned memo[packageName, []*syntax.Expr]
	held     memo[*syntax.File, map[*syntax.Decl]*syntax.Decl]
	byBase   memo[*syntax.File, map[string][]*syntax.Decl]

	conforms, descends memo[[2]*syntax.Decl, answer]
	replaced, mixed    memo[*syntax.Decl, bool]
	unlike             memo[[2]*syntax.Decl, bool]
	hierarchies        memo[*syntax.Decl, *hierarchy]
	redeclared         memo[memberName, bool]
	declarers          memo[memberName, *syntax.Decl]
	// following holds the aliases and types that a lookup is within, to stop cycles.
	following map[*syntax.Decl]bool
	// followed counts the steps since following was empty.
	followed int
}

// follow runs step unless it would go round in a circle through d.
func (m *memory) follow(d *syntax.Decl, step func()) {
	// Computed types in TypeScript can branch without end. No plain type takes a tenth of this.
	const mostSteps = 200
	if len(m.following) == 0 {
		m.followed = 0
	}
	if m.followed++; m.following[d] || m.followed > mostSteps {
		return
	}
	if m.following == nil {
		m.following = map[*syntax.Decl]bool{}
	}
	m.following[d] = true
	step()
	delete(m.following, d)
}

func isType(d *syntax.Decl) bool {
	return d.Kind == syntax.Class || d.Kind == syntax.Interface || d.Kind == syntax.Object
}

// hasNamespaces reports whether a file's names belong to a namespace that other files share.
func hasNamespaces(f *syntax.File) bool {
	return f.Language.BareMembers || f.Language.Family == syntax.PHP
}

func languageOf(d *syntax.Decl) *syntax.Language { return d.File().Language }

func familyOf(d *syntax.Decl) syntax.Family { return languageOf(d).Family }
