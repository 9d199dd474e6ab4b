package grammar

import (
	"slices"

	"resident/internal/parse/treesitter"
)

func (w *walk) function(n *treesitter.Node, t *nodeType, it item, in scope) {
	children := n.Children()
	names := w.names(children, t.name)
	w.define(names, KindFunction, it, in.under(w.firstName(children, t.owner)))
	if t.special == nil {
		w.define(w.names(children, t.fields), KindValue, item{}, in)
	}
	w.code(n, children, in.under(first(names)))
	switch {
	case t.role == Function && (t.body == nil || w.find(children, t.body) != nil),
		t.role == Macro && it.tall(),
		t.role == Lambda && it.multiline() && !in.code:
		w.isolate(it, in)
	}
}

// code searches a function. Its own keyword is a hint that leads nowhere, so
// each child is judged apart.
func (w *walk) code(n *treesitter.Node, children []treesitter.Node, in scope) {
	if n.End()-n.Start() > smallCode || slices.ContainsFunc(children, func(c treesitter.Node) bool { return w.hinted(c.Start(), c.End()) }) {
		w.members(n, children, in.inside())
	}
}

func (w *walk) class(n *treesitter.Node, t *nodeType, it item, in scope) {
	children := n.Children()
	if t.body != nil && w.find(children, t.body) == nil {
		return
	}
	names := w.names(children, t.name)
	w.define(names, KindType, it, in)
	inner := in.under(w.firstName(children, t.owner)).under(first(names))
	inner.local, inner.code, inner.data = false, false, false
	w.define(w.names(children, t.fields), KindValue, item{}, inner)
	if t.role == Class {
		inner = inner.together()
	}
	w.members(n, children, inner)
	w.carried = noCut // a label may have had no member after it
	// A module's opening line may join the imports before it. A firm cut is pending if
	// the last member was a function.
	if t.role == Class && (it.tall() || w.pendingFirm <= in.firm) {
		w.isolate(it, in)
	}
}

// group gives the comments above a keyword to the declaration on its line, and
// to each further declaration its own.
func (w *walk) group(n *treesitter.Node, it item, in scope) {
	children := n.Children()
	for i := range children {
		child := &children[i]
		start, _ := w.bounds(child)
		if role := w.typeOf(child).role; role != Leading && w.line(start) == it.first {
			w.visit(child, it, in)
		} else {
			w.member(child, in.together())
		}
	}
}

// variable defines names by what they are given: a function, a class or a value.
func (w *walk) variable(n *treesitter.Node, t *nodeType, it item, in scope) {
	children := n.Children()
	names := w.names(children, t.name)
	if t.body != nil && w.find(children, t.body) == nil || string(w.spelling(first(names))) == "exports" {
		names = nil
	}
	var given Role
	if values := w.find(children, t.value); len(values) == 1 {
		given = w.typeOf(w.unwrap(values[0])).role
	}
	switch {
	case given == Lambda:
		w.define(names, KindFunction, it, in)
	case given == Class:
		w.define(names, KindType, it, in)
	case !in.local:
		w.define(names, KindValue, it, in)
	case in.code:
		w.enter(n, in)
		return
	}
	inner := in.under(first(names))
	for i := range children {
		// In "a = b = 1" the second name is no member of the first.
		if child := &children[i]; w.typeOf(child).role == Variable {
			w.visit(child, it, in)
		} else {
			w.visit(child, it, inner)
		}
	}
	if given == Lambda {
		w.isolate(it, in)
	}
}

// unwrap returns the expression inside any parentheses and casts.
func (w *walk) unwrap(n *treesitter.Node) *treesitter.Node {
	for w.typeOf(n).role == Parens {
		children := n.Children()
		i := slices.IndexFunc(children, func(c treesitter.Node) bool { return w.typeOf(&c).role != Leading })
		if i < 0 {
			break
		}
		n = &children[i]
	}
	return n
}

// record takes the keys of an object literal for fields, and those of the
// literals within it for data.
func (w *walk) record(n *treesitter.Node, in scope) {
	in.local = in.local || in.data
	in.data = true
	w.members(n, n.Children(), in.together())
}

// call opens the callbacks that are scopes in all but syntax: a function called
// on the spot, or a suite of tests. Any other callback counts as a function.
func (w *walk) call(n *treesitter.Node, t *nodeType, it item, in scope) {
	if in.code {
		w.enter(n, in)
		return
	}
	children := n.Children()
	operands := w.find(children, t.value)
	for i, operand := range operands {
		operands[i] = w.unwrap(operand)
	}
	if !slices.ContainsFunc(operands, func(o *treesitter.Node) bool { return w.typeOf(o).role >= Function }) {
		w.enter(n, in)
		return
	}
	suite := slices.ContainsFunc(w.names(children, t.name), func(callee name) bool {
		return listed(w.spec.Suites, string(w.spelling(callee.Span))) || listed(w.spec.Suites, string(w.spelling(callee.owner)))
	})
	immediate := w.typeOf(operands[0]).role == Lambda && operands[0].Start() < children[0].End()
	for _, operand := range operands {
		inner := in
		inner.local = in.local || !immediate
		if w.typeOf(operand).role != Lambda || !suite && !immediate {
			w.visit(operand, it, inner)
			continue
		}
		w.members(operand, operand.Children(), inner)
		if it.multiline() {
			w.isolate(it, in)
		}
	}
}
