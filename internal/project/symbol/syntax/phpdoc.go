package syntax

import (
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

// phpDeclared returns a declared type if it says more than "array", or else the one in the comment.
func phpDeclared(typ, documented *Expr) *Expr {
	if documented != nil && (typ == nil || documented.Op == Sequence) {
		return guess(documented)
	}
	return typ
}

var (
	docTag     = lazy.Regexp(`@(?:\w+-)?(\w+)(?:[ \t]+((?:<[^\n]*>|\{[^\n]*\}|[^\s*$])+))?(?:[ \t]+(\$\w+))?`)
	docClass   = lazy.Regexp(`(?:\\|\b[A-Z])[\w\\]*`)
	docTypeTag = wordset.Of("var param return throws extends implements template")
)

// phpComment reads a comment. The types in its tags are code, and any other tag may be an annotation
// that names code. Its value has a Label for each type, named after its variable or else its tag.
func phpComment(w *walk, n *node) *Expr {
	spelling, plain, types := w.spelling(n), n.Span, &Expr{Op: Tuple}
	for _, m := range docTag().FindAllStringSubmatchIndex(spelling, -1) {
		tag := spelling[m[2]:m[3]]
		if !strings.HasPrefix(spelling, "/**") {
			break
		} else if !docTypeTag.Has(tag) || m[4] < 0 {
			plain.End = min(plain.End, n.Start+int32(m[0]))
			continue
		}
		written, typ := spelling[m[4]:m[5]], &Expr{Op: Either}
		for _, at := range docClass().FindAllStringIndex(written, -1) {
			start := int(n.Start) + m[4]
			if e := w.phpName(span(start+at[0], start+at[1]), ""); !strings.HasPrefix(written[at[1]:], "<") {
				typ.Args = append(typ.Args, e)
			}
		}
		if m[6] >= 0 {
			tag = spelling[m[6]:m[7]]
		}
		if typ.Args != nil && strings.ContainsAny(written, "[<") {
			typ = &Expr{Op: Sequence, Args: []*Expr{typ}}
		} else if typ.Args == nil && (written == "$this" || written == "static" || written == "self") {
			typ = self(w, n)
		}
		types.Args = append(types.Args, &Expr{Op: Label, Name: w.keep(tag), X: typ})
	}
	comment(w, &node{Span: plain})
	return types
}

// phpDocumented returns the type that the comment before n gives a variable or a tag, or nil.
func (w *walk) phpDocumented(n *node, name string) *Expr {
	if types := w.read(n.sibling(-1, "comment")); types != nil {
		for _, label := range types.Args {
			if label.Name == name {
				return label.X
			}
		}
	}
	return nil
}
