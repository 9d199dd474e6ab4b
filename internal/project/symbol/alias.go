package symbol

import (
	"slices"
	"strings"

	"resident/internal/base/wordset"
	"resident/internal/project/symbol/syntax"
	"resident/segment"
)

// Which declarations are only other names for the target.

// wrappers lists the well-known functions whose result stands for the function or class that they are given.
var wrappers = wordset.Of(`memo forwardRef lazy observer useCallback debounce throttle memoize once promisify bind cache
	defineAsyncComponent defineComponent markRaw partial partialmethod lru_cache wraps staticmethod classmethod property
	cached_property sync_to_async async_to_sync`)

func firstValue(d *syntax.Decl) *syntax.Expr {
	if len(d.Values) == 0 {
		return nil
	}
	return d.Values[0].Value
}

// isField reports whether the target is a member that holds data.
func (t *target) isField() bool { return t.decls != nil && isMember(t.decls[0]) && !t.isCallable() }

// isCallable reports whether the target is a function or a type, or a variable that looks like one.
func (t *target) isCallable() bool {
	if t.Kind != segment.Value || t.decls == nil || !isScripted(t.decls[0]) {
		return t.Kind != segment.Value
	}
	value := firstValue(t.decls[0])
	return isFunction(t.decls[0].Type) || value != nil && value.Op == syntax.Call && slices.ContainsFunc(value.Args, isFunction)
}

func isFunction(e *syntax.Expr) bool {
	return e != nil && e.Op == syntax.Literal && e.Decl.Kind == syntax.Function
}

// isAlias reports whether a declaration may be only another name for something.
func (t *target) isAlias(d *syntax.Decl) bool {
	value := firstValue(d)
	switch {
	case d.Kind == syntax.TypeAlias:
		return isName(d.Type)
	case d.Is(syntax.Injected):
		return true
	case len(d.Values) != 1, d.Kind != syntax.Import && d.Kind != syntax.Variable && !d.Is(syntax.Destructured):
		return false
	case value != nil && value.Op == syntax.Call && isScripted(d):
		return d.Name == syntax.DefaultExport || t.isCallable() && (t.wraps(d, value) || t.isResultOf(value))
	case d.Kind == syntax.Import, d.Is(syntax.Exported):
		return true
	case value == nil, d.Type != nil && (!isScripted(d) || !t.isCallable()):
		return false
	case value.Op == syntax.Module, value.Op == syntax.Member && isModule(value.X):
		return true // taken from "require" or "import"
	case d.Is(syntax.Destructured), value.Op == syntax.Nth && isScripted(d):
		// The data of a declared type is copied, and then has a life of its own.
		return !t.isField() || t.decls[0].Scope.Owner != nil && t.decls[0].Scope.Owner.Kind == syntax.Object
	case !isName(value):
		return false
	case value.Op == syntax.Ident && d.Scope.HoldsMembers() && (value.Name == d.Name || isHandedOut(d.Scope.Owner)):
		return true
	case d.Scope.HoldsMembers() && familyOf(d) == syntax.JavaScript:
		return t.isCallable()
	}
	// A variable that is given another's value is no alias of it, nor a local one of a method.
	return d.Scope.Function() == nil && t.isCallable()
}

func isModule(e *syntax.Expr) bool {
	return e != nil && (e.Op == syntax.Module || e.Op == syntax.Await && isModule(e.X))
}

// isHandedOut reports whether an object literal is what a function returns, or what a module exports as a whole.
func isHandedOut(literal *syntax.Decl) bool {
	holds := func(d *syntax.Decl) bool {
		return slices.ContainsFunc(d.Values[:min(len(d.Values), mostCompared)], func(a syntax.Assignment) bool {
			return a.Value != nil && a.Value.Decl == literal
		})
	}
	if f := literal.Scope.Function(); f != nil {
		return literal.Kind == syntax.Object && holds(f)
	}
	return literal.Kind == syntax.Object && slices.ContainsFunc(literal.File().Scope.Names[syntax.DefaultExport], holds)
}

// wraps reports whether the variable d is given a function or component that a call makes of its arguments.
func (t *target) wraps(d *syntax.Decl, call *syntax.Expr) bool {
	callee := call.X
	for callee != nil && callee.Op == syntax.Call {
		callee = callee.X
	}
	name, isWith := strings.CutPrefix(callee.Head(), "with")
	isComponent := familyOf(d) == syntax.JavaScript && isCapitalized(d.Name) && d.Name != strings.ToUpper(d.Name)
	return isComponent || isWith && isCapitalized(name) || wrappers.Has(name) || slices.ContainsFunc(call.Args, isName) &&
		slices.ContainsFunc(t.valueOf(call), func(v value) bool { return v.form == declared && v.decl.Kind == syntax.Function })
}

// isResultOf reports whether a call may return the target, which is a function.
func (t *target) isResultOf(call *syntax.Expr) bool {
	return slices.ContainsFunc(t.valueOf(call), func(v value) bool {
		return v.form == declared && v.decl.Kind == syntax.Function && (t.declares(v.decl) || t.declares(t.holderOf(v.decl)))
	})
}

