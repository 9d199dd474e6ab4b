package grammar

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"resident/internal/parse/treesitter"
)

// A name is an identifier with its qualifier, as in "Owner::name".
type name struct{ Span, owner Span }

// names returns the names that p leads to from among nodes.
func (w *walk) names(nodes []treesitter.Node, p path) (names []name) {
	for _, n := range w.find(nodes, p) {
		names = w.resolve(names, n, 0)
	}
	return names
}

// firstName returns the first of the names that p leads to, or an empty span.
func (w *walk) firstName(nodes []treesitter.Node, p path) Span {
	return first(w.names(nodes, p))
}

func first(names []name) Span {
	if len(names) == 0 {
		return Span{}
	}
	return names[0].Span
}

// resolve appends the names that n binds.
func (w *walk) resolve(names []name, n *treesitter.Node, nesting int) []name {
	switch t := w.typeOf(n); {
	case nesting > maxNesting:
	case t.identifier:
		if span := w.span(w.bounds(n)); span != (Span{}) {
			names = append(names, name{Span: span})
		}
	case t.qualified:
		names = append(names, w.qualify(n, nesting)...)
	case t.binder != nil:
		for _, inner := range w.find(n.Children(), t.binder) {
			names = w.resolve(names, inner, nesting+1)
		}
	}
	return names
}

// qualify returns the last part of a name such as "a.b.c", owned by the part before.
func (w *walk) qualify(n *treesitter.Node, nesting int) []name {
	children := n.Children()
	if len(children) == 0 {
		return nil
	}
	last := len(children) - 1
	names := w.resolve(nil, &children[last], nesting+1)
	for i := last - 1; i >= 0 && len(names) == 1 && names[0].owner == (Span{}); i-- {
		for _, owner := range w.resolve(nil, &children[i], nesting+1) {
			switch string(w.spelling(owner.Span)) {
			case "prototype":
				names[0].owner = owner.owner
			case "exports":
			default:
				names[0].owner = owner.Span
			}
		}
	}
	return names
}

// span returns the name between two offsets, without the colon of a Ruby
// symbol. One with white space in it, such as "operator new", is no name,
// unless it stands in backticks on one line, as a Kotlin test's does.
func (w *walk) span(start, end int) Span {
	if start < end && w.text[start] == ':' {
		start++
	}
	text := w.text[start:end]
	if len(text) > 2 && text[0] == '`' && text[len(text)-1] == '`' && !bytes.ContainsFunc(text, unicode.IsControl) {
		start, end = start+1, end-1
	} else if start == end || string(text) == "_" || bytes.ContainsFunc(text, unicode.IsSpace) {
		return Span{}
	}
	return Span{uint32(start), uint32(end)}
}

func (w *walk) spelling(s Span) []byte { return w.text[s.Start:s.End] }

func (w *walk) define(names []name, kind Kind, it item, in scope) {
	for _, n := range names {
		line := w.line(int(n.Span.Start))
		start, end := min(it.start, line), max(it.end, line)
		if start == 0 {
			start = line
		}
		w.Definitions = append(w.Definitions, Definition{
			Name: n.Span, Parent: in.under(n.owner).parent, Kind: kind,
			Line: uint32(line), Start: uint32(start), End: uint32(end),
		})
	}
}

// recoverName defines n, a stray child of an error node, if it is a name that
// follows a declaring keyword. Where the declaration ends is not known.
func (w *walk) recoverName(n *treesitter.Node, in scope) bool {
	if !w.typeOf(n).identifier {
		return false
	}
	start, end := w.bounds(n)
	before := bytes.TrimRight(w.text[:start], " \t")
	rest := bytes.TrimRightFunc(before, unicode.IsLetter)
	var kind Kind
	switch string(before[len(rest):]) {
	case "def", "fn", "fun", "func", "function":
		kind = KindFunction
	case "class", "enum", "interface", "module", "namespace", "struct", "trait":
		kind = KindType
	default:
		return false
	}
	// These introduce a parameter of a template.
	if rest = bytes.TrimRight(rest, " "); bytes.HasSuffix(rest, []byte("<")) || bytes.HasSuffix(rest, []byte(",")) {
		return false
	}
	it := w.begin(w.lines[w.line(start)-1], end, in)
	w.makeFirm(it.cut, in.firm)
	w.define(w.resolve(nil, n, 0), kind, it, in)
	return true
}

// recoverNameWithin looks for a declared name that the parser took for the start of
// an expression.
func (w *walk) recoverNameWithin(n *treesitter.Node, in scope, nesting int) {
	// Deeper names lie in code that was parsed soundly.
	const deepest = 4
	if nesting == deepest || w.typeOf(n).role != Opaque {
		return
	}
	if children := n.Children(); len(children) > 0 && !w.recoverName(&children[0], in) {
		w.recoverNameWithin(&children[0], in, nesting+1)
	}
}

// SpellInASCII serves the grammars that reject some scripts in names: it
// overwrites each byte of a letter beyond ASCII with "x".
func SpellInASCII(text []byte) {
	for at := 0; at < len(text); {
		if text[at] < utf8.RuneSelf {
			at++
			continue
		}
		r, size := utf8.DecodeRune(text[at:])
		end := at + size
		// A character literal must stay one character long.
		quoted := at > 0 && text[at-1] == '\'' && end < len(text) && text[end] == '\''
		for ; size > 1 && at < end && !quoted && (unicode.IsLetter(r) || unicode.IsMark(r)); at++ {
			text[at] = 'x'
		}
		at = end
	}
}
