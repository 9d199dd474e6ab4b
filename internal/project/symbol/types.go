package symbol

import (
	"strings"

	"resident/internal/project/imports"
	"resident/internal/project/symbol/syntax"
)

// typeOf returns the values of the type that an expression spells.
func (r *Resolver) typeOf(e *syntax.Expr, in *env) values {
	if e == nil {
		return notKnown
	}
	if in == nil && len(r.following) == 0 {
		return r.typed.get(e, notKnown, func() values { return r.spelt(e, nil) })
	}
	return r.spelt(e, in)
}

func (r *Resolver) spelt(e *syntax.Expr, in *env) values {
	switch e.Op {
	case syntax.Ident, syntax.Member:
		return r.named(e, nil, in)
	case syntax.Index:
		if e.X != nil && (e.X.Op == syntax.Ident || e.X.Op == syntax.Member) {
			return r.named(e.X, r.typesOf(e.Args, in), in)
		}
		return notKnown
	case syntax.Either:
		return join(r.typesOf(e.Args, in))
	case syntax.Tuple, syntax.Sequence, syntax.Mapping:
		return collection(collections[e.Op], r.typesOf(e.Args, in)...)
	case syntax.TypeOf:
		return r.valueOf(e.X)
	case syntax.Self:
		if self := in.receiver(); self != nil && e.Scope.File.Language.Dynamic {
			return self
		}
	case syntax.Literal:
		if e.Decl.Kind == syntax.Function {
			return values{{form: declared, decl: e.Decl, env: in}}
		}
	case syntax.Call: // such as a mixin
		return notKnown
	}
	return r.valueOf(e).flatMap(func(v value) values { return r.instance(v, nil, nil) })
}

var collections = map[syntax.Op]form{syntax.Tuple: tuple, syntax.Sequence: sequence, syntax.Mapping: mapping}

func (r *Resolver) typesOf(exprs []*syntax.Expr, in *env) []values {
	types := make([]values, len(exprs))
	for i, e := range exprs {
		types[i] = r.typeOf(e, in)
	}
	return types
}

func join(alternatives []values) (all values) {
	for _, vs := range alternatives {
		all = all.with(vs)
	}
	return all
}

// named returns the values of the type that a name refers to, with its type arguments.
func (r *Resolver) named(e *syntax.Expr, args []values, in *env) (all values) {
	for _, f := range r.resolve(e) {
		d, found := f.decl, notKnown
		switch {
		case d == nil:
			found = f.values.flatMap(func(v value) values { return r.instance(v, args, e.Scope.File.Language) })
		case isType(d), d.Kind == syntax.Function && familyOf(d) == syntax.JavaScript:
			found = values{{form: object, decl: d, args: args}}
		case d.Kind == syntax.TypeParameter:
			if found = in.argument(d); found == nil {
				found = notKnown
				r.follow(d, func() { found = join(r.typesOf(d.Bases, nil)).orUnknown() })
			}
		case d.Kind == syntax.TypeAlias:
			r.follow(d, func() { found = r.typeOf(d.Type, in.bind(d.TypeParams, args)) })
		case d.Kind == syntax.Namespace:
			continue // it is merged with a type
		case d.Type != nil && familyOf(d) == syntax.JavaScript:
			r.follow(d, func() {
				found = r.typeOf(d.Type, f.env).orUnknown().flatMap(func(class value) values { return r.constructed(class, args) })
			})
		case d.Type == nil && len(d.Values) == 1 && isName(d.Values[0].Value):
			r.follow(d, func() { found = r.named(d.Values[0].Value, args, in) })
		case d.Type == nil && len(d.Values) == 1 && d.Kind != syntax.Function:
			r.follow(d, func() { found = r.typeOf(d.Values[0].Value, nil) })
		}
		all = all.with(found)
	}
	return all
}

func isName(e *syntax.Expr) bool { return e != nil && (e.Op == syntax.Ident || e.Op == syntax.Member) }

