package symbol

import (
	"slices"

	"resident/internal/project/imports"
	"resident/internal/project/symbol/syntax"
)

// returns gives the result of a function.
func (r *Resolver) returns(f *syntax.Decl, in *env) values {
	if f.Is(syntax.Wrapped) {
		return r.ownResult(f, in).with(notKnown)
	}
	return r.ownResult(f, in)
}

// ownResult is the result of a function before any decorator.
func (r *Resolver) ownResult(f *syntax.Decl, in *env) values {
	if f.Type != nil {
		return r.typeOf(f.Type, in)
	}
	if self := in.receiver(); self != nil && len(f.Values) == 1 && isSelf(f.Values[0].Value) {
		return self
	}
	return r.returned.get(f, notKnown, func() (all values) {
		for _, a := range f.Values {
			all = all.with(r.valueOf(a.Value))
		}
		if isScripted(f) && isMember(f) {
			return r.unlessReplaced(f, all.orUnknown())
		}
		return all.orUnknown()
	})
}

func isSelf(e *syntax.Expr) bool {
	return e != nil && (e.Op == syntax.Self || e.Op == syntax.Ident && e.Name == "self" && e.Scope.File.Language.Family == syntax.Python)
}

// result returns what the call e of v gives.
func (r *Resolver) result(v value, e *syntax.Expr) values {
	switch v.form {
	case declared:
		if v.decl.Kind != syntax.Function {
			return r.instance(v, nil, nil)
		}
		return r.returns(v.decl, r.inferred(v, e))
	case object:
		return r.callObject(v, e)
	case module:
		return r.defaultExport(v).orUnknown().flatMap(func(v value) values { return r.result(v, e) })
	case foreignName:
		if r.mayWrap(v, e) {
			return foreignResult(v, e).with(notKnown)
		}
		return foreignResult(v, e)
	}
	return notKnown
}

// mayWrap reports whether a class of a Python dependency is given something of the tree, for which it may then stand.
func (r *Resolver) mayWrap(class value, call *syntax.Expr) bool {
	return isName(call.X) && call.X.Scope.File.Language.Family == syntax.Python && class.from != "" &&
		!imports.IsStandardPython(class.from) && slices.ContainsFunc(call.Args, func(arg *syntax.Expr) bool {
		return slices.ContainsFunc(r.valueOf(arg), func(v value) bool { return v.decl != nil })
	})
}

// inferred binds a function's type parameters to the arguments that are declared as just one of them.
func (r *Resolver) inferred(f value, call *syntax.Expr) *env {
	in := f.env.bind(f.decl.TypeParams, f.args)
	if f.args != nil || f.decl.Is(syntax.Extension) || f.decl.Name == syntax.CallSignature && f.env == nil {
		return in
	}
	for _, t := range f.decl.TypeParams {
		at := slices.IndexFunc(f.decl.Params, func(p *syntax.Decl) bool { return p.Type != nil && p.Type.Op == syntax.Ident && p.Type.Name == t.Name })
		if at >= 0 && at < len(call.Args) {
			in = in.bind([]*syntax.Decl{t}, []values{r.valueOf(call.Args[at])})
		}
	}
	return in
}

func (r *Resolver) callObject(v value, e *syntax.Expr) values {
	switch familyOf(v.decl) {
	case syntax.Go: // a named function type
		if u := r.underlying(v); len(u) == 1 && u[0].form == declared {
			return r.result(u[0], e)
		}
	case syntax.Python: // "cls()" and "type[A]" are not told from an instance
		if r.field(v, "__call__") == nil && (e.X.Op == syntax.Ident && e.X.Name == "cls" || r.bases(v.decl) == nil) {
			return values{v}
		}
	case syntax.JavaScript:
		return roomy(r.signatures(v), e).flatMap(func(f value) values { return r.result(f, e) })
	case syntax.Rust: // a variant, or Self
		return values{v}
	}
	return notKnown
}

