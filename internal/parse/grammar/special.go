package grammar

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"resident/internal/parse/treesitter"
)

// These are for [Rule.Special]: what a role and a path cannot say of a node.

// CMacro defines a macro wherever it stands, since none is local.
func CMacro(w *walk, n *treesitter.Node, it item, in scope) bool {
	w.define(w.names(n.Children(), w.typeOf(n).name), KindValue, it, in)
	return true
}

// CDeclaration tells types, prototypes and variables apart, which share a syntax.
func CDeclaration(w *walk, n *treesitter.Node, it item, in scope) bool {
	t, children := w.typeOf(n), n.Children()
	declarators := w.find(children, t.name)
	inner := in
	for i, declarator := range declarators {
		names := w.resolve(nil, declarator, 0)
		switch {
		case t.id == "type_definition":
			w.define(names, KindType, it, in)
		case in.local:
		case w.declaresFunction(declarator):
			w.define(names, KindFunction, it, in)
		default:
			w.define(names, KindValue, it, in)
		}
		if i == 0 && t.id == "type_definition" {
			inner = in.under(first(names))
		}
	}
	for i := range children {
		switch child := &children[i]; w.typeOf(child).role {
		case Class:
			// A structure without a tag is known by its typedef.
			if w.find(child.Children(), w.typeOf(child).name) == nil {
				w.visit(child, it, inner)
			} else {
				w.visit(child, it, in)
			}
		case Opaque:
			w.enter(child, in)
		}
	}
	return true
}

// declaresFunction reports whether n is as in "*f(int)", and not "(*f)(int)".
func (w *walk) declaresFunction(n *treesitter.Node) bool {
	found := false
	for {
		t := w.typeOf(n)
		switch t.id {
		case "function_declarator":
			found = true
		case "pointer_declarator", "reference_declarator", "array_declarator":
			found = false
		}
		inner := w.find(n.Children(), t.binder)
		if len(inner) == 0 {
			return found
		}
		n = inner[0]
	}
}

// CFunction opens a "function" that has no parameters: it is a namespace or a
// class that an unknown macro made the grammar misread.
func CFunction(w *walk, n *treesitter.Node, it item, in scope) bool {
	t, children := w.typeOf(n), n.Children()
	declarators, bodies := w.find(children, t.name), w.find(children, t.body)
	if len(declarators) != 1 || len(bodies) != 1 || !w.typeOf(declarators[0]).identifier {
		return false
	}
	head := w.text[n.Start():bodies[0].Start()]
	if !slices.ContainsFunc(bytes.Fields(head), func(word []byte) bool { return listed("namespace class struct", string(word)) }) {
		return false
	}
	names := w.resolve(nil, declarators[0], 0)
	w.define(names, KindType, it, in)
	w.members(bodies[0], bodies[0].Children(), in.under(first(names)))
	w.isolate(it, in)
	return true
}

// ParameterProperties defines the fields that a constructor declares by marking
// its parameters.
func ParameterProperties(w *walk, n *treesitter.Node, _ item, in scope) bool {
	children := n.Children()
	if string(w.spelling(w.firstName(children, w.typeOf(n).name))) != "constructor" {
		return false
	}
	for _, parameter := range w.find(children, w.typeOf(n).fields) {
		names := w.resolve(nil, parameter, 0)
		before := bytes.TrimRight(w.text[:parameter.Start()], " ")
		if listed("public protected private readonly", string(before[len(bytes.TrimRightFunc(before, unicode.IsLetter)):])) {
			w.define(names, KindValue, item{}, in)
		}
	}
	return false
}

// CSharpAccessors gives a property that has code a segment, like a method.
func CSharpAccessors(w *walk, n *treesitter.Node, it item, in scope) bool {
	w.enter(n, in)
	if start, end := w.bounds(n); it.multiline() && start < end && bytes.ContainsAny(w.text[start+1:end], "{>") {
		w.isolate(it, in)
	}
	return true
}

// PythonAlias defines X in "type X = Y", whose two sides the grammar does not tell apart.
func PythonAlias(w *walk, n *treesitter.Node, it item, in scope) bool {
	if sides := n.Children(); len(sides) > 0 {
		w.define(w.resolve(nil, &sides[0], 0), KindType, it, in)
	}
	return true
}

// RubyVisibility treats a line that says only "private" as a label.
func RubyVisibility(w *walk, n *treesitter.Node, it item, in scope) bool {
	if !in.code && listed("private protected public module_function", string(w.text[n.Start():n.End()])) {
		w.carried, w.carriedDepth = it.cut, in.firm
	}
	return true
}

// RubyAccessors defines the symbols given to attr_reader and its like.
func RubyAccessors(w *walk, n *treesitter.Node, it item, in scope) bool {
	t, children := w.typeOf(n), n.Children()
	symbols := w.names(children, t.fields)
	if in.code || len(symbols) == 0 {
		return false
	}
	switch callee := string(w.spelling(w.firstName(children, t.name))); {
	case listed("attr attr_reader attr_writer attr_accessor cattr_accessor mattr_accessor class_attribute", callee):
		w.define(symbols, KindValue, it, in)
	case listed("define_method alias_method scope", callee), strings.HasPrefix(callee, "def_node_"):
		w.define(symbols[:1], KindFunction, it, in)
	}
	return false
}

// PHPDefine defines X in "define('X', 1)".
func PHPDefine(w *walk, n *treesitter.Node, it item, in scope) bool {
	t, children := w.typeOf(n), n.Children()
	if string(w.spelling(w.firstName(children, t.name))) == "define" {
		if arguments := w.names(children, t.fields); len(arguments) > 0 {
			w.define(arguments[:1], KindValue, it, in)
		}
	}
	return false
}

// RustTokens finds the items in a macro's arguments, which the grammar leaves
// as bare tokens.
func RustTokens(w *walk, n *treesitter.Node, _ item, in scope) bool {
	tokens := n.Children()
	for i := range tokens {
		if !w.recoverName(&tokens[i], in.inside()) {
			w.member(&tokens[i], in.inside())
		}
	}
	return true
}