// instance returns the values of the type v. l is the language that names it, if one does.
func (r *Resolver) instance(v value, args []values, l *syntax.Language) values {
	switch v.form {
	case declared:
		return values{{form: object, decl: v.decl, args: v.args}}
	case module: // whose export is a class
		if exported := r.defaultExport(v); exported != nil {
			return exported.flatMap(func(v value) values { return r.instance(v, args, l) })
		}
		return notKnown
	case namespace, foreignModule:
		return notKnown
	case foreignName:
		return foreignInstance(v, args, l)
	}
	return values{v}
}

func isStandard(l *syntax.Language, name string) bool {
	return l.Sequences.Has(name) || l.Mappings.Has(name) || l.Tuples.Has(name) || l.Futures.Has(name) || l.Wrappers.Has(name)
}

func foreignInstance(v value, args []values, l *syntax.Language) values {
	given := value{args: args}
	switch {
	case l != nil && l.Family == syntax.JavaScript && reactComponents.Has(v.name):
		return collection(callback, given.arg(0))
	case l == nil, l.Opaque.Has(v.name), strings.HasSuffix(v.name, "Mock"):
		return notKnown
	case l.Builtins.Has(v.name) && (l.Family != syntax.Go || v.from == ""):
		return aBuiltin
	case l.Sequences.Has(v.name):
		return collection(sequence, given.arg(0))
	case l.Mappings.Has(v.name):
		return collection(mapping, given.arg(0), given.arg(1))
	case l.Futures.Has(v.name):
		return collection(future, given.arg(0))
	case l.Tuples.Has(v.name):
		return collection(tuple, args...)
	case l.Wrappers.Has(v.name):
		return join(args).orUnknown()
	case len(args) > 0 && !l.BareMembers: // it may stand for its argument
		return notKnown
	}
	return values{{form: foreignObject, name: v.name, from: v.from}}
}

// valueOf returns what an expression can be.
func (r *Resolver) valueOf(e *syntax.Expr) values {
	if e == nil {
		return notKnown
	}
	return r.valued.get(e, notKnown, func() values { return r.evaluate(e) })
}

func (r *Resolver) evaluate(e *syntax.Expr) (all values) {
	each := func(f func(value) values) values { return r.valueOf(e.X).orUnknown().flatMap(f) }
	switch e.Op {
	case syntax.Ident, syntax.Member:
		for _, f := range r.resolve(e) {
			all = all.with(r.referentValue(f, e))
		}
		return all.with(r.narrowed(e))
	case syntax.Call:
		if r.isReact(e.X) {
			return r.reactResult(e)
		}
		return each(func(v value) values { return r.result(v, e) })
	case syntax.Instance:
		return r.typeOf(e.X, nil)
	case syntax.Index, syntax.Each, syntax.Key, syntax.Nth, syntax.Await, syntax.Enter:
		return each(func(v value) values { return r.underlying(v).flatMap(func(v value) values { return r.part(v, e) }) })
	case syntax.Argument:
		return r.argument(e)
	case syntax.Callback:
		return each(func(v value) values {
			if e.Want == syntax.AValue && v.form == foreignName && v.from != "" { // the props of a dependency's component
				return aBuiltin
			}
			return r.signatures(v).flatMap(func(f value) values { return r.parameter(f, int(e.N)) })
		})
	case syntax.Receiver:
		return r.lambdaReceiver(e)
	case syntax.Payload:
		if isName(e.X) {
			if d := r.resolve(e.X)[0].decl; d != nil && int(e.N) < len(d.Params) {
				return r.typeOf(d.Params[e.N].Type, nil)
			}
		}
	case syntax.Either, syntax.Tuple, syntax.Sequence, syntax.Mapping:
		args := make([]values, len(e.Args))
		for i, arg := range e.Args {
			args[i] = r.valueOf(arg)
		}
		if e.Op == syntax.Either {
			return join(args)
		}
		if e.Op == syntax.Sequence {
			return values{{form: sequence, name: writtenOut, args: args}}
		}
		return collection(collections[e.Op], args...)
	case syntax.Self, syntax.Super:
		return r.receiver(e)
	case syntax.Module:
		return r.imported(e)
	case syntax.Literal:
		if e.Decl.Kind == syntax.Object {
			return values{{form: object, decl: e.Decl}}
		}
		return values{{form: declared, decl: e.Decl}}
	case syntax.Builtin:
		return aBuiltin
	case syntax.Nothing:
		return nil
	}
	return notKnown
}