// foreignResult returns what is known of a call to something outside the tree,
// which may well hand back a value of the tree's own.
func foreignResult(v value, e *syntax.Expr) values {
	name := e.X
	for name.Op == syntax.Index && name.X != nil {
		name = name.X
	}
	if v.args != nil || name.Scope == nil {
		return v.arg(0)
	}
	switch l := name.Scope.File.Language; {
	case l.Family == syntax.Go && v.from == "":
		return aBuiltin
	case l.Family == syntax.Go && imports.IsStandardGo(v.from) && !goGeneric.Has(v.from):
		return values{{form: foreignObject, name: v.name, from: v.from}}
	case l.Family == syntax.Python && (isCapitalized(v.name) || v.from == "" && v.name != "type"):
		return foreignInstance(v, nil, l)
	case l.Family == syntax.Rust && (v.name == "new" || v.name == "with_capacity") && (isStandard(l, v.from) || l.Builtins.Has(v.from)):
		return foreignInstance(value{name: v.from}, nil, l)
	}
	return notKnown
}

// signatures returns the functions that calling v can mean.
func (r *Resolver) signatures(v value) (all values) {
	if v.form != object {
		return values{v}
	}
	// The type arguments of many overloads would be lost in their union, at a high cost.
	const few = 4
	found := r.field(v, syntax.CallSignature)
	for _, f := range found {
		if len(found) > few {
			f.env = nil
		}
		all = append(all, value{form: declared, decl: f.decl, env: f.env})
	}
	return all.orUnknown()
}

// parameter returns what the function f declares that it is given in one place.
func (r *Resolver) parameter(f value, n int) values {
	if f.form == callback && n <= 0 {
		return f.arg(0)
	}
	if f.form != declared || f.decl.Kind != syntax.Function || f.decl.Is(syntax.Extension) && f.decl.Context == nil {
		return notKnown
	}
	params, in := f.decl.Params, f.env.bind(f.decl.TypeParams, f.args)
	switch last := len(params) - 1; {
	case n == syntax.LastArgument && last >= 0:
		n = last
	case n < 0:
		return nil
	case f.decl.Is(syntax.Variadic) && last >= 0 && n >= last:
		return r.typeOf(params[last].Type, in).flatMap(func(rest value) values {
			if rest.form == tuple {
				return join(rest.args)
			}
			return r.part(rest, &syntax.Expr{Op: syntax.Each})
		})
	case n > last:
		return nil
	}
	return r.typeOf(params[n].Type, in)
}

// argument returns what a call declares one of its arguments to be, in any overload that has room for them all.
func (r *Resolver) argument(e *syntax.Expr) values {
	if callee := e.X.X; isName(callee) && e.N <= 0 && callee.Scope.File.Language.TakeCallback.Has(callee.Name) {
		if on := r.valueOf(callee.X); len(on) == 1 && (on[0].form == sequence || on[0].form == future) {
			return collection(callback, on[0].arg(0))
		} else if isModule(callee.X) { // import(…).then(…)
			return collection(callback, on)
		}
	}
	return r.overloads(e.X).flatMap(func(f value) values { return r.parameter(f, int(e.N)) }).orUnknown()
}

// overloads returns the functions that a call can mean.
func (r *Resolver) overloads(call *syntax.Expr) (all values) {
	for _, v := range r.valueOf(call.X) {
		all = append(all, r.signatures(v)...)
	}
	return roomy(all, call).orUnknown()
}

// roomy drops the functions that have too few parameters for a call, if others have enough.
func roomy(functions values, call *syntax.Expr) values {
	isFixed := func(f value) bool {
		return f.form == declared && f.decl.Kind == syntax.Function && !f.decl.Is(syntax.Variadic)
	}
	if len(functions) < 2 || !slices.ContainsFunc(functions, func(f value) bool { return isFixed(f) && len(f.decl.Params) >= len(call.Args) }) {
		return functions
	}
	return slices.DeleteFunc(functions, func(f value) bool { return isFixed(f) && len(f.decl.Params) < len(call.Args) })
}

func isGoCall(call *syntax.Expr) bool {
	return isName(call.X) && call.X.Scope.File.Language.Family == syntax.Go
}