// ofAlias returns how a reference to what an alias names bears on the target.
func (t *target) ofAlias(d *syntax.Decl) Relation {
	named := d.Type
	if d.Kind != syntax.TypeAlias {
		named = firstValue(d)
	}
	for named != nil && named.Op == syntax.Index && d.Type != nil { // an embedded generic type
		named = named.X
	}
	relation := Possible // if it cannot be followed
	t.follow(d, func() {
		if relation = t.ofValue(named); named == nil || named.Op != syntax.Module || t.family != syntax.JavaScript {
			return
		}
		for _, m := range t.valueOf(named) {
			if m.form == unknown && d.Name == t.Name {
				relation = max(relation, Possible)
			} else if t.parse(m.files); m.form == module && isCommonJS(m) {
				relation = max(relation, t.ofDefault(named))
			}
		}
	})
	return relation
}

// ofValue returns how an expression bears on the target, if it only passes on or wraps what it names.
func (t *target) ofValue(e *syntax.Expr) Relation {
	relation := Other
	switch {
	case e == nil:
	case isName(e):
		return t.ofRef(e)
	case e.Op == syntax.Literal && t.declares(e.Decl):
		return Use
	case e.Op == syntax.Nth:
		for _, parts := range t.tuples(e.X) {
			if int(e.N) < len(parts) {
				relation = max(relation, t.ofValue(parts[e.N]))
			}
		}
	case e.Op == syntax.Call:
		if t.isResultOf(e) {
			relation = Possible
		}
		for _, arg := range e.Args {
			relation = max(relation, t.ofValue(arg), t.ofLoaded(arg))
		}
		switch callee := e.X; {
		case callee == nil:
		case callee.Op == syntax.Call:
			relation = max(relation, t.ofValue(callee))
		case callee.Op == syntax.Member && (callee.Name == "bind" || callee.X != nil && callee.X.Op == syntax.Call):
			relation = max(relation, t.ofValue(callee.X))
		}
		if !wrappers.Has(e.X.Head()) {
			return min(relation, Possible)
		}
	}
	return relation
}

// ofLoaded returns how what a function such as "() => import('./a')" loads bears on the target.
func (t *target) ofLoaded(e *syntax.Expr) Relation {
	relation := Other
	switch {
	case e == nil || t.family != syntax.JavaScript:
	case e.Op == syntax.Module:
		return t.ofDefault(e)
	case e.Op == syntax.Await:
		return t.ofLoaded(e.X)
	case e.Op == syntax.Call && e.X.Head() == "then" && len(e.Args) > 0:
		return t.ofLoaded(e.Args[0])
	case isFunction(e):
		for _, a := range e.Decl.Values {
			if relation = max(relation, t.ofLoaded(a.Value)); a.Value != nil && a.Value.Op == syntax.Member && !t.isMethod() {
				relation = max(relation, t.ofRef(a.Value))
			}
		}
	case e.Op == syntax.Literal && e.Decl.Kind == syntax.Object:
		for _, d := range slices.Concat(e.Decl.Members.Names[syntax.DefaultExport], e.Decl.Members.Names["loader"]) {
			relation = max(relation, t.ofValue(firstValue(d)), t.ofLoaded(firstValue(d)))
		}
	}
	return relation
}

func (t *target) isMethod() bool { return t.decls != nil && isMember(t.decls[0]) }

// ofDefault returns how a module's default export bears on the target.
func (t *target) ofDefault(m *syntax.Expr) Relation {
	return t.ofRef(&syntax.Expr{Op: syntax.Member, X: m, Name: syntax.DefaultExport, Scope: m.Scope})
}

// tuples returns the parts of each list or tuple that is written out for an expression, as in "return [a, b]".
func (r *Resolver) tuples(e *syntax.Expr) (all [][]*syntax.Expr) {
	given := func(d *syntax.Decl) {
		r.follow(d, func() {
			for _, a := range d.Values[:min(len(d.Values), mostCompared)] {
				all = append(all, r.tuples(a.Value)...)
			}
		})
	}
	switch {
	case e == nil:
	case e.Op == syntax.Tuple:
		return [][]*syntax.Expr{e.Args}
	case e.Op == syntax.Sequence && e.Args[0] != nil && e.Args[0].Op == syntax.Either:
		return [][]*syntax.Expr{e.Args[0].Args}
	case e.Op == syntax.Await:
		return r.tuples(e.X)
	case e.Op == syntax.Ident:
		for _, f := range r.resolve(e) {
			if f.decl != nil && f.decl.Kind == syntax.Variable {
				given(f.decl)
			}
		}
	case e.Op == syntax.Call:
		for _, v := range r.valueOf(e.X) {
			if v.form == declared && v.decl.Kind == syntax.Function {
				given(v.decl)
			}
		}
	}
	return all
}

// mentions reports whether an expression that [target.ofValue] follows has a word in it.
func mentions(e *syntax.Expr, word string) bool {
	has := func(e *syntax.Expr) bool { return mentions(e, word) }
	switch {
	case e == nil:
		return false
	case e.Op == syntax.Literal && e.Decl.Kind == syntax.Object:
		return slices.ContainsFunc(e.Decl.Members.Names[syntax.DefaultExport], func(d *syntax.Decl) bool { return has(firstValue(d)) })
	case e.Op == syntax.Literal:
		return e.Decl.Name == word || has(firstValue(e.Decl))
	case e.Op == syntax.Argument, e.Op == syntax.Callback: // they lead back out to the call
		return false
	}
	return e.Name == word || has(e.X) || slices.ContainsFunc(e.Args, has)
}