func (r *Resolver) receiver(e *syntax.Expr) values {
	switch class := e.Scope.Class(); {
	case class == nil:
		return notKnown
	case class.Kind == syntax.Impl:
		return r.typeOf(class.Owner, nil)
	case e.Op == syntax.Super:
		// A class without members of its own, so that the bases are searched in order.
		return values{{form: object, decl: &syntax.Decl{Kind: syntax.Class, Flags: syntax.Implicit, Scope: class.Scope, Bases: class.Bases, Owner: e}}}
	default:
		return values{{form: object, decl: class}}
	}
}

// referentValue returns the value of what the name e refers to.
func (r *Resolver) referentValue(f referent, e *syntax.Expr) values {
	d := f.decl
	switch {
	case d == nil:
		return f.values
	case d.Is(syntax.Getter) && familyOf(d) == syntax.JavaScript && len(d.Params) == 1: // a setter
		return r.typeOf(d.Params[0].Type, f.env)
	case d.Is(syntax.Getter), e.Want == syntax.AFixture && d.Kind == syntax.Function:
		return r.returns(d, f.env)
	case d.Kind == syntax.Namespace && languageOf(d).BareMembers:
		return values{{form: namespace, name: namespaceOf(d.Members)}}
	case e.Want == syntax.AFixture && d.Kind == syntax.Import:
		return r.valueOf(firstValue(d)).flatMap(func(v value) values {
			if v.form != declared {
				return notKnown
			}
			return r.returns(v.decl, nil)
		})
	case d.Kind == syntax.Function, isType(d), d.Kind == syntax.Namespace:
		return values{{form: declared, decl: d, env: f.env}}
	case d.Kind == syntax.TypeAlias, d.Kind == syntax.TypeParameter:
		return r.named(e, nil, nil).flatMap(func(v value) values {
			if v.form == object {
				v.form = declared
			}
			return values{v}
		})
	case d.Type != nil && familyOf(d) != syntax.Python:
		return r.typeOf(d.Type, f.env)
	}
	return r.variable(d, f.env, e)
}

// part returns what an index, a loop, "await" or the like takes from v.
func (r *Resolver) part(v value, e *syntax.Expr) values {
	switch {
	case e.Op == syntax.Await && v.form == future:
		return v.arg(0)
	case e.Op == syntax.Await && (v.form != foreignObject || isPlatformObject(v)):
		return values{v}
	case e.Op == syntax.Index && v.form == declared:
		v.args = r.typesOf(e.Args, nil)
		return values{v}
	case e.Op == syntax.Index && v.form == foreignName && (v.args != nil || v.from == ""):
		return values{v}
	case e.Op == syntax.Nth && v.form == tuple:
		return v.arg(int(e.N))
	case e.Op == syntax.Nth && v.form == foreignObject && imports.IsStandardGo(v.from) && e.X.Op == syntax.Call && isGoCall(e.X):
		return values{v}
	case v.form == sequence && e.Op != syntax.Key:
		return v.arg(0)
	case v.form == mapping && e.Op == syntax.Index:
		return v.arg(1)
	case v.form == mapping && e.Op == syntax.Key:
		return v.arg(0)
	case v.form == object && familyOf(v.decl) == syntax.Python:
		return r.special(v, e.Op)
	case v.form == builtin && e.Op == syntax.Enter:
		return values{v}
	}
	return notKnown
}

// special calls the Python method behind an operation.
func (r *Resolver) special(v value, op syntax.Op) values {
	for _, name := range map[syntax.Op][]string{syntax.Enter: {"__enter__", "__aenter__"}, syntax.Index: {"__getitem__"}, syntax.Each: {"__iter__", "__aiter__"}}[op] {
		if found := r.field(v, name); found != nil {
			result := r.returns(found[0].decl, found[0].env)
			if op == syntax.Each {
				return result.flatMap(func(v value) values { return value{args: v.args}.arg(0) })
			}
			return result
		}
	}
	return notKnown
}
