package syntax

import (
	"slices"
	"strings"

	"resident/internal/base/lazy"
)

// The rules for declarations that the tables share.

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
func typed(names string) pattern {
	return func(w *walk, n *node, b binding) {
		if t := w.readType(n.first("type")); t != nil {
			b.typ = t
		}
		inner(names)(w, n, b)
	}
}

// positions binds each child to its part of a tuple. After a comment or a rest
// pattern, a child's place no longer tells which part it is.
func positions(w *walk, n *node, b binding) {
	counted, end, i := true, n.Start, 0
	for _, c := range n.all("*") {
		gap := w.between(end, c.Start)
		counted, i = counted && !strings.ContainsAny(gap, "/#."), i+strings.Count(gap, ",")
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

var private = lazy.Regexp(`\bprivate\b`)

// privacy returns Private for a member that is declared so.
func (w *walk) privacy(n *node) Flags {
	if slices.ContainsFunc(n.all("@modifiers @modifier"), func(m *node) bool { return private().MatchString(w.spelling(m)) }) {
		return Private
	}
	return 0
}
