package symbol

import "resident/internal/project/symbol/syntax"

// reactResult returns what one of React's own functions gives, through which most of a component's data comes.
func (r *Resolver) reactResult(call *syntax.Expr) values {
	callee, given := call.X, notKnown
	if len(call.Args) > 0 {
		given = r.valueOf(call.Args[0]).orUnknown()
	}
	// Without a type argument, the first value says only what it may be.
	held := given.with(notKnown)
	if callee.Op == syntax.Index && len(callee.Args) > 0 {
		callee, held = callee.X, r.typeOf(callee.Args[0], nil)
	}
	if !isName(callee) {
		return notKnown
	}
	switch callee.Name {
	case "useState":
		return collection(tuple, held, notKnown)
	case "createContext":
		return collection(callback, held) // a form of which no member is known
	case "useContext":
		return given.flatMap(func(context value) values { return context.arg(0) })
	case "memo", "useCallback":
		return given
	case "useMemo":
		return given.flatMap(func(f value) values {
			if f.form != declared || f.decl.Kind != syntax.Function {
				return notKnown
			}
			return r.returns(f.decl, nil)
		})
	}
	return notKnown
}

// isReact reports whether a name, with or without type arguments, is imported from React.
func (r *Resolver) isReact(e *syntax.Expr) bool {
	for e != nil && (e.Op == syntax.Index || e.Op == syntax.Member && e.X.Head() == "React") {
		e = e.X
	}
	if e == nil || e.Op != syntax.Ident || e.Scope.File.Language.Family != syntax.JavaScript {
		return false
	}
	from := r.resolve(e)[0].decl
	return from != nil && from.Kind == syntax.Import && mentions(firstValue(from), "react")
}
