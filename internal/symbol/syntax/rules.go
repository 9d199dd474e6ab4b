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

// unary applies an operation to one of its children.
func unary(op Op, path string) rule {
	return func(w *walk, n *node) *Expr { return wrap(op, w.read(n.first(path))) }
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
	if e != nil {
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

// A variables is a declaration of names with one type or value.
type variables struct{ names, typ, value string }

func (v variables) read(w *walk, n *node) *Expr {
	value := n.first(v.value)
	b := binding{typ: w.readType(n.first(v.typ)), value: w.read(value), whole: n, unset: value == nil}
	expect(b.value, wrap(Instance, b.typ))
	for _, name := range n.all(v.names) {
		w.bind(name, b)
	}
	return nil
}

// A loop declares a name for each element of a collection.
type loop struct{ names, typ, over string }

func (l loop) read(w *walk, n *node) *Expr {
	over := n.first(l.over)
	b := binding{typ: w.readType(n.first(l.typ)), value: wrap(Each, w.read(over)), whole: n}
	if over != nil {
		b.whole = over
	}
	w.within(nil, func() {
		w.bind(n.first(l.names), b)
		w.readChildren(n)
	})
	return nil
}

// A function is the declaration of a function, a method, a lambda or a function type.
type function struct {
	name, typeParams, params, result string
	// value leads to a body that may be an expression.
	value string
}

func (f function) read(w *walk, n *node) *Expr {
	return f.fill(w, n, w.declare(Function, n.first(f.name), n), nil)
}

// fill reads all of a function but its name. before, if set, runs first in its scope.
func (f function) fill(w *walk, n *node, d *Decl, before func()) *Expr {
	w.within(d, func() {
		if before != nil {
			before()
		}
		w.typeParameters(d, n.all(f.typeParams))
		for _, p := range n.all(f.params) {
			w.parameter(d, p)
		}
		d.Type = w.readType(n.first(f.result))
		if body := n.first(f.value); body != nil && !strings.HasSuffix(body.kind, "block") {
			d.Values = append(d.Values, Assignment{Value: w.read(body)})
		}
		w.readChildren(n)
	})
	expectResults(d, wrap(Instance, d.Type))
	return &Expr{Op: Literal, Decl: d}
}

// parameter declares the names of one entry in a list of parameters. Their
// value is whatever the function's context turns out to declare.
func (w *walk) parameter(f *Decl, n *node) {
	before, given := len(w.file.Decls), &Expr{Op: Callback, N: int16(len(f.Params))}
	w.bind(n, binding{kind: Parameter, value: given, whole: n})
	count := len(f.Params)
	for _, d := range w.file.Decls[before:] {
		if d.Kind == Parameter && d.Scope == w.scope && (len(d.Values) == 0 || d.Values[0].Value == given) {
			f.Params = append(f.Params, d)
		}
	}
	if len(f.Params) == count { // it is a pattern, or has no name
		f.Params = append(f.Params, &Decl{Kind: Parameter, Scope: w.scope, Type: w.read(n.first("type")), Values: []Assignment{{Value: given}}})
	}
}

// typeParameters declares each node's first identifier, with the rest as its bounds.
func (w *walk) typeParameters(d *Decl, nodes []*node) {
	for _, n := range nodes {
		names := n.all("name left")
		if len(n.children) == 0 {
			names = []*node{n}
		} else if names == nil && !n.is("lifetime") {
			names = []*node{n.first("@type_identifier @identifier")}
		}
		for _, name := range names {
			p := w.declare(TypeParameter, name, n)
			p.Bases = w.readTypes(n.all("type/* constraint/* bounds/* @type_bound/*"))
			d.TypeParams = append(d.TypeParams, p)
		}
	}
}

// A class is the declaration of a type with members.
type class struct {
	kind                          Kind
	name, typeParams, bases, body string
	// fields leads to members that are declared in its header, as a record's are.
	fields string
}

func (c class) read(w *walk, n *node) *Expr {
	return c.fill(w, n, w.declare(c.kind, n.first(c.name), n))
}

func (c class) fill(w *walk, n *node, d *Decl) *Expr {
	w.within(nil, func() {
		w.typeParameters(d, n.all(c.typeParams))
		d.Bases = append(d.Bases, w.readTypes(n.all(c.bases))...)
		w.within(d, func() {
			d.Members = w.scope
			for _, f := range n.all(c.fields) {
				w.bind(f, binding{whole: f})
			}
			for _, body := range n.all(c.body) {
				body.read = true
				w.readChildren(body)
			}
		})
		w.readChildren(n)
	})
	return &Expr{Op: Literal, Decl: d}
}

// A typeAlias is another name for a type.
type typeAlias struct{ name, typeParams, value string }

func (a typeAlias) read(w *walk, n *node) *Expr {
	d := w.declare(TypeAlias, n.first(a.name), n)
	w.within(nil, func() {
		w.typeParameters(d, n.all(a.typeParams))
		d.Type = w.readType(n.first(a.value))
	})
	return nil
}

// enumMember is a value of the type around it.
func enumMember(name string) rule {
	return func(w *walk, n *node) *Expr {
		w.declare(Variable, n.first(name), n).Type = self(w, n)
		return nil
	}
}

// enter opens the namespaces that a dotted name spells, and leaves the walk in the last.
func (w *walk) enter(name, whole *node) {
	if name == nil {
		return
	}
	if len(name.children) > 0 {
		name.read = true
		for _, part := range name.all("*") {
			w.enter(part, whole)
		}
		return
	}
	d := w.declare(Namespace, name, whole)
	d.Members = &Scope{File: w.file, Parent: w.scope, Owner: d}
	w.scope = d.Members
}

// namespace declares one with a body, or else one that lasts to the end of the file.
func namespace(name string) rule {
	return func(w *walk, n *node) *Expr {
		outer := w.scope
		w.enter(n.first(name), n)
		if body := n.first("body"); body != nil {
			body.read = true
			w.readChildren(body)
			w.scope = outer
		}
		return nil
	}
}

// The patterns that the tables share.

// inner binds some of its children as it is bound itself.
func inner(path string) pattern {
	return func(w *walk, n *node, b binding) {
		for _, c := range n.all(path) {
			w.bind(c, b)
		}
	}
}

// opaque binds its children to values that are not known.
func opaque(path string) pattern {
	return func(w *walk, n *node, b binding) { inner(path)(w, n, b.part(unknown)) }
}

// typed binds names to the type beside them.
func typed(names, typ string) pattern {
	return func(w *walk, n *node, b binding) {
		if t := w.readType(n.first(typ)); t != nil {
			b.typ = t
		}
		inner(names)(w, n, b)
	}
}

// positions binds each child to its part of a tuple. After a gap or a rest
// pattern, a child's place no longer tells which part it is.
func positions(w *walk, n *node, b binding) {
	counted, end := true, n.Start
	for i, c := range n.all("*") {
		counted = counted && strings.Count(w.between(end, c.Start), ",") == min(i, 1)
		if counted {
			w.bind(c, b.part(func(x *Expr) *Expr { return nth(x, i) }))
		} else {
			w.bind(c, b.part(unknown))
		}
		counted, end = counted && !strings.ContainsAny(w.spelling(c), "*."), c.End
	}
}

// variadic is a parameter that takes any number of arguments.
func variadic(names, typ string) pattern {
	return func(w *walk, n *node, b binding) {
		if f := w.scope.Function(); f != nil {
			f.Flags |= Variadic
		}
		b.typ = &Expr{Op: Sequence, Args: []*Expr{w.readType(n.first(typ))}}
		inner(names)(w, n, b)
	}
}
