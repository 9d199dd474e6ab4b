package syntax

import (
	"slices"
	"strings"
)

// The rules that the tables share. Their string arguments are paths.

func ident(w *walk, n *node) *Expr { return w.refer(Ident, nil, n) }

func typeName(w *walk, n *node) *Expr { return asType(ident(w, n)) }

func builtin(*walk, *node) *Expr { return aBuiltin }

func nothing(*walk, *node) *Expr { return aNothing }

func self(w *walk, _ *node) *Expr { return &Expr{Op: Self, Scope: w.scope} }

func super(w *walk, _ *node) *Expr { return &Expr{Op: Super, Scope: w.scope} }

// text is a comment or a string that holds no code.
func text(w *walk, n *node) *Expr {
	w.file.text = append(w.file.text, n.Span)
	return aBuiltin
}

// comment is text that no program reads.
func comment(w *walk, n *node) *Expr {
	w.file.comments = append(w.file.comments, n.Span)
	return text(w, n)
}

// local is a name that nothing outside its statement can refer to, such as a label.
func local(w *walk, n *node) *Expr {
	w.newDecl(Parameter, n, n)
	return nil
}

// quoted is a string that is text unless code names a member with it: as an
// argument of a reflective function, or where isName says so.
func quoted(isName func(w *walk, n *node) bool) rule {
	return func(w *walk, n *node) *Expr {
		if strings.Contains(w.spelling(n), " ") || !w.isReflected(n) && (isName == nil || !isName(w, n)) {
			return text(w, n)
		}
		for _, c := range n.children {
			skip(c)
		}
		return aBuiltin
	}
}

// reflective lists the endings of the functions that take a member's name.
var reflective = strings.Fields(`getattr setattr hasattr delattr patch patch.object attrgetter methodcaller spyOn stub spy
	defineProperty hasOwnProperty MethodByName FieldByName getMethod getDeclaredMethod getField getDeclaredField GetMethod GetProperty GetField`)

func (w *walk) isReflected(n *node) bool {
	list := n.parent
	if list.is("argument") {
		list = list.parent
	}
	if !list.is("argument_list") && !list.is("arguments") {
		return false
	}
	callee := w.text[:list.Start]
	return slices.ContainsFunc(reflective, func(name string) bool { return strings.HasSuffix(callee, name) })
}

// same stands for one of its children.
func same(path string) rule {
	return func(w *walk, n *node) *Expr { return w.read(n.first(path)) }
}

// unary applies an operation to its first child.
func unary(op Op) rule {
	return func(w *walk, n *node) *Expr { return wrap(op, w.read(n.first("*"))) }
}

// instance is a value of a type that it names, as a cast is.
func instance(path string) rule {
	return func(w *walk, n *node) *Expr { return wrap(Instance, w.readType(n.first(path))) }
}

// several combines its children.
func several(op Op, path string) rule {
	return func(w *walk, n *node) *Expr { return &Expr{Op: op, Args: w.readAll(n.all(path))} }
}

// list is a literal sequence.
func list(path string) rule {
	return func(w *walk, n *node) *Expr {
		const sample = 16 // a longer one is data, and need not be kept
		elements := w.readAll(n.all(path))
		if len(elements) == 0 || len(elements) > sample {
			return &Expr{Op: Sequence, Args: []*Expr{nil}}
		}
		return &Expr{Op: Sequence, Args: []*Expr{{Op: Either, Args: elements}}}
	}
}

func member(object, name string) rule {
	return func(w *walk, n *node) *Expr { return w.refer(Member, w.read(n.first(object)), n.last(name)) }
}

// field is a member that cannot be a method unless it is called.
func field(object, name string) rule {
	return func(w *walk, n *node) *Expr { return wanting(AValue, member(object, name)(w, n)) }
}

func wanting(want Want, e *Expr) *Expr {
	if e != nil && e.Op <= Label { // the others may be shared
		e.Want = want
	}
	return e
}

func index(x, args string) rule {
	return func(w *walk, n *node) *Expr {
		return &Expr{Op: Index, X: w.read(n.first(x)), Args: w.readAll(n.all(args))}
	}
}

func generic(x, args string) rule {
	return func(w *walk, n *node) *Expr {
		return &Expr{Op: Index, X: w.read(n.first(x)), Args: w.readTypes(n.all(args))}
	}
}

func call(function, args string) rule {
	return func(w *walk, n *node) *Expr { return w.call(w.read(n.first(function)), n.all(args)) }
}

func (w *walk) call(callee *Expr, args []*node) *Expr {
	e := &Expr{Op: Call, X: callee, Args: w.readAll(args)}
	name := callee
	if name != nil && name.Op == Index {
		name = name.X
	} else if name != nil && (name.Op == Ident || name.Op == Member) {
		name.N = int16(len(args) + 1)
	}
	if name != nil && (name.Want == AValue || name.Op == Ident && w.file.Language.Family == Java) {
		name.Want = AFunction
	}
	for i, arg := range e.Args {
		expect(arg, &Expr{Op: Argument, X: e, N: int16(i)})
	}
	return e
}

// expect tells a literal what it is declared to be where it stands, from which
// a function's parameters and an object's members take their types.
func expect(e, context *Expr) {
	switch {
	case e == nil || context == nil:
	case e.Op == Either:
		for _, arg := range e.Args {
			expect(arg, context)
		}
	case e.Op == Sequence:
		expect(e.Args[0], wrap(Each, context))
	case e.Op == Literal && e.Decl.Kind == Function:
		expectFunction(e.Decl, context)
	case e.Op == Literal && e.Decl.Kind == Object && e.Decl.Context == nil:
		e.Decl.Context = context
		for name, members := range e.Decl.Members.Names {
			declared := &Expr{Op: Member, X: context, Name: name, Scope: e.Decl.Scope}
			for _, m := range members {
				if m.Kind == Function {
					expectFunction(m, declared)
				} else if len(m.Values) > 0 {
					expect(m.Values[0].Value, declared)
				}
			}
		}
	}
}

func expectFunction(f *Decl, context *Expr) {
	for _, p := range f.Params {
		if len(p.Values) > 0 && p.Values[0].Value != nil && p.Values[0].Value.Op == Callback {
			p.Values[0].Value.X = context
		}
	}
	if f.Type == nil {
		expectResults(f, &Expr{Op: Call, X: context})
	}
}

func expectResults(f *Decl, context *Expr) {
	for _, result := range f.Values {
		expect(result.Value, wrap(Await, context))
	}
}

// block opens a scope.
func block(w *walk, n *node) *Expr {
	w.within(nil, func() { w.readChildren(n) })
	return nil
}

func returns(w *walk, n *node) *Expr {
	if f, value := w.scope.Function(), n.first("*"); f != nil && value != nil {
		f.Values = append(f.Values, Assignment{Value: w.read(value)})
	}
	return nil
}
